import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from msgspec import structs

from eights_cli.main import main
from eights_protocol.game.rules import PRESETS
from eights_protocol.game.rules_as_text import read_rules
from tests.support.processes import EIGHTS, eights

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and terminals")

# Everything that could make a result depend on the process that played the match.
UNRULY = """
import os, random
import tally

print("loading")
os.write(1, b"past sys.stdout")

def choose(view):
    tally.moves += 1
    in_hash_order = list(set(view.legal))
    return in_hash_order[(tally.moves + random.randrange(2)) % len(in_hash_order)]
"""

STUCK = """
import os

def choose(view):
    os.write(2, b"%d\\n" % os.getpid())
    while True:
        pass
"""


def arena(words):
    return eights("arena", *words.split())


def arena_here(words):
    return main(["arena", *words.split()])


@pytest.mark.slow
def test_a_seed_gives_one_result_with_any_jobs_and_printing_leaves_the_json_whole():
    Path("unruly.py").write_text(UNRULY)
    Path("tally.py").write_text("moves = 0")

    def result(jobs):
        done = arena(f"unruly.py easy --rules deckhand --matches 60 --seed 5 --json --jobs {jobs}")
        assert "loading" in done.stderr
        report = json.loads(done.stdout)
        for bot in report["bots"]:
            del bot["seconds_per_move"], bot["seconds_interval"]
        return report

    report = result(jobs=1)
    assert report == result(jobs=3)
    assert [bot["name"] for bot in report["bots"]] == ["unruly.py", "easy"]
    for bot in report["bots"]:
        low, high = bot["interval"]
        assert bot["forfeits"] == 0 < low < bot["win_rate"] < high < 1


def test_the_text_report_ranks_the_bots_and_says_which_differences_are_real(capsys):
    arena_here("random normal random --seats 2 --matches 100 --seed 1 --jobs 0")
    text = capsys.readouterr().out
    assert "102 matches of classic, 2 seats, seed 1" in text
    assert "Rounded up from 100" in text
    assert text.index("\nnormal ") < text.index("\nrandom #1 ")
    assert text.count("the difference is real") == 2
    assert len(re.findall("could be luck|are level", text)) == 1


def test_a_single_deal_still_gives_strict_json(capsys):
    arena_here("easy easy --matches 1 --jobs 0 --json")
    report = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert [bot["points_interval"] for bot in report["bots"]] == [None, None]


def test_saved_losses_replay_as_losses(capsys):
    words = "--matches 20 --jobs 0 --seed 2 --json --save lost --losses-only --set reshuffle=on"
    arena_here(f"normal easy {words}")
    win_rate = json.loads(capsys.readouterr().out)["bots"][0]["win_rate"]
    saved = sorted(Path("lost").iterdir())
    assert len(saved) == round(20 * (1 - win_rate)) > 0
    assert main(["replay", "--json", *map(str, saved)]) == 0
    for path, line in zip(saved, capsys.readouterr().out.splitlines(), strict=True):
        assert json.loads(line)["winners"] == [
            json.loads(path.read_text())["players"].index("easy")
        ]


def test_a_forfeit_is_reported_once_and_its_record_replays(capsys):
    Path("broken.py").write_text("def choose(view):\n    return view.lgal[0]\n")
    assert arena_here("broken.py easy --matches 4 --jobs 0 --save all") == 0
    errors = capsys.readouterr().err
    assert "broken.py forfeited 4 of 4 matches" in errors
    assert errors.count('broken.py", line 2, in choose') == 1
    assert main(["replay", *map(str, Path("all").iterdir())]) == 0


def test_figures_that_forfeits_left_unmeasured_are_dashes(capsys):
    Path("broken.py").write_text("def choose(view):\n    raise ValueError\n")
    arena_here("broken.py easy --matches 2 --jobs 0")
    assert re.search(r"broken.py +0.0% +- +- +-\n", capsys.readouterr().out)
    arena_here("broken.py easy --matches 2 --jobs 0 --json")
    broken, _ = json.loads(capsys.readouterr().out)["bots"]
    assert (broken["win_rate"], broken["hand_win_rate"], broken["points_per_hand"]) == (
        0,
        None,
        None,
    )


def test_bots_with_equal_wins_are_called_level(capsys):
    Path("same.py").write_text("choose = lambda view: view.legal[0]")
    arena_here("same.py same.py --matches 2 --jobs 0")
    assert "same.py #1 and same.py #2 are level" in capsys.readouterr().out


def test_saving_overwrites_no_other_record_and_repeats_none():
    def saved_after(rival):
        arena_here(f"easy {rival} --matches 2 --seed 1 --jobs 0 --save all")
        return {path: path.read_bytes() for path in Path("all").iterdir()}

    earlier, later = saved_after("random"), saved_after("normal")
    assert (len(earlier), len(later)) == (2, 4)
    assert earlier.items() <= later.items()
    assert saved_after("normal") == later


