"""What a bot in a process of its own may use, and why the defaults are what they are."""

from dataclasses import dataclass

MIB = 1024 * 1024

# By one worker, between matches. Each takes three of the 256 files that macOS lets it open.
MAX_KEPT_PROCESSES = 64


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
