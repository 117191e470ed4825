"""The database file: its schema, and opening it without ever harming one that is not ours."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from eights_protocol.errors import EightsError
from eights_server.storage.folders import flush_folder

FILE_NAME = "eights.db"
APPLICATION_ID = int.from_bytes(b"CRZ8")

BUSY_SECONDS = 1.0  # How long a statement waits for another program's lock.

# A larger file has only its live tables checked, so that a start never grows with the archive.
FULL_CHECK_BYTES = 16 * 1024 * 1024

# Step N takes the schema from version N to N + 1. Released steps never change.
MIGRATIONS = (
    """
    CREATE TABLE server (id TEXT NOT NULL);
    CREATE TABLE tables (id INTEGER PRIMARY KEY, state TEXT NOT NULL);
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY, start TEXT NOT NULL, result TEXT, finished_at REAL
    );
    CREATE TABLE hands (
        id INTEGER PRIMARY KEY,
        match_id INTEGER NOT NULL,
        number INTEGER NOT NULL,
        seq INTEGER NOT NULL,
        sheet TEXT NOT NULL,
        deck TEXT NOT NULL,
        reshuffles TEXT NOT NULL DEFAULT '',
        moves TEXT NOT NULL DEFAULT '',
        finished INTEGER NOT NULL DEFAULT 0
    );
    CREATE UNIQUE INDEX hands_by_match ON hands (match_id, number);
    INSERT INTO server VALUES (lower(hex(randomblob(16))));
    """,
    """
    ALTER TABLE server ADD COLUMN key TEXT;
    """,
)

_LIVE_ROWS = """
    SELECT * FROM tables
    LEFT JOIN matches ON matches.id = json_extract(state, '$.match_id')
    LEFT JOIN hands ON hands.id =
        (SELECT id FROM hands WHERE match_id = matches.id ORDER BY number DESC LIMIT 1)
"""


class StorageError(EightsError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause  # Without the path, which is none of a client's business.


class DatabaseLocked(StorageError):
    """Another program holds the database. Nothing was stored, and trying again may work."""


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        is_locked = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
        kind = DatabaseLocked if is_locked else StorageError
        raise kind(path, getattr(error, "strerror", None) or str(error)) from error
    except (sqlite3.Error, msgspec.MsgspecError) as error:
        raise _damaged(path, str(error)) from error


def open_for_reading(path: Path) -> sqlite3.Connection:
    """Works beside a running server. Refuses a file that is newer or not ours."""
    with storage_errors(path):
        database = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
        try:
            _check_kind(database, path)
        except BaseException:
            database.close()
            raise
    return database


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Create or migrate the file, after looking it over without the right to write."""
    with storage_errors(path):
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its side files the same mode.
            flush_folder(path.parent)
        with closing(open_for_reading(path)) as reader:
            version = schema_version(reader)
            if version:
                _check_health(reader, path)
        database = sqlite3.connect(path, BUSY_SECONDS, check_same_thread=False)
        try:
            # Every commit is flushed. On macOS, only a full fsync reaches the disk itself.
            database.executescript(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                "PRAGMA checkpoint_fullfsync = ON; PRAGMA journal_mode = WAL"
            )
            for number, step in enumerate(MIGRATIONS[version:], version + 1):
                database.executescript(
                    f"BEGIN; {step}; PRAGMA application_id = {APPLICATION_ID};"
                    f"PRAGMA user_version = {number}; COMMIT"
                )
        except BaseException:
            database.close()
            raise
    return database


def schema_version(database: sqlite3.Connection) -> int:
    """0 for a file that nothing has been written to."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _check_kind(database: sqlite3.Connection, path: Path) -> None:
    is_empty = not database.execute("SELECT 1 FROM sqlite_master").fetchone()
    if not is_empty and database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise StorageError(path, "it is another program's database, and was left untouched")
    if (version := schema_version(database)) > len(MIGRATIONS):
        raise StorageError(
            path,
            f"it was written by a newer eights (schema {version}; this one knows "
            f"{len(MIGRATIONS)}), and was left untouched; upgrade eights",
        )


def _check_health(database: sqlite3.Connection, path: Path) -> None:
    if path.stat().st_size <= FULL_CHECK_BYTES:
        verdict = database.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            raise _damaged(path, verdict.splitlines()[-1])
    try:
        database.execute(_LIVE_ROWS).fetchall()
        if not database.execute("SELECT id FROM server").fetchone():
            raise _damaged(path, "the server's id is missing")
    except sqlite3.OperationalError as error:
        raise _damaged(path, str(error)) from error


def _damaged(path: Path, detail: str) -> StorageError:
    return StorageError(
        path, f"it is damaged ({detail}), and was left untouched; restore a backup or move it away"
    )
