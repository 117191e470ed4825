"""The shuffles, lots, ids and codes that a table is given, so that a seed can replay an evening."""

from collections.abc import Callable
from random import Random, SystemRandom
from typing import NamedTuple, Self

from eights_protocol.game.cards import Shuffler, shuffler


class Randomness(NamedTuple):
    shuffle: Shuffler
    lots: Random  # For the first dealer and the house bots' choices; never for cards.
    new_id: Callable[[], int]  # For matches and hands.
    new_private_code: Callable[[], str]

    @classmethod
    def from_seed(
        cls, seed: int | None, new_id: Callable[[], int], new_private_code: Callable[[], str]
    ) -> Self:
        """Without a seed, cards are shuffled by the operating system."""
        cards = SystemRandom() if seed is None else Random(f"cards {seed}")
        lots = Random() if seed is None else Random(f"lots {seed}")
        return cls(shuffler(cards), lots, new_id, new_private_code)
