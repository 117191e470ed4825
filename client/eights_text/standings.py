"""The standings, an evening's tally and two players' meetings: as a grid, and as lines of text."""

from msgspec import Struct

from eights_protocol.language import join, percent, tr, worded
from eights_protocol.messages.replies import Standing, Standings
from eights_protocol.text import listed, printable
from eights_text.layout import aligned, cells, clip, pad
from eights_text.line import Line, Part
from eights_text.sentences import with_notes

TITLE = tr("Standings")
HEADINGS = (
    tr("player", context="column"),
    # Translators: Matches won.
    tr("won", context="column"),
    # Translators: Matches played.
    tr("played", context="column"),
    # Translators: The percentage of matches won.
    tr("share", context="column"),
    tr("rating", context="column"),
)
PROVISIONAL_NOTE = tr("A rating with ? is still uncertain. Only matches between people change it.")
SHORTEST_NAME = 8
NAMES_IN_TALLY = 8


class StandingsGrid(Struct, frozen=True):
    title: str
    rows: tuple[tuple[str, ...], ...]  # Under HEADINGS. All but the first cell are figures.
    notes: tuple[str, ...]


def standings_grid(standings: Standings, title: str) -> StandingsGrid:
    rows = standings.rows
    if not rows:
        return StandingsGrid(tr("{title}: no match has counted yet.", title=title), (), ())
    notes = [tr("{count} match", "{count} matches", count=standings.matches)]
    if standings.players > len(rows):
        notes.append(
            tr(
                "{shown} of {count} player",
                "{shown} of {count} players",
                shown=len(rows),
                count=standings.players,
            )
        )
    return StandingsGrid(
        with_notes(title, notes),
        tuple(map(_cells, rows)),
        (PROVISIONAL_NOTE,) if any(row.provisional for row in rows) else (),
    )


def standings_lines(standings: Standings, title: str = TITLE, width: int = 80) -> list[Line]:
    grid = standings_grid(standings, title)
    if not grid.rows:
        return [Line(grid.title)]
    rows = [HEADINGS, *grid.rows]
    # A settled rating leaves the place of the ? empty, so that the decimal points line up.
    padded: list[tuple[Part, ...]] = [
        ("", *row[1:-1], Line(row[-1], "" if row[-1].endswith("?") else " ")) for row in rows
    ]
    figures = aligned(padded, "<>", gap=2)
    room = max(SHORTEST_NAME, width - 2 - max(map(cells, figures)))
    room = min(room, max(cells(row[0]) for row in rows))
    lines = [
        Line("  ", pad(clip(row[0], room), room), rest)
        for row, rest in zip(rows, figures, strict=True)
    ]
    return [Line(grid.title, tone="strong"), *lines, *map(Line, grid.notes)]


def tally_line(tonight: Standings) -> Line:
    """Tonight's wins in one sentence, for the end of a match. It is blank if none has counted.

    >>> rows = Standing("Ann", 3, 2, 4.0, True), Standing("Bo", 2, 1, 1.0, True, you=True)
    >>> tally_line(Standings(rows, players=2, matches=3)).text
    'Wins tonight: Ann 2 of 3 and you 1 of 2.'
    """
    if not tonight.rows:
        return Line()
    shown = [row for index, row in enumerate(tonight.rows) if index < NAMES_IN_TALLY or row.you]
    wins = [
        # Translators: An item of "Wins tonight": matches won, out of those played.
        tr("you {won} of {played}", won=row.won, played=row.played)
        if row.you
        else tr("{name} {won} of {played}", name=_name(row), won=row.won, played=row.played)
        for row in shown
    ]
    if (rest := tonight.players - len(shown)) > 0:
        # Translators: It ends a list of players.
        wins.append(tr("{count} more", "{count} more", context="players", count=rest))
    return Line(tr("Wins tonight: {wins}.", wins=listed(wins)))


def head_to_head_line(meetings: Standings) -> Line:
    """
    >>> rows = Standing("Ann", 5, 3, 4.0, True), Standing("Bo", 5, 1, 1.0, True, you=True)
    >>> head_to_head_line(Standings(rows, players=2, matches=5)).text
    'In 5 matches together, Ann won 3 and you won 1.'
    """
    if not meetings.matches:
        others = listed(_name(row) for row in meetings.rows if not row.you)
        if any(row.you for row in meetings.rows):
            return Line(tr("No match has counted for both you and {name}.", name=others))
        return Line(tr("No match has counted for both {names}.", names=others))
    wins = listed(
        # Translators: An item of {wins} in "In 5 matches together, {wins}."
        tr("you won {count}", "you won {count}", count=row.won)
        if row.you
        else tr("{name} won {count}", "{name} won {count}", name=_name(row), count=row.won)
        for row in meetings.rows
    )
    return Line(
        tr(
            "In {count} match together, {wins}.",
            "In {count} matches together, {wins}.",
            count=meetings.matches,
            wins=wins,
        )
    )


def _name(row: Standing) -> str:
    return printable(worded(row.shown_name))


def _cells(row: Standing) -> tuple[str, ...]:
    rating = tr("{rating:.1f}", rating=round(row.rating, 1) or 0.0)  # Never "-0.0".
    return (
        with_notes(_name(row), [tr("you", context="note")] * row.you),
        str(row.won),
        str(row.played),
        percent(round(100 * row.won / row.played)) if row.played else "-",
        join("", [rating, "?" * row.provisional]),
    )
