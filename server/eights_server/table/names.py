"""Keeps the names at a table apart, and finds the one that a host means."""

import itertools
from collections.abc import Iterable, Sequence

from eights_protocol.names import appearance

BOT_NAMES = ("West", "North", "East", "South", "Clover", "Pip", "Trey", "Deuce")


def distinct_name(wanted: str, others: Iterable[str]) -> str:
    """`wanted`, numbered if that is needed to tell it from the others.

    >>> distinct_name("tom", ["Tom", "Tom (2)"])
    'tom (3)'
    """
    taken = set(map(appearance, others))
    numbered = (f"{wanted} ({number})" for number in itertools.count(2))
    return next(n for n in itertools.chain([wanted], numbered) if appearance(n) not in taken)


def bot_name(others: Sequence[str]) -> str:
    taken = set(map(appearance, others))
    return distinct_name(next((n for n in BOT_NAMES if appearance(n) not in taken), "Bot"), others)


def index_of_name(name: str, names: Sequence[str]) -> int | None:
    """The very name if it is there, or else the first that looks like it."""
    if name in names:
        return names.index(name)
    return next((i for i, other in enumerate(names) if appearance(other) == appearance(name)), None)
