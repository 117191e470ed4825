"""A bot that scores each legal move by a few rules of thumb, and makes the best.

Change a weight, and `eights arena heuristic.py normal` says whether it helped.
"""

from math import prod

from eights_client import Move, View

SAVE_A_WILD_CARD = 10.0
KEEP_A_CARD_TO_FINISH_ON = 30.0
KEEP_A_FOLLOW_UP = 1.0
BLOCK_THE_NEXT_PLAYER = 8.0
SHED_A_POINT = 0.05


def choose(view: View) -> Move:
    # A move that starts a set or calls the last card is listed first, so it wins the tie.
    return max(view.legal, key=lambda move: score(view, move))


def score(view: View, move: Move) -> float:
    if move.card is None:
        return float("-inf")  # Draw or pass only when there is nothing to play.
    kept = list(view.hand)
    kept.remove(move.card)
    return (
        KEEP_A_FOLLOW_UP * len(view.playable(move).intersection(kept))
        + KEEP_A_CARD_TO_FINISH_ON * any(view.can_finish_on(card) for card in kept)
        + BLOCK_THE_NEXT_PLAYER * chance_of_blocking(view, move)
        + SHED_A_POINT * view.rules.points[move.card]
        - SAVE_A_WILD_CARD * view.is_wild(move.card)
    )


def chance_of_blocking(view: View, move: Move) -> float:
    """Roughly how likely it is that none of the next player's cards can follow `move`."""
    answers = view.playable(move, view.next_seat)
    return prod(len(may_be - answers) / len(may_be) for may_be in view.possible[view.next_seat])
