"""Legal moves plus apply, for four players who pick at random, shuffles and deals included."""

import argparse
import json
import statistics
import time
from random import Random

from eights_protocol.game.cards import DECK, shuffler
from eights_protocol.game.hand import Hand
from eights_protocol.game.rules import PRESETS


def sample(seconds: float) -> tuple[float, float]:
    """Moves and hands for a second of CPU."""
    rng = Random(1)
    rules, shuffle, choice = PRESETS["classic"], shuffler(rng), rng.choice
    moves = hands = 0
    start = time.process_time()
    while (spent := time.process_time() - start) < seconds:
        for _ in range(20):
            hand = Hand.deal(rules, 4, 0, shuffle(DECK), shuffle)
            while legal := hand.legal:
                hand.play(choice(legal))
            moves += hand.move_count
            hands += 1
    return moves / spent, hands / spent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1, help="for each of five samples")
    seconds = parser.parse_args().seconds
    moves, hands = map(statistics.median, zip(*(sample(seconds) for _ in range(5)), strict=True))
    print(json.dumps({"moves_per_s": round(moves), "hands_per_s": round(hands)}))
