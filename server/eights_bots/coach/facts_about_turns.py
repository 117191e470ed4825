"""Facts about what a move does to the order of play: calls, debts, extra turns and skips."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from eights_bots.coach.comparison import Comparison, Fact
from eights_bots.plays import ABOUT_TO_GO_OUT, shortest_rival_hand, streak_turns
from eights_protocol.game.cards import Card
from eights_protocol.game.effects import cards_that_act
from eights_protocol.language import capitalised, join, tr
from eights_protocol.text import listed

FEW_CARDS = 3  # Of a larger hand, nobody would say that it has "only" that many.
MOST_STEPS_TOLD = 4  # Of a streak. The cards after that are only listed.


def forgets_the_call(both: Comparison) -> Fact | None:
    worse, penalty = both.worse.move, both.view.rules.last_card_call
    if not penalty or f"{worse}!" not in both.view.legal:
        return None
    text = tr(
        "you must call last card when your move leaves you with one card. If you forget, you have "
        "to draw one card",
        "you must call last card when your move leaves you with one card. If you forget, you have "
        "to draw {count} cards",
        count=penalty,
    )
    return Fact(100, "call", text, is_worth_a_cost=True)


def sheds_more_at_once(both: Comparison) -> Fact | None:
    better, worse, held = both.better, both.worse, len(both.view.hand)
    if better.streak <= worse.streak:
        return None
    if held == 1:
        text = tr("{card} is your last card, and you can play it now", card=better.cards[0])
        return Fact(90, "ending", text, better.cards)
    if better.streak == 1:
        return None
    turns = _turns_of_the_streak(both)
    fact, cards = _how_several_go(both, turns), [card for turn in turns for card in turn]
    if better.streak == held:
        # Translators: {fact} is a whole clause, such as "you can play 7♥ and 7♠ in this one turn".
        text = tr("{fact}. That way all your cards go before anyone else plays", fact=fact)
        return Fact(90, "ending", text, cards, is_worth_a_cost=True)
    text = tr(
        "{fact}. That way you get rid of {count} card before anyone else plays",
        "{fact}. That way you get rid of {count} cards before anyone else plays",
        count=better.streak,
        fact=fact,
    )
    weight = 8 + 4 * (better.streak - worse.streak)
    return Fact(weight, "shedding", text, cards, is_worth_a_cost=True)


def _turns_of_the_streak(both: Comparison) -> list[Sequence[Card]]:
    """It goes on with a wild card only if plain ones do not get as far."""
    view, better = both.view, both.better
    plain = streak_turns(replace(view, hand=(*better.cards, *better.plain_kept)), better.play)
    is_enough = sum(len(turn.cards) for turn in plain) == better.streak
    return [turn.cards for turn in (plain if is_enough else streak_turns(view, better.play))]


def _how_several_go(both: Comparison, turns: list[Sequence[Card]]) -> str:
    steps = [both.better.in_one_turn] if len(turns[0]) > 1 else []
    told = turns[:MOST_STEPS_TOLD]
    if rest := [card for turn in turns[MOST_STEPS_TOLD:] for card in turn]:
        told.append(rest)
    earlier = both.view.set_so_far if both.view.position.in_set else ()
    for played, following in pairwise(told):
        steps.append(_how_the_turn_comes_back(both, (*earlier, *played), listed(following)))
        earlier = ()
    return join(". ", [steps[0], *map(capitalised, steps[1:])])


def _how_the_turn_comes_back(both: Comparison, played: Sequence[Card], following: str) -> str:
    view, effect = both.view, both.view.rules.effect
    acting = [card for card in cards_that_act(played) if effect(card)]
    for card in reversed(acting):
        if (does := effect(card)) and does.kind == "again":
            # Translators: {cards} is one card, or several in the order in which they are played.
            return tr(
                "{move} gives you another turn at once, so you can go on with {cards}",
                move=card,
                cards=following,
            )
    if len(view.position.seats_in) > 2:
        # Translators: {skips} is two or more cards.
        return tr(
            "{skips} each skip one player, so the turn comes straight back to you, and you can go "
            "on with {cards}",
            skips=listed(acting),
            cards=following,
        )
    return tr(
        "{card} makes {name} miss a turn, so you can go straight on with {cards}",
        card=acting[-1],
        name=both.names[view.next_seat],
        cards=following,
    )


def answers_the_debt(both: Comparison) -> Fact | None:
    view, better = both.view, both.better
    if not view.debt or both.worse.cards or not better.cards:
        return None
    text = tr(
        "{move} saves you from drawing one card",
        "{move} saves you from drawing {count} cards",
        count=view.debt,
        move=better.label,
    )
    if better.debt and better.next_seat in view.opponents:
        # Translators: {fact} is the whole clause "2♥ saves you from drawing 2 cards".
        text = tr(
            "{fact}, and {name} may have to draw {count} instead",
            "{fact}, and {name} may have to draw {count} instead",
            fact=text,
            name=both.names[better.next_seat],
            count=better.debt,
        )
    return Fact(30, "drawing", text, better.cards)


def answers_the_skip(both: Comparison) -> Fact | None:
    if both.view.turn_kind != "skip" or both.worse.cards or not both.better.cards:
        return None
    card = both.better.cards[0]
    text = tr("you do not have to miss this turn, since you may answer with {card}", card=card)
    return Fact(20, "drawing", text, [card])


def makes_the_next_player_draw(both: Comparison) -> Fact | None:
    view, better, seat = both.view, both.better, both.better.next_seat
    if better.debt <= both.worse.debt or seat not in view.opponents:
        return None
    if view.debt and not both.worse.cards:
        return None
    text: str = tr(
        "{move} makes {name} draw one card",
        "{move} makes {name} draw {count} cards",
        move=better.label,
        name=both.names[seat],
        count=better.debt,
    )
    if view.rules.cancel or view.rules.stacking != "off":
        text = _unless_stopped(text, both.names[seat])
    is_urgent = both.is_about_to_go_out(seat)
    weight = 15 if is_urgent else 5
    return Fact(weight, "special", both.with_warning(seat, text), better.cards, is_urgent, seat)


def _unless_stopped(fact: str, name: str) -> str:
    # Translators: {fact} is a whole clause, such as "2♥ makes Ann draw 2 cards".
    return tr("{fact}, unless {name} has a card that stops it", fact=fact, name=name)


def saves_a_pickup(both: Comparison) -> Fact | None:
    view = both.view
    pickups = [card for card in both.spared if (effect := view.rules.effect(card)) and effect.cards]
    if not pickups or both.better.debt >= both.worse.debt or view.debt:
        return None
    if both.worse.next_seat in view.opponents and both.is_about_to_go_out(both.worse.next_seat):
        return None  # This is the moment that it would be saved for.
    if shortest_rival_hand(view) > ABOUT_TO_GO_OUT:
        text = tr(
            "{card} makes the next player draw, but nobody is about to win yet. Save it to stop "
            "someone who is",
            card=pickups[0],
        )
    elif view.rules.stacking != "off":
        text = tr(
            "{card} makes a player draw, so keep it. If someone plays such a card on you, you may "
            "be able to answer with it instead of drawing",
            card=pickups[0],
        )
    else:
        return None
    return Fact(4, "special", text, pickups[:1])


def wastes_an_extra_turn(both: Comparison) -> Fact | None:
    better, worse, seat = both.better, both.worse, both.view.seat
    is_stuck = worse.next_seat == seat and worse.streak == len(worse.cards) and worse.kept
    if not is_stuck or worse.suit is None or not both.view.stock:
        return None
    if better.next_seat == seat and better.streak == len(better.cards):
        return None
    text = tr(
        "{move} would give you another turn at once. But you would have no card to play in it, so "
        "you would have to draw",
        move=worse.full_label,
    )
    return Fact(8, "special", text, worse.cards)


def keeps_the_turn_from_the_leader(both: Comparison) -> Fact | None:
    view, feared, instead = both.view, both.worse.next_seat, both.better.next_seat
    if not both.better.cards or not both.worse.must_be_followed or feared not in view.opponents:
        return None
    if instead == view.seat or (held := view.counts[feared]) > FEW_CARDS:
        return None  # Another turn only puts theirs off, and helps if a card can go meanwhile.
    least_lead = 1 if held <= ABOUT_TO_GO_OUT else 2
    to_go = view.position.cards_to_go
    lead = min(to_go(instead) - to_go(feared), view.counts[instead] - held)
    if instead in view.opponents and lead < least_lead:
        return None
    option = both.worse if instead == view.next_seat else both.better
    if option.reverses:
        # Translators: Either of these two fills {fact} in the two after them.
        fact = tr("{move} sends play the other way round", move=option.label)
    elif option is both.better:
        fact = tr("{move} skips {name}", move=option.label, name=both.names[view.next_seat])
    else:
        return None  # Without the skip, their turn would come next but one anyway.
    if option is both.better:
        text = tr(
            "{name} has only one card left. Since {fact}, {other} plays next instead",
            "{name} has only {count} cards left. Since {fact}, {other} plays next instead",
            count=held,
            name=both.names[feared],
            fact=fact,
            other=both.names[instead],
        )
    else:
        text = tr(
            "{fact}, which would give the turn to {name}, who has only one card left",
            "{fact}, which would give the turn to {name}, who has only {count} cards left",
            count=held,
            name=both.names[feared],
            fact=fact,
        )
    return Fact(12 / held, "special", text, option.cards, both.is_about_to_go_out(feared), feared)


def skips_an_opponent(both: Comparison) -> Fact | None:
    view, better, seat = both.view, both.better, both.view.next_seat
    if seat not in view.opponents or not both.worse.lets_play(seat):
        return None
    if better.reverses or not better.kept:
        return None
    may_be_answered = better.skip_pending and better.next_seat == seat
    if not may_be_answered and better.next_seat in (view.seat, seat):
        return None
    name = both.names[seat]
    text: str = tr("{move} makes {name} miss a turn", move=better.label, name=name)
    if may_be_answered:
        text = _unless_stopped(text, name)
    weight = max(2, 10 / view.counts[seat]) if may_be_answered else 2
    if not (is_urgent := both.is_about_to_go_out(seat)):
        # Translators: {fact} is a whole clause, such as "8♥ makes Ann miss a turn".
        text = tr("{fact}. That way {name} cannot get rid of a card", fact=text, name=name)
    return Fact(weight, "special", both.with_warning(seat, text), better.cards, is_urgent, seat)


FACTS = (
    forgets_the_call,
    answers_the_debt,
    answers_the_skip,
    makes_the_next_player_draw,
    saves_a_pickup,
    sheds_more_at_once,
    wastes_an_extra_turn,
    keeps_the_turn_from_the_leader,
    skips_an_opponent,
)
