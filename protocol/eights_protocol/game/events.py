"""What everyone at a table sees happen. Only HandOver names a card that was not played."""

from typing import Literal

from msgspec import Struct

from eights_protocol.game.cards import Card, Suit
from eights_protocol.game.score_sheet import Sheet


class _Event(Struct, frozen=True, tag_field="kind", gc=False):
    pass


class Dealt(_Event, frozen=True, tag="dealt"):
    hand: int  # Counted from 1 in each match.
    dealer: int
    starter: Card
    scores: Sheet


class Played(_Event, frozen=True, tag="played"):
    seat: int
    card: Card
    suit: Suit  # The suit to follow: the card's own, or the one that an eight named.


class Drew(_Event, frozen=True, tag="drew"):
    seat: int
    count: int
    owed: int = 0  # The debt from twos that this draw cleared.


class Passed(_Event, frozen=True, tag="passed"):
    seat: int


class Reshuffled(_Event, frozen=True, tag="reshuffled"):
    """Comes before the Drew that caused it."""

    count: int


class Skipped(_Event, frozen=True, tag="skipped"):
    seat: int


class Reversed(_Event, frozen=True, tag="reversed"):
    direction: Literal[1, -1]


class HandOver(_Event, frozen=True, tag="hand_over"):
    winners: tuple[int, ...]
    blocked: bool
    hands: tuple[tuple[Card, ...], ...]
    counts: tuple[int, ...]
    points: tuple[int, ...]
    scores: Sheet


class MatchOver(_Event, frozen=True, tag="match_over"):
    winners: tuple[int, ...]
    stopped: bool
    scores: Sheet


Event = Dealt | Played | Drew | Passed | Reshuffled | Skipped | Reversed | HandOver | MatchOver
