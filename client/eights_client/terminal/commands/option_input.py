"""Reads what follows `set` and `create`: rule options and table settings, in any mix."""

from collections.abc import Iterator

from eights_client.terminal.console import CommandError
from eights_client.terminal.screen_state import ScreenState
from eights_protocol.game.options import CHOICES, nearest, spell_option
from eights_protocol.game.rules import PRESETS
from eights_protocol.table_settings import SETTINGS

_SWITCH = ("on", "off")
_FIELDS = {setting.word: name for name, setting in SETTINGS.items()}
_SETTINGS = {setting.word: setting for setting in SETTINGS.values()}
_OPTIONS = CHOICES | {word: setting.choices for word, setting in _SETTINGS.items()}
_OPPOSITES = {setting.opposite: word for word, setting in _SETTINGS.items() if setting.opposite}
_ALIASES = {"rules": "preset"} | {
    alias: setting.word for name, setting in SETTINGS.items() for alias in (name, *setting.aliases)
}
_FIRST_WORDS = {*_OPTIONS, *_ALIASES, *_OPPOSITES, *PRESETS}


def read_changes(text: str) -> tuple[dict[str, str], dict[str, float]]:
    """The rule changes, which the server judges, and the settings.

    >>> read_changes("hollywood draw limit=3 private")
    ({'preset': 'hollywood', 'draw_limit': '3'}, {'private': True})
    """
    rules: dict[str, str] = {}
    settings: dict[str, float] = {}
    for word, value in _pairs(text):
        if word not in _FIELDS:
            rules[word] = value
        elif (meant := _SETTINGS[word].read(value)) is not None:
            settings[_FIELDS[word]] = meant
        else:
            raise _refusal(word)
    return rules, settings


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    words = text.lower().replace("=", " ").split()
    while words:
        name = words.pop(0).replace("-", "_")
        if words and f"{name}_{words[0]}" in _OPTIONS | _ALIASES:
            name += f"_{words.pop(0)}"
        name = _ALIASES.get(name, name)
        if name in PRESETS:
            yield "preset", name
        elif name in _OPPOSITES:
            yield _OPPOSITES[name], "off"
        elif name not in _OPTIONS:
            guess = nearest(name, [*_OPTIONS, *PRESETS])
            raise CommandError(f"there is no option {name[:40]!r}{guess}; type set to list them")
        elif _OPTIONS[name] == _SWITCH and (not words or words[0] in _FIRST_WORDS):
            yield name, "on"
        elif words:
            yield name, words.pop(0)
        else:
            raise _refusal(name)


def _refusal(name: str) -> CommandError:
    return CommandError(f"the option {name} takes {_choices(name)}")


def _choices(name: str) -> str:
    return " or ".join(_OPTIONS[name])


def _explained(name: str) -> str:
    return f"{_choices(name)}: {_SETTINGS[name].meaning}" if name in _SETTINGS else _choices(name)


def option_rows(screen: ScreenState) -> list[tuple[str, str]]:
    """Each option with its present value, and what it takes."""
    values = _values(screen)
    return [
        (f"{name} {values.get(name, '')}".strip(), _explained(name)) for name in _offered(screen)
    ]


def _values(screen: ScreenState) -> dict[str, str]:
    if (table := screen.table) is None:
        return {}
    return {name: spell_option(table.rules, name) for name in CHOICES} | {
        word: SETTINGS[name].spell(getattr(table, name)) for word, name in _FIELDS.items()
    }


def _offered(screen: ScreenState) -> list[str]:
    words = [word for word, setting in _SETTINGS.items() if setting.in_solo or not screen.solo]
    if screen.is_playing and screen.seat is not None:
        return [word for word in words if _SETTINGS[word].during_match]
    return [*CHOICES, *words]


def option_words(screen: ScreenState, argument: str) -> dict[str, str]:
    """The names of options, or after a name its values."""
    done = argument[: argument.rfind(" ") + 1]
    last = done.lower().split()[-1] if done.strip() else ""
    if last in _offered(screen):
        return {done + value: "" for value in _OPTIONS[last] if " " not in value}
    offers = {name: _explained(name) for name in _offered(screen)}
    if "preset" in offers and not done:
        offers = dict.fromkeys(PRESETS, "preset") | offers
    return {done + word: note for word, note in offers.items()}
