"""What one seat knows: all that a bot, local or remote, is given to choose from."""

from dataclasses import dataclass

from eights_protocol.game.cards import Card, Move, Suit
from eights_protocol.game.events import Event
from eights_protocol.game.position import Position
from eights_protocol.game.rules import Rules
from eights_protocol.game.sheet import Sheet


@dataclass(frozen=True)
class View:
    seat: int
    rules: Rules
    hand: tuple[Card, ...]  # In the order received.
    legal: tuple[Move, ...]  # Empty unless it is this seat's turn.
    position: Position
    history: tuple[Event, ...]  # This hand's events, from the deal on.
    scores: Sheet

    @property
    def top(self) -> Card:
        return self.position.top

    @property
    def suit(self) -> Suit:
        """The suit to follow."""
        return self.position.suit

    @property
    def counts(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return self.position.counts

    @property
    def stock(self) -> int:
        return self.position.stock

    @property
    def debt(self) -> int:
        return self.position.debt

    @property
    def direction(self) -> int:
        return self.position.direction
