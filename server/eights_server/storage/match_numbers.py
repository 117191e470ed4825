"""Gives each finished match its number in the history, and counts it in the standings.

The data folder's database hands out every number, so none is given twice or ever changes. A
server's match gets one in the commit that ends it. Solo matches, and all those from before there
was a `history` table, get theirs in `number_waiting_matches`, in the order in which they ended.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from msgspec import json, structs

from eights_server.storage.archive import HAS_PARTNERS, Archive, Ending, last_number, sound_result
from eights_server.storage.database import FILE_NAME, StorageError
from eights_server.storage.formats import Credit, MatchResult
from eights_server.storage.schema import schema_version
from eights_server.storage.solo_matches import SoloMatch, copy_solo_match
from eights_server.storage.standings import players
from eights_server.storage.standings.totals import NumberedMatch, add_matches


def number_match(
    database: sqlite3.Connection, match_id: int, finished_at: float, result: MatchResult
) -> None:
    """For a server, within the transaction that stores the result."""
    [[has_partners]] = database.execute(
        f"SELECT {HAS_PARTNERS} FROM matches WHERE id = ?", (match_id,)
    )
    number = _take_number(database, finished_at, match_id)
    if result.credits:
        credits = [_under_latest_name(database, credit) for credit in result.credits]
        result = structs.replace(result, credits=credits)
    add_matches(database, [NumberedMatch(number, finished_at, result, has_partners, is_solo=False)])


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
        queue.execute(
            "CREATE TABLE waiting (finished_at, game, match_id, stored_id, result, has_partners)"
        )
        enqueue = "INSERT INTO waiting VALUES (?, ?, ?, ?, ?, ?)"
        is_first = not last_number(database)
        if is_first:  # Outside the transaction, which meeting a damaged page would spoil.
            endings = Archive(database, data / FILE_NAME).endings()
            queue.executemany(enqueue, (_waiting(None, each, each.match_id) for each in endings))
        with database:
            database.execute("BEGIN IMMEDIATE" if for_good else "BEGIN")
            if is_first and last_number(database):  # Another process has just numbered them.
                queue.execute("DELETE FROM waiting")
            for game, ending in unnumbered(database, solo):
                with suppress(StorageError):  # It stays in its game, which is then never removed.
                    copy_id = (
                        copy_solo_match(data, game, ending.match_id, database) if for_good else None
                    )
                    queue.execute(enqueue, _waiting(game, ending, copy_id))
            add_matches(database, _numbered_in_order(database, queue))


def _under_latest_name(database: sqlite3.Connection, credit: Credit) -> Credit:
    """Someone who left the match may have changed their name since."""
    if credit.fault in ("left", "removed") and (name := players.latest_name(database, credit.key)):
        return structs.replace(credit, name=name)
    return credit


def _waiting(game: str | None, ending: Ending, stored_id: int | None) -> tuple[object, ...]:
    """`stored_id` is the match's id in the data folder's database, if it is there."""
    match_id, finished_at, result, has_partners = ending
    return finished_at, game, match_id, stored_id, json.encode(result), has_partners


def _numbered_in_order(
    database: sqlite3.Connection, queue: sqlite3.Connection
) -> Iterator[NumberedMatch]:
    """A damaged match takes a number too, but is not given to be counted."""
    in_order = queue.execute("SELECT * FROM waiting ORDER BY finished_at, game, match_id")
    for finished_at, game, match_id, stored_id, written, has_partners in in_order:
        number = _take_number(database, finished_at, stored_id, game, match_id if game else None)
        if result := sound_result(written):
            yield NumberedMatch(number, finished_at, result, has_partners, is_solo=bool(game))


def _take_number(
    database: sqlite3.Connection,
    finished_at: float,
    match_id: int | None,
    solo_game: str | None = None,
    solo_match_id: int | None = None,
) -> int:
    row = finished_at, match_id, solo_game, solo_match_id
    number = database.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
    assert number
    return number
