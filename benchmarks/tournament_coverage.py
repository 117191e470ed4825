"""Simulates tournaments of known ratings, to show how often the intervals hold the truth.

The tables and the ranking are the real ones. A side wins in proportion to its strength, and in half
of the deals a seat keeps its luck through every rotation, as when the cards decide.
"""

import argparse
import json
from collections import Counter
from math import ceil
from random import Random
from statistics import fmean
from typing import NamedTuple

from eights_arena.tournament.ranking import MEAN_RATING, rank
from eights_arena.tournament.seating import Table, draw_tables


class Case(NamedTuple):
    entries: int
    seats: int
    matches: int = 2_000  # For each entry.
    spread: int = 400  # From the best rating to the worst, in even steps.
    late: int = 0  # So many of the best come after the first draw.
    partners: bool = False


CASES = {
    "12 in pairs": Case(12, 2),
    "4 at one table": Case(4, 4),
    "4 far apart": Case(4, 4, spread=600),
    "4 at one table, 20 matches": Case(4, 4, matches=20),
    "6 at three seats": Case(6, 3),
    "12 at four seats": Case(12, 4),
    "12 at four seats, 100 matches": Case(12, 4, matches=100),
    "12 nearly equal": Case(12, 4, spread=1),
    "12 far apart": Case(12, 4, spread=1_000),
    "12 with partners": Case(12, 4, partners=True),
    "12 at eight seats": Case(12, 8),
    "30 at four seats, 2 of them late": Case(30, 4, late=2),
}


def play_deal(ratings: list[float], partners: bool, rng: Random) -> list[float]:
    """Each bot's share of a deal."""
    order, shares = rng.sample(range(len(ratings)), len(ratings)), [0.0] * len(ratings)
    sides = [order[::2], order[1::2]] if partners else [[bot] for bot in order]
    strengths = [10 ** (sum(ratings[bot] for bot in side) / len(side) / 400) for side in sides]
    luck, cards_decide = [], rng.random() < 0.5
    for turn in range(len(order)):
        if not (luck and cards_decide):
            luck = [rng.expovariate(1) for _ in sides]
        times = [luck[(side + turn) % len(sides)] / own for side, own in enumerate(strengths)]
        for bot in sides[times.index(min(times))]:
            shares[bot] += 1 / len(order)
    return shares


def coverage(case: Case, runs: int, rng: Random) -> dict[str, float]:
    """With partners no rating is the true one, since half of a side is another's work."""
    count, size, deals = case.entries, case.seats, case.matches // case.seats
    ratings = [MEAN_RATING + case.spread * (bot / (count - 1) - 0.5) for bot in range(count)]
    tables: list[Table] = draw_tables(count - case.late, size, deals)
    tables = draw_tables(count, size, deals, tables)
    each = ceil(deals * count / (size * len(tables)))
    held, reaches = Counter[str](), []
    for _ in range(runs):
        shares = {
            table: [play_deal([ratings[b] for b in table], case.partners, rng) for _ in range(each)]
            for table in tables
        }
        for bot, one in enumerate(rank(count, shares, 2 if case.partners else 1)):
            held["places"] += one.best_place <= count - bot <= one.worst_place
            if not case.partners:
                held["rating"] += ratings[bot] in one.rating
            reaches.append(one.rating.high - one.rating.value)
    rates = {figure: round(times / (runs * count), 3) for figure, times in held.items()}
    return {**rates, "reach": round(fmean(reaches), 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200, help="for each case")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    cases = {name: coverage(case, args.runs, Random(args.seed)) for name, case in CASES.items()}
    print(json.dumps({"runs": args.runs, "cases": cases}, indent=1))


if __name__ == "__main__":
    main()
