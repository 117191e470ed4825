"""What the tests of bots share, at a table and in the arena."""

import shlex
import sys
from pathlib import Path
from textwrap import indent
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from eights_arena import HouseBot
from eights_arena.confinement.landlock import abi_version
from eights_arena.entrants.python_loading import BotLoader
from eights_arena.entrants.sources import read_bot

NEEDS_LANDLOCK = pytest.mark.skipif(not abi_version(), reason="needs Landlock")
TRUST_IF_NEEDED = [] if abi_version() else ["--trust-entries"]


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def write_zip(name, files):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(name, "w", ZIP_DEFLATED) as archive:
        for member, text in files.items():
            archive.writestr(member, text)


def first(view):
    return view.legal[0]


def load_bot(spec):
    """A bot from a command line's words, in this process."""
    source = read_bot(spec)
    if isinstance(source, HouseBot):
        return source
    with (loader := BotLoader(source)):
        return loader.load(spec)


def program(name, code=""):
    """The command line of a program that runs `code` before each of its first legal moves."""
    write(name, _PROGRAM.replace("pass", indent(code, " " * 8).strip() or "pass"))
    return shlex.join([Path(sys.executable).as_posix(), "-S", name])


_PROGRAM = """import json, os, sys, time
moves = 0
for line in sys.stdin:
    message = json.loads(line)
    if legal := message.get("legal"):
        moves += 1
        pass
        print(legal[0], flush=True)
"""
