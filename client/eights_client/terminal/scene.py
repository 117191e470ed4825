"""All that the user can see at one moment. A typed line is judged against the scene it met."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from eights_client.match_progress import Progress
from eights_client.text.english import listed, third_person
from eights_protocol.game.cards import RANKS, Card, Move
from eights_protocol.game.events import MatchOver
from eights_protocol.messages.replies import Listing, TableInfo

ORDERS: dict[str, Callable[[Card], tuple[str | int, ...]]] = {
    "suit": lambda card: (card.suit, RANKS.index(card.rank)),
    "rank": lambda card: (RANKS.index(card.rank), card.suit),
    "dealt": lambda card: (),
}


def has_ended(progress: Progress) -> bool:
    return isinstance(progress.history[-1], MatchOver)


@dataclass(frozen=True)
class Scene:
    solo: bool = False
    connected: bool = True
    listings: tuple[Listing, ...] = ()  # The lobby, as last asked for.
    table: TableInfo | None = None
    progress: Progress | None = None
    order: str = "suit"
    picking: Card | None = None  # The eight that waits for its suit.
    turn_began: float | None = None  # By the monotonic clock; None if the user missed it.

    @property
    def seat(self) -> int | None:
        return self.table.seat if self.table else None

    @property
    def is_host(self) -> bool:
        return self.table is not None and self.seat is not None and self.seat == self.table.host

    @property
    def is_playing(self) -> bool:
        """Whether a match is running at this table, with or without the user."""
        return self.table is not None and self.table.state == "playing"

    @property
    def awaits_result(self) -> bool:
        """Whether a match is running, or is over by the table's word with its result to come."""
        is_over = self.table is not None and self.table.state == "over"
        return self.is_playing or (is_over and not (self.progress and has_ended(self.progress)))

    @property
    def turn(self) -> int | None:
        return self.progress.position.turn if self.progress and self.is_playing else None

    @property
    def legal(self) -> tuple[Move, ...]:
        return self.progress.legal if self.progress and self.is_playing else ()

    @property
    def moment(self) -> tuple[str, int] | None:
        """Equal for two scenes if no card has moved between them."""
        return (self.progress.table.code, self.progress.seq) if self.progress else None

    @property
    def deal(self) -> tuple[str, int, int] | None:
        """Equal for two scenes of the same hand."""
        if self.progress is None:
            return None
        return self.progress.table.code, self.progress.table.match, self.progress.hand_number

    @cached_property
    def hand(self) -> tuple[Card, ...]:
        return tuple(sorted(self.progress.hand, key=ORDERS[self.order])) if self.progress else ()

    @cached_property
    def playable(self) -> tuple[Card, ...]:
        """The raised cards, which are numbered from 1 in this order."""
        return tuple(card for card in self.hand if card.moves[0] in self.legal)

    @property
    def seats(self) -> range:
        return range(len(self.table.players) if self.table else 0)

    @property
    def sides(self) -> list[tuple[int, ...]]:
        """The seats that score together."""
        if self.table and self.table.rules.partners:
            return [tuple(self.seats[first::2]) for first in self.seats[:2]]
        return [(seat,) for seat in self.seats]

    @property
    def partner(self) -> int | None:
        own_side = next((side for side in self.sides if self.seat in side), ())
        return next((seat for seat in own_side if seat != self.seat), None)

    def name(self, seat: int) -> str:
        """What to call a seat. Only the user's own is ever plain "You"."""
        if seat == self.seat:
            return "You"
        name = self.table.players[seat].name if self.table else ""
        return f'"{name}" (seat {seat + 1})' if name.casefold() == "you" else name

    def names(self, seats: Iterable[int]) -> str:
        return listed(map(self.name, sorted(seats, key=lambda seat: seat != self.seat)))

    def does(self, seats: Iterable[int], verb: str) -> str:
        """A subject and its verb: "You win", "North wins", "North and East win"."""
        seats = tuple(seats)
        return f"{self.names(seats)} {self.conjugate(seats, verb)}"

    def conjugate(self, seats: tuple[int, ...], verb: str) -> str:
        return verb if len(seats) > 1 or self.seat in seats else third_person(verb)
