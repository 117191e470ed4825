"""Times 1,000 arena matches of two simple Python bots, and of two house bots.

Give several `eights` commands, such as an earlier release's, to have them take turns.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import median

BOTS = {
    "first.py": "import eights_client\n\ndef choose(view):\n    return view.legal[0]\n",
    "suits.py": """import eights_client

def choose(view):
    suits = [card.suit for card in view.hand]

    def merit(move):
        return suits.count(move.suit) - 10 * (move.card.rank == "8") if move.card else -100

    return max(view.legal, key=merit)
""",
}
CASES = {"python": list(BOTS), "house": ["easy", "normal"]}


def measure(command: list[str], folder: str) -> tuple[float, float]:
    """Wall seconds, and the CPU seconds of all of its processes."""
    before, began = os.times(), time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=[Path(sys.executable).with_name("eights")])
    parser.add_argument("--matches", default="1000")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    runs = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for name, code in BOTS.items():
            Path(folder, name).write_text(code)
        for _, (case, bots), eights in product(range(args.runs), CASES.items(), args.commands):
            words = [
                str(Path(eights).absolute()),
                "arena",
                *bots,
                "--seed",
                "1",
                "--matches",
                args.matches,
            ]
            runs[case, str(eights)].append(measure(words, folder))
    figures = defaultdict(dict)
    for (case, eights), measured in runs.items():
        wall, cpu = (round(median(column), 2) for column in zip(*measured, strict=True))
        figures[case][eights] = {"seconds": wall, "cpu_seconds": cpu}
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
