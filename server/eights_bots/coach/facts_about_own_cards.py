"""Facts about the cards that a move leaves in hand."""

from eights_bots.coach.comparison import Comparison, Fact
from eights_bots.plays import ABOUT_TO_GO_OUT, can_still_finish, effect_kinds
from eights_protocol.game.cards import SUIT_PLURALS, SUITS, Card
from eights_protocol.language import tr
from eights_protocol.text import listed


def keeps_a_card_to_go_out_on(both: Comparison) -> Fact | None:
    roles = both.view.roles()
    if can_still_finish(both.worse.kept, roles) or not can_still_finish(both.better.kept, roles):
        return None
    if not (finishers := [card for card in both.spared if card not in roles.barred_last]):
        return None
    text = tr(
        "in this game you cannot finish on a card that is wild or has an effect, such as your "
        "{cards}. So keep {card} to play last",
        cards=listed(both.worse.kept, "or"),
        card=finishers[0],
    )
    return Fact(25, "ending", text, [*both.worse.kept, finishers[0]], is_worth_a_cost=True)


def saves_a_wild_card(both: Comparison) -> Fact | None:
    view, better, wild = both.view, both.better, both.worse.move.card
    if not (wild and both.worse.move.wild) or better.move.wild:
        return None
    if better.kept == [wild] and view.can_finish_on(wild):
        text = tr(
            "keep {wild} as your last card. It is wild, so you can finish with it whatever the "
            "suit is",
            wild=wild,
        )
        return Fact(30, "wild", text, [wild], is_worth_a_cost=True)
    if not better.cards:
        if not view.can_finish_on(wild) or any(move.card and not move.wild for move in view.legal):
            return None
        # Translators: {move} is "drawing" or "passing".
        text = tr(
            "only a wild card fits now, but it is worth {move} to keep {wild}. Your last card is "
            "the hardest to get rid of, and a wild card can go last whatever the suit is",
            move=better.label,
            wild=wild,
        )
        return Fact(8, "wild", text, [wild], is_worth_a_cost=True)
    text = tr(
        "you can play {card}, so you do not need the wild {wild} yet. Keep it for a turn when "
        "nothing else fits",
        card=listed(better.cards),
        wild=wild,
    )
    return Fact(24, "wild", text, [*better.cards, wild])


def saves_a_cancel_card(both: Comparison) -> Fact | None:
    rules = both.view.rules
    cancels = [card for card in both.spared if effect_kinds(both.view, [card]) == ["cancel"]]
    if not cancels or not rules.has_pickups or not both.better.cards or not both.worse.kept:
        return None
    text = tr(
        "keep {card}, since it can save you when someone plays a card that makes you draw",
        card=cancels[0],
    )
    return Fact(4, "special", text, cancels[:1])


def sheds_a_card(both: Comparison) -> Fact | None:
    better, worse = both.better, both.worse
    if worse.cards or not better.cards or both.view.turn_kind != "ordinary":
        return None
    # Translators: {move} is "drawing" or "passing".
    text = tr(
        "you can play {card} now. The aim is to get rid of your cards, and {move} does not do that",
        card=better.cards[0],
        move=worse.label,
    )
    return Fact(10, "drawing", text, better.cards[:1])


def leads_the_longer_suit(both: Comparison) -> Fact | None:
    better, worse = both.better, both.worse
    if not better.suit or not worse.suit or better.suit == worse.suit:
        return None
    if worse.debt > better.debt and both.is_about_to_go_out(worse.next_seat):
        return None  # It would ignore the plain gain of making that player draw.
    many, few = better.holds(better.suit), worse.holds(worse.suit)
    wilds = [card for card in worse.kept if card not in worse.plain_kept]
    if few:  # A beginner sees a wild card as one of its suit.
        few += [card for card in wilds if card.suit == worse.suit]
    if len(many) <= len(few):
        return None
    if few:
        # Translators: Each of these three fills {outcome} in the fourth.
        outcome = tr("you have only {cards} left in that suit", cards=listed(few))
    elif wilds:
        outcome = tr(
            "you have no ordinary {suit} left, and may have to use up your wild {wild} next turn",
            suit=SUIT_PLURALS[worse.suit],
            wild=wilds[0],
        )
    else:
        outcome = tr("you have no {suit} left, and may be stuck", suit=SUIT_PLURALS[worse.suit])
    # Translators: {if_you_play} and {if_instead} are such as "if you name hearts with 8♠".
    text = tr(
        "{if_you_play}, you still have {cards} to play next. But {if_instead}, {outcome}",
        if_you_play=better.supposing,
        cards=listed(many),
        if_instead=worse.supposing,
        outcome=outcome,
    )
    if_stuck = 15 if len(better.kept) <= ABOUT_TO_GO_OUT else 7
    weight = (3 if few else if_stuck) + min(len(many) - len(few), 4)
    return Fact(weight, "suit", text, [*better.cards, *many, *worse.cards, *(few or wilds[:1])])


