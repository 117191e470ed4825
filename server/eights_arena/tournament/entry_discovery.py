"""Finds the entries of a tournament among the files of a folder."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from eights_arena.entrants import Confinement
from eights_arena.entrants.folders import (
    DOCUMENTS,
    bot_in_file,
    bot_in_folder,
    is_hidden,
    is_test,
    names_a_folder,
)
from eights_arena.entrants.scripts import (
    SCRIPTS,
    UNBUILT,
    has_signs_of_a_bot,
    imported_by,
    script_text,
)
from eights_arena.entrants.sources import BotSource, Program, PythonCode, expanded_path, read_bot
from eights_arena.house_bots import HouseBot
from eights_arena.matches.trials import Broken
from eights_arena.tournament.entry_versions import code_named, files_under, version_of
from eights_arena.tournament.progress_file import PROGRESS_FILE
from eights_arena.tournament.zip_entries import is_zip, unpacked, zip_named, zip_of
from eights_protocol.errors import EightsError
from eights_protocol.text import nearest, printable

# These cannot be run as they are, but somebody meant them as an entry and should hear of it.
_ARCHIVES = {".7z", ".rar", ".tar", ".gz", ".tgz"}
_ENTRY_SUFFIXES = SCRIPTS | UNBUILT | {".zip", ".class"} | _ARCHIVES
# Like documents, these are never entries, even on a memory stick, where every file is executable.
_DATA = {".json", ".toml", ".yaml", ".yml", ".csv", ".ini", ".log", ".db"}
_MODULES = {".py", ".js", ".mjs", ".cjs"}
_TEST_RUNNER = re.compile(r"\b(unittest|pytest|node:test)\b")


@dataclass(frozen=True)
class Entry:
    name: str
    bot: BotSource
    version: str
    files: tuple[Path, ...] = ()  # Its own files and folders.
    confinement: Confinement | None = None


def find_entries(
    specs: Sequence[str],
    out: Path,
    on_other_file: Callable[[str], object],
    *,
    follow_links: bool = False,
) -> list[Entry | Broken]:
    """Each spec is a folder of entries or one bot. No two entries get the same name."""
    handed_in: list[tuple[str, Path | BotSource]] = []
    single = {spec: _read_single(spec) for spec in specs if not names_a_folder(spec)}
    alike = Counter(_own_name(spec, source, 1) for spec, source in single.items())
    for spec in specs:
        if spec not in single:
            paths = _entries_in(expanded_path(spec, Path.cwd()), out.resolve(), on_other_file)
            handed_in += [(printable(path.name) or "unnamed", path) for path in paths]
        else:
            parts = 1 if alike[_own_name(spec, single[spec], 1)] == 1 else 2
            handed_in.append((printable(_own_name(spec, single[spec], parts)), single[spec]))
    rivals = {path for _, source in handed_in for path in _paths_of(source)}
    found: list[Entry | Broken] = []
    for name, source in handed_in:
        try:
            if not follow_links and any(path.is_symlink() for path in _paths_of(source)):
                raise EightsError("it is a link; put a copy in its place")
            found.append(_entry(name, source, rivals, follow_links))
        except (EightsError, OSError) as error:
            found.append(cannot_be_run(name, printable(str(getattr(error, "strerror", error)))))
    taken = Counter[str]()
    for index, entry in enumerate(found):
        name = entry.name
        while taken[name]:
            taken[entry.name] += 1
            name = f"{entry.name} #{taken[entry.name]}"
        taken[name] += 1
        found[index] = replace(entry, name=name)
    return found


def cannot_be_run(name: str, cause: str) -> Broken:
    return Broken(name, f"it cannot be run: {cause}", f"{name} cannot be run: {cause}")


def _read_single(spec: str) -> Path | BotSource:
    try:
        return zip_named(spec) or read_bot(spec)
    except EightsError as error:
        path = expanded_path(spec, Path.cwd())
        if path.suffix or os.path.exists(path):  # noqa: PTH110 (Path's may raise)
            raise
        guess = nearest(path.name, next(os.walk(path.parent), ("", [], []))[1])
        raise EightsError(f"{error}; nor is there a folder of that name{guess}") from None


def _own_name(spec: str, source: Path | BotSource, parts: int) -> str:
    """Names are published, so each path in `spec` is cut to its last `parts`."""
    if Path(spec).name == spec:
        return spec
    program, paths = [], [spec]
    if isinstance(source, Program) and not os.path.isfile(expanded_path(spec, Path())):  # noqa: PTH113
        paths = list(source.command)
        program = [Path(paths.pop(0)).name] if len(paths) > 1 else []
    return " ".join([*program, *(Path(*Path(path).parts[-parts:]).as_posix() for path in paths)])


def _entry(name: str, source: Path | BotSource, rivals: set[Path], follow_links: bool) -> Entry:
    if isinstance(source, Path) and (source.is_dir() or is_zip(source.name)):
        archive = zip_of(source)
        folder = unpacked(archive) if archive else _tidy(source)
        files = list(files_under(folder))  # First, since it refuses one too deep to search.
        bot = bot_in_folder(folder, is_zip=archive == source)
        if not follow_links:
            _refuse_links_out(folder, [*files, *code_named(bot)])
        return Entry(name, bot, version_of(bot, [folder], folder), (folder,))
    if isinstance(source, Path) and source.suffix.lower() in _ARCHIVES:
        raise EightsError("it is an archive, but no zip file; unpack it")
    bot = bot_in_file(source) if isinstance(source, Path) else source
    files = _paths_of(source)
    files += imported_by(files, lambda path: path not in rivals and _may_be_a_helper(path))
    return Entry(name, bot, version_of(bot, files), tuple(files))


def _refuse_links_out(folder: Path, files: Sequence[Path]) -> None:
    """A script is read for the version, which would publish a digest of the link's target."""
    for file in files:
        is_link = file.suffix.lower() in SCRIPTS and file.is_symlink()
        if is_link and not Path(os.path.realpath(file)).is_relative_to(folder.resolve()):
            raise EightsError(f"{file.name} is a link; put a copy in its place")


