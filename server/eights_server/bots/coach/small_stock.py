"""Checks playouts between two players when the stock is nearly gone.

Little is left to chance by then, so one slip of the playouts' policy comes again in every deal and
looks like a certain loss. The solver makes no slips, though it lets both players see every card.
"""

from random import Random
from statistics import fmean

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_server.bots.endgame_solver import can_win
from eights_server.bots.playouts import Estimate

SMALL_STOCK = 6
DEALS = 20
STEPS = 2_000  # For one move on one deal.
MOST_UNSOLVED = 3


def solve_sampled_deals(
    view: View, best: Move, played: Move, rng: Random
) -> tuple[float, Estimate] | None:
    """The chance after `best`, and its gain. None if the position is not small enough to solve."""
    if len(view.counts) > 2 or view.rules.reshuffle or view.stock > SMALL_STOCK:
        return None
    solved: list[tuple[bool, bool]] = []
    for tried in range(1, DEALS + 1):
        deal = rng.getrandbits(64)
        wins, wins_too = (can_win(view, move, Random(deal), STEPS) for move in (best, played))
        if wins is not None and wins_too is not None:
            solved.append((wins, wins_too))
        elif tried - len(solved) > MOST_UNSOLVED:
            return None
    gain = Estimate.of([wins - wins_too for wins, wins_too in solved])
    return fmean(wins for wins, _ in solved), gain
