"""What everyone at a table sees happen. Only HandOver names a card that was not played."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from eights_protocol.game.cards import Card, Move, Suit
from eights_protocol.game.score_sheet import Sheet


class _Event(Struct, frozen=True, tag_field="kind", gc=False):
    pass


class Dealt(_Event, frozen=True, tag="dealt"):
    hand: int  # Counted from 1 in each match.
    dealer: int
    starter: Card
    scores: Sheet


class Played(_Event, frozen=True, tag="played", omit_defaults=True):
    seat: int
    card: Card
    suit: Suit  # The suit to follow: the card's own, or the one that a wild card named.
    wild: bool = False
    more: bool = False  # The same seat goes on with its set or run.
    call: bool = False  # The seat called its last card.

    @property
    def move(self) -> Move:
        return Move.of(self.card, self.suit if self.wild else None, more=self.more, call=self.call)


class Drew(_Event, frozen=True, tag="drew"):
    seat: int
    count: int
    owed: int = 0  # The debt that this draw cleared.


class Passed(_Event, frozen=True, tag="passed", omit_defaults=True):
    seat: int
    skipped: bool = False  # With `answer_skip`, the seat left a skip unanswered.


class Reshuffled(_Event, frozen=True, tag="reshuffled"):
    """Comes before the Drew, MissedCall or WentDown that needed the cards."""

    count: int


class Skipped(_Event, frozen=True, tag="skipped"):
    seat: int


class Reversed(_Event, frozen=True, tag="reversed"):
    direction: Literal[1, -1]


class PlaysAgain(_Event, frozen=True, tag="plays_again"):
    seat: int


class Cancelled(_Event, frozen=True, tag="cancelled"):
    """The seat's card wiped out a debt of `count` cards."""

    seat: int
    count: int


class MissedCall(_Event, frozen=True, tag="missed_call"):
    """The seat did not call its last card, and drew `count` cards for that."""

    seat: int
    count: int


class WentDown(_Event, frozen=True, tag="went_down"):
    """Countdown: the seat went out, scored 1, and drew `count` cards for its new level."""

    seat: int
    level: int
    count: int


class WentOut(_Event, frozen=True, tag="went_out"):
    """The seat took a place, counted from 1, and the others play on."""

    seat: int
    place: int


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

    @property
    def has_result(self) -> bool:
        """False if it was stopped before any score. All are then level, and nobody has won."""
        return not self.stopped or any((*self.scores.totals, *self.scores.hands_won))


Event = (
    Dealt
    | Played
    | Drew
    | Passed
    | Reshuffled
    | Skipped
    | Reversed
    | PlaysAgain
    | Cancelled
    | MissedCall
    | WentDown
    | WentOut
    | HandOver
    | MatchOver
)
Moved = Played | Drew | Passed  # Each is one move of its `seat`.
TookCards = Drew | MissedCall | WentDown  # Each gave its `seat` `count` cards.


def counts_before(events: Iterable[Event], counts: Sequence[int]) -> list[int]:
    """How many cards each seat held before `events`, which left them with `counts`."""
    before = list(counts)
    for event in events:
        if type(event) is Played:
            before[event.seat] += 1
        elif isinstance(event, TookCards):
            before[event.seat] -= event.count
    return before


def sheet_after(sheet: Sheet, events: Iterable[Event]) -> Sheet:
    """The sheet as it stands once `events` have happened."""
    for event in events:
        if isinstance(event, Dealt | HandOver | MatchOver):
            sheet = event.scores
        elif isinstance(event, WentDown):
            sheet = sheet.after_going_down(event.seat)
    return sheet
