"""A bot that scores each legal move by a few rules of thumb, and makes the best.

Change a weight, and `eights arena heuristic.py normal` says whether it helped.
"""

from math import prod

from eights_client import Card, Move, View

SAVE_AN_EIGHT = 10.0
KEEP_A_FOLLOW_UP = 1.0
BLOCK_THE_NEXT_PLAYER = 8.0
SHED_A_POINT = 0.05


def choose(view: View) -> Move:
    return max(view.legal, key=lambda move: score(view, move))


def score(view: View, move: Move) -> float:
    if move.card is None:
        return float("-inf")  # Draw or pass only when there is nothing to play.
    follow_ups = sum(follows(card, move) for card in view.hand if card != move.card)
    return (
        KEEP_A_FOLLOW_UP * follow_ups
        + BLOCK_THE_NEXT_PLAYER * chance_of_blocking(view, move)
        + SHED_A_POINT * view.rules.points[move.card]
        - SAVE_AN_EIGHT * (move.card.rank == "8")
    )


def follows(card: Card, move: Move) -> bool:
    return card.suit == move.suit or card.rank in ("8", move.card and move.card.rank)


def chance_of_blocking(view: View, move: Move) -> float:
    """Roughly how likely it is that none of the next player's cards can follow `move`."""
    return prod(
        sum(not follows(card, move) for card in may_be) / len(may_be)
        for may_be in view.possible[view.next_seat]
    )
