import subprocess
import sys

import pytest

from tests.support.paths import ROOT

LADDER = ROOT / "benchmarks" / "ladder.py"


@pytest.mark.slow
def test_the_ladder_has_a_row_for_each_preset_with_two_and_four_players():
    command = [sys.executable, LADDER, "--scale", "0.0001", "--jobs", "0"]
    rows = subprocess.check_output(command, text=True).splitlines()[2:]
    assert [row.split(" | ")[:2] for row in rows] == [
        [f"| `{preset}`", players]
        for players in ("2", "4")
        for preset in ("classic", "deckhand", "hollywood")
    ]
