"""Finds the entries in a folder, and notices when one has been changed."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import file_digest, sha256
from pathlib import Path

from eights_arena.bot_sources import (
    GENERIC_STEMS,
    INTERPRETERS,
    BotSource,
    HouseLevel,
    Program,
    PythonCode,
    expanded_path,
    program_in_file,
    read_bot,
)
from eights_arena.tournament.file_names import PROGRESS_FILE
from eights_arena.trials import Broken
from eights_protocol.errors import EightsError
from eights_protocol.safe_text import printable
from eights_server.bots import LEVELS

COMMAND_FILE = "command.txt"
MAX_COMMAND_LENGTH = 8_192

_SCRIPTS = frozenset({".py", *INTERPRETERS})
# Anything else that cannot be run is reported, so that nobody's entry is passed over in silence.
_DOCUMENTS = "readme license .md .txt .rst .pdf .doc .docx .odt .xls .xlsx .ods .png .jpg .jpeg"
_DATA = ".json .jsonl .toml .yaml .yml .csv .ini .log .lock .db .sqlite .dat .pkl .npy .npz .pt"
_NOT_ENTRIES = frozenset(f"{_DOCUMENTS} {_DATA}".split())


@dataclass(frozen=True)
class Entry:
    name: str
    bot: BotSource
    version: str  # A digest of its code. Results count only for the version that earned them.


def find_entries(specs: Sequence[str], out: Path) -> list[Entry | Broken]:
    """Each spec is a folder of entries or one bot. No two entries get the same name."""
    found: list[Entry | Broken] = []
    for spec in specs:
        if _is_folder(spec):
            found += _entries_in(expanded_path(spec, Path.cwd()), out.resolve())
        else:
            bot = read_bot(spec)
            found.append(Entry(printable(spec), bot, _version(_files_named(bot))))
    taken = Counter[str]()
    for index, entry in enumerate(found):
        name = entry.name
        while taken[name]:
            taken[entry.name] += 1
            name = f"{entry.name} #{taken[entry.name]}"
        taken[name] += 1
        found[index] = replace(entry, name=name)
    return found


def _is_folder(spec: str) -> bool:
    with suppress(OSError):  # A command line may be too long for a name.
        return spec.lower() not in ("", *LEVELS) and expanded_path(spec, Path()).is_dir()
    return False


def _entries_in(folder: Path, out: Path) -> Iterator[Entry | Broken]:
    try:
        paths = _contents(folder)
    except OSError as error:
        raise EightsError(f"{folder}: {error.strerror}") from None
    if folder.resolve() == out:
        raise EightsError("the results need a folder apart from the entries, as in --out results")
    for path in paths:
        name = printable(path.name) or "unnamed"
        try:
            is_document = (path.suffix or path.name).lower() in _NOT_ENTRIES and path.is_file()
            if is_document or path.resolve() == out or (path / PROGRESS_FILE).exists():
                continue
            bot = _bot_in_folder(path) if path.is_dir() else _bot_in_file(path)
            yield Entry(name, bot, _version([*_files_named(bot), *_scripts_under(path)]))
        except (EightsError, OSError) as error:
            cause = printable(str(getattr(error, "strerror", error)))
            yield Broken(name, f"it cannot be run: {cause}", f"{name} cannot be run: {cause}")


def _contents(folder: Path) -> list[Path]:
    return sorted((path for path in folder.iterdir() if not _is_hidden(path.name)), key=str)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) or name in ("node_modules", "venv")


def _bot_in_folder(folder: Path) -> BotSource:
    if (folder / COMMAND_FILE).is_file():
        return read_bot(_read_command(folder / COMMAND_FILE), folder)
    files = [path for path in _contents(folder) if path.is_file()]
    scripts = [path for path in files if path.suffix.lower() in _SCRIPTS]
    runnable = scripts + [path for path in files if path.suffix.lower() in ("", ".exe")]
    named = ([path for path in runnable if path.stem.lower() == stem] for stem in GENERIC_STEMS)
    candidates = next(filter(None, named), scripts)
    inner = [path for path in _contents(folder) if path.is_dir() and not path.is_symlink()]
    if not candidates and len(inner) == 1:  # Unpacking an archive often adds a level.
        return _bot_in_folder(inner[0])
    if len(candidates) != 1:
        raise EightsError(
            f"its folder needs one file called bot or main, such as bot.py, or a {COMMAND_FILE}"
        )
    return _bot_in_file(candidates[0])


def _read_command(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig") as text:
            line = text.read(MAX_COMMAND_LENGTH + 1)
    except UnicodeDecodeError:
        raise EightsError(f"{file.name} is not UTF-8 text; save it as UTF-8") from None
    if len(line) > MAX_COMMAND_LENGTH or len(line.strip().splitlines()) != 1 or "\0" in line:
        raise EightsError(f"{file.name} must hold one command on one line")
    return line.strip()


def _bot_in_file(file: Path) -> BotSource:
    if not file.is_file():
        raise EightsError("it is not a file that can be read")
    if file.suffix == ".py":
        return PythonCode(file.name, "choose", file.parent)
    return program_in_file(file, file.parent)


def _files_named(bot: BotSource) -> list[Path]:
    """The bot's script or executable, but not the interpreter that runs it, nor its data."""
    if isinstance(bot, Program):
        executable, *arguments = (bot.directory / word for word in bot.command)
        scripts = [path for path in arguments if path.suffix in _SCRIPTS]
        return scripts or [executable]
    return [] if isinstance(bot, HouseLevel) or not bot.file else [bot.file]


def _scripts_under(path: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        scripts = (name for name in files if Path(name).suffix in _SCRIPTS or name == COMMAND_FILE)
        yield from (Path(folder, name) for name in sorted(scripts))


def _version(files: Sequence[Path]) -> str:
    """It leaves paths out, so that a tournament can be moved."""
    digest = sha256()
    for path in files:
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    digest.update(file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
