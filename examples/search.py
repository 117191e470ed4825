"""A search bot: it imagines deals that agree with its view, and plays each move out in them.

Change DEALS or `quick_move`, and measure: `eights arena search.py normal --matches 100`.
"""

import random

from eights_client import Hand, Move, View

DEALS = 20


def choose(view: View) -> Move:
    if len(view.legal) == 1:
        return view.legal[0]
    # Every move is tried in the same deals, so that none wins by being dealt better cards.
    seeds = [random.getrandbits(64) for _ in range(DEALS)]
    return max(view.legal, key=lambda move: sum(outcome(view, move, seed) for seed in seeds))


def outcome(view: View, move: Move, seed: int) -> int:
    """Points for or against this seat, after `move` in one imagined deal."""
    hand = view.sample(random.Random(seed))
    hand.play(move)
    while not hand.over:
        hand.play(quick_move(hand))
    if not hand.winners:
        return 0
    points = sum(count for seat, count in enumerate(hand.counts()) if seat not in hand.winners)
    return points if view.seat in hand.winners else -points


def quick_move(hand: Hand) -> Move:
    """Lead the longest suit, and keep eights for when nothing else fits."""
    if len(hand.legal) == 1:
        return hand.legal[0]
    suits: list[str | None] = [card.suit for card in hand.held[hand.turn]]
    plays = [move for move in hand.legal if move.card]
    return max(plays, key=lambda move: (not move.startswith("8"), suits.count(move.suit)))
