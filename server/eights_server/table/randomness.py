"""Where a table gets its shuffles and lots, so that a seed can replay a whole evening."""

from random import Random, SystemRandom
from typing import NamedTuple, Self

from eights_protocol.game.cards import Shuffler, shuffler


class Randomness(NamedTuple):
    shuffle: Shuffler
    lots: Random  # For the first dealer and the house bots' choices; never for cards.

    @classmethod
    def from_seed(cls, seed: int | None) -> Self:
        """Without a seed, cards are shuffled by the operating system."""
        if seed is None:
            return cls(shuffler(SystemRandom()), Random())
        return cls(shuffler(Random(f"cards {seed}")), Random(f"lots {seed}"))
