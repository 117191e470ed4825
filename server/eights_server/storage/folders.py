"""Folders that only their owner can open, and whose contents outlast a power cut."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Make it, and any parent that is missing. Raises OSError."""
    if not folder.is_dir():
        if folder.parent != folder:
            make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        flush_folder(folder.parent)


def flush_file(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # Network drives have only fsync.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    os.fsync(descriptor)


def flush_folder(folder: Path) -> None:
    """A flushed file can still vanish in a power cut, until its folder is flushed too."""
    with suppress(OSError):  # Windows and some network drives cannot flush a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            flush_file(descriptor)
        finally:
            os.close(descriptor)
