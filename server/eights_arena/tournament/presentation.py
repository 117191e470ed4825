"""What the page of results and its sample matches call the contest and its entries."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from eights_arena.entrants.scripts import SCRIPTS
from eights_arena.house_bots import HouseBot
from eights_arena.matches.trials import Broken
from eights_arena.tournament.entry_discovery import Entry
from eights_client.files import write_file
from eights_protocol.names import appearance, distinct_name
from eights_protocol.text import printable

TITLE_FILE = "title.txt"
DEFAULT_TITLE = "Crazy Eights tournament"
LONGEST_NAME = 32  # With a number after it, the viewer still shows it whole.

_KEPT_START = 10
_FROM_A_PLATFORM = re.compile(r"(?<=.)_\d{3,}_.*")  # It adds a number and more to a student's name.


class SamplePage(NamedTuple):
    link: str
    rivals: list[str]


SamplePages = dict[tuple[str, str], SamplePage]  # By the entry's name and the kind of sample.


class Presentation:
    def __init__(self, folder: Path, title: str | None, found: Sequence[Entry | Broken]) -> None:
        """Without a `title`, it has the last that was given for `folder`. Raises OSError."""
        self.title = _kept_title(folder, title)
        self.names = short_names(entry.name for entry in found)
        self.house_bots = {
            e.name for e in found if isinstance(e, Entry) and isinstance(e.bot, HouseBot)
        }


def _kept_title(folder: Path, given: str | None) -> str:
    path = folder / TITLE_FILE
    if given is not None:
        write_file(path, f"{printable(given)}\n".encode())
    kept = path.read_text("utf-8-sig", "replace") if path.exists() else ""
    return printable(kept) or DEFAULT_TITLE


def short_names(names: Iterable[str]) -> dict[str, str]:
    """For each, one that fits at a seat and looks like no other.

    A long name keeps its start, and the part in which it differs from those most like it.

    >>> list(short_names(f"Computing 101, homework 3, handed in by {n}" for n in "AB").values())
    ['Computing …rk 3, handed in by A', 'Computing …rk 3, handed in by B']
    >>> list(short_names(["Zoë M.ZIP", "ada.py", "Bo.js", "bo.py", "easy", "easy.py"]).values())
    ['Bo.js', 'Zoë M', 'ada', 'bo.py', 'easy', 'easy.py']
    >>> list(short_names(["Eva N_1005_assignsubmission_file", "kim_201_9001_bot.py"]).values())
    ['Eva N', 'kim']
    """
    plain = {name: name for name in sorted(names)}
    for shorten in (_without_suffix, partial(_FROM_A_PLATFORM.sub, "")):
        cut = {name: shorten(text) for name, text in plain.items()}
        alike = Counter(map(appearance, cut.values()))
        plain |= {name: text for name, text in cut.items() if alike[appearance(text)] == 1}
    short: dict[str, str] = {}
    for name, text in plain.items():
        if len(text) > LONGEST_NAME:
            shared = max((_shared(text, plain[o]) for o in plain if o != name), default=0)
            if shared > LONGEST_NAME - _KEPT_START:
                room = LONGEST_NAME - _KEPT_START - 2
                text = f"{text[:_KEPT_START]}…{text[min(shared - 4, len(text) - room) :]}"
            if len(text) > LONGEST_NAME:
                text = f"{text[: LONGEST_NAME - 1]}…"
        short[name] = distinct_name(text, short.values())
    return short


def _without_suffix(name: str) -> str:
    suffix = Path(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in {*SCRIPTS, ".zip"} else name


def _shared(one: str, other: str) -> int:
    """How many characters the two have in common at their start."""
    return len(list(takewhile(bool, map(str.__eq__, one, other))))
