"""Turns BOT on a command line into a bot: a house level, `file.py` or `module:name`.

Bots share a process, but not the modules beside their files: two versions of a bot each have
their own `brain.py`. So `sys.modules` holds those of one bot at a time, and a bot's own are put
there before each call to it. At a table bots run side by side, so each `import` does that too.
"""

import builtins
import inspect
import os
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, cast

from eights_client.scripting import loading_bot
from eights_protocol.bot import BOT_ERRORS, Bot, BotFailed, Callbacks
from eights_protocol.errors import EightsError
from eights_protocol.game.options import nearest
from eights_protocol.limits import MAX_NAME_LENGTH
from eights_protocol.text import printable

__tracebackhide__ = True  # From the traceback that a bot's author is shown.

_PATH_BEFORE_BOTS = frozenset(sys.path)


def load_bot(spec: str) -> Bot:
    """A new bot, which shares no module of its own with any loaded before.

    Raises BotFailed, with the author's traceback, if the bot's code fails.
    """
    source, attribute = _split(spec)
    if attribute is None:
        return _house_bot(spec)
    # Path's own expanduser raises for an unknown ~user.
    path = Path(os.path.expanduser(source)).absolute() if _is_file(source) else None  # noqa: PTH111
    if path and not path.is_file():
        raise EightsError(f"there is no file {source} (looked in {path.parent})")
    imports = _Imports(path.parent if path else Path.cwd())
    imports.take_over()
    with _running_bots_code(spec):
        found = spec_from_file_location(f"_bot_{path.stem}", path) if path else _find(source)
        module = imports.execute(found) if found else None
    if module is None:
        raise EightsError(f"there is no module {source} here or among the installed packages")
    if not hasattr(module, attribute):
        raise EightsError(f"{source} has no {attribute}{_advice(source, attribute, module)}")
    named = getattr(module, attribute)
    with _running_bots_code(spec):
        bot = cast(Bot, named() if inspect.isclass(named) else named)
    imports.check_added_paths()
    return cast(Bot, imports.around(Callbacks.of(bot, module)))


def bot_name(spec: str) -> str:
    """What the bot is called at a table."""
    source, attribute = _split(spec)
    if attribute is None:
        name = spec.lower()
    elif attribute != "choose":
        name = attribute
    else:
        name = Path(source).stem if _is_file(source) else source.rpartition(".")[2]
    return printable(name)[:MAX_NAME_LENGTH] or "bot"


def _is_file(source: str) -> bool:
    return source.endswith(".py")


def _split(spec: str) -> tuple[str, str | None]:
    """The file or module, and the bot's name in it; no name means a house level."""
    if _is_file(spec):
        return spec, "choose"
    source, _, attribute = spec.rpartition(":")
    return (source, attribute) if source and attribute.isidentifier() else (spec, None)


def _house_bot(spec: str) -> Bot:
    from eights_server.arena.entrants import HouseBot
    from eights_server.bots import LEVELS

    level = spec.strip().lower()
    if level not in LEVELS:
        files = [path.name for path in Path().glob("*.py")]
        raise EightsError(
            f"there is no bot {spec!r}{nearest(level, [*LEVELS, *files])}; "
            f"name a house level ({', '.join(LEVELS)}), a file.py or a module:name"
        )
    return HouseBot(level)


def _find(name: str) -> ModuleSpec | None:
    if not all(part.isidentifier() for part in name.split(".")):
        return None
    try:
        return find_spec(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            return None
        raise  # The package exists, and something that it imports does not.


def _advice(source: str, attribute: str, module: ModuleType) -> str:
    for name, value in vars(module).items():
        if inspect.isclass(value) and callable(getattr(value, "choose", None)):
            return f"; to play its class, write {source}:{name}"
    return (
        f"{nearest(attribute, vars(module))}; a bot begins "
        f"`def {attribute}(view):` and returns one of view.legal"
    )


@contextmanager
def _running_bots_code(spec: str) -> Iterator[None]:
    token = loading_bot.set(True)
    try:
        yield
    except BOT_ERRORS as error:
        raise BotFailed.raised(spec, error) from error
    finally:
        loading_bot.reset(token)


class _Imports:
    """One bot's own modules, and Python's finder for them while they are the current ones."""

    _current: ClassVar["_Imports | None"] = None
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
        if _Imports._current is self:
            return
        with self._turn:
            if _Imports._imports_under_way:
                return
            if last := _Imports._current:
                present = sys.modules.keys() & last._own_names
                last._set_aside = {name: sys.modules.pop(name) for name in present}
            sys.modules.update(self._set_aside)
            # A new list, since another thread may be reading the old one.
            sys.meta_path = [self, *(finder for finder in sys.meta_path if finder is not last)]
            _Imports._current = self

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
            self._turn.wait_for(lambda: self._current is self or not self._imports_under_way)
            self.take_over()
            _Imports._imports_under_way += 1
        try:
            if not level:
                self._refuse_namesakes(name.partition(".")[0])
            return builtins.__import__(name, globals, locals, fromlist, level)
        finally:
            with self._turn:
                _Imports._imports_under_way -= 1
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
