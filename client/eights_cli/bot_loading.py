"""Turns BOT on a command line into a bot: a house level, `file.py` or `module:name`."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import cast

from eights_cli.bot_imports import BotImports
from eights_client.scripting import loading_bot
from eights_client.user_files import user_path
from eights_protocol.bot_interface import BOT_ERRORS, Bot, BotFailed, Callbacks
from eights_protocol.errors import EightsError
from eights_protocol.limits import MAX_NAME_LENGTH
from eights_protocol.safe_text import printable
from eights_protocol.suggestions import nearest

__tracebackhide__ = True  # From the traceback that a bot's author is shown.


def load_bot(spec: str) -> Bot:
    """A new bot, which shares no module of its own with any loaded before.

    Raises BotFailed, with the author's traceback, if the bot's code fails.
    """
    source, attribute = _split(spec)
    if attribute is None:
        return _house_bot(spec)
    path = user_path(source).absolute() if _is_file(source) else None
    if path and not path.is_file():
        raise EightsError(f"there is no file {source} (looked in {path.parent})")
    imports = BotImports(path.parent if path else Path.cwd())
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
    if name in ("bot", "main") and _is_file(source):
        name = Path(source).parent.name or name  # Two versions differ by their folders.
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
    from eights_arena.entrants import HouseBot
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
