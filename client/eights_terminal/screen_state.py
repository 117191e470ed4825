"""All that the user can see at one moment. A typed line is judged by the state that it met."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from eights_protocol.game.cards import SUITS, Card, Move, Suit
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.card_roles import CardRoles
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import Listing, TableInfo
from eights_terminal.preferences import Preferences
from eights_text.card_display import CARD_ORDERS
from eights_text.line import BLANK, Line
from eights_text.match.scores import has_ended
from eights_text.player_names import PlayerNames
from eights_text.table.actions import Action, actions_at
from eights_text.table.waiting import is_dealt_in, is_host, reading_seats


class Practice(NamedTuple):
    """What the screen says about a game that counts for nothing, and has no server."""

    kind: Literal["guide", "takeover", "mistake"]
    title: str
    tip: str
    lesson: Line = BLANK
    how_to_type: str = ""  # In place of the usual advice on the user's turn.
    on_enter: str = ""  # What Enter does, once the game waits for nothing else.


class ReplayPosition(NamedTuple):
    """What the screen adds in a replay. Without a `side` to look from, every card is shown."""

    side: int | None
    heading: str  # "Hand 2 of 5, before move 14 of 40, from Ada's side"
    story: tuple[Line, ...]  # The deal, and each turn since.
    ending: tuple[Line, ...]  # At the end of a hand.
    hands: tuple[tuple[Card, ...], ...]  # By seat, if every card is shown.
    stock: tuple[Card, ...]  # Likewise, from its top.
    fitting: frozenset[Card | None]  # Likewise, what the seat on turn can play.


@dataclass(frozen=True, eq=False)  # Nothing compares two states.
class ScreenState:
    solo: bool = False
    scripted: bool = False  # The lines come from a pipe or a file, not from a person.
    plain: bool = False  # There is no picture of the table.
    connected: bool = True
    listings: tuple[Listing, ...] = ()  # The lobby, as last asked for.
    any_private: bool = False  # That lobby had a private table too.
    table: TableInfo | None = None
    progress: Progress | None = None
    cleared: Progress | None = None  # The last match's end, once the seats or rules have changed.
    preferences: Preferences = field(default_factory=Preferences)
    preferences_folder: Path | None = None  # None if they are not to be remembered.
    chosen: int | None = None  # Among `choices`, once Left or Right has been pressed.
    awaiting_suit: Card | None = None  # The wild card that waits for its suit.
    has_called: bool = False  # That card came with the last-card call.
    is_start_waiting: bool = False  # The host's `start` waits for others to read a result.
    turn_ends: float | None = None  # By the monotonic clock; None if no turn clock runs.
    is_asked_who: bool = False  # "Are you Bo?" waits for an answer.
    is_paging: bool = False  # Enter shows the next page of a list, and does nothing else.
    practice: Practice | None = None
    replay: ReplayPosition | None = None

    def without_game(self) -> "ScreenState":
        """The same user's screen, from which a replay or a practice game begins."""
        return ScreenState(
            solo=True,
            scripted=self.scripted,
            plain=self.plain,
            preferences=self.preferences,
            preferences_folder=self.preferences_folder,
        )

    @property
    def seat(self) -> int | None:
        return self.table.seat if self.table else None

    @property
    def rules(self) -> Rules:
        return self.table.rules if self.table else Rules()

    @property
    def roles(self) -> CardRoles:
        """What each card is to the user."""
        return self.progress.roles if self.progress else self.rules.roles()

    def is_wild(self, card: Card) -> bool:
        return card in self.roles.wild

    @property
    def is_host(self) -> bool:
        return self.table is not None and is_host(self.table)

    @cached_property
    def actions(self) -> list[Action]:
        return actions_at(self.table, self.progress) if self.table else []

    @property
    def is_playing(self) -> bool:
        """Whether a match is running at this table, with or without the user."""
        return self.table is not None and self.table.state == "playing"

    @property
    def is_dealt_in_with_others(self) -> bool:
        """Whether other people may have to wait for the user's turn."""
        return self.table is not None and is_dealt_in(self.table) and not self.solo

    @property
    def is_paused(self) -> bool:
        return self.table is not None and self.table.paused

    @property
    def is_reading(self) -> bool:
        """Whether the next deal waits for the user to have read the last result."""
        if self.practice:
            return bool(self.practice.on_enter)
        return self.table is not None and self.seat in reading_seats(self.table)

    @property
    def awaits_result(self) -> bool:
        """Whether a match is running, or is over by the table's word with its result to come."""
        is_over = self.table is not None and self.table.state == "over"
        return self.is_playing or (is_over and not (self.progress and has_ended(self.progress)))

    @property
    def turn(self) -> int | None:
        return self.progress.position.turn if self.progress and self.is_playing else None

    def seconds_left(self, now: float) -> int:
        """Of this turn, or 0 if no turn clock runs."""
        left = (self.turn_ends or now) - now
        return math.ceil(left) if 0 < left < math.inf else 0

    @property
    def legal(self) -> tuple[Move, ...]:
        is_running = self.is_playing and not self.is_paused
        return self.progress.legal if self.progress and is_running else ()

    @property
    def update_id(self) -> tuple[str, int] | None:
        """Equal for two states if no card has moved between them."""
        return (self.progress.table.code, self.progress.seq) if self.progress else None

    @property
    def hand_id(self) -> tuple[str, int, int] | None:
        """Equal for two states of the same hand."""
        if self.progress is None:
            return None
        return self.progress.table.code, self.progress.table.match, self.progress.hand_number

    @cached_property
    def hand(self) -> tuple[Card, ...]:
        held = self.progress.hand if self.progress else ()
        return tuple(sorted(held, key=CARD_ORDERS[self.preferences.sort]))

    @cached_property
    def playable(self) -> tuple[Card, ...]:
        """The raised cards, from left to right."""
        cards = {move.card for move in self.legal}
        return tuple(card for card in self.hand if card in cards)

    @property
    def choices(self) -> tuple[Card, ...] | tuple[Suit, ...]:
        """What Left and Right move along."""
        return SUITS if self.awaiting_suit else self.playable

    @cached_property
    def numbered(self) -> dict[int, Card]:
        """The raised cards by their numbers, from left to right."""
        # A script cannot see the numbers before it types one, so for it they never skip.
        return dict(enumerate(self.playable, 1)) if self.scripted else number_cards(self.playable)

    @cached_property
    def names(self) -> PlayerNames:
        return PlayerNames.at(self.table) if self.table else PlayerNames((), Rules())


def number_cards(playable: Sequence[Card]) -> dict[int, Card]:
    """Numbers the cards from 1, skipping a number that is the rank of a different playable card.

    >>> number_cards([Card("3D"), Card("4D"), Card("5D")])
    {1: '3D', 2: '4D', 5: '5D'}
    """
    numbers = count(1)
    return {
        next(n for n in numbers if set(of_rank(n, playable)) <= {card}): card for card in playable
    }


def of_rank(number: int, cards: Sequence[Card]) -> list[Card]:
    """The cards that show `number` as their rank."""
    rank = "T" if number == 10 else str(number)
    return [card for card in cards if card.rank == rank]
