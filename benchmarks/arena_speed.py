"""Times 1,000 arena matches of two simple Python bots, and of two house bots.

It also times a tournament of four such entries, both confined and trusted.

Give several `eights` commands, such as an earlier release's, to have them take turns. With
2.0.0, which has no --trust-entries, leave that case out of --cases.
"""

import argparse
import json
import os
import shutil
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
ENTRIES = ["tournament", *BOTS, "entries", "--out", "results"]
CASES = {
    "python": ["arena", *BOTS],
    "house": ["arena", "easy", "normal"],
    "confined": ENTRIES,
    "trusted": [*ENTRIES, "--trust-entries"],
}


def measure(command: list[str], folder: str) -> tuple[float, float]:
    """Wall seconds, and the CPU seconds of all of its processes."""
    before, began = os.times(), time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=[Path(sys.executable).with_name("eights")])
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    runs = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for name, code in BOTS.items():
            (entry := Path(folder, "entries", name.removesuffix(".py"))).mkdir(parents=True)
            for file in Path(folder, name), entry / name:
                file.write_text(code)
        for _, case, eights in product(range(args.runs), args.cases, args.commands):
            pairs = 6 if CASES[case][0] == "tournament" else 1
            options = "--seed", "1", "--matches", str(-(-args.matches // pairs))
            words = [str(Path(eights).absolute()), *CASES[case], *options]
            runs[case, str(eights)].append(measure(words, folder))
            shutil.rmtree(Path(folder, "results"), ignore_errors=True)
    figures = defaultdict(dict)
    for (case, eights), measured in runs.items():
        wall, cpu = (round(median(column), 2) for column in zip(*measured, strict=True))
        figures[case][eights] = {"seconds": wall, "cpu_seconds": cpu}
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
