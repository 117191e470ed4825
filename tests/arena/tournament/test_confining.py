import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from eights_arena.confinement import landlock
from eights_cli.main import main
from tests.support.bots import NEEDS_LANDLOCK, program, write, write_zip
from tests.support.processes import EIGHTS, Running

FIRST = "choose = lambda view: view.legal[0]"
OPTIONS = ["--out", "out", "--rules", "deckhand", "--matches", "2", "--jobs", "0"]


def tournament(*words):
    """The forfeits of those that played, and why each of the others did not."""
    assert main(["tournament", *words, *OPTIONS]) == 0
    results = json.loads(Path("out/results.json").read_bytes())
    return (
        {bot["name"]: bot["forfeits"] for bot in results["bots"]},
        {bot["name"]: bot["reason"] for bot in results["broken"]},
    )


@NEEDS_LANDLOCK
def test_entries_use_their_own_files_and_one_that_snoops_is_told_why_it_failed(monkeypatch):
    monkeypatch.setattr("eights_arena.matches.trials.TRIES_TO_FINISH", 1)
    write_zip("in/dan.zip", {"bot.py": f"open('w.json'), open('log', 'w')\n{FIRST}", "w.json": ""})
    write("in/ada.py", f"import helper\n{FIRST}")
    write("in/helper.py", "")
    write("in/eve.py", "from ada import choose")
    write("in/sly.py", f"open({str(Path('out/progress.jsonl').absolute())!r}, 'a')\n{FIRST}")
    write("in/tom/command.txt", str(Path("in/ada.py").absolute()))
    named = program("elsewhere/bo.py")
    played, broken = tournament("in", named)
    assert played == {"ada.py": 0, "dan.zip": 0, f"{Path(sys.executable).name} -S bo.py": 0}
    assert list(broken) == ["eve.py", "sly.py", "tom"]
    assert broken.pop("eve.py").endswith("(it is neither installed nor in the entry's own files)")
    assert json.loads(Path("out/results.json").read_bytes())["confined"]
    assert all("confined to its own files" in reason for reason in broken.values())


@NEEDS_LANDLOCK
def test_the_organiser_hears_what_is_not_kept_apart(monkeypatch, capsys):
    monkeypatch.setattr(landlock, "abi_version", lambda: 1)
    for name, text in {"ada.py": "import kit", "bo.py": "import kit", "kit.py": ""}.items():
        write(f"in/{name}", text and f"{text}\n{FIRST}")
    assert tournament("in") == ({"ada.py": 0, "bo.py": 0}, {})
    news = capsys.readouterr().err
    assert "cannot stop them if they signal or kill your other processes" in news
    assert "can all read kit.py: ada.py, bo.py" in news


@NEEDS_LANDLOCK
def test_an_entry_whose_folder_would_hold_the_results_is_left_out():
    write("in/ada/bot.py", FIRST)
    main(["tournament", "in", "easy", "random", *OPTIONS, "--out", "in/ada/deep/out"])
    [broken] = json.loads(Path("in/ada/deep/out/results.json").read_bytes())["broken"]
    assert "holds other entries or the results" in broken["reason"]


@NEEDS_LANDLOCK
def test_the_tournament_that_is_repeated_is_as_private_as_the_results(monkeypatch, capsys):
    write("ada.py", FIRST)
    Path("kit/first").mkdir(parents=True)
    monkeypatch.setenv("PYTHONPATH", "kit")
    main(["tournament", "ada.py", "easy", *OPTIONS, "--repeat", "kit/first"])
    assert "Entries cannot load code from" in capsys.readouterr().err


def test_without_landlock_only_house_bots_and_trusted_entries_play(monkeypatch, capsys):
    monkeypatch.setattr(landlock, "abi_version", lambda: 0)
    write("ada.py", f"open('ran', 'w').close()\n{FIRST}")
    assert main(["tournament", "ada.py", "easy", *OPTIONS]) == 1
    assert "could read or change your files" in capsys.readouterr().err
    assert not Path("ran").exists()
    assert tournament("easy", "random") == ({"easy": 0, "random": 0}, {})
    assert tournament("ada.py", "easy", "--trust-entries") == ({"ada.py": 0, "easy": 0}, {})


@NEEDS_LANDLOCK
@pytest.mark.slow
def test_no_scratch_folder_or_unpacked_zip_outlasts_a_kill(monkeypatch):
    (temporary := Path("tmp").absolute()).mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    mess = "import os\nos.makedirs('locked', 0, exist_ok=True)"
    write_zip("dan.zip", {"bot.py": f"{mess}\n{FIRST}"})
    words = "tournament", "dan.zip", "easy", "--out", "out", "--matches", 10**6, "--jobs", 1
    with Running([*EIGHTS, *words]) as killed:
        killed.expect("Playing")
        assert len(list(temporary.glob("eights-*"))) >= 2
    while list(temporary.glob("eights-*")):
        time.sleep(0.01)


C = r"""#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[99999], *move;
    while (fgets(line, sizeof line, stdin))
        if ((move = strstr(line, "\"legal\":[\""))) puts(strtok(move + 10, "\"")), fflush(stdout);
}"""
JAVA = r"""public class Bot {
    public static void main(String[] arguments) throws Exception {
        java.io.File.createTempFile("bot", "log");
        for (var lines = new java.util.Scanner(System.in); lines.hasNextLine();) {
            var parts = lines.nextLine().split("\"legal\":\\[\"");
            if (parts.length > 1) System.out.println(parts[1].split("\"")[0]);
        }
    }
}"""
JAVASCRIPT = """require("installed");
require("readline").createInterface(process.stdin).on("line", (line) => {
  for (const move of JSON.parse(line).legal?.slice(0, 1) ?? []) console.log(move);
});"""


@NEEDS_LANDLOCK
@pytest.mark.slow
@pytest.mark.parametrize(
    ("tool", "files", "build"),
    [
        ("cc", {"bot.c": C}, ["bot.c", "-o", "bot"]),
        ("javac", {"Bot.java": JAVA, "command.txt": "java Bot"}, ["Bot.java"]),
        ("node", {"bot.js": JAVASCRIPT, "../../node_modules/installed/index.js": ""}, []),
        ("sed", {"bot.sh": r"""sed -un 's/.*"legal":\["\([^"]*\)".*/\1/p'"""}, []),
        ("sh", {"bot.py": f"import numpy\nnumpy.ones((9, 9)) @ numpy.ones(9)\n{FIRST}"}, []),
    ],
)
def test_an_entry_in_any_language_plays_confined(tool, files, build):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    for name, text in files.items():
        write(f"in/ada/{name}", text)
    if build:
        subprocess.run([tool, *build], cwd="in/ada", check=True)
    assert tournament("in", "easy") == ({"ada": 0, "easy": 0}, {})


@NEEDS_LANDLOCK
@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_javascript_that_exports_choose_plays_confined():
    write("in/bo.mjs", "export { choose } from './_kit.mjs';")
    write("in/node_modules/kit/index.js", "")
    write("in/_kit.mjs", "export const choose = (view) => view.legal[0];")
    write_zip(
        "in/cy.zip",
        {
            "cy/bot.js": "require('kit'); exports.choose = (v) => v.legal[require('./w.json')];",
            "cy/w.json": "0",
        },
    )
    write("in/di.mjs", "export { choose } from 'missing';")
    played, broken = tournament("in")
    assert played == {"bo.mjs": 0, "cy.zip": 0}
    assert broken["di.mjs"].endswith("(it is neither installed nor in the entry's own files)")
