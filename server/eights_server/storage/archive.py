"""Reads past matches. An unfinished hand never comes out of here."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import json, structs

from eights_protocol.game.record import RECORD_FORMAT, HandRecord, Record
from eights_server.storage.database import schema_version, storage_errors
from eights_server.storage.formats import MatchResult, MatchStart

ALL_HANDS = 2**62


class FinishedMatch(NamedTuple):
    id: int
    finished_at: datetime
    start: MatchStart
    result: MatchResult


class Archive:
    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database = database
        self._path = path

    def finished_matches(self) -> Iterator[FinishedMatch]:
        """Without those that were stopped before any hand was scored."""
        with storage_errors(self._path):
            if not schema_version(self._database):
                return
            for match_id, start, result, when in self._database.execute(
                "SELECT id, start, result, finished_at FROM matches WHERE result IS NOT NULL"
            ):
                outcome = json.decode(result, type=MatchResult)
                if outcome.hands:
                    ended = datetime.fromtimestamp(when).astimezone()
                    yield FinishedMatch(
                        match_id, ended, json.decode(start, type=MatchStart), outcome
                    )

    def finished_hands(self, match_id: int) -> int:
        with storage_errors(self._path):
            last = self._database.execute(
                "SELECT number FROM hands WHERE match_id = ? AND finished "
                "ORDER BY number DESC LIMIT 1",
                (match_id,),
            ).fetchone()
        return last[0] if last else 0

    def record(self, match_id: int, first_hand: int = 1, last_hand: int = ALL_HANDS) -> Record:
        with storage_errors(self._path):
            start, result = self.match(match_id)
            rows = self._database.execute(
                "SELECT deck, reshuffles, moves FROM hands "
                "WHERE match_id = ? AND number BETWEEN ? AND ? AND finished ORDER BY number",
                (match_id, first_hand, last_hand),
            )
            return Record(
                format=RECORD_FORMAT,
                rules=structs.asdict(start.rules),
                players=(result or start).players,
                dealer=start.dealer,
                hands=[hand_record(*row) for row in rows],
                stopped=bool(result and result.stopped),
            )

    def match(self, match_id: int) -> tuple[MatchStart, MatchResult | None]:
        start, result = self._database.execute(
            "SELECT start, result FROM matches WHERE id = ?", (match_id,)
        ).fetchone()
        return json.decode(start, type=MatchStart), result and json.decode(result, type=MatchResult)


def hand_record(deck: str, reshuffles: str, moves: str) -> HandRecord:
    """Cards and moves are stored with spaces between them, and a reshuffle ends in a comma."""
    return HandRecord(
        deck=deck.split(),
        reshuffles=[cards.split() for cards in reshuffles.split(",")[:-1]],
        moves=moves.split(),
    )
