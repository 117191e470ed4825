import subprocess
import sys
from pathlib import Path

import pytest

from eights_arena.entrants.sources import PythonCode
from eights_arena.tournament.entry_discovery import find_entries
from eights_arena.tournament.entry_versions import code_named
from eights_arena.tournament.results import log_path
from eights_arena.tournament.zip_entries import read_entry
from tests.support.bots import write, write_zip


def found(*specs):
    return {entry.name: entry for entry in find_entries(specs or ["in"], Path("in/out"), print)}


def test_each_file_or_folder_is_an_entry_but_for_documents_hidden_files_and_results(capsys):
    entries = "ada.py bo/main.py bo/brain.py cy/anything.py di/di/bot.py di/essay.pdf"
    others = (
        "README.md .DS_Store _shared.py __MACOSX/x.py node_modules/x.js out/x old/progress.jsonl "
        "README rubric.PDF debug.out"
    )
    for name in f"{entries} {others}".split():
        write(f"in/{name}", "")
    folder = Path("in").absolute()
    assert {name: entry.bot for name, entry in found().items()} == {
        "ada.py": PythonCode("ada.py", "choose", folder),
        "bo": PythonCode("main.py", "choose", folder / "bo"),
        "cy": PythonCode("anything.py", "choose", folder / "cy"),
        "di": PythonCode("bot.py", "choose", folder / "di" / "di"),
    }
    named = capsys.readouterr().out.split()
    assert named == ["README", "README.md", "_shared.py", "debug.out", "node_modules", "rubric.PDF"]


@pytest.mark.parametrize(
    "test", ["test_mybot.py", "mybot_test.py", "conftest.py", "bot.test.mjs", "bot.Test (1).mjs"]
)
def test_a_test_beside_a_folders_only_script_is_passed_over(test):
    for name in ("mybot.py", test):
        write(f"in/ada/{name}", "")
    assert found()["ada"].bot.source == "mybot.py"


def test_a_folder_of_tests_beside_the_only_other_folder_is_passed_over():
    for name in ("src/mybot.py", "tests/test_mybot.py"):
        write(f"in/ada/{name}", "")
    assert found()["ada"].bot.source == "mybot.py"


def test_an_entrys_test_is_no_entry_but_a_bot_may_be_named_like_one():
    write("in/mybot.py", "def choose(view): ...")
    write("in/test_mybot.py", "from mybot import choose")
    write("in/test_bot.py", "def choose(view): ...")
    write("in/cy/test_bot.py", "def choose(view): ...")
    assert list(found()) == ["cy", "mybot.py", "test_bot.py"]


def test_a_test_is_no_entry_although_a_learning_platform_has_renamed_its_bot():
    write("in/kim_201_9001_mybot.py", "def choose(view): ...")
    write("in/kim_201_9002_test_mybot.py", "import unittest\nfrom mybot import choose")
    write("in/lee_202_9004_mybot.test.mjs", "import { test } from 'node:test'")
    write_zip("in/max_203_9005_test_bot.zip", {"bot.py": ""})
    assert list(found()) == ["kim_201_9001_mybot.py", "max_203_9005_test_bot.zip"]


@pytest.mark.parametrize("training", ["print(1)", "from mybot import features"])
def test_a_script_that_trains_the_bot_is_not_taken_for_it(training):
    write("in/ada/mybot.py", "def choose(view): ...")
    write("in/ada/train.py", training)
    assert found()["ada"].bot.source == "mybot.py"


@pytest.mark.parametrize(
    "files",
    [
        {"player.py": "from brain import best as choose", "brain.py": "def choose(view): ..."},
        {"player.sh": "'./io.sh'", "io.sh": "cat /dev/stdin"},
        {"main.py": "", "bot (1).py": ""},
    ],
)
def test_a_helper_or_a_copy_is_not_taken_for_the_bot(files):
    for name, text in files.items():
        write(f"in/ada/{name}", text)
    assert [path.name for path in code_named(found()["ada"].bot)] == [next(iter(files))]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permission")
