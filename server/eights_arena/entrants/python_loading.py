"""Loads a Python bot afresh, with the modules that lie beside it."""

import inspect
import sys
from bdb import BdbQuit
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import cast

from eights_arena.entrants.scripts import is_python_file
from eights_arena.entrants.sources import PythonCode
from eights_protocol.bot_interface import Bot, BotFailed, Callbacks, loading_bot
from eights_protocol.errors import EightsError
from eights_protocol.text import nearest


class _MainModule(ModuleType):
    """Stands in for `__main__`, where pickle looks for the classes of whatever a script saved."""

    __bot__: ModuleType | None = None

    def __init__(self, source: str, own_modules: set[str]) -> None:
        super().__init__("__main__")
        self._source = source
        self._own_modules = own_modules

    def __getattr__(self, name: str) -> object:
        if not name.startswith("__"):
            for module in self.__bot__, *map(sys.modules.get, sorted(self._own_modules)):
                if hasattr(module, name):
                    return getattr(module, name)
        raise AttributeError(f"there is no {name} in {self!r}")

    def __repr__(self) -> str:
        """This ends the error that pickle raises."""
        return (
            f"{self._source}, which must define or import what a script pickled before loading it"
        )


class BotLoader:
    """A context in which one copy of a bot runs, with its own modules and no arguments.

    The modules in its folder are in `sys.modules` only inside `with`, so the next copy starts
    afresh. Modules from elsewhere stay there, so a slow import is paid for only once.
    """

    def __init__(self, code: PythonCode) -> None:
        self._code = code
        self._folder = str(code.file.parent if code.file else code.directory)
        self._names: set[str] = set()
        self._set_aside: dict[str, ModuleType] = {}
        self._main = _MainModule(code.source, self._names)
        self._other: tuple[list[str], ModuleType] = [code.source], self._main

    def __enter__(self) -> None:
        self._swap_script()
        sys.modules.update(self._set_aside)
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        self._swap_script()
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        self._set_aside = {name: sys.modules.pop(name) for name in self._names & sys.modules.keys()}

    def _swap_script(self) -> None:
        current = sys.argv, sys.modules["__main__"]
        (sys.argv, sys.modules["__main__"]), self._other = self._other, current

    def load(self, name: str) -> Callbacks:
        """Call it inside `with`. Raises BotFailed if the code fails, or holds no bot."""
        try:
            return self._load(name)
        except BotFailed:
            raise
        except EightsError as error:
            raise BotFailed.because(name, f"cannot be loaded: {error}") from None

    def _load(self, name: str) -> Callbacks:
        source, attribute, file = self._code.source, self._code.attribute, self._code.file
        with _running_bots_code(name):
            found = _spec_of(file) if file else _find(source)
            module = self._execute(found) if found else None
        if module is None:
            raise EightsError(f"there is no module {source} here or among the installed packages")
        if not hasattr(module, attribute):
            raise EightsError(f"{source} has no {attribute}{_advice(source, attribute, module)}")
        named = getattr(module, attribute)
        with _running_bots_code(name):
            bot = cast(Bot, named() if inspect.isclass(named) else named)
        sys.path[:] = dict.fromkeys(sys.path)  # A bot that adds a folder does so at every load.
        return Callbacks.of(bot, module)

    def _execute(self, spec: ModuleSpec) -> ModuleType:
        """Run the module anew, even if it was imported before."""
        module = self._main.__bot__ = module_from_spec(spec)
        if sys.modules.setdefault(spec.name, module) is module:  # Dataclasses look it up there.
            self._names.add(spec.name)
        if spec.loader:
            spec.loader.exec_module(module)
        return module

    def find_spec(
        self, name: str, path: Sequence[str] | None, _: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        """Python's import system calls this, since the loader is in `sys.meta_path`."""
        spec = self._find_in_folder(name) if path is None else None
        if spec or name.partition(".")[0] in self._names:
            self._names.add(name)
        return spec

    def _find_in_folder(self, name: str) -> ModuleSpec | None:
        if name in sys.stdlib_module_names or name.startswith("eights_"):
            return None
        spec = PathFinder.find_spec(name, [self._folder])
        if spec and not spec.origin:  # A bare folder, which gives way to an installed package.
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
            installed = PathFinder.find_spec(name)
            return None if installed and installed.origin else spec
        return spec


def is_debugger_exit(failure: BotFailed) -> bool:
    cause = failure.__cause__
    # From Python 3.14, pdb quits by calling sys.exit, just as a failing bot might.
    is_pdb_exit = isinstance(cause, SystemExit) and any(
        frame.f_globals.get("__name__") == "pdb" for frame, _ in walk_tb(cause.__traceback__)
    )
    return is_pdb_exit or isinstance(cause, BdbQuit)


def _spec_of(file: Path) -> ModuleSpec | None:
    """The loader is named, since Python would not know a file that ends in .PY."""
    name = f"_bot_{file.stem}"
    return spec_from_file_location(name, file, loader=SourceFileLoader(name, str(file)))


def _find(name: str) -> ModuleSpec | None:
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
    if is_python_file(source) and b"sys.stdin" in Path(str(module.__file__)).read_bytes():
        return f'; if it is a program that reads its input, name it as "python {source}"'
    return (
        f"{nearest(attribute, vars(module))}; a bot begins "
        f"`def {attribute}(view):` and returns one of view.legal"
    )


@contextmanager
def _running_bots_code(name: str) -> Iterator[None]:
    token = loading_bot.set(True)
    try:
        yield
    except (Exception, SystemExit) as error:
        raise BotFailed.raised(name, error) from error
    finally:
        loading_bot.reset(token)
