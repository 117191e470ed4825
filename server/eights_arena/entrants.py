"""The bots that take part in a run."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from eights_protocol.bot_interface import Bot
from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_server import bots


@dataclass(frozen=True)
class Entrant:
    """`make` is called for each seat of each match, and must pickle to reach a worker.

    So no match depends on an earlier one, and no bot can recognise a deal from its other side.
    """

    name: str
    make: Callable[[], Bot]


class HouseBot:
    """A house level behind the interface that every other bot has."""

    def __init__(self, level: str) -> None:
        self._level = level
        self._rng = random.Random(random.getrandbits(64))  # The arena seeds the global generator.

    def choose(self, view: View) -> Move:
        return bots.choose(self._level, view, self._rng)


def house(level: str) -> Entrant:
    return Entrant(level, partial(HouseBot, level))
