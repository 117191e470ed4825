"""A lock on a file, which the system frees however its holder ends.

SQLite does the locking: it works on every system, and unlike a locking library it is already
imported, which spares solo play a tenth of its start-up time.
"""

import sqlite3
from pathlib import Path

from eights_server.storage.database import storage_errors

TIE_BREAK_SECONDS = 0.02  # So that two who try at the same moment don't both give up.


class Lock:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._holder: sqlite3.Connection | None = None

    def acquire(self) -> bool:
        """False if someone else has it."""
        with storage_errors(self._path):
            self._path.touch(mode=0o600)
            self._holder = sqlite3.connect(self._path, timeout=TIE_BREAK_SECONDS)
            try:
                self._holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                self.release()
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
        return self._holder is not None

    def release(self) -> None:
        if self._holder:
            self._holder.close()
            self._holder = None
