"""Finds the finished matches in solo games' own databases, and copies them to another."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from eights_server.storage.archive import Archive, Ending, movers_column
from eights_server.storage.database import (
    FILE_NAME,
    StorageError,
    open_for_reading,
    storage_errors,
)
from eights_server.storage.schema import schema_version

SOLO_FOLDER = "solo"  # In the data folder, with a folder in it for each solo game.


class SoloMatch(NamedTuple):
    game: str  # The name of its folder.
    ending: Ending


class SoloGame(NamedTuple):
    finished: list[SoloMatch]
    has_table: bool
    has_score_in_play: bool  # An unfinished match has a scored hand.


def solo_database(data: Path, game: str) -> Path:
    return data / SOLO_FOLDER / game / FILE_NAME


def read_game(path: Path) -> SoloGame:
    with closing(open_for_reading(path)) as database, storage_errors(path):
        if not schema_version(database):
            return SoloGame([], has_table=False, has_score_in_play=False)
        archive = Archive(database, path)
        running = database.execute("SELECT id FROM matches WHERE result IS NULL").fetchall()
        return SoloGame(
            [SoloMatch(path.parent.name, ending) for ending in archive.endings()],
            has_table=bool(database.execute("SELECT 1 FROM tables").fetchone()),
            has_score_in_play=any(archive.has_score(match_id) for [match_id] in running),
        )


def find_solo_matches(data: Path) -> tuple[list[SoloMatch], list[StorageError]]:
    """The finished matches, and an error for each game that cannot be read."""
    matches: list[SoloMatch] = []
    problems: list[StorageError] = []
    with _noting_errors(problems), storage_errors(data / SOLO_FOLDER):
        for game in (data / SOLO_FOLDER).iterdir():
            with _noting_errors(problems):
                matches += read_game(game / FILE_NAME).finished
    return matches, problems


def copy_solo_match(data: Path, game: str, match_id: int, target: sqlite3.Connection) -> int:
    """Returns the copy's id. Ids count down from -1, since a running server owns those above."""
    path = solo_database(data, game)
    with closing(open_for_reading(path)) as source, storage_errors(path):
        source.text_factory = bytes  # Damaged text is copied as it is.
        match = source.execute(
            "SELECT start, result, finished_at FROM matches WHERE id = ?", (match_id,)
        ).fetchone()
        hands = source.execute(
            f"SELECT number, seq, sheet, deck, reshuffles, moves, {movers_column(source)} "
            "FROM hands WHERE match_id = ? AND finished",
            (match_id,),
        ).fetchall()
    copy_id, text = _lowest_id(target, "matches") - 1, "coalesce(CAST(? AS TEXT), '')"
    target.execute(f"INSERT INTO matches VALUES (?, {text}, {text}, ?)", (copy_id, *match))
    lowest = _lowest_id(target, "hands")
    target.executemany(
        f"INSERT INTO hands VALUES (?, ?, ?, ?, {text}, {text}, {text}, {text}, 1, {text}, '[]')",
        ((lowest - count, copy_id, *hand) for count, hand in enumerate(hands, 1)),
    )
    return copy_id


def _lowest_id(database: sqlite3.Connection, table: str) -> int:
    return min(0, int(database.execute(f"SELECT min(id) FROM {table}").fetchone()[0] or 0))


@contextmanager
def _noting_errors(problems: list[StorageError]) -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        if not isinstance(error.__cause__, FileNotFoundError | NotADirectoryError):
            problems.append(error)
