"""Runs what the pages for a bot's author show."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from random import Random

import pytest

from eights_arena.house_bots import easy, play_out
from eights_arena.rl import Encoding
from eights_cli.main import main
from eights_client import Client, View
from eights_client.views import make_view
from tests.protocol.game.positions import short_hand, written_match
from tests.support.bots import write
from tests.support.paths import ROOT, manual
from tests.support.processes import eights

GUIDE = manual("bots", "reference/library", "reference/learning")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)


FILES = {block.split()[1]: block for block in blocks("python")}
SCRIPTS = [name for name, code in FILES.items() if "127.0.0.1" in code]
BOTS = ["mybot.py", *(name for name, code in FILES.items() if "def choose(" in code)]
COMMANDS = [
    line.split()[1:]
    for line in re.findall(
        r"^eights (?!new).*mybot.+", manual("bots", "reference/arena"), re.MULTILINE
    )
]


@pytest.fixture(autouse=True)
def beside_the_guides_files(data):
    shutil.copy(ROOT / "client/eights_cli/starters/mybot.py", ".")
    for name, code in FILES.items():
        write(name, code)


@pytest.mark.parametrize("preset", ["deckhand", "mau-mau"])
@pytest.mark.parametrize("name", BOTS)
def test_each_bot_in_the_guide_plays_without_a_forfeit(name, preset, capsys):
    assert main(f"arena {name} easy --rules {preset} --matches 2 --seed 1 --jobs 0".split()) == 0
    assert "forfeit" not in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize("code", blocks("js"), ids=lambda code: code.split()[1])
def test_each_javascript_bot_in_the_guide_plays_without_a_forfeit(code, capsys):
    write("bot.mjs", code)
    assert (
        main(["arena", "bot.mjs", "easy", "--rules", "pesten", "--matches", "4", "--jobs", "0"])
        == 0
    )
    assert "forfeit" not in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("name", SCRIPTS)
def test_each_script_in_the_guide_runs_against_a_server(name, served):
    write(name, FILES[name].replace("127.0.0.1", served.address))
    done = subprocess.run([sys.executable, name], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_each_command_in_the_guide_succeeds(words, served):
    done = eights(*(word.replace("127.0.0.1", served.address) for word in words))
    assert done.returncode == 0, done.stderr
    assert "forfeit" not in done.stderr


@pytest.mark.slow
def test_the_guides_first_report_is_what_the_arena_prints():
    def without_times(report):
        return re.sub(r"\d+\.\d{3}", "", report).split()

    assert without_times(eights(*COMMANDS[0]).stdout) == without_times(blocks("text")[0])


def test_the_guides_failure_is_what_the_arena_prints(capsys):
    Path("oops.py").write_text("def choose(view):\n    return view.hand[0]\n")
    main(["arena", "oops.py", "random", "--seed", "1", "--matches", "2", "--jobs", "0"])
    assert blocks("text")[1] in capsys.readouterr().err


def test_the_guide_names_everything_that_a_view_and_a_client_offer():
    offered = [*(field.name for field in fields(View)), *vars(View), *vars(Client)]
    public = [name for name in offered if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}[`(]", GUIDE)] == []


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    yield lambda name: runpy.run_path(str(tmp_path / name))
    sys.modules.pop("mybot", None)


def test_the_unit_tests_pass(run):
    tests = [test for name, test in run("test_deduction.py").items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()


def test_the_second_opinion_finds_a_suit_named_in_vain(run, tmp_path, monkeypatch, capsys):
    record = tmp_path / "match.json"
    record.write_text(json.dumps(written_match(short_hand("8H:S"))))
    monkeypatch.setattr(sys, "argv", ["second_opinion.py", str(record)])
    run("second_opinion.py")
    assert capsys.readouterr().out.startswith("Hand 1, move 1: Ann chose 8H:S, not ")


@pytest.mark.parametrize("name", ["modeller.py", "policy_bot.py"])
def test_each_bot_plays_a_hand(run, name):
    hand = make_view("8C 9H KH", "5H", others=3).sample(Random(1))
    assert play_out(hand, run(name)["choose"], easy).winners


@pytest.mark.parametrize("name", ["self_play.py", "against_bots.py"])
def test_each_environment_script_plays_to_a_reward(run, name, capsys):
    run(name)
    assert "1.0" in capsys.readouterr().out


def test_the_guide_lists_the_parts_of_an_observation_in_order():
    guide = manual("reference/learning")
    section = guide.split("## Observations")[1].split("\n## ")[0]
    assert re.findall(r"^\| `(\w+)`", section, re.M) == list(Encoding().parts)


def test_a_game_loads_none_of_these_tools():
    code = "import sys, eights_cli.commands.play, eights_cli.solo.game; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    tools = {"numpy", "eights_client.views", "eights_protocol.game.position_from_text"}
    assert "eights_client" in loaded
    assert tools.isdisjoint(loaded)
    assert "tomllib" not in loaded


@pytest.mark.slow
def test_the_training_gives_a_bot_that_beats_easy(tmp_path):
    folder = shutil.copytree(
        ROOT / "examples" / "learning", tmp_path / "copy", ignore=shutil.ignore_patterns("*.txt")
    )
    subprocess.run([sys.executable, folder / "train.py"], check=True)
    arena = eights("arena", folder / "learner.py", "easy", "--matches", 200, "--seed", 1, "--json")
    learner = json.loads(arena.stdout)["bots"][0]
    assert learner["forfeits"] == 0
    assert learner["interval"][0] > 0.5