def test_a_program_that_lost_its_permission_gets_it_back_but_not_through_a_link():
    for name in ("in/hugo/bot", "private"):
        write(name, "\x7fELF")
    Path("in/eve").mkdir()
    Path("in/eve/bot").symlink_to(Path("private").absolute())
    eve, hugo = found().values()
    assert hugo.bot.command[0].endswith("/hugo/bot")
    assert "bot is not executable" in eve.reason


def test_a_folder_with_only_a_zip_file_and_documents_counts_as_that_zip_file():
    for name in ("cy", "dan", "eve"):
        write_zip(f"in/{name}/packed.zip", {"final/mybot.py": ""})
        write(f"in/{name}/report.pdf", "")
    write("in/cy/bot.py", "")
    write("in/eve/command.txt", "easy")
    cy, dan, eve = (entry.bot for entry in found().values())
    assert (cy.source, dan.source, eve.level) == ("bot.py", "mybot.py", "easy")
    assert read_entry("in/dan").source == "mybot.py"


def test_a_folder_with_several_scripts_may_call_its_first_one_index():
    for name in ("index.py", "lib.py"):
        write(f"in/fay/{name}", "")
    assert found()["fay"].bot.source == "index.py"


@pytest.mark.parametrize(
    ("script", "imports", "helper", "further"),
    [
        ("bo.py", "import os, helper as h", "helper.py", "from _deep import x"),
        ("bo.sh", "import { x } from './helper.mjs'", "helper.mjs", "require('./_deep.py')"),
    ],
)
def test_a_file_that_an_entry_imports_is_part_of_it(script, imports, helper, further):
    write(f"in/{script}", imports)
    write(f"in/{helper}", further)
    write("in/_deep.py", "x = 1")
    write("in/ada.py", "")
    before = found()
    assert list(before) == ["ada.py", script]
    write("in/_deep.py", "x = 2")
    assert [name for name, entry in found().items() if entry != before[name]] == [script]


def test_a_folders_bot_is_the_script_that_no_other_imports():
    for name, text in {"a.py": "import b", "b.py": "import a", "mi bot.py": "import b"}.items():
        write(f"in/ada/{name}", text)
    assert found()["ada"].bot.source == "mi bot.py"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permission")
def test_a_folders_only_program_plays_beside_its_source():
    write_zip("in/jun.zip", {"jun": "\x7fELF", "jun.c": "", "Makefile": "all:"})
    assert found()["jun.zip"].bot.command[0].endswith("/jun")


def test_a_zip_file_of_a_whole_class_is_to_be_unzipped():
    write_zip("all.zip", {"class/ada.py": "", "class/bo.zip": "", "class/cy.py": ""})
    assert found("all.zip")["all.zip"].reason.endswith("several entries, unzip it")


def test_a_bot_on_the_command_line_is_named_without_the_folders_above_it():
    files = [Path("class 9b", name).absolute() for name in ("ada.py", "a/bot.py", "b/bot.py")]
    for file in files:
        write(str(file), "")
    command = f'"{sys.executable}" "{files[0]}" -v'
    assert list(found(*map(str, files), f"{files[0]}:Fox", command)) == [
        *("ada.py", "a/bot.py", "b/bot.py", "ada.py:Fox"),
        f"{Path(sys.executable).name} ada.py -v",
    ]


def test_an_entry_that_another_imports_is_still_an_entry():
    write("in/ada.py", "def choose(view): ...")
    write("in/bo.py", "from ada import choose")
    assert list(found()) == ["ada.py", "bo.py"]


