"""Says why one move is better than another, for reviews and for hints.

A network has no reasons of its own, so this gives the strongest fact that favours the one move
over the other. Every fact is read from the seat's view, and one that a beginner could not check
is left unsaid. So is one that ignores a cost or a threat which a beginner would see.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from eights_bots.coach import facts_about_opponents, facts_about_own_cards, facts_about_turns
from eights_bots.coach.comparison import CLEAR_PREFERENCE, Alternative, Comparison, Fact, are_alike
from eights_bots.coach.judging import judge_against
from eights_bots.expert.choosing import move_scores
from eights_bots.expert.endgame import is_endgame
from eights_bots.plays import every_play, is_certain_win, without_missed_calls
from eights_protocol.game.cards import DRAW, SUIT_PLURALS, Move
from eights_protocol.game.view import View
from eights_protocol.language import tr
from eights_protocol.text import listed

BREAKS_THE_CIRCLE = tr("the same few cards keep coming round, so it is a move picked by chance")
NO_REASON = Fact(0, "other", "")
MOST_CARDS_NAMED = 6

_Finder = Callable[[Comparison], Fact | None]
FACTS: tuple[_Finder, ...] = (
    *facts_about_turns.FACTS,
    *facts_about_opponents.FACTS,
    *facts_about_own_cards.FACTS,
)


def why_better(view: View, names: Sequence[str], better: Move, worse: Move) -> Fact:
    """Why `better` wins the hand more often, or NO_REASON if no fact tells the moves apart."""
    fact = _strongest_fact(Comparison(view, names, better, worse), FACTS)
    called = next((move for move in view.legal if move == f"{worse}!"), better)
    if called is not better and (besides := why_better(view, names, better, called)).text:
        # The call was forgotten, and the card was wrong too.
        return _both_facts(fact, besides)
    return fact


def why_it_wins(view: View, names: Sequence[str], move: Move) -> Fact:
    """The reason for a move that the solver proved to win, between two players with no stock."""
    [rival], option = view.opponents, Alternative(view, move)
    name, theirs = names[rival], view.unseen
    if len(theirs) > MOST_CARDS_NAMED:
        fact = tr(
            "there is nothing left to draw, so {name} holds every card that you have not seen",
            name=name,
        )
    else:
        fact = tr(
            "there is nothing left to draw, so {name} must hold what you have not seen: {cards}",
            name=name,
            cards=listed(theirs),
        )
    is_followed = option.next_seat == rival and option.must_be_followed
    is_one_card = move.card and not move.more
    if is_one_card and is_followed and set(theirs).isdisjoint(view.playable(move, rival)):
        # Translators: {fact} is one or more whole clauses that say what the opponent holds.
        fact = tr(
            "{fact}. So {name} has nothing to play on {move}",
            fact=fact,
            name=name,
            move=option.full_label,
        )
    first = move.label if move.card else option.label
    # Translators: {fact} is one or more whole clauses that say what the opponent holds.
    text = tr(
        "{fact}. If you start with {move}, you can beat {name} whatever happens",
        fact=fact,
        move=first,
        name=name,
    )
    return Fact(100, "ending", text, option.cards[:1])


def hint_for(view: View, names: Sequence[str], best: Move) -> tuple[Move, Fact]:
    """The best move that has a plain reason, or that is about as good as the natural one."""
    if forced := _why_forced(view, best):
        return best, Fact(0, "other", forced)
    unexplained = best, Fact(0, "other", tr("it is what the strongest house bot would do here"))
    if is_endgame(view) or any(is_certain_win(view, play) for play in every_play(view)):
        hint = _plain_hint(view, names, [best])  # Search overrules the scores.
        return hint or _explained_against_any(view, names, [best]) or unexplained
    scores = move_scores(view)
    good = [move for move in scores if scores[move] > scores[best] - CLEAR_PREFERENCE]
    if hint := _plain_hint(view, names, good):
        return hint
    rival = _natural_rival(view, best, good)
    if not rival:
        return unexplained
    # A hint that cannot be understood teaches nothing, so it settles for as little as the rival.
    better = [move for move in scores if scores[move] > scores.get(rival.move, scores[best])]
    moves = [*sorted({best, *better}, key=lambda move: (-scores[move], move)), rival.move]
    if hint := _explained(view, names, moves, good):
        return hint
    # The network is often sure of a difference that is too small to matter, so playouts measure it.
    judgement = judge_against(view, best, rival.move)
    if not judgement or judgement.verdict:
        return _explained_against_any(view, names, moves) or unexplained
    return _plain_hint(view, names, [*good, rival.move]) or unexplained


def _plain_hint(view: View, names: Sequence[str], good: list[Move]) -> tuple[Move, Fact] | None:
    """The first good move that a fact favours over its rival, or else one whose rival is good."""
    if hint := _explained(view, names, good, good):
        return hint
    ties = [
        sorted([move, rival.move], key=partial(_appeal_and_points, view), reverse=True)
        for move in good
        if (rival := _natural_rival(view, move, good))
        and any(are_alike(view, rival.move, other) for other in good)
    ]
    if not ties:
        return None
    move, other = max(ties, key=lambda tie: _appeal_and_points(view, tie[0]))
    if (fact := _why_advised(view, names, move, other)).text:
        return move, fact
    # If both shed several cards, that is the point, and not which of the two begins.
    several = facts_about_turns.sheds_more_at_once(Comparison(view, names, move, DRAW))
    return move, several or _why_it_hardly_matters(Comparison(view, names, move, other))


def _why_it_hardly_matters(both: Comparison) -> Fact:
    one, other = both.better, both.worse
    are_level = one.suit and other.suit and len(one.holds(one.suit)) == len(other.holds(other.suit))
    if one.suit and one.suit == other.suit and both.has_like_effects:
        text = tr(
            "{move} and {other_move} both leave {suit} on top, so it hardly matters which you play",
            move=one.label,
            other_move=other.label,
            suit=SUIT_PLURALS[one.suit],
        )
    elif one.suit and other.suit and are_level and both.has_like_effects:
        text = tr(
            "it hardly matters here, since {move} leaves you as many cards to follow with as "
            "{other_move} does",
            move=one.full_label,
            other_move=other.full_label,
        )
    else:
        text = tr("it hardly matters here, and {move} is about as good", move=other.full_label)
        return Fact(0, "other", text, other.cards)
    return Fact(0, "other", text, tuple(dict.fromkeys(one.cards + other.cards)))


def _explained(
    view: View, names: Sequence[str], moves: list[Move], good: list[Move]
) -> tuple[Move, Fact] | None:
    """The first of the moves that a fact favours over its natural rival."""
    for move in moves:
        if not (rival := _natural_rival(view, move, good)):
            return move, Fact(0, "other", tr("the other moves come to the same"))
        if (fact := _why_advised(view, names, move, rival.move)).text:
            return move, fact
    return None


def _explained_against_any(
    view: View, names: Sequence[str], moves: list[Move]
) -> tuple[Move, Fact] | None:
    """The first of the moves that a fact favours over any other, however unnatural."""
    for move, other in product(moves, without_missed_calls(view.legal)):
        if (
            not are_alike(view, move, other)
            and (fact := _why_advised(view, names, move, other)).text
        ):
            return move, fact
    return None


def _appeal_and_points(view: View, move: Move) -> tuple[int, ...]:
    option = Alternative(view, move)
    return *option.appeal, sum(view.rules.points[card] for card in option.cards)


def _natural_rival(view: View, move: Move, good: list[Move]) -> Alternative | None:
    """What a beginner would most likely do instead, which is the choice that a hint must answer."""
    others = dict.fromkeys([*good, *without_missed_calls(view.legal)])
    options = (Alternative(view, other) for other in others if not are_alike(view, other, move))
    return max(options, key=lambda each: (each.appeal, each.move.card is move.card), default=None)


def _why_advised(view: View, names: Sequence[str], move: Move, rival: Move) -> Fact:
    finders = (*FACTS, facts_about_own_cards.sheds_points)
    fact = _strongest_fact(Comparison(view, names, move, rival), finders)
    if view.debt and move.card and rival.card and fact.text and DRAW in view.legal:
        # To escape the debt is the first point of either card.
        saved = facts_about_turns.answers_the_debt(Comparison(view, names, move, DRAW))
        return _both_facts(saved, fact) if saved and fact.kind != "special" else fact
    return fact


def _both_facts(fact: Fact, besides: Fact) -> Fact:
    # Translators: Each is one or more whole clauses.
    text = tr("{reason}. Also, {other_reason}", reason=fact.text, other_reason=besides.text)
    return fact._replace(text=text, cards=tuple(dict.fromkeys([*fact.cards, *besides.cards])))


def _strongest_fact(both: Comparison, finders: Sequence[_Finder]) -> Fact:
    found = filter(None, (find(both) for find in finders))
    facts = filter(both.is_to_the_point, found)
    fact = max(facts, key=lambda fact: round(fact.weight, 6), default=NO_REASON)
    return _with_its_set(both.better, fact._replace(cards=tuple(dict.fromkeys(fact.cards))))


def _with_its_set(option: Alternative, fact: Fact) -> Fact:
    """A move names only the first card of a set or a run, so its reason must name the rest."""
    if not fact.text or len(option.cards) < 2 or set(option.cards) <= set(fact.cards):
        return fact
    return _both_facts(fact._replace(text=option.in_one_turn, cards=option.cards), fact)


def _why_forced(view: View, move: Move) -> str | None:
    cards = {legal.card for legal in view.legal if legal.card}
    if not cards:
        return _why_nothing_is_playable(view)
    if move.card and len(view.hand) == 1:
        return tr("it is your last card")
    has_variants = any(legal.wild or legal.more for legal in view.legal)
    if cards == {move.card} and not has_variants and not (view.debt or view.turn_kind == "skip"):
        return tr("it is the only card that you can play")
    return tr("it is the only move that you can make") if len(view.legal) == 1 else None


def _why_nothing_is_playable(view: View) -> str:
    if view.position.playable(view.rules).isdisjoint(view.hand):
        if view.turn_kind == "skip":
            return tr("you have no card that saves you from missing this turn")
        if view.debt:
            return tr("you have no card that saves you from drawing")
        return tr("you have nothing to play")
    if len(view.hand) == 1:
        return tr("you cannot go out on a card that is wild or has an effect")
    return tr("after drawing you may play only the card that you drew, and it does not fit")
