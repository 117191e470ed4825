"""Run many seeds: python -m tests.simulation SEEDS [FIRST]"""

import logging
import sys
import tempfile
import traceback
from pathlib import Path

from tests.simulation.world import World

logging.getLogger().addHandler(logging.NullHandler())
count, first = (*map(int, sys.argv[1:]), 0)[:2]
updates = failures = 0
for seed in range(first, first + count):
    with tempfile.TemporaryDirectory() as folder:
        try:
            updates += World(Path(folder), seed).run()
        except Exception:
            failures += 1
            print(f"seed {seed} failed: {traceback.format_exc(limit=-3)}", flush=True)
print(f"{count - failures} seeds passed and {failures} failed; {updates} updates audited")
sys.exit(failures > 0)