def test_a_command_file_may_be_saved_as_windows_saves_it():
    write("in/di/command.txt", f'\ufeff"{Path(sys.executable).as_posix()}" run.py --deep\r\n\r\n')
    assert found()["di"].bot.command[1:] == ("run.py", "--deep")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"x.zip": ""}, "x.zip is damaged, or is no zip file"),
        ({"x.tar.gz": ""}, "no zip file; unpack it"),
        ({"x/a.py": "", "x/b.py": ""}, "holds a.py and b.py, and each could be the bot"),
        ({"x/bot.py": "", "x/bot (1).py": ""}, "holds bot (1).py and bot.py, and each could be"),
        ({"x/a.zip": "", "x/b.zip": ""}, "holds a.zip and b.zip, but needs a file called bot"),
        ({f"x/{n}.pdf": "" for n in range(6)}, "holds 0.pdf, 1.pdf, 2.pdf and 3 more, but"),
        ({"x/bot.c": "", "x/Makefile": "all:"}, "bot.c is not executable; compile it"),
        ({"nb.ipynb": ""}, "export its code as nb.py"),
        ({"tim.py.txt": ""}, "rename it tim.py"),
        ({"x/command.txt": ""}, "one command on one line"),
        ({"x/command.txt": "nodde bot.js"}, "there is no program 'nodde'"),
    ],
)
def test_an_entry_that_cannot_be_run_is_reported_with_the_cause(files, cause):
    for name, text in files.items():
        write(f"in/{name}", text)
    [broken] = found().values()
    assert cause in broken.reason


def test_an_entrys_version_follows_all_of_its_files_but_not_what_tools_leave():
    write("in/bo/bot.py", "")
    write("in/bo/parts/brain.py", "")
    versions = [found()["bo"].version]
    for litter in ".DS_Store", "parts/__pycache__/brain.pyc", ".git/index":
        write(f"in/bo/{litter}", "")
    assert [found()["bo"].version] == versions
    for name, text in [("parts/brain.py", "1"), ("weights.json", "1"), ("weights.json", "2")]:
        write(f"in/bo/{name}", text)
        versions.append(found()["bo"].version)
    Path("in/bo/weights.json").rename("in/bo/parts/weights.json")
    versions.append(found()["bo"].version)
    Path("in/bo/parts/brain.py").rename("in/bo/parts/mind.py")
    versions.append(found()["bo"].version)
    Path("in/bo/a name can hold a secret").mkdir()
    assert len({*versions, found()["bo"].version}) == 7


@pytest.mark.skipif(sys.platform != "linux", reason="needs long paths")
def test_an_entry_deeper_than_pythons_stack_breaks_only_itself():
    deep = "in/eve" + "/a" * 1_100
    subprocess.run(["mkdir", "-p", deep], check=True)
    try:
        assert "nested more than 32 deep" in found()["eve"].reason
    finally:
        subprocess.run(["rm", "-r", "in/eve"], check=True)


def test_a_single_file_owns_the_helpers_that_it_imports_and_nothing_else_that_it_names():
    write("in/eve.py", "import ada, cy, helper, _kit, _old, __pycache__, out\nopen('marks.csv')")
    write("in/eve.sh", "'./bo.sh'")
    write("in/ada.py", "import brain\ndef choose(view): ...")
    others = "helper.py brain.py bo.sh marks.csv cy/__init__.py _kit/__init__.py _old/ada.py out/x"
    for name in [*others.split(), "cy/bot.py", "__pycache__/ada.pyc"]:
        write(f"in/{name}", "")
    assert {name: {path.name for path in entry.files} for name, entry in found().items()} == {
        "ada.py": {"ada.py", "brain.py"},
        "bo.sh": {"bo.sh"},
        "cy": {"cy"},
        "eve.py": {"eve.py", "helper.py", "_kit"},
        "eve.sh": {"eve.sh"},
    }


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
@pytest.mark.parametrize("link", ["in/eve.py", "in/eve.zip", "in/eve/command.txt", "in/eve/a.py"])
def test_a_link_is_no_way_to_have_another_file_read_out(link):
    write("marks.txt", "secret")
    Path(link).parent.mkdir(parents=True)
    Path(link).symlink_to(Path("marks.txt").absolute())
    [broken] = found().values()
    assert "is a link" in broken.reason


def test_entries_and_their_files_never_share_a_name():
    write("in/easy #2/bot.py", "")
    assert list(found("easy", "in", "easy", "easy")) == ["easy", "easy #2", "easy #3", "easy #4"]
    assert len({log_path(name).lower() for name in ("ada", "Ada", "a/b", "a:b", "八", "九")}) == 6
