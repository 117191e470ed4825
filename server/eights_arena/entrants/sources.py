"""Reads BOT on a command line: a house level, code or a program. Nothing is run here."""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from eights_arena.entrants.scripts import (
    INTERPRETERS,
    UNBUILT,
    is_javascript_module,
    is_python_file,
)
from eights_arena.house_bots import HouseBot
from eights_bots import LEVELS
from eights_protocol.errors import EightsError
from eights_protocol.limits import MAX_NAME_LENGTH
from eights_protocol.text import nearest, printable

GENERIC_STEMS = ("bot", "main", "index")  # A bot in such a file is named after its folder.


@dataclass(frozen=True)
class PythonCode:
    source: str  # A file that ends in .py, or a module.
    attribute: str
    directory: Path  # It runs there, and `source` is found from there.

    @property
    def file(self) -> Path | None:
        return expanded_path(self.source, self.directory) if is_python_file(self.source) else None


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    directory: Path


class JavaScriptCode(Program):
    """Its command is `node FILE`, and that file exports `choose` instead of reading its input."""


BotSource = HouseBot | PythonCode | Program


def read_bot(spec: str, directory: Path | None = None) -> BotSource:
    """What `spec` means in `directory`, by default the current one.

    >>> read_bot("Hard"), read_bot("team.fox:Fox").attribute
    (HouseBot(level='hard'), 'Fox')
    """
    is_typed, directory = directory is None, (directory or Path()).absolute()
    if (level := spec.strip().lower()) in LEVELS:
        return HouseBot(level)
    source, _, attribute = spec.rpartition(":")
    if not (source and attribute.isidentifier()):
        source, attribute = spec, "choose"
    is_module = source != spec and all(part.isidentifier() for part in source.split("."))
    if is_python_file(source) and _is_file(expanded_path(source, directory)):
        return PythonCode(source, attribute, directory)
    if is_module and not is_python_file(source):
        return PythonCode(source, attribute, directory)
    if _is_file(expanded_path(spec, directory)):
        return program_in_file(expanded_path(spec, directory), directory)
    try:
        return _read_command(spec, directory)
    except EightsError as error:
        if not is_python_file(source):
            raise
        missing = f"there is no file {source}"
        if is_typed:  # A tournament publishes the error of an entry's command.
            missing += f" (looked in {expanded_path(source, directory).parent})"
        raise EightsError(f"{missing}, and {error}" if " " in source else missing) from None


def program_in_file(file: Path, directory: Path) -> Program:
    if interpreter := INTERPRETERS.get(file.suffix.lower()):
        if not (found := shutil.which(interpreter[0])):
            raise EightsError(f"{file.name} needs {interpreter[0]}, which is not on the PATH")
        return _program((found, *interpreter[1:], str(file)), directory)
    if file.suffix.lower() == ".txt":  # An editor may add that, and Windows then hides it.
        raise EightsError(f"{file.name} is a text file; if it is a script, rename it {file.stem}")
    if file.suffix.lower() == ".ipynb":
        raise EightsError(f"{file.name} is a notebook; export its code as {file.stem}.py")
    if not shutil.which(file):
        cure = "compile it" if file.suffix.lower() in UNBUILT else "use chmod +x"
        raise EightsError(
            f"{file.name} is not executable; {cure}, or give the command line that runs it"
        )
    return Program((str(file),), directory)


def _program(command: tuple[str, ...], directory: Path) -> Program:
    is_node = len(command) == 2 and Path(command[0]).stem.lower() == "node"
    is_code = is_node and is_javascript_module(directory / command[1])
    return (JavaScriptCode if is_code else Program)(command, directory)


def _read_command(line: str, directory: Path) -> Program:
    """Quotes group words, as in a shell, but no shell runs the line."""
    try:
        words = shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
    except ValueError as error:
        raise EightsError(f"cannot read the command {line!r}: {str(error).lower()}") from None
    if words and (executable := _find_executable(words[0], directory)):
        return _program((executable, *map(os.path.expanduser, words[1:])), directory)
    if line.strip() and os.path.isdir(expanded_path(line, directory)):  # noqa: PTH112 (as below)
        raise EightsError(f"{line} is a folder; name the bot's file in it")
    if len(words) > 1:
        raise EightsError(f"there is no program {words[0]!r} to run {line!r}")
    files = [
        path.name for suffix in (".py", *INTERPRETERS) for path in directory.glob(f"*{suffix}")
    ]
    raise EightsError(
        f"there is no bot {line!r}{nearest(line.strip().lower(), [*LEVELS, *files])}; "
        f"name a house level ({', '.join(LEVELS)}), a file.py, a module:name or a program"
    )


def short_name(bot: BotSource) -> str:
    """What the bot is called at a table."""
    if isinstance(bot, HouseBot):
        name = bot.level
    elif isinstance(bot, Program):
        files = [word for word in bot.command if _is_file(bot.directory / word)]
        name = _file_name(files[:2][-1], bot.directory)  # The script, if there is one.
    elif bot.attribute != "choose":
        name = bot.attribute
    else:
        name = _file_name(bot.source, bot.directory) if bot.file else bot.source.rpartition(".")[2]
    return printable(name)[:MAX_NAME_LENGTH] or "bot"


def _file_name(written: str, directory: Path) -> str:
    file = Path(written)
    has_own_folder = directory / file.parent != directory
    return (
        file.parent.name or file.stem
        if file.stem in GENERIC_STEMS and has_own_folder
        else file.stem
    )


def _find_executable(word: str, directory: Path) -> str | None:
    found = shutil.which(word) if Path(word).name == word else None
    found = found or shutil.which(expanded_path(word, directory))
    return found and str(Path(found).absolute())


def expanded_path(written: str, directory: Path) -> Path:
    return directory / os.path.expanduser(written)  # noqa: PTH111 (Path's raises for an unknown ~user)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's raises for a command line too long to be a name)
