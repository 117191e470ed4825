"""The part of a hand that is on the table for all to see."""

from typing import Literal

from msgspec import Struct

from eights_protocol.game.cards import Card, Suit


class Position(Struct, frozen=True, gc=False):
    top: Card
    suit: Suit  # The suit to follow.
    turn: int | None  # None once the hand is over.
    counts: tuple[int, ...]  # Cards held, by seat.
    stock: int
    debt: int  # Cards that the seat on turn owes for twos.
    direction: Literal[1, -1]  # 1 is leftwards, to the next higher seat.
