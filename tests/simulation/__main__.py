"""Run many seeds: python -m tests.simulation SEEDS [FIRST]"""

import logging
import sys
import tempfile
from pathlib import Path

from tests.simulation.world import World

logging.getLogger().addHandler(logging.NullHandler())
count, first = (*map(int, sys.argv[1:]), 0)[:2]
updates = 0
for seed in range(first, first + count):
    with tempfile.TemporaryDirectory() as folder:
        try:
            updates += World(Path(folder), seed).run()
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
print(f"{count} seeds passed; {updates} updates audited")
