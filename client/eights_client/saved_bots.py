"""The tokens that keep a bot the same player from run to run, filed by server and name.

A running bot holds a lock on its file, so several under one name are several players.
"""

import hashlib
import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from eights_client.data_folder import make_folders, open_private, optional_folder
from eights_client.net.known_keys import KnownKeys
from eights_client.net.tokens import Token
from eights_protocol.server_key import ServerKey

FOLDER = "bot_tokens"


class SavedBot(msgspec.Struct):
    token: str
    table_options: str  # Of its last run, whose seat a run with the same options takes up.


class BotFile:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.saved: SavedBot | None = None
        if path:
            with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
                self.saved = msgspec.json.decode(path.read_bytes(), type=SavedBot)

    def save(self, saved: SavedBot) -> bool:
        """Whether it is now on disk. A bot plays all the same where nothing can be written."""
        if self._path and saved != self.saved:
            with suppress(OSError):
                draft = self._path.with_suffix(".new")
                with open(draft, "wb", opener=open_private) as file:
                    file.write(msgspec.json.encode(saved))
                    file.flush()
                    os.fsync(file.fileno())  # Or a power cut could leave the file empty.
                draft.replace(self._path)
                self.saved = saved
        return saved == self.saved


@contextmanager
def claim_bot_file(data: str | Path | None, key: ServerKey, name: str) -> Iterator[BotFile]:
    """The first file of that name that no running bot holds."""
    from filelock import FileLock

    folder = optional_folder(data, FOLDER)
    label = f"{key.server_id} {name.strip().casefold()}".encode(errors="replace")
    if folder is None:
        yield BotFile(None)
        return
    for number in itertools.count(1):
        path = folder / f"{hashlib.sha256(label).hexdigest()[:16]}-{number}.json"
        lock = FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600)
        try:
            make_folders(folder)
            lock.acquire()
        except TimeoutError:
            continue
        except (OSError, NotImplementedError):
            break
        try:
            file = BotFile(path)
            if not file.saved or KnownKeys(data).may_receive(key, Token.parse(file.saved.token)):
                yield file
                return
        finally:
            lock.release()
    yield BotFile(None)
