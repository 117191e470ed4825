import json
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from eights_cli.main import main
from tests.support.bots import write
from tests.support.paths import ROOT

needs_node = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("node"), reason="no Node.js")]


@pytest.mark.parametrize(
    "name", ["my work/ada.py", pytest.param("my work/ada-1.mjs", marks=needs_node)]
)
def test_its_test_passes_until_the_bot_is_spoiled_and_its_folder_is_an_entry(name, capsys):
    assert main(["new", name]) == 0
    test = shlex.split(capsys.readouterr().out.splitlines()[1].partition(":")[2])
    assert subprocess.run(test, capture_output=True).returncode == 0
    words = ["arena", "my work", "random", "--matches", "2", "--jobs", "0", "--json"]
    assert main(words) == 0
    assert json.loads(capsys.readouterr().out)["bots"][0]["forfeits"] == 0
    write(name, Path(name).read_text().replace("-100", "1000").replace("10", "-10"))
    assert subprocess.run(test, capture_output=True).returncode == 1


def test_javascript_gets_the_ending_that_every_node_can_import(capsys):
    assert main(["new", "ada.JS"]) == 0
    assert capsys.readouterr().out.startswith("Wrote ada.mjs and ada.test.mjs.")


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("mine.py", "mine.py exists already"),
        ("tested.py", "test_tested.py exists already"),
        ("ada", "end the name with .py for Python"),
        (".", "end the name with .py for Python"),
        ("my-bot.py", "could not import my-bot.py"),
        ("random.py", "could not import random.py"),
        ('a"b.mjs', "could not import"),
        ("test_bot.py", "would pass over test_bot.py"),
        ("mine.py/bot.py", "mine.py: "),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(name, advice, capsys):
    before = {"mine.py": "mine", "test_tested.py": "mine"}
    for file, text in before.items():
        write(file, text)
    assert main(["new", name]) == 1
    assert advice in capsys.readouterr().err
    assert {path.name: path.read_text() for path in Path().iterdir()} == before


@pytest.mark.slow
def test_a_wheel_has_the_starters_and_the_host_for_javascript(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = {Path(name).name for name in archive.namelist()}
    starters = {"mybot.py", "test_mybot.py", "mybot.mjs", "mybot.test.mjs"}
    assert names >= {*starters, "host.mjs", "loading.mjs"}
