import re
import subprocess
import sys

import pytest

from tests.support.paths import ROOT

CALIBRATION = ROOT / "benchmarks" / "calibration.py"


@pytest.mark.slow
def test_the_calibration_benchmark_runs():
    command = [sys.executable, CALIBRATION, "--runs", "4", "--matches", "10", "--jobs", "1"]
    assert re.search(r"in [1-4] of 4 runs", subprocess.check_output(command, text=True))
