"""What every confined entry may read: the system, the interpreters and their packages.

It follows from the organiser's machine alone, so nothing that an entry says can add to it.
"""

import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from eights_arena.entrants.scripts import INTERPRETERS

_SYSTEM = {
    "/": "usr bin sbin lib lib32 lib64 nix/store gnu/store",
    "/dev": "zero random urandom",
    "/etc": "ld.so.* ld-musl-* localtime timezone passwd group nsswitch.conf mime.types java* perl "
    "python* crypto-policies ssl/openssl.* pki/tls/openssl.*",
    "/proc": "cpuinfo meminfo stat",
    "/sys": "devices/system/cpu",
}
_INTERPRETERS = (
    *(command[0] for command in INTERPRETERS.values()),
    *("python", "python3", "pypy3", "deno", "bun", "julia", "lua", "php"),
)
# Not the whole prefix, which may be ~/.local, or a contest's folder that was made a venv.
_IN_A_PREFIX = ("lib", "lib64", "libexec", "Cellar", "conf", "pyvenv.cfg", "ssl/openssl.cnf")

_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH")
_VARIABLES = (
    *_SEARCH_PATHS,
    *("PATH", "LANG", "LANGUAGE", "LC_*", "TZ", "*_NUM_THREADS"),
    *("PYTHONHASHSEED", "PYTHONHOME", "PYENV_VERSION", "JAVA_HOME"),
)


def needed_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Those that help a program to start. Any other may hold a secret."""
    names = (name for name in environment if any(fnmatchcase(name, one) for one in _VARIABLES))
    # Python would look for the user's packages under HOME, which an entry has of its own.
    return {name: environment[name] for name in names} | {"PYTHONUSERBASE": site.getuserbase()}


def installed_paths(private: Iterable[Path], tell: Callable[[str], object]) -> tuple[str, ...]:
    """None of them is or holds one of `private`, or the organiser's own folders."""
    home = _real(os.path.expanduser("~"))  # noqa: PTH111 (Path's raises if there is none)
    hidden = {home, _real("."), _real(tempfile.gettempdir()), *map(_real, private)}
    holders = {parent for path in hidden for parent in path.parents}
    found = {part for path in _software(home) for part in _around(_real(path), hidden, holders)}
    for path in dict.fromkeys(map(_real, _package_folders())):
        if path in hidden or path in holders:
            tell(f"Entries cannot load code from {path}, since it holds your own files or theirs.")
        else:
            found.add(path)
    return tuple(sorted(str(path) for path in found if found.isdisjoint(path.parents)))


def _software(home: Path) -> Iterator[Path]:
    for folder, patterns in _SYSTEM.items():
        for pattern in patterns.split():
            yield from Path(folder).glob(pattern)
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    for found in filter(None, [sys.executable, *map(shutil.which, _INTERPRETERS)]):
        for program in Path(found).absolute(), _real(found):
            yield program
            if program.parent.name == "shims":  # As pyenv has, beside the versions that they run.
                yield program.parent.parent
            elif program.parent.name == "bin":
                prefixes.add(program.parent.parent)
    prefixes.discard(home)
    yield from (prefix / name for prefix in prefixes for name in _IN_A_PREFIX)


def _package_folders() -> list[str]:
    """A new Python is asked, since this one's path may begin with the organiser's own folder."""
    command = [sys.executable, "-P", "-c", "import json, sys; print(json.dumps(sys.path))"]
    folders: list[str] = json.loads(subprocess.check_output(command).splitlines()[-1])
    for name in _SEARCH_PATHS:
        folders += filter(None, os.environ.get(name, "").split(os.pathsep))
    return folders


def _around(path: Path, hidden: Collection[Path], holders: Collection[Path]) -> Iterator[Path]:
    """All of `path` but what is hidden. Landlock cannot take back part of a grant."""
    if path in hidden:
        return
    if path not in holders:
        yield path
        return
    with suppress(OSError):
        for inner in path.iterdir():
            if not inner.is_symlink():
                yield from _around(inner, hidden, holders)


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))
