"""Saves a run's match records, one file each, for `eights replay`."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from eights_arena.matches.match_runner import Outcome
from eights_arena.matches.schedule import Schedule
from eights_arena.results.report import share
from eights_client.files import write_file
from eights_protocol.errors import EightsError


class RecordFolder:
    """`losses_only` keeps the matches that the first entrant played and had no share of."""

    def __init__(self, folder: Path, schedule: Schedule, *, losses_only: bool = False) -> None:
        self._folder = folder
        self._schedule = schedule
        self._losses_only = losses_only
        self._paths_written = 0
        self._first_path: Path | None = None
        with self._explaining_errors():
            folder.mkdir(parents=True, exist_ok=True)

    def add(self, outcome: Outcome) -> None:
        lineup = outcome.scheduled.lineup
        is_loss = 0 in lineup and not share(self._schedule.rules, lineup, outcome.winners, 0)
        if outcome.record is None or (self._losses_only and not is_loss):
            return
        digits = len(str(self._schedule.total_matches))
        stem = f"seed{self._schedule.seed}-match{outcome.scheduled.number:0{digits}}"
        with self._explaining_errors():
            path = self._write(stem, outcome.record.to_json())
        self._paths_written += 1
        self._first_path = self._first_path or path

    def summary(self) -> str:
        if self._first_path is None:
            return f"No records were saved: {self._schedule.names[0]} lost no match."
        return f"Records saved: {self._paths_written:,}. Read one: eights replay {self._first_path}"

    def _write(self, stem: str, record: bytes) -> Path:
        """Another run with this seed may have saved a record of that name, which is kept."""
        versions = count(2)
        path = self._folder / f"{stem}.json"
        while True:
            try:
                # A run saves thousands, and its seed gives them again, so none waits for the disk.
                write_file(path, record, overwrite=False, flush=False)
                return path
            except FileExistsError:
                if path.read_bytes() == record:
                    return path
            path = self._folder / f"{stem}-{next(versions)}.json"

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise EightsError(f"cannot save records in {self._folder}: {error.strerror}") from None
