"""The tokens that let `eights join` take up a seat again, filed by the server's lasting id.

A running terminal holds a lock on its file, so a second one on this machine is a second player.
"""

import itertools
from pathlib import Path

from msgspec import Struct

from eights_cli.private_files import make_private_folder, read_private, write_private
from eights_cli.questions import pick
from eights_server.storage.lock import Lock

SEATS_FOLDER = "seats"


class Identity(Struct):
    name: str
    token: str


class SeatFile:
    def __init__(self, path: Path, lock: Lock) -> None:
        self._path = path
        self._lock = lock
        self.identity = read_private(path, Identity)

    def __str__(self) -> str:
        return self.identity.name if self.identity else "someone else"

    def save(self, identity: Identity) -> None:
        write_private(self._path, identity)

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)

    def release(self) -> None:
        self._lock.release()


def servers_with_seats(data: Path) -> set[str]:
    return {file.parent.name for file in data.glob(f"{SEATS_FOLDER}/*/*.json")}


def claim_seat_file(data: Path, server_id: str, name: str | None, usual_name: str) -> SeatFile:
    """The file of whoever is at this terminal, which is empty for someone new."""
    folder = make_private_folder(data, SEATS_FOLDER, server_id)
    saved = [file for file in map(_claim, sorted(folder.glob("*.json"))) if file and file.identity]
    wanted = (name or usual_name).strip().casefold()
    chosen = next((file for file in saved if str(file).strip().casefold() == wanted), None)
    if chosen is None and name is None and len(saved) == 1:
        chosen = saved[0]
    elif chosen is None and name is None and saved:
        chosen = pick("Who is playing?", [*saved, _empty(folder)], otherwise="say with --name")
    for file in saved:
        if file is not chosen:
            file.release()
    return chosen or _empty(folder)


def _empty(folder: Path) -> SeatFile:
    files = (_claim(folder / f"{number}.json") for number in itertools.count(1))
    return next(file for file in files if file and file.identity is None)


def _claim(path: Path) -> SeatFile | None:
    lock = Lock(path.with_suffix(".lock"))
    return SeatFile(path, lock) if lock.acquire() else None