@pytest.mark.parametrize("where", ["", "def choose(view):\n    "], ids=["loading", "choosing"])
def test_quitting_the_debugger_ends_the_run(where):
    Path("paused.py").write_text(f"{where}breakpoint()")
    done = eights("arena", "paused.py", "easy", "--seed", 7, "--jobs", 0, typed="quit\n")
    assert (done.returncode, done.stderr.count("(Pdb)")) == (130, 1)
    assert done.stdout == "Interrupted before a whole deal was played, with seed 7.\n"


def test_a_breakpoint_in_a_worker_gets_advice():
    Path("paused.py").write_text("def choose(view):\n    breakpoint()\n    return view.legal[0]")
    done = arena("paused.py easy --jobs 1")
    assert done.returncode == 1
    assert "needs --jobs 0" in done.stderr


def test_an_interrupted_run_reports_its_whole_deals_and_its_seed(capsys):
    Path("tired.py").write_text(
        "from pathlib import Path\n"
        "def choose(view):\n"
        "    if len(list(Path('all').iterdir())) == 3:\n        raise KeyboardInterrupt\n"
        "    return view.legal[0]"
    )
    assert arena_here("tired.py easy --seed 7 --jobs 0 --save all") == 130
    text = capsys.readouterr().out
    assert text.startswith("2 matches of classic, 2 seats, seed 7.")
    assert "Interrupted: 1,000 were planned." in text


def test_a_file_named_like_a_standard_module_does_not_harm_the_workers():
    Path("select.py").write_text("raise SystemExit")
    command = shutil.which("eights", path=Path(sys.executable).parent)  # Unlike `python -m`.
    words = [command, "arena", "easy", "easy", "--matches", "2", "--jobs", "1"]
    done = subprocess.run(words, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_bot_that_does_not_load_stops_the_run_with_its_traceback():
    Path("broken.py").write_text("import nowhere\n")
    done = arena("broken.py easy --jobs 1")
    assert (done.returncode, done.stdout) == (1, "")
    assert 'broken.py", line 1' in done.stderr
    assert done.stderr.count("Traceback") == 1


def test_a_bot_that_kills_its_worker_ends_the_run_with_an_error():
    Path("fatal.py").write_text("import os\ndef choose(view):\n    os._exit(0)\n")
    done = arena("fatal.py easy --jobs 1")
    assert done.returncode == 1
    assert done.stderr.startswith("eights: a worker process died")


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("easy", "add one, such as normal"),
        ("easy nomral --jobs 0", "did you mean normal?"),
        ("easy easy --losses-only", "--save losses"),
        ("easy easy --save taken", "cannot save records in taken"),
    ],
)
def test_a_mistake_gets_one_line_of_advice(words, advice, capsys):
    Path("taken").touch()
    assert arena_here(words) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert advice in line


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_worker_with_a_stuck_bot_does_not_outlive_the_arena(ending):
    Path("stuck.py").write_text(STUCK)
    command = [*EIGHTS, "arena", "stuck.py", "easy", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        worker = psutil.Process(int(process.stderr.readline()))
        process.send_signal(signal.Signals[ending])
        _, errors = process.communicate()  # Returns once the worker's copy of the pipe is closed.
    assert not worker.is_running() or not worker.num_fds()
    if ending == "SIGINT":
        assert (process.returncode, errors) == (130, "")


@posix_only
def test_a_terminal_shows_a_progress_bar_while_the_json_goes_to_a_file():
    screen, terminal = os.openpty()
    command = [*EIGHTS, "arena", "easy", "easy", "--matches", "20", "--jobs", "1", "--json"]
    environment = os.environ | {"TERM": "xterm"}
    with (
        Path("report.json").open("wb") as report,
        subprocess.Popen(command, stdout=report, stderr=terminal, env=environment) as process,
    ):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # How Linux says that the other end is closed.
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert process.returncode == 0
    assert re.search(rb"matches.* 0%.*matches.*100%", shown, re.DOTALL)
    assert json.loads(Path("report.json").read_bytes())["matches"] == 20


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_gives_a_report_with_its_rules_and_records_that_replay(preset, capsys):
    arena_here(f"easy hard --rules {preset} --set jokers=1 --matches 2 --jobs 0 --json --save all")
    report = json.loads(capsys.readouterr().out)
    assert read_rules(report["rules"]) == structs.replace(PRESETS[preset], jokers=1)
    assert sum(bot["win_rate"] for bot in report["bots"]) == 1
    assert main(["replay", "--json", *map(str, Path("all").iterdir())]) == 0
    assert [bool(json.loads(line)["winners"]) for line in capsys.readouterr().out.splitlines()] == [
        True
    ] * 2


def test_house_rules_reach_the_worker_processes():
    done = arena("easy normal --rules pesten --matches 4 --jobs 1")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("4 matches of pesten")
