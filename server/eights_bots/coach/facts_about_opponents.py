"""Facts about what the next player can follow, from their past turns."""

from dataclasses import dataclass

from eights_bots.card_counting import wild_set
from eights_bots.coach.comparison import Comparison, Fact
from eights_protocol.game.cards import OF_SUIT, SUIT_PLURALS, Suit
from eights_protocol.game.events import Cancelled, Dealt, Drew, Passed, Played, WentDown
from eights_protocol.game.view import View
from eights_protocol.language import tr

TELLING_ODDS = 0.08  # A smaller difference in the chance of being stuck is not worth a sentence.
LIKELY = 0.5
TURNS_REMEMBERED = 4  # A player could not check a reason that went back further.


@dataclass
class PastTurn:
    suit: Suit | None  # The suit that it had to follow, or None if it was skipped or ended a debt.
    drew: bool = False
    played: Played | None = None  # The first card, if it was a set.
    turns_ago: int = 1  # Of the seat's own turns, where 1 is its latest.

    @property
    def when(self) -> str:
        # Translators: It fills {when}. The turns are those of the player who is spoken of.
        return tr("last turn", "{count} turns ago", count=self.turns_ago)


def _follower(both: Comparison) -> int | None:
    """The opponent who must follow either move, in an ordinary turn, if it is the same one."""
    better, worse = both.better, both.worse
    is_ordinary = better.must_be_followed and worse.must_be_followed
    is_same = better.next_seat == worse.next_seat and better.next_seat in both.view.opponents
    return better.next_seat if is_ordinary and is_same else None


def lacked_the_suit(both: Comparison) -> Fact | None:
    """The next player showed that it lacked the better move's suit, and probably still does."""
    suit, other, seat = both.better.suit, both.worse.suit, _follower(both)
    if seat is None or suit is None or other is None or suit == other:
        return None
    signs, other_signs = (_signs_of_lacking(both, seat, each) for each in (suit, other))
    if not signs or signs[-1].turns_ago > TURNS_REMEMBERED or not _still_lacks(both, seat, suit):
        return None
    if other_signs and (
        other_signs[-1].turns_ago < signs[-1].turns_ago or _still_lacks(both, seat, other)
    ):
        return None
    if (edge := both.blocking_edge(seat)) < TELLING_ODDS:
        return None
    better, name = both.better, both.names[seat]
    # Translators: {fact} is a whole clause, such as "Ann had no clubs last turn and had to draw".
    text: str = tr(
        "{fact}. So {if_you_play}, {name} may well be stuck",
        fact=_what_was_shown(both, seat, signs[-1], suit),
        if_you_play=better.supposing,
        name=name,
    )
    if len(better.holds(suit)) < len(both.worse.holds(other)):
        if not both.is_about_to_go_out(seat) and both.view.counts[seat] >= len(better.kept):
            return None  # It would seem to throw away the player's own lead.
        # Translators: {reason} is whole sentences, which say that {name} may be stuck.
        text = tr(
            "{reason}. Your own hand is better for {suit}, but {name} is down to one card, so it "
            "matters more to hold {name} up",
            "{reason}. Your own hand is better for {suit}, but {name} is down to {count} cards, so "
            "it matters more to hold {name} up",
            count=both.view.counts[seat],
            reason=text,
            suit=SUIT_PLURALS[other],
            name=name,
        )
    return Fact(5 + 18 * edge, "blocking", text, better.cards, opponent=seat)


def named_the_other_suit(both: Comparison) -> Fact | None:
    view, suit, seat = both.view, both.worse.suit, _follower(both)
    if seat is None or suit is None or both.better.suit in (None, suit):
        return None
    played = next((turn.played for turn in _past_turns(view, seat)[-1:]), None)
    if not (played and played.wild and played.suit == suit):
        return None
    if both.blocking_edge(seat) < 0 or _still_lacks(both, seat, suit):
        return None
    text = tr(
        "{name} asked for {suit} with a wild card last turn, and probably has some. So "
        "{if_instead}, you give {name} just that suit",
        name=both.names[seat],
        suit=SUIT_PLURALS[suit],
        if_instead=both.worse.supposing,
    )
    return Fact(3 + 4 / view.counts[seat], "blocking", text, both.worse.cards, opponent=seat)


def _signs_of_lacking(both: Comparison, seat: int, suit: Suit) -> list[PastTurn]:
    """The turns on that suit in which the seat drew, passed, or left it with a wild card."""
    return [
        turn
        for turn in _past_turns(both.view, seat)
        if turn.suit == suit
        and (turn.drew or not turn.played or (turn.played.wild and turn.played.suit != suit))
    ]


def _still_lacks(both: Comparison, seat: int, suit: Suit) -> bool:
    """Whether most of its cards are known to be of other suits, and the rest probably are."""
    held, plain = both.odds.held[seat], OF_SUIT[suit] & ~wild_set(both.view, seat)
    known = sum(not both.odds.count_unseen(may_be & plain) for may_be in held)
    return 2 * known >= len(held) and both.odds.chance_of_none(seat, plain) >= LIKELY


def _what_was_shown(both: Comparison, seat: int, turn: PastTurn, suit: Suit) -> str:
    rules, name, suits, when = both.view.rules, both.names[seat], SUIT_PLURALS[suit], turn.when
    if turn.drew and turn.played and not turn.played.wild and turn.played.suit == suit:
        return tr(
            "{name} played {suit} {when} only after drawing, and probably has no more",
            name=name,
            suit=suits,
            when=when,
        )
    # Under other rules a player may draw while holding the suit.
    if turn.drew and rules.wild_on_wild and not (rules.free_draw or rules.plain_finish):
        # Translators: {when} is "last turn" or "2 turns ago".
        return tr("{name} had no {suit} {when} and had to draw", name=name, suit=suits, when=when)
    if turn.drew:
        return tr(
            "{name} drew when the suit was {suit} {when}, and probably has none",
            name=name,
            suit=suits,
            when=when,
        )
    if turn.played:
        return tr(
            "{name} used a wild card to get away from {suit} {when}, and probably has none",
            name=name,
            suit=suits,
            when=when,
        )
    return tr(
        "{name} passed when the suit was {suit} {when}, and probably has none",
        name=name,
        suit=suits,
        when=when,
    )


def _past_turns(view: View, seat: int) -> list[PastTurn]:
    """The seat's turns since it last got a new hand."""
    turns: list[PastTurn] = []
    suit, goes_on = None, False  # Whether the seat's next move belongs to its latest turn.
    for event in view.history:
        if isinstance(event, Dealt):
            suit = event.starter.suit
        elif isinstance(event, WentDown) and event.seat == seat:
            turns = []
        elif isinstance(event, Cancelled) and event.seat == seat and turns:
            turns[-1].suit = None
        elif isinstance(event, Played | Drew | Passed):
            is_own, pays = event.seat == seat, isinstance(event, Drew) and event.owed > 0
            if is_own and not goes_on:
                is_skipped = isinstance(event, Passed) and event.skipped
                turns.append(PastTurn(None if pays or is_skipped else suit))
            if isinstance(event, Played):
                if is_own and not turns[-1].played:
                    turns[-1].played = event
                suit, goes_on = event.suit, is_own and event.more
            else:
                goes_on = is_own and isinstance(event, Drew) and not pays
                if goes_on:
                    turns[-1].drew = True
    for turns_ago, turn in enumerate(reversed(turns), 1):
        turn.turns_ago = turns_ago
    return turns


FACTS = (lacked_the_suit, named_the_other_suit)
