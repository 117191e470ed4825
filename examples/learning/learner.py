"""A bot whose weights were learned. Run train.py first, and then `eights arena learner.py easy`.

It gives each legal action a few features, all read from the observation, and takes the action
whose weighted sum is highest.
"""

from functools import cache
from pathlib import Path

import numpy as np

from eights_arena.rl import Encoding
from eights_client import Move, View

WEIGHTS = Path(__file__).with_name("weights.txt")
SUITS = "CDHS"
FEATURES = 16


def choose(view: View) -> Move:
    encoding = Encoding.of(view)
    actions, rows = describe(encoding, encoding.observe(view))
    return encoding.move(actions[np.argmax(rows @ trained_weights())])


@cache
def trained_weights():
    if not WEIGHTS.exists():
        raise FileNotFoundError(f"run train.py first, which writes {WEIGHTS}")
    return np.loadtxt(WEIGHTS)


def describe(encoding: Encoding, observation):
    """The legal actions, and a row of features for each."""
    seen = {name: observation["observation"][part] for name, part in encoding.parts.items()}
    plain = [encoding.cards[place] for place in np.flatnonzero(seen["hand"] > seen["wild"])]
    next_players_cards = seen["counts"][1]
    is_urgent = next_players_cards < 0.25  # Two cards or fewer, since they are counted in tens.

    def features(move: Move) -> list[float]:
        if move.card is None:
            return [1, 0, 0, 0, 0, 0, 0, 0]
        kept = [card for card in plain if card != move.card]
        return [
            0,
            move.wild,
            move.more or move.call,
            encoding.rules.effect(move.card) is not None,
            sum(card.suit == move.suit for card in kept) / 2,
            sum(card.rank == move.card.rank for card in kept),
            0 if move.wild else encoding.rules.points[move.card] / 10,
            seen["may_hold"][SUITS.index(move.suit)] / next_players_cards,
        ]

    actions = np.flatnonzero(observation["action_mask"])
    rows = np.array([features(encoding.move(action)) for action in actions], float)
    return actions, np.hstack([rows, rows * is_urgent])
