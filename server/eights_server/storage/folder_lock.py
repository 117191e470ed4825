"""The lock that keeps a folder to one server. The system frees it however its holder ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eights_server.storage.database import StorageError, storage_errors

LOCK_FILE = "eights.lock"


class FolderInUse(StorageError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            folder, "another server is using this data; stop it, or give this one --data"
        )


@contextmanager
def locked(folder: Path, wait: float = 0) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK_FILE, mode=0o600, thread_local=False)
    with storage_errors(folder / LOCK_FILE):
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise FolderInUse(folder) from None
    try:
        yield
    finally:
        lock.release()
