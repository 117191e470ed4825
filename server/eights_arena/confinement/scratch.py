"""Starts a confined process in a scratch folder, on a copy of its entry's files.

So whatever it writes beside its code just works, and is seen by no other process.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISDIR, S_ISLNK, S_ISREG
from typing import Any

from eights_arena.confinement.installed import needed_variables
from eights_arena.confinement.landlock import restriction
from eights_arena.entrants import Confinement
from eights_arena.entrants.folders import PACKAGE_FOLDERS, contents

# An entry may have many processes, so what passes these limits is linked instead of copied.
MAX_FILE_BYTES = 1024 * 1024
MAX_COPY_BYTES = 8 * MAX_FILE_BYTES
_BYTES_FOR_A_NAME = 8 * 1024  # So that at most 1,024 files are made.


@contextmanager
def confined_start(
    scratch: Path,
    confinement: Confinement,
    command: Sequence[str],
    directory: Path,
    environment: Mapping[str, str],
) -> Iterator[dict[str, Any]]:
    """Fills the empty `scratch`, and gives the arguments for Popen. Raises OSError.

    The last three are what the entry would be started with unconfined.
    """
    abi, installed, own, node_packages = confinement
    tops = [path for path in own if set(own).isdisjoint(path.parents)]
    directory = Path(os.path.normpath(directory))
    root = os.path.commonpath([directory, *(top if top.is_dir() else top.parent for top in tops)])

    def copy_of(path: Path) -> Path:
        return scratch / "entry" / path.relative_to(root)

    def for_copy(word: str) -> str:
        path = os.path.normpath(os.path.expanduser(word))  # noqa: PTH111 (Path's may raise)
        names_own = (f"{path}/".startswith((f"{top}/", f"{top}:")) for top in tops)
        return str(copy_of(Path(path))) if any(names_own) else word

    for top in tops:
        copy_of(top).parent.mkdir(parents=True, exist_ok=True)
    _copy([(top.resolve(), copy_of(top)) for top in tops])
    copy_of(directory).mkdir(parents=True, exist_ok=True)
    readable = [*installed, *map(str, own)]
    if node_packages:
        (scratch / "node_modules").symlink_to(node_packages)
        readable.append(str(node_packages))
    private = {
        "HOME": str(scratch),
        "TMPDIR": str(scratch),
        "JAVA_TOOL_OPTIONS": f'-XX:-UsePerfData -Djava.io.tmpdir="{scratch}"',
    }
    with restriction(abi, readable, str(scratch)) as restrict:
        yield {
            "args": list(map(for_copy, command)),
            "cwd": copy_of(directory),
            "env": needed_variables(environment) | private,
            "preexec_fn": restrict,
        }


def without_scratch(output: bytes) -> bytes:
    """An entry's output, in which its files have the same short names in every process."""
    folders = re.escape(os.fsencode(os.path.realpath(tempfile.gettempdir())))
    return re.sub(folders + rb"/eights-\w+/entry/", b"", output)


def _copy(pairs: list[tuple[Path, Path]]) -> None:
    """Copy each source, the shallowest files first. A link stays a link, and is never followed."""
    room = MAX_COPY_BYTES
    for source, copy in pairs:  # It grows as it is read.
        status = source.lstat()
        if S_ISLNK(status.st_mode):
            copy.symlink_to(source.readlink())
        elif S_ISREG(status.st_mode) and status.st_size <= min(room, MAX_FILE_BYTES):
            room -= status.st_size
            shutil.copyfile(source, copy)
            copy.chmod(status.st_mode & 0o700 | 0o600)
        elif (
            S_ISDIR(status.st_mode)
            and source.name not in PACKAGE_FOLDERS
            and len(inner := contents(source)) * _BYTES_FOR_A_NAME <= room
        ):
            room -= len(inner) * _BYTES_FOR_A_NAME
            copy.mkdir()
            pairs += [(path, copy / path.name) for path in inner]
        else:
            copy.symlink_to(source)
