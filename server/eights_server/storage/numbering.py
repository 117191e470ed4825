"""Gives each finished match its number in the history, and counts it in the standings.

The data folder's database hands out every number, so none is given twice or ever changes. A
server's match gets one in the commit that ends it. Solo matches, and all those from before there
was a `history` table, get theirs in `number_waiting_matches`, in the order in which they ended.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from eights_server.storage.archive import Archive
from eights_server.storage.database import FILE_NAME, StorageError
from eights_server.storage.formats import MatchResult
from eights_server.storage.schema import FIRST_VERSION_WITH_HISTORY, schema_version
from eights_server.storage.solo_matches import SoloMatch, copy_solo_match


class _Tally:
    """What some matches add to the standings."""

    def __init__(self) -> None:
        self._played: Counter[tuple[str, bool]] = Counter()
        self._won: Counter[tuple[str, bool]] = Counter()

    def add(self, result: MatchResult | None) -> None:
        if result:
            for seat, (name, level) in enumerate(zip(result.players, result.bots, strict=True)):
                player = level or name, bool(level)
                self._played[player] += 1
                self._won[player] += seat in result.winners

    def store(self, database: sqlite3.Connection) -> None:
        database.executemany(
            "INSERT INTO standings VALUES (?, ?, ?, ?) ON CONFLICT (name, is_house_bot) "
            "DO UPDATE SET played = played + excluded.played, won = won + excluded.won",
            ((*player, played, self._won[player]) for player, played in self._played.items()),
        )


def number_match(database: sqlite3.Connection, match_id: int, result: MatchResult) -> None:
    """For a server, within the transaction that stores the result."""
    database.execute("INSERT INTO history (match_id) VALUES (?)", (match_id,))
    tally = _Tally()
    tally.add(result)
    tally.store(database)


def last_number(database: sqlite3.Connection) -> int:
    if schema_version(database) < FIRST_VERSION_WITH_HISTORY:
        return 0
    return int(database.execute("SELECT max(number) FROM history").fetchone()[0] or 0)


def unnumbered(database: sqlite3.Connection, matches: Iterable[SoloMatch]) -> list[SoloMatch]:
    if not last_number(database):
        return list(matches)
    query = "SELECT 1 FROM history WHERE solo_game = ? AND solo_match_id = ?"
    return [
        match
        for match in matches
        if not database.execute(query, (match.game, match.ending.match_id)).fetchone()
    ]


def has_waiting_matches(database: sqlite3.Connection, data: Path, solo: list[SoloMatch]) -> bool:
    if schema_version(database) and not last_number(database):
        return bool(solo) or any(Archive(database, data / FILE_NAME).endings())
    return bool(unnumbered(database, solo))


def number_waiting_matches(
    database: sqlite3.Connection, data: Path, solo: list[SoloMatch], *, for_good: bool = True
) -> None:
    """Unless it is `for_good`, only the history is written to, and no solo match is copied."""
    # A scratch database does the sorting, which keeps a million matches out of memory.
    with closing(sqlite3.connect("")) as queue:
        queue.execute("CREATE TABLE waiting (finished_at, game, match_id)")
        enqueue = "INSERT INTO waiting VALUES (?, ?, ?)"
        tally = _Tally()
        is_first = not last_number(database)
        if is_first:  # Outside the transaction, which meeting a damaged page would spoil.
            queue.executemany(enqueue, _own_matches(database, data, tally))
        with database:
            database.execute("BEGIN IMMEDIATE" if for_good else "BEGIN")
            if is_first and last_number(database):  # Another process has just numbered them.
                queue.execute("DELETE FROM waiting")
                tally = _Tally()
            copies: dict[tuple[str, int], int | None] = {}
            for game, (match_id, finished_at, result) in unnumbered(database, solo):
                with suppress(StorageError):  # It stays in its game, which is then never removed.
                    copies[game, match_id] = (
                        copy_solo_match(data, game, match_id, database) if for_good else None
                    )
                    queue.execute(enqueue, (finished_at, game, match_id))
                    tally.add(result)
            in_order = queue.execute(
                "SELECT game, match_id FROM waiting ORDER BY finished_at, 1, 2"
            )
            database.executemany(
                "INSERT INTO history (match_id, solo_game, solo_match_id) VALUES (?, ?, ?)",
                (
                    (copies[game, match_id], game, match_id) if game else (match_id, None, None)
                    for game, match_id in in_order
                ),
            )
            tally.store(database)


def _own_matches(
    database: sqlite3.Connection, data: Path, tally: _Tally
) -> Iterator[tuple[float, None, int]]:
    for match_id, finished_at, result in Archive(database, data / FILE_NAME).endings():
        tally.add(result)
        yield finished_at, None, match_id
