from random import Random

from eights_server.bots import endgame_playouts
from tests.server.bots.positions import staged


def test_playouts_overrule_a_favourite_that_lets_an_opponent_out():
    view = staged("KH 5C KC", "9H", "3H", top="5H", stock=None).view(0)
    scores = {move: float(move == "KH") for move in view.legal}
    assert endgame_playouts.best(view, scores, Random(0)) == "5C"
