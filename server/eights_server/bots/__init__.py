"""House players: a seat's view in, a move out.

They keep nothing between moves, and the same view and random state give the same move.
"""

from collections.abc import Callable
from random import Random

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_server.bots.expert_level import best_move, choose_expert
from eights_server.bots.hard_level import choose_hard
from eights_server.bots.hint_reasons import PROVED_WIN, reason_for
from eights_server.bots.simple_levels import choose_easy, choose_normal, choose_random

_PLAYERS: dict[str, Callable[[View, Random], Move]] = {
    "random": choose_random,
    "easy": choose_easy,
    "normal": choose_normal,
    "hard": choose_hard,
    "expert": choose_expert,
}

LEVELS = tuple(_PLAYERS)  # Weakest first.
SLOW_LEVELS = frozenset({"expert"})  # Too slow for an event loop, as is `advise`.


def choose(level: str, view: View, rng: Random) -> Move:
    """The move that `level` makes. It must be the turn of the view's seat."""
    return view.legal[0] if len(view.legal) == 1 else _PLAYERS[level](view, rng)


def advise(view: View, rng: Random) -> tuple[Move, str]:
    """The strongest level's move, and a reason for it in a player's words."""
    move, wins = best_move(view, rng)
    return move, PROVED_WIN if wins else reason_for(view, move)
