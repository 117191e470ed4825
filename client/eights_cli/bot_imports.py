"""Keeps each bot's own modules apart from every other bot's.

Bots share a process, but not the modules beside their files: two versions of a bot each have
their own `brain.py`. So `sys.modules` holds those of one bot at a time, and a bot's own are put
there before each call to it. At a table bots run side by side, so each `import` does that too.
"""

import builtins
import os
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from eights_protocol.bot_interface import Callbacks
from eights_protocol.errors import EightsError

__tracebackhide__ = True  # From the traceback that a bot's author is shown.

_PATH_BEFORE_BOTS = frozenset(sys.path)


class BotImports:
    """One bot's own modules, and Python's finder for them while they are the current ones."""

    _current: ClassVar["BotImports | None"] = None
    _imports_under_way: ClassVar[int] = 0  # All of them the current bot's.
    _turn = threading.Condition()

    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._own_names: set[str] = set()
        self._checked_names: set[str] = set()
        self._set_aside: dict[str, ModuleType] = {}

    def execute(self, spec: ModuleSpec) -> ModuleType:
        """Run the module anew, even if it was imported before."""
        module = module_from_spec(spec)
        vars(module)["__builtins__"] = self._builtins
        if sys.modules.setdefault(spec.name, module) is module:  # Dataclasses look it up there.
            self._own_names.add(spec.name)
        if spec.loader:
            spec.loader.exec_module(module)
        return module

    def around(self, bot: Callbacks) -> Callbacks:
        """For what imports without a statement, as pickle and `importlib.import_module` do."""

        def wrapped(function: Callable[..., object]) -> Callable[..., object]:
            def call(*given: object) -> object:
                self.take_over()
                return function(*given)

            return call

        on_event, on_result = (hook and wrapped(hook) for hook in (bot.on_event, bot.on_result))
        return Callbacks(wrapped(bot.choose), on_event, on_result)

    def check_added_paths(self) -> None:
        """Finds the namesakes that no `import` statement of this bot has met yet."""
        for found in pkgutil.iter_modules(_added_paths()):
            if found.name in sys.modules:
                self._refuse_namesakes(found.name)

    def take_over(self) -> None:
        """Make these the current modules, unless another bot is in the middle of an import."""
        if BotImports._current is self:
            return
        with self._turn:
            if BotImports._imports_under_way:
                return
            if last := BotImports._current:
                present = sys.modules.keys() & last._own_names
                last._set_aside = {name: sys.modules.pop(name) for name in present}
            sys.modules.update(self._set_aside)
            # A new list, since another thread may be reading the old one.
            sys.meta_path = [self, *(finder for finder in sys.meta_path if finder is not last)]
            BotImports._current = self

    def find_spec(
        self, name: str, path: Sequence[str] | None, _: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        if path is None:
            spec = self._find_in_folder(name)
        else:
            is_own = name.partition(".")[0] in self._own_names
            spec = PathFinder.find_spec(name, path) if is_own else None
        if spec:
            self._own_names.add(name)
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = _Loader(name, spec.loader.path, self._builtins)
        return spec

    def _find_in_folder(self, name: str) -> ModuleSpec | None:
        spec = None if _is_reserved(name) else PathFinder.find_spec(name, [self._folder])
        if spec and not spec.origin:  # A bare folder, which gives way to an installed package.
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
            return None if _files(name, sys.path) else spec
        return spec

    def _import(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: dict[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        with self._turn:
            while self._current is not self and self._imports_under_way:
                self._turn.wait(timeout=0.2)  # On Windows, Ctrl-C cannot end an untimed wait.
            self.take_over()
            BotImports._imports_under_way += 1
        try:
            if not level:
                self._refuse_namesakes(name.partition(".")[0])
            return builtins.__import__(name, globals, locals, fromlist, level)
        finally:
            with self._turn:
                BotImports._imports_under_way -= 1
                self._turn.notify_all()

    def _refuse_namesakes(self, name: str) -> None:
        """What comes through `sys.path` is shared, so one name there cannot mean two files."""
        if name in self._checked_names or name in self._own_names or _is_reserved(name):
            return
        files = _files(name, [self._folder]) or _files(name, _added_paths())
        if files and (imported := getattr(sys.modules.get(name), "__file__", None)):
            files.add(os.path.realpath(imported))
        if len(files) > 1:
            raise EightsError(
                f"`import {name}` could mean {' or '.join(sorted(files))}; "
                "put each bot's own modules beside its file, and leave sys.path alone"
            )
        self._checked_names.add(name)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, bots_builtins: dict[str, Any]) -> None:
        super().__init__(name, path)
        self._builtins = bots_builtins

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._builtins
        super().exec_module(module)


def _added_paths() -> set[str]:
    return set(map(str, sys.path)) - _PATH_BEFORE_BOTS


def _is_reserved(name: str) -> bool:
    return name in sys.stdlib_module_names or name.startswith("eights_")


def _files(name: str, folders: Iterable[str]) -> set[str]:
    specs = (PathFinder.find_spec(name, [folder]) for folder in folders)
    return {os.path.realpath(spec.origin) for spec in specs if spec and spec.origin}
