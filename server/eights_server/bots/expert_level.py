"""The strongest level: a network fitted by self-play, and search once the stock is gone."""

from random import Random

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_server.bots import endgame_playouts, endgame_solver, neural_network
from eights_server.bots.endgame_solver import Choice
from eights_server.bots.move_features import candidates, describe


def choose_expert(view: View, rng: Random) -> Move:
    return best_move(view, rng).move


def best_move(view: View, rng: Random) -> Choice:
    moves = candidates(view)
    if len(moves) == 1:
        return Choice(moves[0])
    is_duel = len(view.counts) == 2
    network = neural_network.load("duel" if is_duel else "table")
    scores = dict(zip(moves, map(network.score, describe(view, moves)), strict=True))
    moves.sort(key=scores.__getitem__, reverse=True)
    if view.stock or view.rules.reshuffle:
        return Choice(moves[0])
    if is_duel:
        return endgame_solver.solve(view, moves, rng)
    return Choice(endgame_playouts.best(view, scores, rng))
