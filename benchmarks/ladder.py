"""Measure the house bots against each other, for the table in docs/reference/strength.md.

    python benchmarks/ladder.py [--scale 0.1] [--rules PRESET...] [--players N...] [--seed N]
    python benchmarks/ladder.py --level expert --rules hollywood --partners

With four players each level takes two seats, alternately, so 50% is level there too. The exit
status is 1 if a level is measurably worse than the one below it.
"""

import argparse
import sys
from collections.abc import Sequence
from itertools import pairwise, product
from math import ceil

from msgspec import structs

from eights_arena import Estimate, Schedule, house, run
from eights_bots import LEVELS
from eights_protocol.game.rules import PARTNER_PLAYERS, PRESETS

PAIRS = [(upper, lower) for lower, upper in pairwise(LEVELS)]
# A match of one short hand is mostly luck, so it takes many, while Hollywood and Countdown matches
# are long.
MATCHES = {
    "classic": 10_000,
    "deckhand": 40_000,
    "hollywood": 2_000,
    "countdown": 1_000,
    "mau-mau": 6_000,
    "pesten": 6_000,
    "switch": 6_000,
    "black-jack": 6_000,
    "huit-americain": 6_000,
    "prsi": 6_000,
    "tschau-sepp": 6_000,
    "vri-atter": 6_000,
}
# `expert` is slow, so it plays fewer: the first number with two players, and the second with more.
EXPERT_MATCHES = {
    "classic": (800, 1_200),
    "deckhand": (2_000, 4_000),
    "hollywood": (100, 300),
    "countdown": (300, 600),
    "mau-mau": (2_000, 2_400),
    "pesten": (1_200, 2_000),
    "switch": (2_000, 4_000),
    "black-jack": (500, 600),
    "huit-americain": (500, 600),
    "prsi": (500, 600),
    "tschau-sepp": (500, 600),
    "vri-atter": (500, 600),
}


def measure(
    pair: tuple[str, str], preset: str, players: int, options: argparse.Namespace
) -> Estimate:
    """The share of the matches that the first of `pair` wins."""
    matches = MATCHES[preset]
    if "expert" in pair:
        matches = EXPERT_MATCHES[preset][players > 2]
    schedule = Schedule(
        entrants=tuple(map(house, pair)),
        rules=structs.replace(PRESETS[preset], partners=options.partners),
        matches=ceil(matches * options.scale),
        seed=options.seed,
        seats=players,
    )
    standings = run(schedule, jobs=options.jobs).bots
    for standing in standings:
        if standing.first_failure:
            sys.exit(standing.first_failure)
    return standings[0].wins


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Measure the house bots against each other.")
    parser.add_argument("--scale", type=float, default=1, help="times the usual matches")
    parser.add_argument("--rules", nargs="+", default=list(PRESETS), choices=PRESETS)
    parser.add_argument("--players", type=int, nargs="+", default=[2, 4], choices=[2, 4, 6, 8])
    parser.add_argument("--partners", action="store_true", help="four players, in two sides")
    parser.add_argument(
        "--level", choices=LEVELS[1:], help="only the columns in which this is the first level"
    )
    parser.add_argument("--seed", type=int, default=8)
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    options = parser.parse_args(argv)
    if options.partners:
        options.players = [PARTNER_PLAYERS]
        options.rules = [name for name in options.rules if PRESETS[name].applies("partners")]
    pairs = [pair for pair in PAIRS if options.level in (None, pair[0])]

    print_row("rules", "players", *(f"`{upper}` v `{lower}`" for upper, lower in pairs))
    print_row(*["---"] * (2 + len(pairs)))
    upsets = []
    for players, preset in product(options.players, options.rules):
        cells = []
        for pair in pairs:
            wins = measure(pair, preset, players, options)
            cells.append(f"{100 * wins.value:.1f} ({100 * wins.low:.1f}-{100 * wins.high:.1f})")
            if wins.high < 0.5:
                upsets.append(f"{pair[0]} loses to {pair[1]} at {preset} with {players} players")
        print_row(f"`{preset}`", str(players), *cells)
    if upsets:
        sys.exit("\n".join(upsets))


if __name__ == "__main__":
    main()
