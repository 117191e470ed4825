"""A search bot: it imagines deals that agree with its view, and plays each move out in them.

Change DEALS or `quick_move`, and measure: `eights arena search.py normal --matches 100`.
"""

import random
from statistics import fmean

from eights_client import Hand, Move, View

DEALS = 20


def choose(view: View) -> Move:
    # Where the last card must be called, leave out the same move without the call.
    moves = [move for move in view.legal if f"{move}!" not in view.legal]
    if len(moves) == 1:
        return moves[0]
    # Every move is tried in the same deals, so that none wins by being dealt better cards.
    seeds = [random.getrandbits(64) for _ in range(DEALS)]
    return max(moves, key=lambda move: sum(outcome(view, move, seed) for seed in seeds))


def outcome(view: View, move: Move, seed: int) -> float:
    """How many points this seat gains on its opponents, after `move` in one imagined deal."""
    hand = view.sample(random.Random(seed))
    hand.play(move)
    while not hand.over:
        hand.play(quick_move(hand))
    points = hand.points()
    lead = points[view.seat] - fmean(points[seat] for seat in view.opponents)
    return -lead if view.rules.lowest_wins else lead


def quick_move(hand: Hand) -> Move:
    """Lead the longest suit, and keep wild cards for when nothing else fits."""
    if len(hand.legal) == 1:
        return hand.legal[0]
    suits = [card.suit for card in hand.held[hand.turn]]
    plays = [move for move in hand.legal if move.card]
    return max(plays, key=lambda move: (not move.wild, suits.count(move.suit)))
