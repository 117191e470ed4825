"""Arena bots whose habits differ from those of every player that `expert` was fitted against.

    eights arena expert benchmarks/other_styles.py:low_first

Each breaks something that `expert` infers from a move.
"""

import random

from eights_client import Move, View

BLUFFS = 0.2  # The share of its turns on which `bluffer` draws although it could play.


def low_first(view: View) -> Move:
    """Plays its long suit from the lowest card up."""
    return max(view.legal, key=lambda move: merit(view, move, length=1, points=-0.01))


def short_suit(view: View) -> Move:
    """Gets rid of its short suits first, and so names the suit that it has least of."""
    return max(view.legal, key=lambda move: merit(view, move, length=-1, points=0.01))


def bluffer(view: View) -> Move:
    """Where the rules allow, draws rather than spend a wild card, and now and then for nothing."""
    move = max(view.legal, key=lambda move: merit(view, move, length=1, points=0.01))
    may_draw = "draw" in view.legal and len(view.hand) > 2 and not view.drawn_this_turn
    return Move("draw") if may_draw and (move.wild or random.random() < BLUFFS) else move


def merit(view: View, move: Move, *, length: float, points: float) -> float:
    if move.card is None:
        return -1000
    in_suit = sum(card.suit == move.suit and not view.is_wild(card) for card in view.hand)
    if move.wild:
        return -100 + (length * in_suit if in_suit else -50)
    return length * in_suit + points * view.rules.points[move.card]
