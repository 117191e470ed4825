"""What a tournament has played so far, kept so that it can carry on after being killed.

The first line holds the settings. Each later one is an intake of entries, a draw of mixed tables,
or some deals of one table; its keys say which. A line that was cut short is passed over, so its
work is done again.

This file may be published with the results. So a seed serves only the entries that were in before
it was made, and a table takes the seed of its newest entry.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import DecodeError, Struct, field, structs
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

    seed: int  # The first intake's.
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
    table: TableKey = field(name="pair")  # As 2.0.0 called it.
    deals: list[DealResult]
    samples: list[Sample]


Line = TableLine | Intake | Draw


class SavedSample(NamedTuple):
    table: TableKey
    sample: Sample


def new_secret() -> int:
    return secrets.randbits(128)


class ProgressFile:
    """Any method may raise OSError."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / PROGRESS_FILE
        self.settings: Settings | None = None
        self._reset([])
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            try:
                self.settings = decode(file.readline(), type=Settings)
            except (DecodeError, UnicodeDecodeError):
                raise EightsError(
                    f"{self._path} is damaged; choose another folder for --out"
                ) from None
            self._reset(list(filter(None, map(_decoded, file))))

    def begin(self, settings: Settings, lines: Sequence[Line]) -> None:
        write_file(self._path, b"\n".join(map(encode, [settings, *lines])))
        self.settings = settings
        self._reset(lines)

    def add(self, line: Line) -> None:
        with self._path.open("ab") as file:
            file.write(b"\n" + encode(line))  # The line before may have been cut short.
        self._take(line)

    def adopt(self, entries: Sequence[EntryKey]) -> None:
        """If only 2.0.0 has played here, take `entries` as its own unless their code has changed.

        It named an entry only once that had played, and its versions did not cover data files.
        """
        played = [line for line in self._lines if isinstance(line, TableLine)]
        if not played or len(played) < len(self._lines):
            return
        assert self.settings
        today = {(name, code_part(version)): (name, version) for name, version in entries}
        named = {old: today.get(old, old) for old in self.intakes[0].entries}
        names = {name for name, _ in named}
        waiting = [entry for entry in entries if entry[0] not in names]
        lines: list[Line] = [Intake(self.settings.seed, [*named.values(), *waiting])]
        for line in played:
            table = tuple(part for old in _entries_at(line.table) for part in named[old])
            lines.append(structs.replace(line, table=table))
        self.begin(self.settings, lines)

    def newcomers(self, entries: Iterable[EntryKey]) -> list[EntryKey]:
        known = {entry for intake in self.intakes for entry in intake.entries}
        return [entry for entry in entries if entry not in known]

    def seed_of(self, table: TableKey) -> int:
        entries = set(_entries_at(table))
        seed = next(one.seed for one in reversed(self.intakes) if entries.intersection(one.entries))
        # A derived seed has only 56 bits, so a secret's high bits are added. 2.0.0's had none.
        return abs(seed) >> 64 << 64 | derived_seed(seed, *table[::2])

    def _reset(self, lines: Sequence[Line]) -> None:
        self._lines: list[Line] = []
        self.intakes: list[Intake] = []
        self.draw = Draw([])
        self.deals: dict[TableKey, dict[int, DealResult]] = defaultdict(dict)
        self.samples: dict[tuple[str, SampleKind], SavedSample] = {}  # By the bot's name.
        # 2.0.0 wrote no intakes, so its one intake is whoever played before the first.
        early: set[EntryKey] = set()
        for line in lines:
            self._take(line)
            if isinstance(line, TableLine) and not self.intakes:
                early.update(_entries_at(line.table))
        if early and self.settings:
            self.intakes.insert(0, Intake(self.settings.seed, sorted(early)))

    def _take(self, line: Line) -> None:
        self._lines.append(line)
        if isinstance(line, Intake):
            self.intakes.append(line)
        elif isinstance(line, Draw):
            self.draw = line
        else:
            self.deals[line.table].update((result.deal, result) for result in line.deals)
            for sample in line.samples:  # Its record replaced any other of that bot and kind.
                name = line.table[2 * sample.bot]
                self.samples[name, sample.kind] = SavedSample(line.table, sample)


def _decoded(text: bytes) -> Line | None:
    kinds: list[type[Line]] = [TableLine, Intake, Draw]
    for kind in kinds:
        with suppress(DecodeError, UnicodeDecodeError):
            return decode(text, type=kind)
    return None


def _entries_at(table: TableKey) -> Iterator[EntryKey]:
    return zip(table[::2], table[1::2], strict=False)
