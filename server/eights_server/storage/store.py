"""A server's hold on its data folder: commits the journal, and gives tables back.

A hand is one row from its deal on, and each move is appended to that row. That costs no more
than a row for each move, and leaves nothing to fold up when the hand ends.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import json

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.game.score_sheet import Sheet
from eights_protocol.messages.replies import RecordPage
from eights_server.storage.archive import Archive, hand_record
from eights_server.storage.database import FILE_NAME, StorageError, open_for_writing, storage_errors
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
from eights_server.storage.lock import Lock


class FolderInUse(StorageError):
    pass


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = Lock(folder / "eights.lock")
        with storage_errors(folder):
            make_private_folder(folder)
        if not self._lock.acquire():
            raise FolderInUse(
                folder, "another server is using this data; stop it, or give this one --data"
            )
        try:
            self._database = open_for_writing(self.path)
        except BaseException:
            self._lock.release()
            raise
        self._archive = Archive(self._database, self.path)
        self.server_id: str = self._database.execute("SELECT id FROM server").fetchone()[0]

    def close(self) -> None:
        self._database.close()
        self._lock.release()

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
        return 1 + max(int(self._database.execute(query).fetchone()[0] or 0) for query in highest)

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
        start, result = self._archive.match(table.match_id)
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

    def record_page(self, match_id: int, page: int) -> RecordPage:
        size = limits.RECORD_PAGE_HANDS
        pages = max(1, -(-self._archive.finished_hands(match_id) // size))
        if page > pages:
            raise Refusal(Code.BAD_REQUEST, f"the record's last page is {pages}")
        record = self._archive.record(match_id, (page - 1) * size + 1, page * size)
        return RecordPage(record, page, pages)

    def commit(self, journal: Mapping[int, Sequence[Entry]]) -> None:
        """Store all of the journal or, raising StorageError, none of it."""
        moves = []
        with storage_errors(self.path), self._database:
            for table_id, entries in journal.items():
                for entry in entries:
                    if isinstance(entry, Moved):
                        moves.append((entry.move + " ", entry.hand_id))
                    else:
                        self._database.execute(*_statement(table_id, entry))
            self._database.executemany("UPDATE hands SET moves = moves || ? WHERE id = ?", moves)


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
