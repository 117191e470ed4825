"""Reads what follows `set` and `create`: rule options and table settings, in any mix."""

from collections.abc import Iterator

from eights_client.client import Settings
from eights_client.terminal.console import Objection
from eights_client.terminal.scene import Scene
from eights_protocol import limits
from eights_protocol.game.options import CHOICES, nearest, spell_option
from eights_protocol.game.rules import MAX_PLAYERS, MIN_PLAYERS, PRESETS

_SWITCH = ("on", "off")
SETTINGS = {
    "pace": (f"seconds before a house bot moves, 0 to {limits.MAX_PACE}",),
    "clock": (f"seconds for a turn, {limits.MIN_TURN_CLOCK} to {limits.MAX_TURN_CLOCK}", "off"),
    "hints": _SWITCH,
    "seats": (f"a number from {MIN_PLAYERS} to {MAX_PLAYERS}",),
    "private": _SWITCH,
}
_OPTIONS = CHOICES | SETTINGS
_DURING_MATCH = ("pace", "clock", "hints")
_ALIASES = {"turn_clock": "clock", "rules": "preset", "hint": "hints"}
_ON_OR_OFF = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


def read_changes(text: str) -> tuple[dict[str, str], Settings]:
    """The rule changes, which the server judges, and the settings.

    >>> read_changes("hollywood draw limit=3 private")
    ({'preset': 'hollywood', 'draw_limit': '3'}, {'private': True})
    """
    rules: dict[str, str] = {}
    settings: Settings = {}
    for name, value in _pairs(text):
        match name:
            case "pace":
                settings["pace"] = _seconds(name, value, limits.MAX_PACE)
            case "clock":
                settings["turn_clock"] = _seconds(name, value, limits.MAX_TURN_CLOCK)
            case "seats" if value in map(str, range(MIN_PLAYERS, MAX_PLAYERS + 1)):
                settings["seats"] = int(value)
            case "hints" if value in _ON_OR_OFF:
                settings["hints"] = _ON_OR_OFF[value]
            case "private" if value in _ON_OR_OFF:
                settings["private"] = _ON_OR_OFF[value]
            case _ if name in SETTINGS:
                raise _refusal(name)
            case _:
                rules[name] = value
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


def _seconds(name: str, value: str, most: int) -> float:
    try:
        seconds = 0 if value in ("off", "none") else float(value.removesuffix("s"))
    except ValueError:
        raise _refusal(name) from None
    if not 0 <= seconds <= most:
        raise _refusal(name)
    return seconds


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
        "pace": f"{table.pace:g}",
        "clock": f"{table.turn_clock:g}" if table.turn_clock else "off",
        "hints": "on" if table.hints else "off",
        "seats": str(table.seats),
        "private": "on" if table.private else "off",
    }


def _offered(scene: Scene) -> list[str]:
    if scene.is_playing and scene.seat is not None:
        return list(_DURING_MATCH)
    return [name for name in _OPTIONS if not (scene.solo and name == "private")]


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
