"""Each benchmark runs, briefly. Their figures are not judged here."""

import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.support.bots import NEEDS_LANDLOCK
from tests.support.browsers import NEEDS_CHROMIUM
from tests.support.paths import ROOT

BENCHMARKS = ROOT / "benchmarks"
HAS_COLYSEUS = (BENCHMARKS / "colyseus" / "node_modules").is_dir()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "figure"),
    [
        ("load.py --tables 4 --seconds 0.5", "saturated"),
        ("load.py --tables 1 --seconds 0", "paced"),  # As when the machine stalls.
        ("load.py --tables 4 --seconds 0.2 --tls --flush-ms 10", "saturated"),
        ("large_data.py history --matches 100 --players 8", "last_20"),
        ("large_data.py replay --mib 1", "text"),
        ("load.py endless --tables 2 --hand 10 --span 3", "from_hand_10_us"),
        ("load.py neighbours --tables 2 --seconds 2", "p99_ms"),
        ("restart.py --tables 100 --finished 100", "runs"),
        ("web.py --seats 8 --seconds 1", "paced"),
        ("until_decided.py --runs 2", "cases"),
        ("tournament_coverage.py --runs 1", "cases"),
        ("arena_speed.py --matches 2 --runs 1 --cases python house trusted", "python"),
        pytest.param(
            "arena_speed.py --matches 2 --runs 1 --cases confined", "confined", marks=NEEDS_LANDLOCK
        ),
        ("engine.py --seconds 0.05", "moves_per_s"),
        ("move_time.py --level hard --moves 20", "switch, 4"),
        ("move_time.py --level easy --moves 1 --extreme", "switch, 2"),
        ("rl_steps.py --seconds 0.01", "steps_per_s"),
        ("review.py accuracy --hands 2 --confirm 1 --effort 1", "2_players"),
        ("review.py policies --hands 1", "2_players"),
        ("review.py speed --hands 1 --rules mau-mau", "mau-mau"),
        ("startup.py --runs 1", "ratio"),
        pytest.param("first_screen.py --runs 1", "first_screen_ms", marks=NEEDS_CHROMIUM),
    ],
)
def test_a_benchmark_runs(command, figure):
    output = subprocess.check_output([sys.executable, *command.split()], cwd=BENCHMARKS)
    assert figure in json.loads(output)


@pytest.mark.slow
def test_the_sample_of_reasons_has_hints_and_lessons():
    command = [sys.executable, "-X", "utf8", "reasons.py", "--count", "2"]
    output = subprocess.check_output(command, cwd=BENCHMARKS)
    assert (output.count(b"Why: "), output.count(b"Hint: "), output.count(b"Better: ")) == (2, 1, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "is_installed", "advice"),
    [
        ("colyseus --tables 4", HAS_COLYSEUS, "npm install"),
        ("colyseus --tables 4 --tls", HAS_COLYSEUS, "npm install"),
        ("open_spiel", bool(find_spec("pyspiel")), "pip install"),
    ],
)
def test_a_peer_is_compared_or_its_installation_is_explained(options, is_installed, advice):
    command = [sys.executable, "peers.py", *options.split(), "--runs", "1", "--seconds", "0.5"]
    done = subprocess.run(command, cwd=BENCHMARKS, capture_output=True, text=True)
    if is_installed:
        assert json.loads(done.stdout)["moves_per_cpu_s"]["ratio"] > 0
    else:
        assert (done.returncode, advice in done.stderr) == (1, True)
