"""A data folder's finished matches by number, solo ones included, and its standings."""

import os
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from eights_protocol.errors import EightsError
from eights_protocol.game.record import Record
from eights_server.storage import match_numbers
from eights_server.storage.archive import Archive
from eights_server.storage.database import (
    FILE_NAME,
    StorageError,
    has_stale_wal,
    open_for_reading,
    open_for_writing,
    storage_errors,
    waiting_for_locks,
)
from eights_server.storage.formats import MatchResult, MatchStart
from eights_server.storage.schema import (
    FIRST_VERSION_WITH_HISTORY,
    HISTORY_TABLES,
    migrate,
    schema_version,
)
from eights_server.storage.solo_matches import SoloMatch, find_solo_matches, solo_database
from eights_server.storage.standings import players
from eights_server.storage.standings.queries import Period, Selection

CHANGE_WAIT = 15  # Seconds for the write lock: a busy server is nearly always committing.


class FinishedMatch(NamedTuple):
    id: int  # In the database where it was played.
    is_solo: bool
    finished_at: datetime
    start: MatchStart
    result: MatchResult


class DamagedMatch(StorageError):
    def __init__(self, path: Path, number: int, detail: object) -> None:
        super().__init__(path, f"match {number} is damaged ({detail})")


class History:
    """Matches are numbered from 1 to `last_number`. Each is read alone, so damage hides no other.

    It shows the folder as it was at one moment, whatever a server stores afterwards.
    `problems` has an error for each file that could not be read at all.
    """

    def __init__(self, data: Path) -> None:
        self.path = data / FILE_NAME
        self._data = data
        solo, self.problems = find_solo_matches(data)
        with suppress(StorageError):
            store_waiting_matches(data, solo)
        try:
            self._database = self._with_every_match(open_data_folder(data), solo)
        except StorageError as error:
            self.problems.append(error)
            self._database = self._with_every_match(_empty_database(), solo)
        with storage_errors(self.path):
            self._database.execute("BEGIN")
            [[last]] = self._database.execute("SELECT max(number) FROM history")
        self.last_number: int = last or 0

    def close(self) -> None:
        self._database.close()

    def match(self, number: int) -> FinishedMatch:
        with self._locate(number) as (archive, match_id, solo_match_id):
            start, result, finished_at = archive.match(match_id)
            if result is None or finished_at is None:
                raise ValueError("its result is missing")
            ended = datetime.fromtimestamp(finished_at).astimezone()
        return FinishedMatch(solo_match_id or match_id, bool(solo_match_id), ended, start, result)

    def record(self, number: int) -> Record:
        with self._locate(number) as (archive, match_id, _):
            return archive.record(match_id)

    def select(self, period: Period, versus: Sequence[str] | None = None) -> Selection:
        """Its methods raise SQLite's own errors: call them within `sqlite_errors`."""
        ids = [players.named(self._database, name) for name in versus or ()]
        return Selection(self._database, period, (ids[0], ids[1]) if ids else None)

    def players(self) -> Iterator[players.Listed]:
        return players.everyone(self._database)

    @contextmanager
    def _locate(self, number: int) -> Iterator[tuple[Archive, int, int | None]]:
        """The archive that holds a match, its id there, and its id in its solo game."""
        if not 1 <= number <= self.last_number:
            raise EightsError(f"there is no match {number}; the history holds {self.last_number}")
        path = self.path
        try:
            match_id, game, solo_match_id = self._database.execute(
                "SELECT match_id, solo_game, solo_match_id FROM history WHERE number = ?", (number,)
            ).fetchone()
            if match_id is not None:
                yield Archive(self._database, path), match_id, solo_match_id
                return
            path = solo_database(self._data, game)
            with closing(open_for_reading(path)) as database:
                yield Archive(database, path), solo_match_id, solo_match_id
        except StorageError as error:
            raise DamagedMatch(path, number, error.__cause__ or error.cause) from error
        except (
            sqlite3.Error,
            ValueError,
            TypeError,
            AttributeError,
            OverflowError,
            OSError,
        ) as error:
            # A changed byte can turn any column into a value of any size or type.
            raise DamagedMatch(path, number, error) from error

    def _with_every_match(
        self, database: sqlite3.Connection, solo: list[SoloMatch]
    ) -> sqlite3.Connection:
        """Matches whose numbers could not be stored get the same ones in temporary tables."""
        try:
            with storage_errors(self.path):
                has_history = schema_version(database) >= FIRST_VERSION_WITH_HISTORY
                if not has_history or match_numbers.has_waiting_matches(database, self._data, solo):
                    database.execute("PRAGMA query_only = OFF")
                    database.executescript(HISTORY_TABLES.format(schema="temp"))
                    if has_history:
                        database.executescript(
                            "BEGIN; INSERT INTO temp.history SELECT * FROM main.history;"
                            "INSERT INTO temp.players SELECT * FROM main.players;"
                            "INSERT INTO temp.credits SELECT * FROM main.credits; COMMIT"
                        )
                    match_numbers.number_waiting_matches(database, self._data, solo, for_good=False)
        except BaseException:
            database.close()
            raise
        return database


def open_data_folder(data: Path) -> sqlite3.Connection:
    """Its database for reading, or an empty one if it has none yet."""
    path = data / FILE_NAME
    with storage_errors(path):
        if path.exists():
            database = open_for_reading(path, without_wal=has_stale_wal(path))
            if schema_version(database):
                return database
            database.close()
    return _empty_database()


@contextmanager
def open_for_changes(data: Path) -> Iterator[sqlite3.Connection]:
    """Its database for writing, with every match numbered, beside a running server too."""
    path = data / FILE_NAME
    store_waiting_matches(data, find_solo_matches(data)[0])
    with storage_errors(path):
        if not path.exists():
            raise StorageError(data, "no match has been played there")
    with closing(_open_beside_server(path)) as database, waiting_for_locks(database, CHANGE_WAIT):
        yield database


def store_waiting_matches(data: Path, solo: list[SoloMatch]) -> None:
    """Number them for good, beside a running server too. Raises StorageError if that cannot be."""
    path = data / FILE_NAME
    with storage_errors(path):
        with closing(open_data_folder(data)) as database:
            if not match_numbers.has_waiting_matches(database, data, solo):
                return
        # A file that root made in another user's folder would lock that user out.
        if sys.platform != "win32" and not path.exists() and data.stat().st_uid != os.geteuid():
            raise StorageError(data, "it is another user's folder")
        with closing(_open_beside_server(path)) as database:
            match_numbers.number_waiting_matches(database, data, solo)


def _open_beside_server(path: Path) -> sqlite3.Connection:
    """For writing. Only a server, which holds the folder's lock, may set a stale -wal aside."""
    if has_stale_wal(path):
        raise StorageError(path, "it was restored; start `eights serve` on it once, and try again")
    return open_for_writing(path)


def _empty_database() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    migrate(database)
    return database
