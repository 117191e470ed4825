"""Proves a move won or lost, between two players with no stock."""

from random import Random

from eights_protocol.game.cards import Move
from eights_protocol.game.hand import Hand
from eights_protocol.game.view import View
from eights_server.bots.endgame_solver import solve
from eights_server.bots.playouts import copy_of


def can_win(view: View, move: Move, rng: Random, steps: int) -> bool | None:
    """Whether `move` wins the hand against any defence, or None if that is not proved."""
    if solve(view, [move], rng, steps // 2).wins:
        return True
    return False if _loses(view.sample(rng), move, rng, steps // 2) else None


def _loses(before: Hand, move: Move, rng: Random, steps: int) -> bool:
    seat, hand = before.turn, copy_of(before)
    hand.play(move)
    if hand.over:
        return seat not in hand.winners
    if hand.turn != seat:
        return solve(View.of(hand), hand.legal, rng, steps).wins
    each = steps // len(hand.legal)
    return each > 0 and all(_loses(hand, later, rng, each) for later in hand.legal)
