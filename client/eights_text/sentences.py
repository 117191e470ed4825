"""Small pieces that many sentences share."""

from collections.abc import Sequence

from eights_protocol.language import capitalised, join, tr, worded
from eights_protocol.text import printable, with_commas

_ORDINALS = (
    # Translators: These stand before names, as in "Places: 1st Ann, 2nd Bo".
    tr("1st", context="place"),
    tr("2nd", context="place"),
    tr("3rd", context="place"),
    tr("4th", context="place"),
    tr("5th", context="place"),
    tr("6th", context="place"),
    tr("7th", context="place"),
    tr("8th", context="place"),
)
_PLACES = (
    # Translators: These fill {place}, as in "{name} goes out in {place}".
    tr("1st place"),
    tr("2nd place"),
    tr("3rd place"),
    tr("4th place"),
    tr("5th place"),
    tr("6th place"),
    tr("7th place"),
    tr("8th place"),
)


def counted(count: float, noun: str) -> str:
    """Only for output that stays English."""
    return f"{count:.10g} {noun}{'' if count == 1 else 's'}"


def ordinal(place: int) -> str:
    """For a place at a table."""
    return _ORDINALS[place - 1]


def finishing_place(place: int) -> str:
    return _PLACES[place - 1]


def sentence(problem: object) -> str:
    """An error or its message for the reader: printable, with a capital and a full stop.

    An option keeps its spelling.
    """
    text = printable(worded(problem))
    if "_" not in text.partition(" ")[0]:
        text = worded(capitalised(text))
    return text if text.endswith((".", "?", "!")) else f"{text}."


def in_a_row(*sentences: str) -> str:
    """Those that are empty are left out."""
    return join(" ", filter(None, sentences))


def with_notes(text: str, notes: Sequence[str]) -> str:
    """
    >>> with_notes("Ann", ["host", "away"])
    'Ann (host, away)'
    """
    return tr("{text} ({notes})", text=text, notes=with_commas(notes)) if notes else text


def direction_word(direction: int) -> str:
    return tr("clockwise") if direction == 1 else tr("anticlockwise")


def game_range(numbers: Sequence[int]) -> str:
    """Consecutive Hollywood games: "game 2", "games 1-3"."""
    if len(numbers) == 1:
        # Translators: A game is one column of Hollywood scoring. This goes in a place {games}.
        return tr("game {number}", number=numbers[0])
    return tr("games {first}-{last}", first=numbers[0], last=numbers[-1])


def time_ago(seconds: float) -> str:
    minutes = int(seconds // 60)
    if days := minutes // (24 * 60):
        return tr("{count} day ago", "{count} days ago", count=days)
    if hours := minutes // 60:
        return tr("{count} hour ago", "{count} hours ago", count=hours)
    if minutes:
        return tr("{count} minute ago", "{count} minutes ago", count=minutes)
    return tr("just now")
