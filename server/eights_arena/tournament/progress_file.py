"""What a tournament has played so far, kept so that it can carry on after being killed.

The first line holds the settings. Each later one is an intake of entries, a draw of mixed tables,
or some deals of one table. A line that was cut short is passed over, so its work is done again.

This file may be published with the results. So a seed serves only the entries that were in before
it was made, and a table takes the seed of its newest entry.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from msgspec import DecodeError, Struct, field
from msgspec.json import decode, encode

from eights_arena.matches.schedule import Lineup, derived_seed
from eights_arena.tournament.entry_versions import code_part
from eights_client.files import write_file
from eights_protocol.errors import EightsError

PROGRESS_FILE = "progress.jsonl"

SampleKind = Literal["win", "loss", "forfeit"]
EntryKey = tuple[str, str]  # Its name and version.
TableKey = tuple[str, ...]  # The first bot's name and version, then the second's, and so on.


class Settings(Struct, frozen=True):
    """Results can be compared only if all of these are the same."""

    seed: int  # Of the first intake.
    rules: dict[str, Any]
    seats: int
    limits: dict[str, float]
    mixed: bool = False


class Intake(Struct, frozen=True):
    """The entries that one run found new or changed."""

    seed: int
    entries: list[EntryKey]


class Draw(Struct, frozen=True):
    tables: list[list[str]]  # The names at each.


class MatchResult(Struct, frozen=True, array_like=True, gc=False):
    lineup: Lineup
    winners: tuple[int, ...] = ()  # Seats.
    scores: tuple[int, ...] = ()  # By seat.
    forfeit: tuple[int, str] | None = None  # The seat, and why.


class DealResult(Struct, frozen=True, array_like=True):
    """Here and in `Sample`, a bot's number is its position in the table's key."""

    deal: int
    score: tuple[float, ...] | float  # 2.0.0 kept only the first bot's.
    forfeits: list[tuple[int, str]]  # Which bot, and why.
    matches: tuple[MatchResult, ...] = ()  # 2.0.0 kept none.

    @property
    def shares(self) -> tuple[float, ...]:
        """Each bot's share of the deal's matches."""
        return self.score if isinstance(self.score, tuple) else (self.score, 1 - self.score)


class Sample(Struct, frozen=True):
    """A record that was saved for one of a table's bots."""

    bot: int
    kind: SampleKind
    deal: int
    report: str = ""  # Of a forfeit.


class TableLine(Struct, frozen=True):
    table: TableKey = field(name="pair")
    deals: list[DealResult]
    samples: list[Sample]


Line = TableLine | Intake | Draw


def new_secret() -> int:
    return secrets.randbits(128)


class ProgressFile:
    """Any method may raise OSError."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / PROGRESS_FILE
        self._load()

    def _load(self) -> None:
        self._played_by_2_0: set[EntryKey] = set()
        self.settings: Settings | None = None
        self.intakes: list[Intake] = []
        self.draw = Draw([])
        self.deals: dict[TableKey, dict[int, DealResult]] = defaultdict(dict)
        self.samples: dict[TableKey, list[Sample]] = defaultdict(list)
        self.has_intake_line = False
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            self._read(file)

    def begin(self, settings: Settings, lines: Sequence[Intake | Draw]) -> None:
        write_file(self._path, b"\n".join(map(encode, [settings, *lines])))
        self.settings, self.intakes, self.draw = settings, [], Draw([])
        for line in lines:
            self._take(line)

    def add(self, line: Line) -> None:
        with self._path.open("ab") as file:
            file.write(b"\n" + encode(line))  # The line before may have been cut short.
        self._take(line)

    def adopt(self, entries: Iterable[EntryKey], changed_at: Callable[[str], float]) -> None:
        """Give what 2.0.0 played to the same entries, whose versions now cover their data too.

        Only its time can show that data has changed since. A minute allows for copying the folders.
        """
        changed = {name for intake in self.intakes[1:] for name, _ in intake.entries}
        whole = {(name, code_part(one)): (name, one) for name, one in self.newcomers(entries)}
        limit = self._path.stat().st_mtime + 60
        known = self._played_by_2_0 & whole.keys()
        if same := [old for old in known if old[0] not in changed and changed_at(old[0]) < limit]:
            text = self._path.read_bytes()
            for old in same:
                text = text.replace(encode(old)[1:-1], encode(whole[old])[1:-1])
            write_file(self._path, text)
            self._load()

    def newcomers(self, entries: Iterable[EntryKey]) -> list[EntryKey]:
        known = {entry for intake in self.intakes for entry in intake.entries}
        return [entry for entry in entries if entry not in known]

    def seed_of(self, table: TableKey) -> int:
        entries = set(_entries_at(table))
        seed = next(one.seed for one in reversed(self.intakes) if entries.intersection(one.entries))
        # A derived seed alone is short enough to search for, so it keeps a secret's high bits.
        return abs(seed) >> 64 << 64 | derived_seed(seed, *table[::2])

    def _read(self, lines: Iterator[bytes]) -> None:
        try:
            self.settings = decode(next(lines, b""), type=Settings)
        except (DecodeError, UnicodeDecodeError):
            raise EightsError(f"{self._path} is damaged; choose another folder for --out") from None
        for line in filter(None, map(_decoded, lines)):
            self._take(line)
            if isinstance(line, TableLine) and not self.has_intake_line:
                self._played_by_2_0.update(_entries_at(line.table))
        if self._played_by_2_0:
            self.intakes.insert(0, Intake(self.settings.seed, sorted(self._played_by_2_0)))

    def _take(self, line: Line) -> None:
        if isinstance(line, Intake):
            self.intakes.append(line)
            self.has_intake_line = True
        elif isinstance(line, Draw):
            self.draw = line
        else:
            self.deals[line.table].update((result.deal, result) for result in line.deals)
            self.samples[line.table] += line.samples


def _decoded(text: bytes) -> Line | None:
    kinds: list[type[Line]] = [TableLine, Intake, Draw]
    for kind in kinds:
        with suppress(DecodeError, UnicodeDecodeError):
            return decode(text, type=kind)
    return None


def _entries_at(table: TableKey) -> Iterator[EntryKey]:
    return zip(table[::2], table[1::2], strict=False)
