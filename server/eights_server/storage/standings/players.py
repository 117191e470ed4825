"""The players of the standings: who is who, and the one name under which each is shown.

A row of `players` is one key. That is a server's key for a player, or else it is made from a name
or from a house bot's level, in a way that no server's key can be. A row that was merged into
another keeps its key, and so can be split off again.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import NamedTuple

from eights_protocol.errors import EightsError
from eights_protocol.language import tr
from eights_protocol.names import appearance, checked_name
from eights_protocol.text import listed

BY_NAME = "name:"
HOUSE_BOTS = "house:"

_NUMBER = re.compile(r" \(\d+\)$")  # As a table or the standings put it after a shared name.


class BadPlayer(EightsError):
    """A name that is nobody's, or a change that cannot be made to that player."""


class Listed(NamedTuple):
    id: int
    name: str
    played: int
    is_by_name: bool
    last_match: datetime | None
    merged_into: str | None  # That player's name, or their number if the name is the same.


def everyone(database: sqlite3.Connection) -> Iterator[Listed]:
    """By name, and without the house bots."""
    rows = database.execute(
        "SELECT id, name, played, key, (SELECT max(finished_at) FROM credits WHERE player = p.id), "
        "(SELECT iif(name = p.name COLLATE NOCASE, 'number ' || id, name) FROM players "
        "WHERE id = p.merged_into) "
        "FROM players AS p WHERE NOT is_house_bot ORDER BY name COLLATE NOCASE, id"
    )
    for player, name, played, key, last, merged_into in rows:
        last_match = None
        with suppress(OverflowError, ValueError, OSError):  # A damaged match can have any time.
            last_match = datetime.fromtimestamp(last) if last else None
        yield Listed(player, name, played, key.startswith(BY_NAME), last_match, merged_into)


def register(database: sqlite3.Connection, key: str, name: str) -> int:
    """Note that `key` has played as `name`. Returns the id of the player that it counts for."""
    query = "SELECT id, played_as, merged_into FROM players WHERE key = ?"
    if (row := database.execute(query, (key,)).fetchone()) is None:
        is_house = key.startswith(HOUSE_BOTS)
        [[player]] = database.execute("SELECT coalesce(max(id), 0) + 1 FROM players")
        # A damaged match can name a level that looks like another.
        is_as_written = is_house and not _holder(database, name)
        shown = name if is_as_written else _free_name(database, player, name)
        database.execute(
            "INSERT INTO players (id, key, is_house_bot, played_as, name, looks) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (player, key, is_house, name, shown, appearance(shown)),
        )
        return int(player)
    player, played_as, merged_into = row
    if merged_into:
        player = after_merges(database, merged_into)
    # A number that a table adds or drops is no change of name.
    if name != played_as and unnumbered(name) != unnumbered(played_as):
        database.execute("UPDATE players SET played_as = ? WHERE key = ?", (name, key))
        show_as(database, player, name)
    return int(player)


def latest_name(database: sqlite3.Connection, key: str) -> str | None:
    """The name that the player last chose, which need not be the one shown."""
    row = database.execute("SELECT played_as FROM players WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def with_key(database: sqlite3.Connection, key: str) -> int | None:
    """The id of the player whom that key counts for."""
    row = database.execute("SELECT id FROM players WHERE key = ?", (key,)).fetchone()
    return after_merges(database, row[0]) if row else None


def found_or_registered(database: sqlite3.Connection, key: str, name: str) -> int:
    """Unlike `register`, it renames nobody."""
    return with_key(database, key) or register(database, key, name)


def keys_of(database: sqlite3.Connection, player: int) -> list[str]:
    """The player's own, and then those of all who were merged into them."""
    rows = database.execute(
        "WITH RECURSIVE merged(id, key) AS (SELECT id, key FROM players WHERE id = ? UNION ALL "
        "SELECT p.id, p.key FROM players AS p JOIN merged ON p.merged_into = merged.id) "
        "SELECT key FROM merged",
        (player,),
    )
    return [key for [key] in rows]


def keys_merged_with(database: sqlite3.Connection, key: str) -> list[str]:
    """Every key of the same player, this one included."""
    player = with_key(database, key)
    return keys_of(database, player) if player else [key]


def count_in_standings(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT count(*) FROM players WHERE played").fetchone()[0])


def named(database: sqlite3.Connection, written: str) -> int:
    """The player who is shown under that name, in any case."""
    if player := _holder(database, written):
        return player
    raise BadPlayer(tr("nobody in the standings is called {text}", text=repr(written[:40])))


def chosen(database: sqlite3.Connection, written: str, *, is_merged: bool = False) -> int:
    """The player whom the server's owner means by a name or an id. House bots are not theirs."""
    wanted, number = looks(written), written.removeprefix("#")
    rows = database.execute(
        "SELECT id, name FROM players WHERE NOT is_house_bot AND (merged_into IS NOT NULL) = ?",
        (is_merged,),
    )
    found = [player for player, name in rows if str(player) == number or looks(name) == wanted]
    if len(found) > 1:
        raise ambiguous(written, (f"#{player}" for player in found))
    if not found:
        who = "merged player" if is_merged else "player"
        when = "" if is_merged else " once a match has counted for them"
        raise BadPlayer(f"there is no {who} {written[:40]!r}; `eights players` lists them{when}")
    return int(found[0])


def ambiguous(written: str, labels: Iterable[str]) -> BadPlayer:
    choices = listed(map(repr, labels), "or")
    return BadPlayer(
        tr(
            "{written} could be more than one player; write {choices}",
            written=repr(written),
            choices=choices,
        )
    )


def name_of(database: sqlite3.Connection, player: int) -> str:
    return str(database.execute("SELECT name FROM players WHERE id = ?", (player,)).fetchone()[0])


def show_as(database: sqlite3.Connection, player: int, wanted: str) -> None:
    """With a number after it, if it could be taken for another player's name."""
    name = _free_name(database, player, wanted)
    database.execute(
        "UPDATE players SET name = ?, looks = ? WHERE id = ?", (name, appearance(name), player)
    )


def rename(database: sqlite3.Connection, player: int, written: str) -> None:
    name = checked_name(written)
    if not _is_free(database, player, name):
        raise BadPlayer(f"the name {name!r} is taken; if the two are one player, merge them")
    show_as(database, player, name)


def unnumbered(name: str) -> str:
    return _NUMBER.sub("", name)


def after_merges(database: sqlite3.Connection, player: int) -> int:
    """The player whom this one's matches count for."""
    query = "SELECT merged_into FROM players WHERE id = ?"
    while merged_into := database.execute(query, (player,)).fetchone()[0]:
        player = merged_into
    return player


def _free_name(database: sqlite3.Connection, player: int, wanted: str) -> str:
    if _is_free(database, player, wanted):
        return wanted
    # Going on from the player's id keeps this quick when thousands of scripts share one name.
    is_common = not _is_free(database, player, f"{unnumbered(wanted)} (9)")
    names = (f"{unnumbered(wanted)} ({n})" for n in count(max(10, player) if is_common else 2))
    return next(name for name in names if _is_free(database, player, name))


def _is_free(database: sqlite3.Connection, player: int, name: str) -> bool:
    is_reserved = re.fullmatch(r"house bots \([a-z]+\)", appearance(name))
    return not is_reserved and _holder(database, name) in (None, player)


def _holder(database: sqlite3.Connection, name: str) -> int | None:
    row = database.execute("SELECT id FROM players WHERE looks = ?", (looks(name),)).fetchone()
    return row[0] if row else None


def looks(written: str) -> str:
    return appearance(written.encode(errors="replace").decode())  # A shell can pass any bytes.
