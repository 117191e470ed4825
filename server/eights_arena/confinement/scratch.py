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
from typing import Any

from eights_arena.confinement.installed import needed_variables
from eights_arena.confinement.landlock import restriction
from eights_arena.entrants import Confinement
from eights_arena.entrants.folders import PACKAGE_FOLDERS, is_litter

MAX_COPIED_BYTES = 1024 * 1024  # A larger file is linked, since an entry may have many processes.


class Scratch:
    def __init__(self, folder: Path, confinement: Confinement, directory: Path) -> None:
        """`folder` is new and empty. `directory` is where the entry would run unconfined."""
        self._folder = folder
        self._confinement = confinement
        own = set(map(Path, confinement.own))
        self._own = [path for path in own if own.isdisjoint(path.parents)]
        directory = Path(os.path.normpath(directory))
        folders = (path if path.is_dir() else path.parent for path in self._own)
        self._root = Path(os.path.commonpath([directory, *folders]))
        self._directory = self._copy_of(directory)

    @contextmanager
    def prepared(
        self, command: Sequence[str], environment: Mapping[str, str]
    ) -> Iterator[tuple[list[str], dict[str, Any]]]:
        """The command and the options for Popen. Raises OSError."""
        for path in self._own:
            self._copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            _copy(path.resolve(), self._copy_of(path))
        self._directory.mkdir(parents=True, exist_ok=True)
        abi, installed, own = self._confinement
        environment = needed_variables(environment) | {
            "HOME": str(self._folder),
            "TMPDIR": str(self._folder),
            "JAVA_TOOL_OPTIONS": f'-XX:-UsePerfData -Djava.io.tmpdir="{self._folder}"',
        }
        readable = [*installed, *own, *self._link_node_packages()]
        with restriction(abi, readable, str(self._folder)) as restrict:
            options = {"cwd": self._directory, "env": environment, "preexec_fn": restrict}
            yield [self._for_copy(word) for word in command], options

    def _copy_of(self, path: Path) -> Path:
        return self._folder / "entry" / path.relative_to(self._root)

    def _for_copy(self, word: str) -> str:
        path = os.path.normpath(os.path.expanduser(word))  # noqa: PTH111 (Path's may raise)
        names_own = (f"{path}/".startswith((f"{own}/", f"{own}:")) for own in self._own)
        return str(self._copy_of(Path(path))) if any(names_own) else word

    def _link_node_packages(self) -> list[str]:
        """Node.js looks for packages in every folder above a script, and so above its copy."""
        for folder in self._root, *self._root.parents:
            packages = folder / "node_modules"
            if folder not in self._own and packages.is_dir() and not packages.is_symlink():
                (self._folder / packages.name).symlink_to(packages)
                return [str(packages)]
        return []


def without_scratch(output: bytes) -> bytes:
    """An entry's output, in which its files have the same short names in every process."""
    folders = re.escape(os.fsencode(os.path.realpath(tempfile.gettempdir())))
    return re.sub(folders + rb"/eights-\w+/entry/", b"", output)


def _copy(source: Path, copy: Path) -> None:
    """A link is never followed. It stays a link, which leads only to what the entry may read."""
    if source.is_symlink():
        copy.symlink_to(source.readlink())
    elif source.is_dir() and source.name not in PACKAGE_FOLDERS:
        copy.mkdir(exist_ok=True)
        for inner in source.iterdir():
            if not is_litter(inner.name):
                _copy(inner, copy / inner.name)
    elif source.is_file() and source.stat().st_size <= MAX_COPIED_BYTES:
        shutil.copyfile(source, copy)
        copy.chmod(source.stat().st_mode & 0o700 | 0o600)
    else:
        copy.symlink_to(source)
