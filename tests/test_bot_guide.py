"""Runs what docs/bots.md shows."""

import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from eights_cli.main import main
from eights_client import Client, View
from tests.support.bots import write
from tests.support.paths import ROOT
from tests.support.processes import eights

GUIDE = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)


FILES = {block.split()[1]: block for block in blocks("python")}
SCRIPTS = [name for name, code in FILES.items() if "127.0.0.1" in code]
COMMANDS = [line.split()[1:] for block in blocks("sh") for line in block.splitlines()]


@pytest.fixture(autouse=True)
def beside_the_guides_files(data):
    for name, code in FILES.items():
        write(name, code)


@pytest.mark.parametrize("preset", ["deckhand", "mau-mau"])
@pytest.mark.parametrize("name", sorted(FILES.keys() - SCRIPTS))
def test_each_bot_in_the_guide_plays_without_a_forfeit(name, preset, capsys):
    assert main(f"arena {name} easy --rules {preset} --matches 2 --seed 1 --jobs 0".split()) == 0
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
