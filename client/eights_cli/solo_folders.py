"""The folders of solo games: which one `--resume` opens, and which can go.

Each game has its own folder, so any number run at once, also beside `eights serve`.
"""

import os
import shutil
import tempfile
import time
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from eights_cli.private_files import read_private
from eights_protocol.errors import EightsError
from eights_server.storage import numbering
from eights_server.storage.database import FILE_NAME, is_open_elsewhere, storage_errors
from eights_server.storage.folder_lock import locked
from eights_server.storage.folders import flush_folder
from eights_server.storage.history import open_data_folder, store_waiting_matches
from eights_server.storage.solo_matches import SOLO_FOLDER, find_solo_matches, read_game
from eights_server.storage.store import make_writable_folder

RESUME_FILE = "resume.json"  # There for as long as the game has a match to go on with.
STARTING_SECONDS = 60  # A newer folder without that file may be a game that is still starting.


class SavedBot(Struct):
    spec: str
    token: str


class SavedGame(Struct):
    name: str
    token: str
    bots: list[SavedBot]  # The user's own; the server keeps the house bots.
    directory: bytes = b""  # Where the game was started, and its bots' modules are found.


def make_game_folder(data: Path) -> Path:
    games = data / SOLO_FOLDER
    make_writable_folder(games if data.is_dir() else data)
    make_writable_folder(games)
    with storage_errors(games):
        folder = tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M%S}-", dir=games)
    flush_folder(games)
    return Path(folder)


def resume_files(data: Path) -> list[Path]:
    """The one played last comes first."""
    return sorted(data.glob(f"{SOLO_FOLDER}/*/{RESUME_FILE}"), key=_played_at, reverse=True)


def mark_played_last(folder: Path) -> None:
    """Even if the clock has been set back since another game was played."""
    others = (file for file in folder.parent.glob(f"*/{RESUME_FILE}") if file.parent != folder)
    # Two seconds later, since some drives keep times no finer than that.
    when = max(time.time(), max(map(_played_at, others), default=0) + 2)
    with suppress(OSError):
        os.utime(folder / RESUME_FILE, (when, when))


def tidy(data: Path, just_ended: Path | None = None) -> None:
    """Move finished matches to the history, and remove the games that then hold nothing of worth.

    A game stays if it is running, if `--resume` would open it, if it has a scored hand that the
    history lacks, or if it cannot be read.
    """
    with suppress(EightsError):
        store_waiting_matches(data, find_solo_matches(data)[0])
    with suppress(EightsError, OSError):
        resumable = [file.parent for file in resume_files(data)]
        others = [
            folder
            for folder in set(data.glob(f"{SOLO_FOLDER}/*/")).difference(resumable)
            if folder == just_ended or abs(time.time() - folder.stat().st_mtime) > STARTING_SECONDS
        ]
        is_one_kept = False
        for folder in (*resumable, *others):
            with suppress(EightsError, OSError):
                is_one_kept |= _keep_or_remove(data, folder, is_one_kept=is_one_kept)


def _keep_or_remove(data: Path, folder: Path, *, is_one_kept: bool) -> bool:
    """Returns whether the game is kept for `--resume`. Raises EightsError if it is running."""
    path, resume_file = folder / FILE_NAME, folder / RESUME_FILE
    with locked(folder):
        if path.exists():
            game = read_game(path)
            if is_open_elsewhere(path):  # As by version 1.0.0, which takes another kind of lock.
                return False
            saved = read_private(resume_file, SavedGame)
            if saved and game.has_table and not is_one_kept:
                return True
            with closing(open_data_folder(data)) as database, storage_errors(path):
                if game.has_score_in_play or numbering.unnumbered(database, game.finished):
                    return False
        resume_file.unlink(missing_ok=True)
    shutil.rmtree(folder)  # Windows cannot remove a lock that is held.
    return False


def _played_at(resume_file: Path) -> float:
    try:
        return resume_file.stat().st_mtime
    except FileNotFoundError:  # Another process has just removed it.
        return 0
