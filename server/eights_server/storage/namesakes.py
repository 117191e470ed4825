"""Finds the players in the standings whom a newcomer may be, and stores what they answered."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eights_protocol import limits
from eights_protocol.names import appearance
from eights_server.storage.formats import StoredClaim
from eights_server.storage.standings import players

MOST_NAMESAKES = 20  # Thousands of scripts may share one name.


class KnownPlayer(NamedTuple):
    name: str
    keys: list[str]  # The first is the one that the others were merged into.


def is_same_name(first: str, second: str) -> bool:
    return first.casefold() == second.casefold() or appearance(first) == appearance(second)


def with_key(database: sqlite3.Connection, key: str) -> KnownPlayer | None:
    player = players.with_key(database, key)
    return _known(database, player) if player else None


def can_merge(database: sqlite3.Connection, keys: Iterable[str]) -> bool:
    """A player's keys are read on the event loop, so they must stay few."""
    merged: set[str] = set()
    for key in keys:
        if key not in merged:
            merged.update(players.keys_merged_with(database, key))
    return len(merged) <= limits.MAX_MERGED_DEVICES


def earlier_namesakes(database: sqlite3.Connection, key: str, name: str) -> Iterator[KnownPlayer]:
    """Those of that name, numbered or not, who were here before `key`. The likeliest is first."""
    rows = database.execute(
        "SELECT id, name FROM (SELECT * FROM players WHERE (looks = :looks "
        "OR name = :name COLLATE NOCASE OR looks BETWEEN :looks || ' (' AND :looks || ' )') "
        "AND NOT is_house_bot AND merged_into IS NULL AND (:own IS NULL OR id < :own) LIMIT :most) "
        "ORDER BY key LIKE :by_name, id",
        {
            "name": name,
            "looks": appearance(name),
            "own": players.with_key(database, key),
            "by_name": players.BY_NAME + "%",
            "most": MOST_NAMESAKES,
        },
    )
    return (
        _known(database, player)
        for player, shown in rows.fetchall()
        if is_same_name(players.unnumbered(shown), players.unnumbered(name))
    )


def all_claims(database: sqlite3.Connection) -> list[StoredClaim]:
    """The oldest first."""
    return list(map(StoredClaim._make, database.execute("SELECT * FROM claims ORDER BY rowid")))


def save_claim(database: sqlite3.Connection, claim: StoredClaim) -> None:
    row = database.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, ?)", claim).lastrowid
    database.execute("DELETE FROM claims WHERE rowid <= ? - ?", (row, limits.MAX_CLAIMS))


def _known(database: sqlite3.Connection, player: int) -> KnownPlayer:
    return KnownPlayer(players.name_of(database, player), players.keys_of(database, player))
