"""Copies a data folder's database and its finished solo matches into one file."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from eights_server.storage import match_numbers
from eights_server.storage.archive import last_number
from eights_server.storage.database import (
    FILE_NAME,
    StorageError,
    check_every_page,
    rescue_advice,
    storage_errors,
)
from eights_server.storage.folders import flush_file, flush_folder
from eights_server.storage.history import open_data_folder
from eights_server.storage.schema import migrate
from eights_server.storage.solo_matches import find_solo_matches, solo_database


class Backup(NamedTuple):
    matches: int
    tables: int
    problems: list[StorageError]  # One for each solo game that is left out.


def back_up(data: Path, target: Path) -> Backup:
    """The data folder is only read. `target` appears whole or not at all, and replaces nothing."""
    _check_free(target)
    with (
        storage_errors(target),
        tempfile.TemporaryDirectory(prefix=".eights-backup-", dir=target.parent) as scratch,
    ):
        draft = Path(scratch, FILE_NAME)
        draft.touch(mode=0o600)
        with rescue_advice(data / FILE_NAME), closing(sqlite3.connect(draft)) as copy:
            backup = _fill(copy, data)
        with draft.open("r+b") as file:
            flush_file(file.fileno())
        _check_free(target)
        draft.replace(target)
    flush_folder(target.parent)
    return backup


def _fill(copy: sqlite3.Connection, data: Path) -> Backup:
    solo, problems = find_solo_matches(data)
    copy.execute("PRAGMA synchronous = OFF")  # It is flushed once, when it is whole.
    with closing(open_data_folder(data)) as source:
        # In one step, from one snapshot. A copy made in several starts again at every write.
        source.backup(copy, pages=-1)
    copy.execute("PRAGMA journal_mode = DELETE")  # One file, to which no -wal can belong.
    with storage_errors(data / FILE_NAME):
        check_every_page(copy, data / FILE_NAME)
    migrate(copy)
    match_numbers.number_waiting_matches(copy, data, solo)
    for game in sorted({match.game for match in match_numbers.unnumbered(copy, solo)}):
        problems.append(StorageError(solo_database(data, game), "its matches cannot be read"))
    [[tables]] = copy.execute("SELECT count(*) FROM tables")
    return Backup(last_number(copy), tables, problems)


def _check_free(target: Path) -> None:
    if os.path.lexists(target):
        raise StorageError(target, "it exists already; name a new file for the backup")
