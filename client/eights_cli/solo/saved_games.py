"""The solo games in the data folder: which of them wait to be resumed, and which can go.

Each game has a folder, with its own database and the player's identity, so any number run at once,
also beside `eights serve`. A running game holds its identity's lock.
"""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from eights_cli.arguments import make_writable_folder
from eights_client.identities import IdentityFile, SavedIdentity
from eights_protocol.errors import EightsError
from eights_protocol.game.rules.parsing import rules_title
from eights_protocol.language import tr
from eights_protocol.text import listed, printable, with_commas
from eights_server.storage.database import OLD_COPY_PREFIX, storage_errors
from eights_server.storage.importer import check_imported, store_solo_matches
from eights_server.storage.solo_games import SOLO_FOLDER, UnfinishedMatch, unfinished_match

RESUME_FILE = "resume.json"
STARTING_SECONDS = 60  # A newer folder without a resume file may be a game just starting.

# All that a game puts in its folder, with the drafts that a kill can leave.
_GAME_FILE = re.compile(
    rf"(eights|{OLD_COPY_PREFIX}.*)\.(db(-wal|-shm|-journal)?|lock)|resume\.(json|lock)"
    r"|\.eights-\w+\.draft|tmp\w{8}"
)


class SoloBot(SavedIdentity):
    spec: str = ""  # As in --bots.


class SoloPlayer(SavedIdentity):
    bots: list[SoloBot] = []  # noqa: RUF012 (msgspec copies it). The server keeps the house bots.
    directory: bytes = b""  # Where the game was started, and its bots' modules are found.
    is_seeded: bool = False  # A bare `eights` does not remember such a game.


ResumeFile = IdentityFile[SoloPlayer]


class SavedGame(NamedTuple):
    folder: Path
    match: UnfinishedMatch
    played_at: float
    player: str

    def __str__(self) -> str:
        start, totals = self.match.start, self.match.totals
        own = start.players.index(self.player) if self.player in start.players else 0
        rivals = [seat for seat in range(len(start.players)) if seat not in start.rules.side(own)]
        who = [(start.bots and start.bots[seat]) or start.players[seat] for seat in rivals]
        theirs = [str(totals[seat]) for seat in rivals if seat == min(start.rules.side(seat))]
        title, names = rules_title(start.rules), listed(map(printable, who))
        notes = [tr("{rules} against {names}", rules=title, names=names)]
        if any(totals):
            # Translators: It describes a saved match. {others} are the opponents' scores.
            notes.append(
                tr("with your score {score} to {others}", score=totals[own], others=listed(theirs))
            )
        date, hour = f"{datetime.fromtimestamp(self.played_at):%Y-%m-%d %H:%M}".split()
        # Translators: It describes a saved match, which the player quit during that hand.
        notes.append(
            tr(
                "left in hand {number} on {date} at {time}",
                number=self.match.hand,
                date=date,
                time=hour,
            )
        )
        return with_commas(notes)


class GameInUse(EightsError):
    def __init__(self) -> None:
        super().__init__(tr("your solo match is open in another terminal"))


def new_game(data: Path) -> ResumeFile:
    """Makes a folder, and claims its resume file, which is yet to be saved."""
    folder = data / SOLO_FOLDER / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(4)}"
    for each in (data, folder.parent, folder):
        make_writable_folder(each)
    return claim(folder)


def claim(folder: Path, *, wait: bool = True) -> ResumeFile:
    file = IdentityFile(folder / RESUME_FILE, SoloPlayer)
    if not file.claim(wait=wait):
        raise GameInUse
    return file


def saved_games(data: Path, problems: list[EightsError]) -> Iterator[SavedGame]:
    """Those that can be resumed now, the latest first. `problems` gets why the others cannot.

    A match in which the player has not moved is among them only while it is the latest.
    """
    is_latest = True
    for folder in game_folders(data):
        if not os.path.lexists(folder / RESUME_FILE):
            continue
        try:
            with closing(claim(folder, wait=False)) as file:
                if (player := file.identity) is None:
                    raise EightsError(
                        tr("{path}: it is damaged, so its match cannot be resumed", path=file.path)
                    )
                match = unfinished_match(folder)
        except EightsError as error:
            problems.append(error)
            continue
        if match and (match.has_progress or is_latest):
            is_latest = False
            yield SavedGame(folder, match, _played_at(folder), player.name)


def game_folders(data: Path) -> list[Path]:
    """The one played last comes first."""
    return sorted(data.glob(f"{SOLO_FOLDER}/*/"), key=_played_at, reverse=True)


def mark_played_last(folder: Path) -> None:
    """Even if the clock has been set back since another game was played."""
    others = (other for other in folder.parent.glob("*/") if other != folder)
    # Two seconds later, since some drives keep times no finer than that.
    when = max(time.time(), max(map(_played_at, others), default=0) + 2)
    with suppress(OSError):
        os.utime(folder / RESUME_FILE, (when, when))


def tidy(data: Path) -> None:
    """Store every finished match in the history, and remove the games that have nothing else.

    Raises EightsError, and removes nothing, if the history cannot be written.
    """
    store_solo_matches(data)
    kept = {game.folder for game in saved_games(data, [])}
    for folder in game_folders(data):
        with suppress(EightsError, OSError):
            if folder in kept or _may_be_starting(folder) or _has_foreign_files(folder):
                continue
            with closing(claim(folder, wait=False)) as file:
                match = unfinished_match(folder)  # Only now can it no longer change.
                if not (match and match.has_progress):
                    check_imported(data, folder)
                    remove(file)


def discard(data: Path, game: SavedGame) -> None:
    """Remove it, once the history has the matches that were finished in it."""
    with closing(claim(game.folder)) as file:
        store_solo_matches(data)
        check_imported(data, game.folder)
        with storage_errors(game.folder):
            if _has_foreign_files(game.folder):
                raise EightsError(
                    tr("{path}: it has files that no game made; move them out", path=game.folder)
                )
            file.path.unlink(missing_ok=True)  # Here, so that a failure is told.
        remove(file)


def remove(file: ResumeFile) -> None:
    """Remove the game whose resume file this is, or as much of it as can be removed."""
    with suppress(OSError):
        file.path.unlink(missing_ok=True)  # First, so that nobody resumes what is left.
        file.close()  # Windows cannot remove a lock that is held.
        shutil.rmtree(file.path.parent)


def _may_be_starting(folder: Path) -> bool:
    is_new = abs(time.time() - folder.stat().st_mtime) < STARTING_SECONDS
    return is_new and not (folder / RESUME_FILE).exists()


def _has_foreign_files(folder: Path) -> bool:
    return not all(_GAME_FILE.fullmatch(file.name) for file in folder.iterdir())


def _played_at(folder: Path) -> float:
    try:
        return (folder / RESUME_FILE).stat().st_mtime
    except OSError:
        return 0
