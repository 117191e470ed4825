"""The strongest level: a network fitted by self-play, and search once the stock is gone."""

from random import Random

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_server.bots import endgame, network, playouts
from eights_server.bots.endgame import Verdict
from eights_server.bots.features import candidates, describe


def choose_expert(view: View, rng: Random) -> Move:
    return think(view, rng).move


def think(view: View, rng: Random) -> Verdict:
    moves = candidates(view)
    if len(moves) == 1:
        return Verdict(moves[0])
    is_duel = len(view.counts) == 2
    judge = network.load("duel" if is_duel else "table")
    scores = dict(zip(moves, map(judge.score, describe(view, moves)), strict=True))
    moves.sort(key=scores.__getitem__, reverse=True)
    if view.stock or view.rules.reshuffle:
        return Verdict(moves[0])
    return endgame.solve(view, moves, rng) if is_duel else Verdict(playouts.best(view, scores, rng))