def keeps_a_suit_covered(both: Comparison) -> Fact | None:
    better, worse = both.better, both.worse
    if not better.cards or not both.has_like_effects:
        return None
    if sum(map(bool, map(better.holds, SUITS))) <= sum(map(bool, map(worse.holds, SUITS))):
        return None
    suits = [card.suit for card in both.view.hand]
    for card in both.spared:
        if card.suit and card in better.plain_kept and suits.count(card.suit) == 1:
            text = tr(
                "apart from {card} you have no {suit}, so keep it in case you need {suit} later",
                card=card,
                suit=SUIT_PLURALS[card.suit],
            )
            return Fact(3.5, "suit", text, [card])
    return None


def keeps_more_ranks(both: Comparison) -> Fact | None:
    better, worse = both.better, both.worse
    if both.view.rules.sets or not better.suit or better.suit != worse.suit:
        return None
    if better.move.wild or worse.move.wild or not both.has_like_effects:
        return None
    [card], [other] = better.cards, worse.cards
    if not (mates := _mates(card, better.plain_kept)) or _mates(other, worse.plain_kept):
        return None
    text = tr(
        "{card} and {same_rank} have the same rank, so you can spare one. Keeping {other} as well "
        "gives you one more rank to match later",
        card=card,
        same_rank=mates[0],
        other=other,
    )
    return Fact(1.5, "suit", text, [card, mates[0], other])


def keeps_a_pair(both: Comparison) -> Fact | None:
    kept, card = both.better.plain_kept, both.worse.move.card
    if not both.view.rules.sets or not both.better.cards or not both.has_like_effects:
        return None
    if both.better.move.more and both.view.position.may_run(both.view.rules):
        return None  # The run may yet take one of the pair.
    if both.worse.move.more or any(_mates(spent, kept) for spent in both.better.cards):
        return None
    if not card or card not in both.spared or card not in kept or not (mates := _mates(card, kept)):
        return None
    pair = [card, mates[0]]
    text = tr("keep {cards}, since later you can play both in one turn", cards=listed(pair))
    return Fact(4, "suit", text, pair)


def keeps_a_set_for_later(both: Comparison) -> Fact | None:
    better, worse = both.better, both.worse
    if len(better.cards) != 1 or better.move.wild or _mates(better.cards[0], better.kept):
        return None
    if len({card.suit for card in worse.cards}) < 2 or worse.is_run or both.view.set_so_far:
        return None
    if not both.has_like_effects:
        return None
    text = tr(
        "keep {cards}, since you can play them together later, on any of their suits. {card} is "
        "alone in its rank and harder to get rid of, so play it while it fits",
        cards=listed(worse.cards),
        card=better.cards[0],
    )
    return Fact(3, "suit", text, [*worse.cards, *better.cards], is_worth_a_cost=True)


def sheds_points(both: Comparison) -> Fact | None:
    """Only hints use this fact, since a review counts hands won and not points."""
    view = both.view
    more, fewer = (sum(view.rules.points[c] for c in o.cards) for o in (both.better, both.worse))
    # Going out wins a match of one hand, whatever the cards count.
    if view.rules.most_hands == 1 or not view.rules.scores_cards or not 0 < fewer < more:
        return None
    if len(both.better.cards) > 1 or len(both.worse.cards) > 1 or not both.has_like_effects:
        return None
    closest = min(view.opponents, key=view.counts.__getitem__)
    # Translators: {move} and {other_move} are cards. {fewer} is a number of points.
    text = tr(
        "any cards that you still hold at the end count against you. {move} is worth one point, "
        "and {other_move} only {fewer}, so get rid of {move} first",
        "any cards that you still hold at the end count against you. {move} is worth {count} "
        "points, and {other_move} only {fewer}, so get rid of {move} first",
        count=more,
        move=both.better.cards[0],
        other_move=both.worse.cards[0],
        fewer=fewer,
    )
    is_urgent = view.counts[closest] <= ABOUT_TO_GO_OUT
    weight = min(2 + (more - fewer) / 2, 20) if is_urgent else 0.5
    cards, about = [*both.better.cards, *both.worse.cards], closest if is_urgent else None
    return Fact(weight, "ending", both.with_warning(closest, text), cards, opponent=about)


def _mates(card: Card, cards: list[Card]) -> list[Card]:
    return [other for other in cards if other.rank == card.rank and other is not card]


FACTS = (
    keeps_a_card_to_go_out_on,
    saves_a_wild_card,
    saves_a_cancel_card,
    sheds_a_card,
    leads_the_longer_suit,
    keeps_a_suit_covered,
    keeps_more_ranks,
    keeps_a_pair,
    keeps_a_set_for_later,
)
