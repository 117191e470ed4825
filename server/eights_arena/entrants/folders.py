"""Finds the bot in a folder that its author has handed in. Nothing is run here."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from stat import S_IXUSR

from eights_arena.entrants.scripts import (
    SCRIPTS,
    UNBUILT,
    has_signs_of_a_bot,
    imported_by,
    is_python_file,
)
from eights_arena.entrants.sources import (
    GENERIC_STEMS,
    BotSource,
    PythonCode,
    expanded_path,
    program_in_file,
    read_bot,
)
from eights_bots import LEVELS
from eights_protocol.errors import EightsError
from eights_protocol.text import listed

COMMAND_FILE = "command.txt"
MAX_COMMAND_LENGTH = 8_192
MAX_DEPTH = 32  # Of folders in an entry. Only a mistake goes deeper.
MAX_NAMES_TOLD = 4
MAX_SCRIPTS_COMPARED = 30  # Each is followed through all that it imports.
PACKAGE_FOLDERS = ("node_modules", "venv", ".venv")
DOCUMENTS = frozenset({"readme", "license", ".md", ".txt", ".pdf", ".docx", ".xlsx"})

_STARTS_OF_PROGRAMS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ")  # Scripts, and each system's.
# A learning platform may put a student's name and number in front.
_TEST_STEM = re.compile(r"(.*_\d+_)?test_.*|.*[._](test|spec)|tests?|conftest")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # As a browser adds it to a second download.
_LITTER = re.compile(r"__MACOSX|__pycache__|\.DS_Store|\._.*|\.git|\.\w+_cache")


def names_a_folder(spec: str) -> bool:
    with suppress(OSError):  # A command line may be too long for a name.
        return spec.lower() not in ("", *LEVELS) and expanded_path(spec, Path()).is_dir()
    return False


def is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) or name in PACKAGE_FOLDERS


def is_litter(name: str) -> bool:
    """Whether a tool left it in an entry, of which it is no part."""
    return bool(_LITTER.fullmatch(name))


def contents(folder: Path) -> list[Path]:
    return sorted((path for path in folder.iterdir() if not is_litter(path.name)), key=str)


def is_test(script: Path) -> bool:
    """Whether it is named as pytest or a JavaScript test runner would expect."""
    return bool(_TEST_STEM.fullmatch(_plain_stem(script)))


def _plain_stem(file: Path) -> str:
    return _COPY_NUMBER.sub("", file.stem).lower()


def is_program(path: Path) -> bool:
    """By its contents, since a zip file loses permissions and a memory stick gives them all."""
    with path.open("rb") as file:
        return file.read(4).startswith(_STARTS_OF_PROGRAMS)


def make_runnable(file: Path) -> None:
    """Give a program back the permission that a zip file or a download has lost."""
    if is_program(file):
        with suppress(OSError):  # The attempt to run it then says what is wrong.
            file.chmod(file.stat().st_mode | S_IXUSR)


def looks_like_one_entry(folder: Path) -> bool:
    return any(p.name == COMMAND_FILE or p.stem.lower() in GENERIC_STEMS for p in contents(folder))


def bot_in_folder(folder: Path, *, is_zip: bool = False) -> BotSource:
    if (folder / COMMAND_FILE).is_file():
        return read_bot(_read_command(folder / COMMAND_FILE), folder)
    visible = [path for path in contents(folder) if not is_hidden(path.name)]
    files = [path for path in visible if path.is_file()]
    scripts = [path for path in files if path.suffix.lower() in SCRIPTS]
    scripts = [path for path in scripts if not is_test(path)] or scripts
    bare = [path for path in files if path.suffix.lower() in ("", ".exe")]
    candidates = _with_generic_name(scripts + bare) or _top_scripts(scripts)
    candidates = candidates or [path for path in bare if not path.is_symlink() and is_program(path)]
    inner = [path for path in visible if path.is_dir() and not path.is_symlink()]
    inner = [path for path in inner if not is_test(path)] or inner
    if not candidates and len(inner) == 1:  # Unpacking an archive often adds a level.
        return bot_in_folder(inner[0], is_zip=is_zip)
    # Running one of these fails with advice.
    candidates = candidates or [path for path in files if path.suffix.lower() in UNBUILT][:1]
    if len(candidates) != 1:
        names = [path.name for path in candidates or visible] or ["nothing"]
        if len(names) > MAX_NAMES_TOLD:
            names[MAX_NAMES_TOLD - 1 :] = [f"{len(names) - MAX_NAMES_TOLD + 1} more"]
        unzip = "; if those are several entries, unzip it" if is_zip and len(names) > 1 else ""
        problem = (
            f"and each could be the bot; keep one, or name it in a {COMMAND_FILE}"
            if candidates
            else f"but needs a file called bot, main or index, or a {COMMAND_FILE}"
        )
        raise EightsError(f"it holds {listed(names)}, {problem}{unzip}")
    return bot_in_file(candidates[0])


def _with_generic_name(files: list[Path]) -> list[Path]:
    """Numbered copies are included, since either may be the later version."""
    stems = {file.stem.lower() for file in files}
    stem = next((stem for stem in GENERIC_STEMS if stem in stems), None)
    return [file for file in files if _plain_stem(file) == stem]


def _top_scripts(scripts: list[Path]) -> list[Path]:
    """Those that no other imports. A Python bot must name `choose`, unlike its trainer."""
    if len(scripts) > MAX_SCRIPTS_COMPARED:
        return scripts
    scripts = [s for s in scripts if not is_python_file(s.name) or has_signs_of_a_bot(s)] or scripts
    helpers = {helper for script in scripts for helper in imported_by([script])}
    return [path for path in scripts if path not in helpers] or scripts


def _read_command(file: Path) -> str:
    if file.is_symlink():  # An error would publish the line of whatever file it leads to.
        raise EightsError(f"{file.name} is a link; put a copy in its place")
    try:
        with file.open(encoding="utf-8-sig") as text:
            line = text.read(MAX_COMMAND_LENGTH + 1)
    except UnicodeDecodeError:
        raise EightsError(f"{file.name} is not UTF-8 text; save it as UTF-8") from None
    if len(line) > MAX_COMMAND_LENGTH or len(line.strip().splitlines()) != 1 or "\0" in line:
        raise EightsError(f"{file.name} must hold one command on one line")
    return line.strip()


def bot_in_file(file: Path) -> BotSource:
    if not file.is_file():
        raise EightsError("it is not a file that can be read")
    if not (file.suffix or file.is_symlink() or shutil.which(file)):
        make_runnable(file)
    if is_python_file(file.name):
        return PythonCode(file.name, "choose", file.parent)
    return program_in_file(file, file.parent)
