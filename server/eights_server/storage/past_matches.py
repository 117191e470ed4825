"""One player's matches in the history: those that count for them in the standings.

A match that is still running is not in the history, so it cannot come out of here.
"""

import sqlite3

from msgspec import DecodeError, json

from eights_protocol import limits
from eights_protocol.game.rules.parsing import title_in_a_list
from eights_protocol.messages.replies import PastMatch, PastMatches
from eights_server.storage.archive import NUMBERED_MATCHES
from eights_server.storage.formats import MatchStart
from eights_server.storage.standings import players
from eights_server.storage.standings.totals import credited_people, numbered_match

# Just after a merge, the credits are still under the players who were merged.
_OWN_NUMBERS = """
    SELECT DISTINCT number FROM players CROSS JOIN credits ON player = id
    WHERE key IN (SELECT value FROM json_each(?))
"""


def is_own(database: sqlite3.Connection, key: str, number: int) -> bool:
    values = json.encode(players.keys_merged_with(database, key)).decode(), number
    return bool(database.execute(f"{_OWN_NUMBERS} AND number = ?", values).fetchone())


def listing(database: sqlite3.Connection, key: str, before: int | None, now: float) -> PastMatches:
    """The latest first. A damaged match is left out."""
    keys = players.keys_merged_with(database, key)
    rows = database.execute(
        f"{_OWN_NUMBERS} AND number < coalesce(?, number + 1) ORDER BY number DESC LIMIT ?",
        (json.encode(keys).decode(), before, limits.MAX_LISTED_MATCHES + 1),
    )
    numbers = [number for [number] in rows]
    shown = numbers[: limits.MAX_LISTED_MATCHES]
    found = (_past_match(database, number, keys, now) for number in shown)
    return PastMatches(tuple(filter(None, found)), shown[-1] if numbers != shown else None)


def _past_match(
    database: sqlite3.Connection, number: int, keys: list[str], now: float
) -> PastMatch | None:
    if (match := numbered_match(database, number)) is None:
        return None
    query = f"SELECT CAST(start AS BLOB) FROM {NUMBERED_MATCHES} WHERE number = ?"
    try:
        start = json.decode(database.execute(query, (number,)).fetchone()[0], type=MatchStart)
    except (DecodeError, UnicodeError):
        return None
    result = match.result
    return PastMatch(
        number=number,
        ended_ago=max(0, now - match.finished_at),
        preset=start.rules.preset,
        title=title_in_a_list(start.rules),
        players=tuple(result.players),
        house_bots=tuple(seat for seat, level in enumerate(result.bots) if level),
        seat=next((part.seat for key, _, part in credited_people(match) if key in keys), None),
        winners=result.winners,
        totals=result.totals,
        hands=result.hands,
    )
