"""Write a starter bot, and a test beside it. No file is replaced.

The ending of the name chooses the language: .py for Python, or .mjs for JavaScript.

examples:
  eights new mybot.py
  eights new ada/bot.mjs
"""

import argparse
import json
import keyword
import os
import re
import shlex
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from subprocess import list2cmdline

from eights_arena.entrants.folders import is_hidden, is_test
from eights_client.files import user_path, write_file
from eights_client.system_errors import path_problem
from eights_protocol.errors import EightsError

STARTER = "mybot"  # As the files in `starters` call the bot.
TESTS = {".py": "test_{}.py", ".mjs": "{}.test.mjs"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=user_path, metavar="FILE", help="such as mybot.py or mybot.mjs"
    )


def run(args: argparse.Namespace) -> int:
    bot = _checked_name(args.file)
    test_name = TESTS[bot.suffix]
    test = bot.with_name(test_name.format(bot.stem))
    starters = {bot: STARTER + bot.suffix, test: test_name.format(STARTER)}
    for path in filter(os.path.lexists, starters):
        raise EightsError(f"{path} exists already, so nothing was written; choose another name")
    for path, starter in starters.items():
        text = files("eights_cli").joinpath("starters", starter).read_text(encoding="utf-8")
        text = text.replace(STARTER, bot.stem).replace(
            '"/path/to/python"', json.dumps(sys.executable)
        )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path, text.encode(), overwrite=False)
        except OSError as error:
            raise EightsError(path_problem(error.filename or path, error)) from None
    _say_what_is_next(bot, test)
    return 0


def _checked_name(file: Path) -> Path:
    # Node.js before 20.19 would not let a test import from a .js file.
    suffix = ".mjs" if file.suffix.lower() == ".js" else file.suffix.lower()
    if suffix not in TESTS:
        raise EightsError("end the name with .py for Python, or with .mjs for JavaScript")
    stem = file.stem
    if suffix == ".py":
        is_taken = keyword.iskeyword(stem) or stem in sys.stdlib_module_names
        is_importable = stem.isidentifier() and not is_taken
    else:
        is_importable = bool(re.fullmatch(r"\w[\w-]*", stem))
    if not is_importable:
        raise EightsError(f"a test could not import {file.name}; try a name like my_bot{suffix}")
    if is_test(file) or is_hidden(file.name):
        raise EightsError(f"a contest would pass over {file.name}; try a name like my_bot{suffix}")
    return file.with_suffix(suffix)


def _say_what_is_next(bot: Path, test: Path) -> None:
    # Outside an activated environment, the plain names would find another Python or none.
    is_active = Path(shutil.which("python") or "").parent == Path(sys.executable).parent
    python = "python" if is_active else sys.executable
    eights = ["eights"] if shutil.which("eights") else [python, "-m", "eights_cli"]
    steps = {
        "Test it:": [python, test] if bot.suffix == ".py" else ["node", "--test", test],
        "Measure it:": [*eights, "arena", bot, "random"],
        "Play it:": [*eights, "play", "--bots", bot],
    }
    join = list2cmdline if sys.platform == "win32" else shlex.join
    print(f"Wrote {bot} and {test}.")
    for label, words in steps.items():
        print(f"  {label:13}{join(map(str, words))}")
    if bot.suffix == ".mjs" and not shutil.which("node"):
        print("Install Node.js 18 or later first, since `node` is not on the PATH.")
