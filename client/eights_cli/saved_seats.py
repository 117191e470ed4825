"""The tokens that let `eights join` take up a seat again, filed by the server's lasting id.

A running terminal holds a lock on its file, so a second one on this machine is a second player.
"""

import itertools
from contextlib import closing
from pathlib import Path

from msgspec import Struct, structs

from eights_cli.private_files import make_private_folder, read_private, write_private
from eights_cli.questions import pick
from eights_client.known_keys import KnownKeys
from eights_client.tokens import Token
from eights_protocol.errors import EightsError
from eights_protocol.server_key import ServerKey

SEATS_FOLDER = "seats"


class SavedSeat(Struct):
    name: str
    token: str
    issuer: ServerKey | None = None  # 1.0.0 saved none, so its seats take the next key they meet.
    keys_known: int = 0

    @property
    def tied_token(self) -> Token:
        return Token(self.token, self.issuer, self.keys_known)


class SeatFile:
    def __init__(self, path: Path) -> None:
        from filelock import FileLock

        self._path = path
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600)
        self.seat: SavedSeat | None = None

    def __str__(self) -> str:
        return self.seat.name if self.seat else "someone else"

    def claim(self) -> bool:
        """Lock and read the file. False if another terminal has it."""
        try:
            self._lock.acquire()
        except TimeoutError:
            return False
        except OSError as error:
            raise EightsError(f"{self._lock.lock_file}: {error.strerror}") from None
        self.seat = read_private(self._path, SavedSeat)
        return True

    def save(self, name: str, token: str) -> None:
        old, new = self.seat, SavedSeat(name, *Token.parse(token))
        if old and old.issuer not in (None, new.issuer):
            # The new key does not know this seat, but the server with the old key may be back.
            with closing(_claim_empty(self._path.parent)) as spare:
                write_private(spare._path, structs.replace(old, keys_known=new.keys_known))
        write_private(self._path, new)
        self.seat = new

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)

    def close(self) -> None:
        self._lock.release()


def servers_with_seats(data: Path) -> set[str]:
    return {file.parent.name for file in data.glob(f"{SEATS_FOLDER}/*/*.json")}


def saved_tokens(data: Path, server_id: str) -> list[Token]:
    files = sorted((data / SEATS_FOLDER / server_id).glob("*.json"))
    return [seat.tied_token for file in files if (seat := read_private(file, SavedSeat))]


def claim_seat_file(data: Path, key: ServerKey, name: str | None, usual_name: str) -> SeatFile:
    """The file of whoever is at this terminal, which is empty for someone new."""
    folder, known = make_private_folder(data, SEATS_FOLDER, key.server_id), KnownKeys(data)
    claimed = [file for file in map(SeatFile, sorted(folder.glob("*.json"))) if file.claim()]
    saved = [file for file in claimed if file.seat and known.may_receive(key, file.seat.tied_token)]
    wanted = (name or usual_name).strip().casefold()
    chosen = next((file for file in saved if str(file).strip().casefold() == wanted), None)
    if chosen is None and name is None and len(saved) == 1:
        chosen = saved[0]
    elif chosen is None and name is None and saved:
        claimed.append(_claim_empty(folder))
        chosen = pick("Who is playing?", [*saved, claimed[-1]], otherwise="say with --name")
    for file in claimed:
        if file is not chosen:
            file.close()
    return chosen or _claim_empty(folder)


def _claim_empty(folder: Path) -> SeatFile:
    files = (SeatFile(folder / f"{number}.json") for number in itertools.count(1))
    for file in files:
        if file.claim() and file.seat is None:
            break
        file.close()
    return file
