"""House players: a seat's view in, a move out."""

from random import Random

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View

LEVELS = ("random",)
SLOW_LEVELS: frozenset[str] = frozenset()


def choose(level: str, view: View, rng: Random) -> Move:
    return rng.choice([move for move in view.legal if move.card] or view.legal)


def advise(view: View, rng: Random) -> tuple[Move, str]:
    return choose(LEVELS[-1], view, rng), "it is playable"
