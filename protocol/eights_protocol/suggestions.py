"""Offers the word that someone probably meant."""

from collections.abc import Iterable


def nearest(word: str, known: Iterable[str]) -> str:
    """A clause that offers the closest known word, or nothing if none is close.

    >>> nearest("jokres", ["jokers", "pack"])
    ' (did you mean jokers?)'
    """
    from difflib import get_close_matches  # Only a mistake needs it, so a start does not wait.

    matches = get_close_matches(word[:40], list(known), n=1)
    return f" (did you mean {matches[0]}?)" if matches else ""
