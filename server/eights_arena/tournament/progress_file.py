"""What a tournament has played so far, kept so that it can carry on after being killed.

The first line holds the settings. Each later one is a plan, a draw of mixed tables, a `--matches`
or some deals of one table; its keys say which. A line that was cut short is passed over, so its
work is done again.

This file may be published with the results, and an entry has many ways to carry what it read
there. So a seed serves only the deals that were planned when it was drawn.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import DecodeError, Struct, field, structs
from msgspec.json import decode, encode

from eights_arena.matches.schedule import Lineup, derived_seed
from eights_client.files import write_file
from eights_protocol.errors import EightsError

PROGRESS_FILE = "progress.jsonl"

SampleKind = Literal["win", "loss", "forfeit"]
EntryKey = tuple[str, str]  # Its name and version.
TableKey = tuple[str, ...]  # The first bot's name and version, then the second's, and so on.


class Settings(Struct, frozen=True):
    """Results can be compared only if all of these are the same."""

    seed: int  # The first plan's.
    rules: dict[str, Any]
    seats: int
    limits: dict[str, float]
    mixed: bool = False


class Plan(Struct, frozen=True):
    """The deals that one run added to those of earlier runs."""

    seed: int
    planned: list[tuple[TableKey, list[int]]]


class Size(Struct, frozen=True):
    matches: int  # The last `--matches` holds until another is given.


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
    confined: bool = False  # 2.0.0 confined nothing.


Line = TableLine | Plan | Draw | Size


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

    @property
    def outline(self) -> list[Line]:
        """All that is needed to play the same again."""
        return [line for line in self._lines if not isinstance(line, TableLine)]

    @property
    def entries(self) -> set[EntryKey]:
        """Those for which anything has been planned."""
        return {
            entry for table, seeds in self.seeds.items() if seeds for entry in entries_at(table)
        }

    def seed_of(self, table: TableKey, deal: int) -> int:
        seed = self.seeds[table][deal]
        # A derived seed has only 56 bits, so a secret's high bits are added. 2.0.0's had none.
        return abs(seed) >> 64 << 64 | derived_seed(seed, *table[::2])

    def rename(self, names: Mapping[EntryKey, EntryKey]) -> None:
        def renamed(table: TableKey) -> TableKey:
            return tuple(part for old in entries_at(table) for part in names.get(old, old))

        def rewritten(line: Line) -> Line:
            if isinstance(line, Plan):
                return Plan(line.seed, [(renamed(table), deals) for table, deals in line.planned])
            if isinstance(line, TableLine):
                return structs.replace(line, table=renamed(line.table))
            return line

        self._rewrite(list(map(rewritten, self._lines)))

    def drop_unplayed(self) -> None:
        """A run that was given up may have planned more, and its seed is about to be published."""

        def played(plan: Plan) -> Plan:
            kept = [(t, [d for d in deals if d in self.deals[t]]) for t, deals in plan.planned]
            return Plan(plan.seed, kept)

        self._rewrite([played(line) if isinstance(line, Plan) else line for line in self._lines])

    def _rewrite(self, lines: list[Line]) -> None:
        if self.settings and lines != self._lines:
            self.begin(self.settings, lines)

    def _reset(self, lines: Sequence[Line]) -> None:
        self._lines: list[Line] = []
        self.seeds: dict[TableKey, dict[int, int]] = defaultdict(dict)  # By deal.
        self.draw = Draw([])
        self.matches: int | None = None
        self.deals: dict[TableKey, dict[int, DealResult]] = defaultdict(dict)
        self.samples: dict[tuple[str, SampleKind], SavedSample] = {}  # By the bot's name.
        self.unconfined: set[TableKey] = set()
        # 2.0.0 wrote no plans, so its one plan is whatever was played before any other line.
        early = []
        for line in lines:
            if not isinstance(line, TableLine):
                break
            early.append((line.table, [result.deal for result in line.deals]))
        self.is_as_2_0_left_it = 0 < len(early) == len(lines)
        if early and self.settings:
            self._take(Plan(self.settings.seed, early))
        for line in lines:
            self._take(line)

    def _take(self, line: Line) -> None:
        self._lines.append(line)
        if isinstance(line, Plan):
            for table, deals in line.planned:
                self.seeds[table].update(dict.fromkeys(deals, line.seed))
        elif isinstance(line, Draw):
            self.draw = line
        elif isinstance(line, Size):
            self.matches = line.matches
        else:
            self.deals[line.table].update((result.deal, result) for result in line.deals)
            if line.deals and not line.confined:
                self.unconfined.add(line.table)
            for sample in line.samples:  # Its record replaced any other of that bot and kind.
                name = line.table[2 * sample.bot]
                self.samples[name, sample.kind] = SavedSample(line.table, sample)


def _decoded(text: bytes) -> Line | None:
    kinds: list[type[Line]] = [TableLine, Plan, Draw, Size]
    for kind in kinds:
        with suppress(DecodeError, UnicodeDecodeError):
            return decode(text, type=kind)
    return None


def entries_at(table: TableKey) -> Iterator[EntryKey]:
    return zip(table[::2], table[1::2], strict=False)
