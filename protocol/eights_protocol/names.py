"""Players' names: which are allowed, and which a reader could not tell apart."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import dropwhile

from eights_protocol import limits
from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.text import printable

# Unicode files these as letters or symbols, yet they are drawn as a gap: the Hangul fillers, the
# empty Braille cell, the object placeholder, two Egyptian blanks and the null notehead.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\ufffc\U00013441\U00013442\U0001d159"
# These are not drawn at all, yet are no format characters: fillers and variation selectors.
_UNDRAWN = (
    "[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\ufff0-\ufff8\U00016fe4\U000e0000-\U000e0fff]"
)
# A mark that is drawn over its twin, and a dot over a letter that has one.
_HIDDEN_MARK = r"([\u0300-\u036f])(?=\1)|(?<=[ij])\u0307"
_CAPITAL_I_WITHIN_A_WORD = re.compile(r"(?<=\w)I")
_ASCII_LOOK_ALIKES = str.maketrans("01|`", "oll'")
_LONGEST_SHOWN = 40  # Longer than any name that a server gives.
_BOT_LEVELS = {
    "random": tr("random", context="bot level"),
    "easy": tr("easy", context="bot level"),
    "normal": tr("normal", context="bot level"),
    "hard": tr("hard", context="bot level"),
    "expert": tr("expert", context="bot level"),
}


def level_name(level: str) -> str:
    """A house bot's level as it is read, which may not be as it is typed."""
    return _BOT_LEVELS.get(level, level)


def checked_name(written: str) -> str:
    """The name as a server keeps it. Raises Refusal if it cannot be one."""
    name = unicodedata.normalize("NFC", _tidied(written))
    if not any(unicodedata.category(character)[0] in "LNPS" for character in name):
        raise Refusal(Code.BAD_NAME, tr("a name needs at least one visible character"))
    if len(name) > limits.MAX_NAME_LENGTH:
        raise Refusal(
            Code.BAD_NAME,
            tr(
                "a name is {count} character at most",
                "a name is {count} characters at most",
                count=limits.MAX_NAME_LENGTH,
            ),
        )
    return name


def shown_name(name: str) -> str:
    """A record is anyone's file, so a name in it may be anything."""
    return printable(name)[:_LONGEST_SHOWN] or "Player"


def seats_called(names: Sequence[str], typed: str) -> list[int]:
    """The places in `names` of that very name, else of it in any case, else of its look-alikes.

    >>> seats_called(["ann", "Ann", "Bo"], "Ann"), seats_called(["ann", "Ann", "Bo"], "ANN")
    ([1], [0, 1])
    """
    typed = unicodedata.normalize("NFC", printable(typed))
    return (
        [seat for seat, name in enumerate(names) if name == typed]
        or [seat for seat, name in enumerate(names) if name.casefold() == typed.casefold()]
        or [seat for seat, name in enumerate(names) if appearance(name) == appearance(typed)]
    )


@lru_cache(maxsize=1024)  # Each arrival is compared with every name at the table.
def appearance(name: str) -> str:
    """What is left of a name without the differences that a reader would miss.

    It is only for comparing with the appearance of another name.

    >>> appearance("T\\N{CYRILLIC SMALL LETTER O}m") == appearance("tom") != appearance("Tim")
    True
    """
    drawn = (c for c in _without(_UNDRAWN, name) if unicodedata.category(c) != "Cf")
    # Shapes are compared before case is folded, since Cyrillic В is like B but в is not like b.
    shapes = _shapes(unicodedata.normalize("NFD", _tidied("".join(drawn))))
    if not shapes.isupper():
        shapes = _CAPITAL_I_WITHIN_A_WORD.sub("l", shapes)  # "BiII" passes for "Bill".
    folded = _shapes(unicodedata.normalize("NFKD", shapes).casefold()).casefold()
    return _without(_HIDDEN_MARK, folded).translate(_ASCII_LOOK_ALIKES)


def _without(pattern: str, text: str) -> str:
    """For patterns that match no ASCII. They are slow to compile, and most runs never need to."""
    return text if text.isascii() else re.sub(pattern, "", text)


def _tidied(written: str) -> str:
    """With blanks as spaces, and no mark at the start, where it would join the text before it."""
    name = printable(written.translate(dict.fromkeys(map(ord, _BLANKS), " ")))
    return "".join(dropwhile(lambda c: c == " " or unicodedata.category(c)[0] == "M", name))


def _shapes(text: str) -> str:
    return "".join(c if c.isascii() else _shape(c) for c in text)


@lru_cache(maxsize=4096)
def _shape(character: str) -> str:
    """One stand-in for all that Unicode lists as confusable with `character`; ASCII if possible."""
    # The list pairs each character with a prototype, so its fellows are two steps away.
    near = _confusables(character)
    fellows = near.union({character}, *map(_confusables, near))
    if in_ascii := [fellow for fellow in fellows if fellow.isascii()]:
        is_upper = character.isupper()
        return min(in_ascii, key=lambda s: (len(s), not s.isalpha(), s.isupper() != is_upper, s))
    return min(fellows, key=lambda s: (-len(s), s))  # Spelled out, as its parts would be typed.


def _confusables(text: str) -> set[str]:
    # Imported late: it is slow to load, and names in ASCII have no need of it.
    from confusable_homoglyphs.confusables import (  # type: ignore[import-untyped]
        confusables_data,
    )

    # The data wraps right-to-left text in left-to-right marks.
    entries = confusables_data.get(text, []) + confusables_data.get(f"\u200e{text}\u200e", [])
    return {entry["c"].strip("\u200e") for entry in entries}


def distinct_name(wanted: str, others: Iterable[str]) -> str:
    """`wanted`, numbered if that is needed to tell it from the others.

    >>> distinct_name("tom", ["Tom", "Tom (2)"])
    'tom (3)'
    """
    taken = set(map(appearance, others))
    numbered = (f"{wanted} ({number})" for number in itertools.count(2))
    return next(n for n in itertools.chain([wanted], numbered) if appearance(n) not in taken)
