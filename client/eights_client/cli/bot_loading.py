"""Turns BOT on a command line into a bot: a house level, `file.py` or `module:name`."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import cast

from eights_client.scripting import loading_bot
from eights_protocol.bot import BOT_ERRORS, Bot, BotFailed, Callbacks
from eights_protocol.errors import EightsError
from eights_protocol.game.options import nearest
from eights_protocol.limits import MAX_NAME_LENGTH
from eights_protocol.text import printable

_bot_folders: set[Path] = set()
_shared_modules: set[str] = set()  # Those known to be no bot's own.


def load_bot(spec: str) -> Bot:
    """A new bot, which shares no module of its own with any loaded before.

    Raises BotFailed, with the author's traceback, if the bot's code fails.
    """
    source, attribute = _split(spec)
    if attribute is None:
        return _house_bot(spec)
    path = Path(source).expanduser().absolute() if _is_file(source) else None
    if path and not path.is_file():
        raise EightsError(f"there is no file {source} (looked in {path.parent})")
    with _importing_from(path.parent if path else Path.cwd()):
        with _blaming(spec):
            found = spec_from_file_location(f"_bot_{path.stem}", path) if path else _find(source)
            module = _execute(found) if found else None
        if module is None:
            raise EightsError(f"there is no module {source} here or among the installed packages")
        if not hasattr(module, attribute):
            raise EightsError(
                f"{source} has no {attribute}{nearest(attribute, vars(module))}; a bot begins "
                f"`def {attribute}(view):` and returns one of view.legal"
            )
        named = getattr(module, attribute)
        with _blaming(spec):
            bot = cast(Bot, named() if inspect.isclass(named) else named)
    Callbacks.of(bot)  # Refuses what is no bot.
    return bot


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


def _execute(spec: ModuleSpec) -> ModuleType:
    """Run the module anew, even if it was imported before."""
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)  # Dataclasses and pickle look it up there.
    if spec.loader:
        spec.loader.exec_module(module)
    return module


@contextmanager
def _blaming(spec: str) -> Iterator[None]:
    try:
        yield
    except BOT_ERRORS as error:
        raise BotFailed.raised(spec, error) from error


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """`folder` comes first while the bot loads, as a script's does, and last from then on."""
    _forget_bots_modules()
    _bot_folders.add(folder)
    entry = str(folder)
    if entry not in sys.path:
        sys.path.append(entry)
    sys.path.insert(0, entry)
    token = loading_bot.set(True)
    try:
        yield
    finally:
        loading_bot.reset(token)
        sys.path.remove(entry)


def _forget_bots_modules() -> None:
    """Earlier bots keep their modules, and the next bot imports its own copies."""
    imported = sys.modules.keys() - _shared_modules
    own = {name for name in imported if _is_a_bots_own(name)}
    _shared_modules.update(imported - own)
    for name in own:
        del sys.modules[name]


def _is_a_bots_own(name: str) -> bool:
    package = sys.modules.get(name.partition(".")[0])
    places = getattr(package, "__path__", None) or [getattr(package, "__file__", None)]
    return not name.startswith("eights_") and any(
        isinstance(place, str) and Path(place).parent in _bot_folders for place in places
    )
