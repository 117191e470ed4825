"""The levels that look only at their own cards and at how many the others hold."""

from collections.abc import Sequence
from random import Random

from eights_protocol.game.cards import WILD_RANK, Card, Move
from eights_protocol.game.rules import Rules
from eights_protocol.game.view import View

ABOUT_TO_GO_OUT = 2  # Cards in an opponent's hand.
EASY_LAPSES = 0.3  # The share of its turns on which `easy` forgets to save an eight.


def plays(view: View) -> list[Move]:
    """The moves that play a card, or else the one move left: to draw or to pass."""
    return [move for move in view.legal if move.card] or list(view.legal)


def choose_random(view: View, rng: Random) -> Move:
    return rng.choice(plays(view))


def choose_easy(view: View, rng: Random) -> Move:
    """Any card, though seldom an eight that it could keep, and never naming a suit it lacks."""
    suits = {card.suit for card in view.hand if card.rank != WILD_RANK}
    moves = plays(view)
    moves = [move for move in moves if move.suit in suits] or moves
    if rng.random() >= EASY_LAPSES:
        moves = [move for move in moves if move.card and move.card.rank != WILD_RANK] or moves
    return rng.choice(moves)


def choose_normal(view: View, rng: Random) -> Move:
    """Hold eights and play the long suit, but shed points when someone is about to go out."""
    in_danger = min(view.counts[seat] for seat in view.opponents) <= ABOUT_TO_GO_OUT
    return normal_move(view.legal, view.hand, view.rules, in_danger=in_danger)


def normal_move(
    legal: Sequence[Move], held: Sequence[Card], rules: Rules, *, in_danger: bool
) -> Move:
    """The choice of `normal`, without the cost of a view, so that a search can imagine it."""
    suits = [card.suit for card in held if card.rank != WILD_RANK]
    points = rules.points

    def merit(move: Move) -> tuple[int, ...]:
        if move.card is None or move.suit is None:
            return ()
        is_plain, length = move.card.rank != WILD_RANK, suits.count(move.suit)
        if in_danger:
            return is_plain, points[move.card], length
        return is_plain, length, points[move.card]

    return max(legal, key=merit)
