"""Rules as people write them: any letter case, words for null, `on` and `off`.

>>> read_rules({"Preset": "Hollywood", "draw-limit": "3", "games": "endless"}).draw_limit
3
"""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from msgspec import ValidationError, convert, structs

from eights_protocol.game.errors import BadRules
from eights_protocol.game.rules import MAX_COUNT, MAX_TARGET, PRESETS, Rules

_SWITCH = ("on", "off")
_NUMBER = f"a number from 1 to {MAX_COUNT}"

# What each option accepts, in the words that errors, help and completion offer.
CHOICES: dict[str, tuple[str, ...]] = {
    "preset": tuple(PRESETS),
    "hand_size": ("a number from 1", "auto"),
    "decks": ("1", "2", "auto"),
    "draw_limit": (_NUMBER, "none"),
    "free_draw": _SWITCH,
    "reshuffle": _SWITCH,
    "specials": _SWITCH,
    "partners": _SWITCH,
    "values": ("classic", "hollywood"),
    "scoring": ("winner", "penalty", "hollywood"),
    "blocked": ("difference", "total"),
    "target": (f"a number from 1 to {MAX_TARGET}", "none"),
    "games": (_NUMBER, "endless"),
    "match_winner": ("games", "points"),
}

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("auto", "none", "endless", "null", "unlimited"), None),
    **dict.fromkeys(("on", "true", "yes"), True),
    **dict.fromkeys(("off", "false", "no"), False),
}
_WHOLE_NUMBER = re.compile(r"\d{1,9}|\d{1,3}(,\d{3}){1,2}")


def read_rules(
    changes: Mapping[str, object], base: Rules = PRESETS["classic"], *, players: int | None = None
) -> Rules:
    """Apply `changes` to the preset that they name, or else to `base`."""
    options = read_options(changes)
    if "preset" in options:
        base = PRESETS[str(options["preset"])]
    rules = structs.replace(base, **options)
    rules.check(players)
    return rules


def read_options(changes: Mapping[str, object]) -> dict[str, object]:
    """Each option under its own name with a valid value, not yet checked against the others."""
    options: dict[str, object] = {}
    for written, value in changes.items():
        name = option_name(written)
        if name in options:
            raise BadRules(f"{name} is given twice")
        options[name] = _read_value(name, value)
    return options


def option_name(written: str) -> str:
    """The option that `written` means, whatever its case, hyphens or spaces."""
    name = re.sub(r"[-\s]+", "_", written.strip().lower())
    if name not in CHOICES:
        raise BadRules(
            f"there is no option {written[:40]!r}{nearest(name, CHOICES)}; "
            f"the options are {', '.join(CHOICES)}"
        )
    return name


def spell_option(rules: Rules, name: str) -> str:
    """An option's value as a person would type it."""
    value = getattr(rules, name)
    if isinstance(value, bool):
        return "on" if value else "off"
    return CHOICES[name][-1] if value is None else str(value)


def rules_title(rules: Rules) -> str:
    """The preset, and how these rules differ from it: "classic with specials on"."""
    changes = ", ".join(changed_options(PRESETS[rules.preset], rules))
    return f"{rules.preset} with {changes}" if changes else rules.preset


def changed_options(before: Rules, after: Rules) -> list[str]:
    return [
        f"{name} {spell_option(after, name)}"
        for name in CHOICES
        if getattr(before, name) != getattr(after, name)
    ]


def nearest(word: str, known: Iterable[str]) -> str:
    """A clause that offers the closest known word, or nothing if none is close."""
    matches = get_close_matches(word[:40], list(known), n=1)
    return f" (did you mean {matches[0]}?)" if matches else ""


def _read_value(name: str, written: object) -> object:
    value = written
    if isinstance(written, str):
        word = written.strip().lower()
        is_number = _WHOLE_NUMBER.fullmatch(word)
        value = int(word.replace(",", "")) if is_number else _WORDS.get(word, word)
    try:
        return getattr(convert({name: value}, Rules), name)
    except (ValidationError, UnicodeEncodeError):  # The second for stray bytes in an argument.
        *others, last = CHOICES[name]
        words = filter(str.isalpha, CHOICES[name])
        guess = nearest(value, words) if isinstance(value, str) else ""
        raise BadRules(
            f"{name} cannot be {_shown(written)}{guess}; it is {', '.join(others)} or {last}"
        ) from None


def _shown(value: object) -> str:
    """`value` for a message. `repr` fails on deep lists and on integers of thousands of digits."""
    is_short_number = isinstance(value, int) and value.bit_length() <= 64
    return repr(value)[:40] if is_short_number or isinstance(value, str | float | None) else "that"
