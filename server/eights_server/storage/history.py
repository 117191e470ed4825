"""A data folder's finished matches and standings: reading them, backing them up, adding to them.

All of it works beside a running server. Whatever only reads writes nothing in the folder: where the
database is old or lacks matches, it brings a copy up to date and reads that.
"""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import MsgspecError, json

from eights_protocol.errors import BadRecord, EightsError
from eights_protocol.game.record import Record
from eights_protocol.language import tr
from eights_protocol.messages.replies import Device
from eights_server.storage import archive, devices
from eights_server.storage.archive import NUMBERED_MATCHES, last_number, read_result
from eights_server.storage.database import (
    FILE_NAME,
    StorageError,
    check_every_page,
    closed_on_error,
    copy_database,
    empty_database,
    open_beside_server,
    open_or_empty,
    rescue_advice,
    storage_errors,
    waiting_for_locks,
)
from eights_server.storage.formats import MatchResult, MatchStart
from eights_server.storage.importer import (
    import_matches,
    missing_solo_matches,
    own_missing_matches,
    store_solo_matches,
)
from eights_server.storage.schema import MIGRATIONS, migrate, schema_version
from eights_server.storage.standings import players
from eights_server.storage.standings.queries import Period, Selection

CHANGE_WAIT = 15  # Seconds for the write lock: a busy server is nearly always committing.
COPY_IN_MEMORY_KIB = 64 * 1024  # The rest of a reader's copy goes to a temporary file.

# A changed byte can turn any column into a value of any size or type.
_SIGNS_OF_DAMAGE = (sqlite3.Error, ValueError, TypeError, AttributeError, OverflowError, OSError)


class FinishedMatch(NamedTuple):
    id: int  # In the database where it was played.
    is_solo: bool
    finished_at: datetime
    start: MatchStart
    result: MatchResult


class Backup(NamedTuple):
    matches: int
    tables: int
    problems: list[StorageError]  # Of the solo games whose matches are left out.


class DamagedMatch(StorageError):
    def __init__(self, path: Path, number: int, detail: object) -> None:
        super().__init__(path, f"match {number} is damaged ({detail})")


class History:
    """Matches are numbered from 1 to `last_number`. Each is read alone, so damage hides no other.

    It shows the folder as it was at one moment, whatever a server stores afterwards.
    `problems` has an error for each file that could not be read.
    """

    def __init__(self, data: Path) -> None:
        self.path = data / FILE_NAME
        try:
            self._database, self.problems = _up_to_date(open_or_empty(self.path), data)
        except StorageError as error:  # The solo games may still have matches to show.
            self._database, self.problems = _up_to_date(empty_database(), data)
            self.problems.append(error)
        with storage_errors(self.path):
            self._database.execute("BEGIN")
            self.last_number = last_number(self._database)

    def close(self) -> None:
        self._database.close()

    def match(self, number: int) -> FinishedMatch:
        with self._reading(number):
            match_id, solo_match_id, finished_at, start, result = self._database.execute(
                "SELECT match_id, solo_match_id, finished_at, CAST(start AS BLOB), "
                f"CAST(result AS BLOB) FROM {NUMBERED_MATCHES} WHERE number = ?",
                (number,),
            ).fetchone()
            return FinishedMatch(
                id=solo_match_id or match_id,
                is_solo=bool(solo_match_id),
                finished_at=datetime.fromtimestamp(finished_at).astimezone(),
                start=json.decode(start or b"", type=MatchStart),
                result=read_result(result or b""),
            )

    def solo_numbers(self) -> list[int]:
        query = "SELECT number FROM history WHERE solo_game IS NOT NULL ORDER BY number"
        with storage_errors(self.path):
            return [number for [number] in self._database.execute(query)]

    def record(self, number: int) -> Record:
        with self._reading(number):
            return archive.numbered_record(self._database, number)

    def select(self, period: Period, versus: Sequence[str] | None = None) -> Selection:
        """Its methods raise SQLite's own errors: call them within `sqlite_errors`."""
        ids = [players.named(self._database, name) for name in versus or ()]
        return Selection(self._database, period, ids)

    def players(self) -> Iterator[players.Listed]:
        return players.everyone(self._database)

    def devices_of(self, written: str) -> list[Device]:
        account = devices.account_of(self._database, written)
        return [each.shown(time.time()) for each in devices.signed_in(self._database, account)]

    @contextmanager
    def _reading(self, number: int) -> Iterator[None]:
        if not 1 <= number <= self.last_number:
            raise EightsError(
                tr(
                    "there is no match {number}; the history holds {last}",
                    number=number,
                    last=self.last_number,
                )
            )
        try:
            yield
        except (BadRecord, MsgspecError, *_SIGNS_OF_DAMAGE) as error:
            raise DamagedMatch(self.path, number, error) from error


def back_up(data: Path, target: Path) -> Backup:
    """`target` is an empty file. The caller flushes it, and words SQLite's errors about it."""
    path = data / FILE_NAME
    with rescue_advice(path), closing(sqlite3.connect(target)) as copy:
        copy.execute("PRAGMA synchronous = OFF")
        with closing(open_or_empty(path)) as source:
            copy_database(source, copy)
        with storage_errors(path):
            check_every_page(copy, path)
        migrate(copy)
        problems = import_matches(copy, data)
        [[tables]] = copy.execute("SELECT count(*) FROM tables")
        return Backup(last_number(copy), tables, problems)


@contextmanager
def open_for_changes(data: Path) -> Iterator[sqlite3.Connection]:
    """Its database for writing, with every match in the history."""
    path = data / FILE_NAME
    store_solo_matches(data)  # Which makes the database, if only solo matches have been played.
    with storage_errors(path):
        if not path.exists():
            raise StorageError(data, "no match has been played there")
    with closing(open_beside_server(path)) as database:
        import_matches(database, data)
        with waiting_for_locks(database, CHANGE_WAIT):
            yield database


def _up_to_date(
    database: sqlite3.Connection, data: Path
) -> tuple[sqlite3.Connection, list[StorageError]]:
    """`database` itself if it has every match, and otherwise a temporary copy that does."""
    with storage_errors(data / FILE_NAME), closed_on_error(database):
        problems: list[StorageError] = []
        missing = missing_solo_matches(database, data, problems)
        is_current = schema_version(database) == len(MIGRATIONS)
        if is_current and not missing and not own_missing_matches(database):
            return database, problems
        with closing(database), closed_on_error(sqlite3.connect("")) as copy:
            copy.execute(f"PRAGMA cache_size = -{COPY_IN_MEMORY_KIB}")
            copy_database(database, copy)
            migrate(copy)
            return copy, import_matches(copy, data)
