"""Reads the standings: of all time, of an evening or a season, or of two players' meetings."""

import sqlite3
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from math import inf
from typing import NamedTuple

from eights_protocol.language import tr
from eights_protocol.messages.replies import Standing, Standings
from eights_server.storage.standings import players
from eights_server.storage.standings.ratings import DEVIATIONS, Skill

DAY_BEGINS = time(6)  # Local time. A match that ends earlier belongs to the evening before.

_RATING = f"round(mu - {DEVIATIONS} * sigma, 6)"
_IN_PERIOD = "finished_at >= :since AND finished_at < :until"
_MEETINGS = f"""
    credits AS first JOIN credits AS second USING (finished_at, number)
    WHERE first.player = :first AND second.player = :second AND {_IN_PERIOD}
"""

# Each of these selects a player's id, name and skill, and their matches played and won.
_ALL_TIME = f"""
    SELECT id, name, mu, sigma, played, won FROM players WHERE played
    ORDER BY is_house_bot, {_RATING} DESC, played_people = 0, won DESC, played, id
"""
# CROSS JOIN fixes the order of the loops: each player's credits lie together, sorted by time.
_OF_PERIOD = f"""
    SELECT id, name, mu, sigma, sum(credits.played) AS matches, sum(credits.won) AS wins
    FROM players CROSS JOIN credits ON player = id AND {_IN_PERIOD} GROUP BY id
    ORDER BY is_house_bot, sum(won_over_people) DESC, wins DESC, matches, {_RATING} DESC, id
"""
_OF_MEETINGS = f"""
    WITH met AS (
        SELECT count(*) AS matches, total(first.won > 0) AS firsts, total(second.won > 0) AS seconds
        FROM {_MEETINGS}
    )
    SELECT id, name, mu, sigma, matches, CAST(iif(id = :first, firsts, seconds) AS INTEGER) AS wins
    FROM players, met WHERE id IN (:first, :second) ORDER BY wins DESC, id = :second
"""


class Period(NamedTuple):
    since: float = -inf
    until: float = inf

    @classmethod
    def of_days(cls, first: date | None, last: date | None) -> "Period":
        """Both days are included, each with the small hours that follow it."""
        return cls(
            datetime.combine(first, DAY_BEGINS).timestamp() if first else -inf,
            datetime.combine(last + timedelta(days=1), DAY_BEGINS).timestamp() if last else inf,
        )

    @classmethod
    def evening_at(cls, moment: float) -> "Period":
        now = datetime.fromtimestamp(moment)
        day = now.date() - timedelta(days=now.time() < DAY_BEGINS)
        return cls.of_days(day, day)


class Selection:
    """The matches of a period, or only those of them that both of two players were in."""

    def __init__(
        self, database: sqlite3.Connection, period: Period, pair: Sequence[int] = ()
    ) -> None:
        if pair and pair[0] == pair[1]:
            raise players.BadPlayer(tr("name two different players"))
        self._database = database
        self._values = period._asdict() | dict(zip(("first", "second"), pair, strict=False))
        if pair:
            self._matches, self._rows = _MEETINGS, _OF_MEETINGS
        elif period != Period():
            self._matches, self._rows = f"history WHERE {_IN_PERIOD}", _OF_PERIOD
        else:
            self._matches, self._rows = "history", _ALL_TIME

    def count_matches(self) -> int:
        query = f"SELECT count(*) FROM {self._matches}"
        return int(self._database.execute(query, self._values).fetchone()[0])

    def numbers(self, last: int) -> Iterator[int]:
        """Of the last matches, in order."""
        latest = f"SELECT number FROM {self._matches} ORDER BY number DESC LIMIT :last"
        query = f"SELECT number FROM ({latest}) ORDER BY number"
        return (number for [number] in self._database.execute(query, self._values | {"last": last}))

    def rows(self) -> Iterator[Standing]:
        return (_standing(row, None) for row in self._database.execute(self._rows, self._values))

    def standings(self, most: int, reader: int | None = None) -> Standings:
        """The first rows, and then the reader's if it is not among them."""
        rows, count = [], 0
        for count, row in enumerate(self._database.execute(self._rows, self._values), 1):
            if count <= most or row[0] == reader:
                rows.append(_standing(row, reader))
        return Standings(tuple(rows), count, self.count_matches())


def _standing(row: tuple[int, str, float, float, int, int], reader: int | None) -> Standing:
    player, name, mu, sigma, played, won = row
    skill = Skill(mu, sigma)
    rating = round(skill.rating, 2) or 0.0  # Never -0.0.
    return Standing(name, played, won, rating, skill.is_provisional, player == reader)
