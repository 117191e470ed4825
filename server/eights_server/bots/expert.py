"""The strongest level: a network fitted by self-play, and exact play when nothing is hidden."""

from random import Random

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_server.bots import endgame, network
from eights_server.bots.features import candidates, describe


def choose_expert(view: View, rng: Random) -> Move:
    return think(view, rng).move


def think(view: View, rng: Random) -> endgame.Solution:
    moves = candidates(view)
    if len(moves) == 1:
        return endgame.Solution(moves[0], wins=False)
    judge = network.load("duel" if len(view.counts) == 2 else "table")
    scores = [judge.score(row) for row in describe(view, moves)]
    moves = [move for _, move in sorted(zip(scores, moves, strict=True), reverse=True)]
    if endgame.is_open(view):
        return endgame.solve(view, moves, rng)
    return endgame.Solution(moves[0], wins=False)
