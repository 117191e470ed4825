"""The part of a hand that is on the table for all to see."""

from typing import Literal

from msgspec import Struct

from eights_protocol.game.cards import Card, Move, Suit


class Position(Struct, frozen=True, gc=False, omit_defaults=True):
    top: Card
    suit: Suit  # The suit to follow.
    turn: int | None  # None once the hand is over.
    counts: tuple[int, ...]  # Cards held, by seat.
    stock: int
    debt: int  # Cards that the seat on turn owes.
    direction: Literal[1, -1]  # 1 is leftwards, to the next higher seat.
    wild: bool = False  # The top card was played wild, so its rank cannot be matched.
    in_set: bool = False  # The seat on turn must go on with the top card's rank.
    levels: tuple[int, ...] = ()  # By seat in Countdown, and otherwise empty.

    @property
    def last_play(self) -> Move:
        """The top card as it was played, without its mark."""
        return Move.of(self.top, self.suit if self.wild else None)

    def level(self, seat: int) -> int:
        """0 without levels."""
        return self.levels[seat] if self.levels else 0