def _paths_of(source: Path | BotSource) -> list[Path]:
    """What the organiser put in the folder of entries, or named on the command line."""
    if isinstance(source, HouseBot):
        return []
    if isinstance(source, Path):
        return [_tidy(source)]
    if isinstance(source, PythonCode):
        package = source.source.partition(".")[0]
        words = [str(source.file)] if source.file else [package, f"{package}.py"]
    else:
        program, *words = source.command
        if code_named(source) == [Path(program)] and shutil.which(Path(program).name) != program:
            words.append(program)  # It is the bot itself, and no interpreter.
    here = _tidy(source.directory)
    paths = dict.fromkeys(_tidy(here / word) for word in words)
    return [path for path in paths if path != here and _is_file_or_inner_folder(path, here)]


def _is_file_or_inner_folder(path: Path, here: Path) -> bool:
    with suppress(OSError):  # A word may be too long for a name.
        return path.is_file() or (path.is_dir() and path.is_relative_to(here))
    return False


def _may_be_a_helper(path: Path) -> bool:
    """An entry chooses what it imports, so that must not get it another bot or just any folder."""
    if path.is_symlink():
        return False
    if path.is_dir():
        return os.path.isfile(path / "__init__.py")  # noqa: PTH113 (Path's may raise)
    return is_hidden(path.name) or not has_signs_of_a_bot(path)


def _tidy(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _entries_in(folder: Path, out: Path, on_other_file: Callable[[str], object]) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir(), key=str)
    except OSError as error:
        raise EightsError(f"{folder}: {error.strerror}") from None
    if folder.resolve() == out:
        raise EightsError("the results need a folder apart from the entries, as in --out results")
    imported = {helper for path in paths for helper in imported_by([path])}
    for path in paths:
        with suppress(OSError):  # What cannot be read is an entry, and is reported as broken.
            if path.name.startswith((".", "__")) or _holds_results(path, out):
                continue
            if not _is_meant_as_entry(path, is_imported=path in imported):
                on_other_file(printable(path.name) or "unnamed")
                continue
        yield path


def _holds_results(path: Path, out: Path) -> bool:
    return path.resolve() == out or (path / PROGRESS_FILE).exists()


def _is_meant_as_entry(path: Path, *, is_imported: bool) -> bool:
    """Data is no entry, since a trusted bot may write some, which must not join a second run."""
    if is_hidden(path.name):
        return False
    if not path.is_file():
        return True
    if is_test(path) and (imported_by([path]) or _TEST_RUNNER.search(script_text(path))):
        return False
    if is_imported and path.suffix.lower() in _MODULES:
        return has_signs_of_a_bot(path)
    suffixes = [suffix.lower() for suffix in path.suffixes] or [path.name.lower()]
    if suffixes[-1] in _ENTRY_SUFFIXES or suffixes[-2:] in ([one, ".txt"] for one in SCRIPTS):
        return True
    return suffixes[-1] not in DOCUMENTS | _DATA and (not path.suffix or bool(shutil.which(path)))
