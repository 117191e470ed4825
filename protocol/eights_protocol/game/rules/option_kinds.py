"""The kinds of option: what values each takes, and how people type and spell them.

Each option is declared as a type and one of these. The type alone says which values are
valid, so the wire, stored matches and typed text cannot disagree.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from types import NoneType
from typing import Annotated, Any, Literal, Never, get_args, get_origin

from msgspec import Struct, ValidationError, convert, field

from eights_protocol.errors import BadRules
from eights_protocol.game.rules.card_names import (
    in_order,
    read_names,
    spell_name,
    spell_names,
)
from eights_protocol.language import ENGLISH, capitalised, tr, worded
from eights_protocol.text import listed, nearest

_NULL_WORDS = ("auto", "none", "endless", "null", "unlimited")
SWITCH_WORDS = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = {word: number for number, word in enumerate(_COUNTING.split())}
_WHOLE_NUMBER = r"\d{1,9}|\d{1,3}(,\d{3}){1,2}"


class Needs(Struct, frozen=True):
    """What must be true of the rules for an option to have any bearing on the game."""

    fact: str  # The name of an option or of a property of `Rules`.
    otherwise: str  # Why the option has no bearing, and what to set instead.
    among: tuple[object, ...] = ()  # The values that the fact may have; by default, any true one.


class Group(Enum):
    """The headings under which options are offered, in order."""

    ENDING = tr("How the match ends")
    DEAL = tr("The deal")
    TURN = tr("On your turn")
    RARE = tr("More rules")  # These are folded away.


class Control(Struct, frozen=True, eq=False):
    """How an option or a setting is offered to someone who taps rather than types."""

    label: str
    group: Group = Group.RARE
    steps: str = ""  # The sensible values, where there are too many to offer all.
    names: dict[str, str] = field(default_factory=dict)  # What to call a value.
    # The other options that a value changes too, if the rules would be refused without that.
    brings: dict[str, dict[str, object]] = field(default_factory=dict)

    def words(self, choices: Sequence[str], now: str) -> list[str]:
        """The values to offer, as `set` takes them. `now` is among them even if it is no step.

        >>> Control("Clock", steps="off 10s 30s").words((), "12s")
        ['off', '10s', '12s', '30s']
        """
        words = self.steps.split() or [word for each in choices for word in _first_values(each)]
        if now not in words:
            smaller = (n for n, word in enumerate(words, 1) if _size(word) < _size(now))
            words.insert(max(smaller, default=0), now)
        return words

    def name(self, word: str) -> str:
        if word.endswith("s") and word[0].isdecimal():
            # Translators: A number of seconds, on a small button.
            return self.names.get(word) or tr("{seconds:g}s", seconds=_size(word))
        # Translators: The values of a rule or a setting. "Usual" is what the game has by itself.
        plain = {"auto": tr("Usual"), "on": tr("On"), "off": tr("Off")}
        return (plain | self.names).get(word) or capitalised(word)


def _first_values(choice: str) -> list[str]:
    """A word stands for itself, and a range for its first twenty numbers."""
    if span := re.search(r"(\d+) to (\d+)", choice):
        return [str(number) for number in range(int(span[1]), int(span[2]) + 1)[:20]]
    return [choice]


def _size(word: str) -> float:
    """A word that is no number is neither smaller nor larger than any."""
    return float(word.removesuffix("s") if word[0].isdecimal() else "nan")


class Option(Struct, frozen=True, eq=False):
    """A switch, a number or one of a few words, as its type says."""

    meaning: str  # One line, for `set` and its help.
    null: str = "auto"  # The word for None.
    switch: tuple[object, object] = (True, False)  # What on and off mean.
    aliases: tuple[str, ...] = ()  # Other names that people give it.
    values: dict[str, str] = field(default_factory=dict)  # What each word among `choices` means.
    needs: Needs | None = None
    control: Control | None = None  # Without one, it is a rare option that is called by its name.
    # These come from the field that it annotates.
    name: str = ""
    type: Any = None
    default: object = None

    @property
    def choices(self) -> tuple[str, ...]:
        """The values, in words. Those without a space can be typed as they stand."""
        return tuple(self._choices(self.type))

    def read(self, written: object) -> object:
        """The value that a person or a record means. Raises BadRules if there is none."""
        value = written
        if isinstance(written, str):
            value = word = written.strip().lower()
            if re.fullmatch(_WHOLE_NUMBER, word):
                value = int(word.replace(",", ""))
            elif word in NUMBER_WORDS:
                value = NUMBER_WORDS[word]
            elif word in SWITCH_WORDS:
                value = SWITCH_WORDS[word]
            elif word == "none" and self.switch[1] is not False:
                value = False
            elif word in _NULL_WORDS:
                value = None
            else:
                value = re.sub(r"[\W_]+", "", word)
                value = next((c for c in self.choices if c.replace("-", "") == value), word)
        if isinstance(value, bool):
            value = self.switch[not value]
        try:
            return convert(value, self.type)
        except (ValidationError, UnicodeEncodeError):  # The second for stray bytes in an argument.
            words = (word for word in self.choices if word.replace("-", "").isalpha())
            self._refuse(written, nearest(value, words) if isinstance(value, str) else "")

    def spell(self, value: Any) -> str:
        """`value` as a person would type it, which reads back as the same value."""
        if isinstance(value, bool):
            return "on" if value else "off"
        return self.null if value is None else str(value)

    def _choices(self, kind: Any) -> Iterator[str]:
        if kind is bool:
            yield from ("on", "off")
        elif kind is NoneType:
            yield self.null
        elif get_origin(kind) is Literal:
            yield from map(str, get_args(kind))
        elif get_origin(kind) is Annotated:
            limits = get_args(kind)[1]
            yield tr("a number from {least} to {most}", least=limits.ge, most=limits.le)
        else:
            for member in get_args(kind):
                yield from self._choices(member)

    def _refuse(self, written: object, guess: str) -> Never:
        raise BadRules(
            # Translators: {guess} is empty or a parenthesis, and {choices} lists what is allowed.
            tr(
                "{option} cannot be {value}{guess}; it is {choices}",
                option=self.name,
                value=_shown(written),
                guess=guess,
                choices=listed(self.choices, "or"),
            )
        ) from None


class CardList(Option, frozen=True, kw_only=True):
    """Ranks and single cards. `none` is the empty list, and `auto` is None."""

    example: str

    @property
    def choices(self) -> tuple[str, ...]:
        words = ("none", "auto") if self.default is None else ("none",)
        return (self._in_words(), *words)

    def read(self, written: object) -> object:
        word = written.strip().lower() if isinstance(written, str) else written
        try:
            if word in (None, "auto", "null"):
                return convert(None, self.type)
            is_off = word is False or (isinstance(word, str) and SWITCH_WORDS.get(word) is False)
            return self._read_cards(() if is_off or word in ("none", "[]", "{}") else written)
        except BadRules as error:
            raise BadRules(
                tr(
                    "{option} cannot be {value}: {problem}; it is {choices}",
                    option=self.name,
                    value=_shown(written),
                    problem=error,
                    choices=listed(self.choices, "or"),
                )
            ) from None
        except ValidationError:
            self._refuse(written, "")

    def spell(self, value: Any) -> str:
        return "auto" if value is None else spell_names(value) or "none"

    def _in_words(self) -> str:
        return tr("cards (as in {example})", example=self.example)

    def _read_cards(self, written: object) -> object:
        return in_order(name for name, _ in _names_in(written))


class CardNumbers(CardList, frozen=True):
    """Ranks and single cards, each with a number."""

    def spell(self, value: Any) -> str:
        if not value:
            return super().spell(value)
        items = [f"{spell_name(name)}={number}" for name, number in value.items()]
        return worded(listed(items), ENGLISH)  # It may be typed again.

    @property
    def _number_type(self) -> Any:
        mapping = get_args(self.type)[0] if self.default is None else self.type
        return get_args(mapping)[1]

    def _in_words(self) -> str:
        (numbers,) = self._choices(self._number_type)
        # Translators: {numbers} is "a number from 1 to 10", and {example} is what to type.
        return tr(
            "cards, each with {numbers} (as in {example})", numbers=numbers, example=self.example
        )

    def _read_cards(self, written: object) -> object:
        pairs: list[tuple[str, object]]
        if isinstance(written, Mapping):
            pairs = [(name, n) for key, n in written.items() for name, _ in _names_in(key)]
        else:
            pairs = [*_names_in(written, numbered=True)]
        numbers: dict[str, int] = {}
        for name, given in pairs:
            if given is None:
                raise BadRules(tr("there is no number for {cards}", cards=spell_name(name)))
            try:
                number = convert(given, self._number_type, strict=False)
            except (ValidationError, UnicodeEncodeError):
                raise BadRules(
                    tr("{cards} cannot have {value}", cards=spell_name(name), value=_shown(given))
                ) from None
            if numbers.setdefault(name, number) != number:
                raise BadRules(tr("there are two numbers for {cards}", cards=spell_name(name)))
        return numbers


class FrozenNumbers(dict[str, int]):
    """The value of a CardNumbers option: a dict to every encoder, but hashable and unchanging."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[str, int]]]:
        return type(self), (dict(self),)

    def _refuse(self, *args: object, **options: object) -> Never:
        raise TypeError("rules cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def _names_in(written: object, *, numbered: bool = False) -> list[tuple[str, int | None]]:
    """The names in a text or a list. A number is a rank, as in TOML's `again = [7, "K"]`."""
    found = []
    for item in written if isinstance(written, list | tuple) else [written]:
        text = str(item) if type(item) is int and 2 <= item <= 10 else item
        if not (isinstance(text, str) and (names := read_names(text, numbered=numbered))):
            raise BadRules(tr("{value} is not a card or a rank", value=_shown(item)))
        found += names
    return found


def _shown(value: object) -> str:
    """`value` for a message. `repr` fails on deep lists and on integers of thousands of digits."""
    is_short_number = isinstance(value, int) and value.bit_length() <= 64
    return (
        repr(value)[:40]
        if is_short_number or isinstance(value, str | float | None)
        else tr("that", context="a value that cannot be shown")
    )
