"""A digest of an entry's files, so that results count only for the version that earned them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from eights_arena.entrants.folders import COMMAND_FILE, MAX_DEPTH, contents, is_hidden
from eights_arena.entrants.scripts import SCRIPTS, imported_by
from eights_arena.entrants.sources import BotSource, Program
from eights_arena.house_bots import HouseBot
from eights_protocol.errors import EightsError


def version_of(bot: BotSource, own: Sequence[Path], folder: Path | None = None) -> str:
    """A digest of its code, as 2.0.0 stored. If it has any, one of its other files follows a dot,
    and one of its scripts' names a dash.

    `folder` is the entry's own, if any. Where it lies is left out, so a tournament can be moved.
    """
    code = code_named(bot)
    for path in [folder] if folder else imported_by(code):
        code += _scripts_under(path) if path.is_dir() else [path]
    known = {Path(os.path.normpath(path)) for path in code}
    others, names = [], []
    for top in own:
        for path in files_under(top):
            name = bytes(path.relative_to(top)) + b"\0"
            if path not in known:
                others.append(name + _link_or_digest(path))
            elif path != top:
                names.append(name)
    parts = {"": list(map(_digest, code)) or [b""], ".": others, "-": names}
    return "".join(
        mark + sha256(b"".join(part)).hexdigest()[:16] for mark, part in parts.items() if part
    )


def code_part(version: str) -> str:
    return version.partition("-")[0].partition(".")[0]


def as_in_2_0(version: str, *, trust_data: bool) -> str:
    """The version under which 2.0.0, which covered only code, is taken to have played it."""
    return code_part(version) if trust_data else version.partition("-")[0]


def _digest(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file_digest(file, "sha256").digest()
    return b""


def _link_or_digest(path: Path) -> bytes:
    return bytes(path.readlink()) if path.is_symlink() else _digest(path)


def files_under(path: Path, depth: int = 0) -> Iterator[Path]:
    """Links and empty folders count as files, since a bot can read their names too."""
    if depth > MAX_DEPTH:
        raise EightsError(f"its folders are nested more than {MAX_DEPTH} deep")
    is_folder = path.is_dir() and not (depth and path.is_symlink())
    if is_folder and (inner := contents(path)):
        for one in inner:
            yield from files_under(one, depth + 1)
    else:
        yield path


def code_named(bot: BotSource) -> list[Path]:
    """The bot's script or executable, but not the interpreter that runs it, nor its data."""
    if isinstance(bot, Program):
        executable, *arguments = (bot.directory / word for word in bot.command)
        scripts = [path for path in arguments if path.suffix.lower() in SCRIPTS]
        return scripts or [executable]
    return [] if isinstance(bot, HouseBot) or not bot.file else [bot.file]


def _scripts_under(path: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        scripts = (
            name for name in files if Path(name).suffix.lower() in SCRIPTS or name == COMMAND_FILE
        )
        yield from (Path(folder, name) for name in sorted(scripts))
