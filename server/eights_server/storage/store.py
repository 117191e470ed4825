"""A server's hold on its data folder: commits the journal, and gives tables back.

A hand is one row from its deal on, and each move is appended to that row. That costs no more
than a row for each move, and leaves nothing to fold up when the hand ends.
"""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from msgspec import json

from eights_protocol.game.score_sheet import Sheet
from eights_server.storage import numbering
from eights_server.storage.archive import Archive, hand_record
from eights_server.storage.database import (
    FILE_NAME,
    DatabaseLocked,
    StorageError,
    is_open_elsewhere,
    open_for_writing,
    set_stale_wal_aside,
    storage_errors,
)
from eights_server.storage.folder_lock import FolderInUse, locked
from eights_server.storage.folders import make_private_folder
from eights_server.storage.formats import StoredMatch, StoredTable
from eights_server.storage.journal import (
    Entry,
    HandDealt,
    HandFinished,
    MatchBegun,
    MatchEnded,
    Milestone,
    Moved,
    StockRefilled,
    TableClosed,
    TableSaved,
)
from eights_server.storage.solo_matches import SOLO_FOLDER, find_solo_matches

__all__ = ["FolderInUse", "Store"]

LOCK_WAIT = 0.2  # Whoever removes old solo games holds each one's lock for a moment.


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        make_writable_folder(folder)
        with ExitStack() as held:
            # A new solo game has its folder to itself, and starts 8 ms sooner without filelock
            # (benchmarks/startup.py). Others can tell from its open database that it is running.
            is_solo = folder.parent.name == SOLO_FOLDER
            if not is_solo or self.path.exists():
                held.enter_context(locked(folder, LOCK_WAIT))
                if is_solo and is_open_elsewhere(self.path):
                    raise FolderInUse(folder)
                set_stale_wal_aside(self.path)
            try:
                self._database = held.enter_context(closing(open_for_writing(self.path)))
            except DatabaseLocked as error:
                raise FolderInUse(folder) from error
            with storage_errors(self.path):
                self._number_earlier_matches(folder)
            self._held = held.pop_all()
        self._archive = Archive(self._database, self.path)
        self.server_id: str = self._database.execute("SELECT id FROM server").fetchone()[0]

    def close(self) -> None:
        self._held.close()

    def server_key(self, make: Callable[[], str]) -> str:
        """The server's key for TLS, which is made at the first call."""
        with storage_errors(self.path), self._database:
            [[key]] = self._database.execute("SELECT key FROM server")
            if key is None:
                key = make()
                self._database.execute("UPDATE server SET key = ?", (key,))
        return str(key)

    def next_id(self) -> int:
        """Tables, matches and hands draw their ids from one count."""
        highest = (f"SELECT max(id) FROM {name}" for name in ("tables", "matches", "hands"))
        return 1 + max(0, *(self._database.execute(query).fetchone()[0] or 0 for query in highest))

    def table_ids(self) -> list[int]:
        return [row[0] for row in self._database.execute("SELECT id FROM tables ORDER BY id")]

    def load_table(self, table_id: int) -> tuple[StoredTable, StoredMatch | None] | None:
        row = self._database.execute(
            "SELECT state FROM tables WHERE id = ?", (table_id,)
        ).fetchone()
        if row is None:
            return None
        table = json.decode(row[0], type=StoredTable)
        if table.waiting or table.match_id is None:
            return table, None
        start, result, _ = self._archive.match(table.match_id)
        hand_id, number, seq, sheet, *played = self._database.execute(
            "SELECT id, number, seq, sheet, deck, reshuffles, moves FROM hands "
            "WHERE match_id = ? ORDER BY number DESC LIMIT 1",
            (table.match_id,),
        ).fetchone()
        stopped = bool(result and result.stopped)
        before = json.decode(sheet, type=Sheet)
        return table, StoredMatch(
            start, stopped, hand_id, number, seq, before, hand_record(*played)
        )

    def commit(self, journal: Mapping[int, Sequence[Entry]]) -> None:
        """Store all of the journal or, raising StorageError, none of it."""
        moves = []
        with storage_errors(self.path), self._database:
            for table_id, entries in journal.items():
                for entry in entries:
                    if isinstance(entry, Moved):
                        moves.append((entry.move + " ", entry.hand_id))
                    else:
                        self._store_milestone(table_id, entry)
            self._database.executemany("UPDATE hands SET moves = moves || ? WHERE id = ?", moves)

    def delete_if_unscored(self, match_id: int) -> None:
        """Called within `commit`, for a match that its table has left behind."""
        if not self._archive.finished_hands(match_id):
            self._database.execute("DELETE FROM hands WHERE match_id = ?", (match_id,))
            self._database.execute("DELETE FROM matches WHERE id = ?", (match_id,))

    def _store_milestone(self, table_id: int, entry: Milestone) -> None:
        if isinstance(entry, TableSaved | TableClosed):
            [[before]] = self._database.execute(
                "SELECT (SELECT json_extract(state, '$.match_id') FROM tables WHERE id = ?)",
                (table_id,),
            )
            if before and (isinstance(entry, TableClosed) or entry.table.match_id != before):
                self.delete_if_unscored(before)
        elif isinstance(entry, MatchEnded) and (entry.result.hands or any(entry.result.totals)):
            if not entry.result.hands:  # Countdown scores within its one hand, which is over now.
                self._database.execute(
                    "UPDATE hands SET finished = 1 WHERE match_id = ?", (entry.match_id,)
                )
            numbering.number_match(self._database, entry.match_id, entry.result)
        self._database.execute(*_statement(table_id, entry))

    def _number_earlier_matches(self, folder: Path) -> None:
        """Those from before there was a `history` table must come before this server's first."""
        if not numbering.last_number(self._database):
            solo, _ = find_solo_matches(folder)
            if numbering.has_waiting_matches(self._database, folder, solo):
                numbering.number_waiting_matches(self._database, folder, solo)


def make_writable_folder(folder: Path) -> None:
    """Raises StorageError, with advice, unless games can be kept there."""
    try:
        make_private_folder(folder)
        cause = None if os.access(folder, os.W_OK) else "this user may not write to it"
    except OSError as error:
        cause = error.strerror
    if cause:
        raise StorageError(
            folder, f"games cannot be kept there ({cause}); name another folder with --data"
        )


def _statement(table_id: int, entry: Milestone) -> tuple[str, tuple[object, ...]]:
    match entry:
        case HandDealt(hand_id, match_id, number, seq, sheet, deck):
            return (
                "INSERT INTO hands (id, match_id, number, seq, sheet, deck) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (hand_id, match_id, number, seq, _text(sheet), " ".join(deck)),
            )
        case HandFinished(hand_id):
            return "UPDATE hands SET finished = 1 WHERE id = ?", (hand_id,)
        case StockRefilled(hand_id, cards):
            return (
                "UPDATE hands SET reshuffles = reshuffles || ? WHERE id = ?",
                (" ".join(cards) + ",", hand_id),
            )
        case MatchBegun(match_id, start):
            return "INSERT INTO matches (id, start) VALUES (?, ?)", (match_id, _text(start))
        case MatchEnded(match_id, result):
            return (
                "UPDATE matches SET result = ?, finished_at = ? WHERE id = ?",
                (_text(result), time.time(), match_id),
            )
        case TableSaved(table):
            return "INSERT OR REPLACE INTO tables VALUES (?, ?)", (table_id, _text(table))
        case TableClosed():
            return "DELETE FROM tables WHERE id = ?", (table_id,)


def _text(value: object) -> str:
    return json.encode(value).decode()
