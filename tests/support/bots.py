"""What the tests of bots share, at a table and in the arena."""

from pathlib import Path


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def first(view):
    return view.legal[0]
