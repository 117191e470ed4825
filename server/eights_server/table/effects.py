"""What a table gives back for each input: what to store, what to send and when to wake it."""

from collections.abc import Callable, Iterable
from math import inf

from eights_protocol.codec import encode
from eights_protocol.game.cards import Move
from eights_protocol.messages.replies import Reply
from eights_server.storage.journal import Entry


class Effects:
    __slots__ = ("bot_job", "broadcasts", "entries", "is_table_changed", "messages", "wake_at")

    def __init__(self) -> None:
        self.entries: list[Entry] = []  # To be stored before any of the messages is sent.
        self.messages: list[tuple[str, bytes]] = []  # Frames, each with its recipient's key.
        self.wake_at = inf
        self.bot_job: Callable[[], Move] | None = None  # To run elsewhere, for `Table.bot_chose`.
        self.is_table_changed = False  # Its people, settings or state, rather than just its cards.
        self.broadcasts = 0  # How many messages the whole table heard, for the rate limits.

    def send(self, key: str, reply: Reply) -> None:
        self.messages.append((key, encode(reply)))

    def broadcast(self, keys: Iterable[str], reply: Reply) -> None:
        frame = encode(reply)
        self.messages += [(key, frame) for key in keys]
        self.broadcasts += 1
