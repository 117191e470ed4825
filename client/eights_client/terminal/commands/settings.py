"""Reads what follows `set` and `create`: rule options and table settings, in any mix."""

from collections.abc import Iterator

from eights_client.terminal.console import Objection
from eights_client.terminal.scene import Scene
from eights_protocol.game.options import CHOICES, nearest, spell_option
from eights_protocol.game.rules import PRESETS
from eights_protocol.table_settings import SETTINGS

_SWITCH = ("on", "off")
_FIELDS = {setting.word or name: name for name, setting in SETTINGS.items()}
_OPTIONS = CHOICES | {word: SETTINGS[name].choices for word, name in _FIELDS.items()}
_ALIASES = {name: word for word, name in _FIELDS.items()} | {"rules": "preset", "hint": "hints"}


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
        elif (meant := SETTINGS[_FIELDS[word]].read(value)) is not None:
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
        elif name == "listed":
            yield "private", "off"
        elif name not in _OPTIONS:
            guess = nearest(name, [*_OPTIONS, *PRESETS])
            raise Objection(f"there is no option {name[:40]!r}{guess}; type set to list them")
        elif _OPTIONS[name] == _SWITCH and (not words or words[0] in {*_OPTIONS, *PRESETS}):
            yield name, "on"
        elif words:
            yield name, words.pop(0)
        else:
            raise _refusal(name)


def _refusal(name: str) -> Objection:
    return Objection(f"the option {name} takes {_choices(name)}")


def _choices(name: str) -> str:
    return " or ".join(_OPTIONS[name])


def option_rows(scene: Scene) -> list[tuple[str, str]]:
    """Each option with its present value, and its choices."""
    values = _values(scene)
    return [(f"{name} {values.get(name, '')}".strip(), _choices(name)) for name in _offered(scene)]


def _values(scene: Scene) -> dict[str, str]:
    if (table := scene.table) is None:
        return {}
    return {name: spell_option(table.rules, name) for name in CHOICES} | {
        word: SETTINGS[name].spell(getattr(table, name)) for word, name in _FIELDS.items()
    }


def _offered(scene: Scene) -> list[str]:
    settings = {word: SETTINGS[name] for word, name in _FIELDS.items()}
    words = [word for word, setting in settings.items() if setting.in_solo or not scene.solo]
    if scene.is_playing and scene.seat is not None:
        return [word for word in words if settings[word].during_match]
    return [*CHOICES, *words]


def option_words(scene: Scene, argument: str) -> dict[str, str]:
    """The names of options, or after a name its values."""
    done = argument[: argument.rfind(" ") + 1]
    last = done.lower().split()[-1] if done.strip() else ""
    if last in _offered(scene):
        return {done + value: "" for value in _OPTIONS[last] if " " not in value}
    offers = {name: _choices(name) for name in _offered(scene)}
    if "preset" in offers and not done:
        offers = dict.fromkeys(PRESETS, "preset") | offers
    return {done + word: note for word, note in offers.items()}
