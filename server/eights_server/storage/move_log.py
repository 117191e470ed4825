"""The latest moves of unfinished hands, one row for each commit.

Appending each move to its hand's row would rewrite a page for nearly every table in a commit, which
costs a tenth of the server's time (benchmarks/load.py). So a hand's moves are those in its row and
then, unless it is finished, those in this log.
"""

import sqlite3
from collections.abc import Collection, Mapping

from msgspec import json

MAX_ROWS = 256  # Then all of it is moved into the hands' rows, so that a start reads little.

Moves = dict[int, str]  # By hand id, each move followed by a space.

_APPEND = "UPDATE hands SET moves = moves || ?, finished = ? WHERE id = ? AND NOT finished"


class MoveLog:
    """The writer's copy of the log. After a transaction that fails, it must be read again."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.moves = read_move_log(database)
        [[self._rows]] = database.execute("SELECT count(*) FROM move_log")

    def write(self, new: Mapping[int, str], finished: Collection[int]) -> None:
        database, moves = self._database, self.moves
        for hand_id, text in new.items():
            moves[hand_id] = moves.get(hand_id, "") + text
        if finished:
            database.executemany(_APPEND, [(moves.pop(hand, ""), 1, hand) for hand in finished])
        if self._rows >= MAX_ROWS:
            database.executemany(_APPEND, [(text, 0, hand) for hand, text in moves.items()])
            database.execute("DELETE FROM move_log")
            self.moves, self._rows = {}, 0
        elif new:
            database.execute(
                "INSERT INTO move_log (moves) VALUES (?)", (json.encode(new).decode(),)
            )
            self._rows += 1


def read_move_log(database: sqlite3.Connection) -> Moves:
    """It may also name hands that have since been finished, whose rows hold these moves."""
    moves: Moves = {}
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'move_log'").fetchone():
        for [row] in database.execute("SELECT moves FROM move_log ORDER BY id"):
            for hand_id, text in json.decode(row, type=Moves).items():
                moves[hand_id] = moves.get(hand_id, "") + text
    return moves
