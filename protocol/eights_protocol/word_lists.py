"""Joins words as a sentence lists them."""

from collections.abc import Sequence


def and_list(items: Sequence[str]) -> str:
    """
    >>> and_list(["Ann", "Bo", "Cy"])
    'Ann, Bo and Cy'
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
