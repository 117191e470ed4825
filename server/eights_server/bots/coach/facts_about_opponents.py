"""Facts about what the opponents can follow, from what they drew on and what is still unseen."""

from collections.abc import Iterator
from itertools import takewhile

from eights_protocol.game.cards import SUIT_NAMES, SUIT_PLURALS, rank_name
from eights_protocol.game.hidden_cards.card_bitsets import OF_RANK, OF_SUIT
from eights_protocol.game.view import View
from eights_server.bots.card_counting import answers, wild_set
from eights_server.bots.coach.comparison import Comparison, Fact, Option, counted, in_words
from eights_server.bots.coach.past_turns import PastTurn, past_turns
from eights_server.bots.simple_levels import ABOUT_TO_GO_OUT

TELLING_ODDS = 0.08  # A smaller difference in the chance of being stuck is not worth a sentence.
MUCH_SCARCER = 0.8  # Nine hearts against ten clubs explain nothing.


def drew_on_the_suit(both: Comparison) -> Fact | None:
    suit = both.better.suit
    if suit is None or suit == both.worse.play.last.suit:
        return None
    for seat, weight in _seats_to_block(both):
        draws = [turn.drew for turn in past_turns(both.view, seat) if turn.suit == suit]
        if draws and draws[-1] and (edge := _blocking_edge(both, seat)) >= TELLING_ODDS:
            suits = SUIT_PLURALS[suit]
            text = f"{both.names[seat]} drew on {suits}{_times_drawn(draws)}, so lead {suits}"
            return Fact(weight * (5 + 20 * edge), text)
    return None


def named_the_other_suit(both: Comparison) -> Fact | None:
    view, suit = both.view, both.worse.suit
    if suit is None or both.better.suit in (None, suit):
        return None
    for seat, weight in _seats_to_block(both):
        last = _last_turn(view, seat).played
        if last and last.wild and last.suit == suit and _blocking_edge(both, seat) >= 0:
            suits = SUIT_PLURALS[suit]
            text = f"{both.names[seat]} named {suits}, so lead something else"
            return Fact(weight * (3 + 4 / view.counts[seat]), text)
    return None


def spent_a_wild_card_on_the_suit(both: Comparison) -> Fact | None:
    suit = both.better.suit
    if suit is None or suit == both.worse.play.last.suit:
        return None
    for seat, weight in _seats_to_block(both):
        turn = _last_turn(both.view, seat)
        is_telling = turn.played and turn.played.wild and turn.suit == suit != turn.played.suit
        if is_telling and (edge := _blocking_edge(both, seat)) >= TELLING_ODDS:
            suits = SUIT_PLURALS[suit]
            text = f"{both.names[seat]} spent a wild card on {suits}, so lead {suits}"
            return Fact(weight * (4 + 20 * edge), text)
    return None


def leads_a_scarcer_suit(both: Comparison) -> Fact | None:
    better, worse, seat = both.better.suit, both.worse.suit, _follower(both)
    if seat is None or not better or not worse:
        return None
    plain = ~wild_set(both.view, seat)
    few, many = (both.odds.count_unseen(OF_SUIT[suit] & plain) for suit in (better, worse))
    if few >= MUCH_SCARCER * many or (edge := _blocking_edge(both, seat)) < TELLING_ODDS / 2:
        return None
    scarce = f"{counted(few, f'plain {SUIT_NAMES[better]}')} {'is' if few == 1 else 'are'} unseen"
    text = (
        f"{scarce}, against {counted(many, SUIT_NAMES[worse])}, "
        f"so {both.names[seat]} is less likely to follow {SUIT_PLURALS[better]}"
    )
    return Fact(2 + 20 * edge * (1 - few / many), text)


def leaves_a_scarcer_rank(both: Comparison) -> Fact | None:
    better, worse, seat = both.better, both.worse, _follower(both)
    if seat is None or not better.suit or better.suit != worse.suit:
        return None
    if any(option.move.wild or option.move.more for option in (better, worse)):
        return None
    few, many = (_unseen_of_rank(both, option, seat) for option in (better, worse))
    if few >= many or (edge := _blocking_edge(both, seat)) <= 0:
        return None
    scarce, common = (rank_name(o.cards[-1].rank).split()[1] for o in (better, worse))
    text = (
        f"{counted(few, f'other {scarce}')} {'is' if few == 1 else 'are'} unseen, against "
        f"{counted(many, common)}, so {both.names[seat]} is less likely to change the suit"
    )
    return Fact(1 + (many - few) / 2 + 20 * edge, text)


def is_harder_to_follow(both: Comparison) -> Fact | None:
    """The plain odds, for when no one draw or count explains them."""
    seat = _follower(both)
    if seat is None or not both.better.suit or not both.worse.suit:
        return None
    if (edge := _blocking_edge(both, seat)) < TELLING_ODDS:
        return None
    follow = f"follow {_led(both.better)} than {_led(both.worse)}"
    return Fact(
        15 * edge, f"going by the cards seen, {both.names[seat]} is less likely to {follow}"
    )


def _times_drawn(draws: list[bool]) -> str:
    """`draws` says for each turn on a suit whether the seat drew, and the last is true."""
    lately = len(list(takewhile(bool, reversed(draws))))
    if lately == sum(draws):
        return {1: "", 2: " twice"}.get(lately, f" {in_words(lately)} times")
    return " last time" if lately == 1 else f" the last {in_words(lately)} times"


def _last_turn(view: View, seat: int) -> PastTurn:
    turns = past_turns(view, seat)
    return turns[-1] if turns else PastTurn(None)


def _follower(both: Comparison) -> int | None:
    """The opponent who must follow either move, if it is the same one and no debt is owed."""
    seat = both.better.next_seat
    is_alike = seat == both.worse.next_seat and not both.better.debt and not both.worse.debt
    return seat if is_alike and seat in both.view.opponents else None


def _seats_to_block(both: Comparison) -> Iterator[tuple[int, float]]:
    """The opponent who moves next, and then any who is nearly out, each with a weight."""
    view, seat = both.view, both.better.next_seat
    if both.better.debt or both.worse.debt or view.seat in (seat, both.worse.next_seat):
        return
    if seat in view.opponents:
        yield seat, 1
    for other in view.opponents:
        if other != seat and view.counts[other] <= ABOUT_TO_GO_OUT:
            yield other, 0.6


def _blocking_edge(both: Comparison, seat: int) -> float:
    return _chance_stuck(both, both.better, seat) - _chance_stuck(both, both.worse, seat)


def _chance_stuck(both: Comparison, option: Option, seat: int) -> float:
    return both.odds.chance_of_none(seat, answers(both.view, seat, option.play.last))


def _unseen_of_rank(both: Comparison, option: Option, seat: int) -> int:
    last = option.play.last
    assert last.card and last.suit
    others = OF_RANK[last.card.rank] & ~OF_SUIT[last.suit] & ~wild_set(both.view, seat)
    return both.odds.count_unseen(others)


def _led(option: Option) -> str:
    last = option.play.last
    assert last.suit
    return SUIT_PLURALS[last.suit] if last.wild else last.label


FACTS = (
    drew_on_the_suit,
    named_the_other_suit,
    spent_a_wild_card_on_the_suit,
    leads_a_scarcer_suit,
    leaves_a_scarcer_rank,
    is_harder_to_follow,
)
