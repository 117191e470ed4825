"""The bots that take part in a run, and the limits that they play under."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from eights_arena.entrants.sources import BotSource
from eights_arena.house_bots import HouseBot
from eights_protocol.bot_interface import Bot


class Confinement(NamedTuple):
    abi: int  # The version of Landlock to use.
    installed: tuple[str, ...]  # The paths that any entry may read.
    own: tuple[Path, ...]  # The files and folders of this one.
    node_packages: Path | None = None  # The node_modules above it, which its copy would not find.


@dataclass(frozen=True)
class Entrant:
    """`bot` may also be a function that makes a bot for each match, but only with `jobs=0`."""

    name: str
    bot: BotSource | Callable[[], Bot]
    log: Path | None = None  # For what its processes print, in place of standard error.
    confinement: Confinement | None = None


def house(level: str) -> Entrant:
    return Entrant(level, HouseBot(level))


@dataclass(frozen=True)
class Limits:
    move_seconds: float = 5  # Far more than a bot can take and still play thousands of matches.
    start_seconds: float = 20  # Enough to import a machine learning library from a cold disk.
    memory_mib: int = 2_048  # Enough for such a library and a model. Children count too.
    output_mib: int = 4  # In one match. A bot that prints its whole view at each move stays below.


LIMIT_FLAGS = {
    "move_seconds": "--move-time",
    "start_seconds": "--start-time",
    "memory_mib": "--memory",
    "output_mib": "--max-output",
}

# At a table one match is played, not thousands, and the table may have a clock of its own.
TABLE_LIMITS = Limits(move_seconds=120, start_seconds=120)
