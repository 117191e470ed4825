"""All that tables need from outside."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Protocol, TypeVar

from eights_protocol.game.cards import Shuffler
from eights_server.net.outbox import Post
from eights_server.storage.journal import Journal

Thought = TypeVar("Thought")


class Thinker(Protocol):
    def __call__(self, job: Callable[[], Thought], done: Callable[[Thought | None], None]) -> None:
        """Run a picklable job elsewhere, and later call `done`, with None if it failed."""


class Registry(Protocol):
    """What a table tells the lobby, naming itself by its id."""

    def wake_at(self, table_id: int, when: float) -> None: ...

    def guarded(self, table_id: int, action: Callable[[], None]) -> None:
        """Run `action`; if it raises, that table alone is stopped."""

    def seat_taken(self, table_id: int, owner: str) -> None: ...

    def seat_given_up(self, table_id: int, owner: str) -> None: ...

    def table_closed(self, table_id: int) -> None: ...


@dataclass(frozen=True, slots=True)
class House:
    clock: Callable[[], float]
    shuffle: Shuffler
    lots: Random  # For the first dealer and the bots' choices; never for cards.
    think: Thinker
    journal: Journal
    post: Post
