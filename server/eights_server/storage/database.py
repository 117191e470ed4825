"""Opens a database file, without ever harming one that is damaged, newer or not ours."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import msgspec

from eights_protocol.errors import EightsError
from eights_server.storage.folders import flush_folder
from eights_server.storage.schema import APPLICATION_ID, MIGRATIONS, migrate, schema_version

FILE_NAME = "eights.db"
BUSY_SECONDS = 1.0  # How long a statement waits for another program's lock.

# A larger file has only its live tables checked, so that a start never grows with the archive.
FULL_CHECK_BYTES = 16 * 1024 * 1024

_LIVE_ROWS = """
    SELECT * FROM tables
    LEFT JOIN matches ON matches.id = json_extract(state, '$.match_id')
    LEFT JOIN hands ON hands.id =
        (SELECT id FROM hands WHERE match_id = matches.id ORDER BY number DESC LIMIT 1)
"""
_WAL_FLAG_OFFSET = 18  # In SQLite's file header: 2 in WAL mode, and otherwise 1.


class StorageError(EightsError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause  # Without the path, which is none of a client's business.


class DatabaseLocked(StorageError):
    """Another program holds the database. Nothing was stored, and trying again may work."""


class DatabaseDamaged(StorageError):
    pass


@contextmanager
def rescue_advice(path: Path) -> Iterator[None]:
    """For work that any damage stops, although most of the matches may still be readable."""
    try:
        yield
    except DatabaseDamaged as error:
        rescue = f'eights history --export-all rescued --data "{path.parent}"'
        advice = f"Before either, `{rescue}` saves the matches that can still be read"
        raise StorageError(path, f"{error.cause}. {advice}") from error


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    try:
        with sqlite_errors(path):
            yield
    except OSError as error:
        raise StorageError(path, error.strerror or str(error)) from error
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise _damaged(path, str(error)) from error


@contextmanager
def sqlite_errors(path: Path) -> Iterator[None]:
    """For code that also prints, and whose OSError is no fault of the database."""
    try:
        yield
    except sqlite3.OperationalError as error:
        is_locked = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
        raise (DatabaseLocked if is_locked else StorageError)(path, str(error)) from error
    except sqlite3.Error as error:
        raise _damaged(path, str(error)) from error


def open_for_reading(path: Path, *, without_wal: bool = False) -> sqlite3.Connection:
    """Works beside a running server and in a read-only folder, and leaves no file behind."""
    with storage_errors(path):
        path = path.resolve(strict=True)
        if not os.access(path, os.R_OK):
            raise StorageError(path, "this user may not read it")
        has_wal = _side_file(path, "wal").exists()
        may_write = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        setup = "PRAGMA query_only = ON"
        if without_wal or not (has_wal or may_write):
            options = "immutable=1"  # The file is all there is, and SQLite needs no side files.
        elif not has_wal:
            options = "mode=rw"  # A read-only connection would leave its side files behind.
        elif may_write or _side_file(path, "shm").exists():
            options = "mode=ro"
        else:  # The -shm file cannot be made, so SQLite must keep its contents in memory.
            options = f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
            setup += "; PRAGMA locking_mode = EXCLUSIVE"
        database = sqlite3.connect(
            database_uri(path, options), timeout=BUSY_SECONDS, check_same_thread=False, uri=True
        )
        with _closed_on_error(database):
            database.executescript(setup)
            _check_kind(database, path)
    return database


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Create or migrate the file, after looking it over without the right to write."""
    with rescue_advice(path), storage_errors(path):
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its side files the same mode.
            flush_folder(path.parent)
        if not os.access(path, os.R_OK | os.W_OK):
            raise StorageError(path, "this user may not write to it; check its owner and its mode")
        version = 0
        if path.stat().st_size:
            with closing(open_for_reading(path)) as reader:
                if version := schema_version(reader):
                    _check_health(reader, path)
        # An older server would go on writing in its own way, and takes no lock that we can see.
        if 0 < version < len(MIGRATIONS) and is_open_elsewhere(path):
            raise DatabaseLocked(path, "an older eights or another program has it open; stop that")
        _make_private(path)
        database = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
        with _closed_on_error(database):
            # Every commit is flushed. On macOS, only a full fsync reaches the disk itself.
            database.executescript(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                "PRAGMA checkpoint_fullfsync = ON; PRAGMA journal_mode = WAL"
            )
            if version < len(MIGRATIONS):
                migrate(database)
    return database


@contextmanager
def waiting_for_locks(database: sqlite3.Connection, seconds: float) -> Iterator[None]:
    """Wait that long for another program's lock, in place of BUSY_SECONDS."""
    database.execute(f"PRAGMA busy_timeout = {1000 * seconds:.0f}")
    try:
        yield
    finally:
        database.execute(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS:.0f}")


def database_uri(path: os.PathLike[str], options: str) -> str:
    r"""With every separator escaped, since SQLite would take a Windows share's name for a host.

    >>> from pathlib import PureWindowsPath
    >>> database_uri(PureWindowsPath(r"\\nas\games\eights.db"), "mode=ro")
    'file:%5C%5Cnas%5Cgames%5Ceights.db?mode=ro'
    """
    return f"file:{quote(os.fsencode(path), safe='')}?{options}"


def is_open_elsewhere(path: Path) -> bool:
    try:
        with storage_errors(path), closing(sqlite3.connect(path, timeout=0.1)) as database:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE")
    except DatabaseLocked:
        return True
    return False


def has_stale_wal(path: Path) -> bool:
    """Whether a restored backup lies beside the -wal of the file that it replaced.

    SQLite would mix the two. A backup is never in WAL mode, so no -wal can be its own. Ask before
    this process opens the database: on POSIX, closing a file drops the process's locks on it.
    """
    with storage_errors(path):
        if not (_side_file(path, "wal").exists() and path.exists()):
            return False
        with path.open("rb") as file:
            return file.read(_WAL_FLAG_OFFSET + 1)[_WAL_FLAG_OFFSET:] == b"\x01"


def set_stale_wal_aside(path: Path) -> None:
    if has_stale_wal(path):
        with storage_errors(path):
            _side_file(path, "wal").replace(_side_file(path, "wal.replaced"))
            _side_file(path, "shm").unlink(missing_ok=True)
            flush_folder(path.parent)


def check_every_page(database: sqlite3.Connection, path: Path) -> None:
    verdict = database.execute("PRAGMA quick_check(1)").fetchone()[0]
    if verdict != "ok":
        raise _damaged(path, verdict.splitlines()[-1])


def _side_file(path: Path, kind: str) -> Path:
    return Path(f"{path.resolve()}-{kind}")


def _make_private(path: Path) -> None:
    """A restored copy can have any mode, and is about to get the key and running hands."""
    for file in (path, _side_file(path, "wal"), _side_file(path, "shm")):
        with suppress(OSError):  # It is missing, or the drive has no modes.
            if (mode := file.stat().st_mode) & 0o077:
                file.chmod(mode & 0o700)


@contextmanager
def _closed_on_error(database: sqlite3.Connection) -> Iterator[None]:
    try:
        yield
    except BaseException:
        database.close()
        raise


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
        check_every_page(database, path)
    try:
        database.execute(_LIVE_ROWS).fetchall()
        if not database.execute("SELECT id FROM server").fetchone():
            raise _damaged(path, "the server's id is missing")
    except sqlite3.OperationalError as error:
        raise _damaged(path, str(error)) from error


def _damaged(path: Path, detail: str) -> DatabaseDamaged:
    return DatabaseDamaged(
        path, f"it is damaged ({detail}), and was left untouched; restore a backup or move it away"
    )
