"""Unpacks an entry that was handed in as a zip file, into a folder that lasts for this run."""

import atexit
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from eights_arena.entrants.folders import (
    COMMAND_FILE,
    DOCUMENTS,
    MAX_DEPTH,
    bot_in_folder,
    contents,
    is_litter,
    make_runnable,
    names_a_folder,
)
from eights_arena.entrants.sources import BotSource, expanded_path, read_bot
from eights_arena.processes.watchdog import Watchdog
from eights_protocol.errors import EightsError

MAX_FILES = 10_000  # Enough for a node_modules that was packed by mistake.
MAX_MIB = 256  # Unpacked. Enough for a model.


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def zip_named(spec: str) -> Path | None:
    """The zip file that a word of the command line names, if any."""
    with suppress(OSError):  # A command line may be too long for a name.
        if is_zip(spec) and (file := expanded_path(spec, Path.cwd())).is_file():
            return file
    return None


def zip_of(entry: Path) -> Path | None:
    """The entry itself if it is a zip file, or one that it holds with nothing but documents.

    A learning platform puts whatever a student hands in into a folder.
    """
    if not entry.is_dir():
        return entry if is_zip(entry.name) else None
    if (entry / COMMAND_FILE).exists():
        return None
    match [path for path in contents(entry) if (path.suffix or path.name).lower() not in DOCUMENTS]:
        case [file] if is_zip(file.name) and file.is_file() and not file.is_symlink():
            return file
    return None


def read_entry(spec: str) -> BotSource:
    """A folder or a zip file is read as a tournament would read it, so its author can try it."""
    if not (zip_named(spec) or names_a_folder(spec)):
        return read_bot(spec)
    entry = expanded_path(spec, Path.cwd())
    try:
        return bot_in_folder(unpacked(file) if (file := zip_of(entry)) else entry)
    except (EightsError, OSError) as error:
        raise EightsError(f"{spec} cannot be run: {getattr(error, 'strerror', error)}") from None


def unpacked(file: Path) -> Path:
    """Raises EightsError or OSError."""
    folder = _watchdog().new_folder()
    try:
        with ZipFile(file) as archive:
            for member in _checked(archive.infolist()):
                # This keeps every name inside the folder, and makes a plain file of a link.
                path = Path(archive.extract(member, folder))
                if path.is_file():
                    make_runnable(path)
    except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error):
        raise EightsError(f"{file.name} is damaged, or is no zip file") from None
    return folder


def _checked(members: list[ZipInfo]) -> list[ZipInfo]:
    for member in members:
        member.filename = member.filename.replace("\\", "/")  # As Windows PowerShell writes them.
    members = [m for m in members if m.filename and not any(map(is_litter, m.filename.split("/")))]
    # No member unpacks to more than it declares.
    if len(members) > MAX_FILES or sum(m.file_size for m in members) > MAX_MIB * 1024 * 1024:
        raise EightsError(f"a zip file may hold at most {MAX_FILES:,} files and {MAX_MIB} MiB")
    if any(member.filename.count("/") > MAX_DEPTH for member in members):
        raise EightsError(f"its folders are nested more than {MAX_DEPTH} deep")
    if any(member.flag_bits & 1 for member in members):
        raise EightsError("it has a password; zip it again without one")
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise EightsError("it is compressed in an unusual way; unpack it, or zip it with Deflate")
    return members


@cache
def _watchdog() -> Watchdog:
    """It removes the folders, even if this process is killed."""
    watchdog = Watchdog()
    atexit.register(watchdog.close)
    return watchdog
