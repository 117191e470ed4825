"""The score sheet, in sentences and as a grid, and what is still being played for."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from msgspec import Struct, structs

from eights_protocol.game.events import MatchOver
from eights_protocol.game.score_sheet import Game, Sheet
from eights_protocol.language import join, tr
from eights_protocol.messages.progress import Progress
from eights_protocol.text import with_commas
from eights_text.layout import aligned, cells, clip, pad
from eights_text.line import BLANK, Line, Part
from eights_text.match.narration import end_of, match_result
from eights_text.match_ending import how_the_match_ends
from eights_text.player_names import PlayerNames
from eights_text.sentences import game_range

SHORTEST_NAME = 8

# A Hollywood game may be over, or be one that the reader's next win enters.
Status = Literal["", "over", "next"]
_FOOTINGS: dict[Status, str] = {
    "": "",
    # Translators: Under the column of a game that has ended. Keep it very short.
    "over": tr("over", context="column"),
    # Translators: Under the column of a game in which your next win counts. Keep it very short.
    "next": tr("next", context="column"),
}


class Column(Struct, frozen=True):
    heading: str
    figures: tuple[str, ...]  # By side. A star marks the winner of a Hollywood game.
    status: Status = ""

    @property
    def footing(self) -> str:
        return _FOOTINGS[self.status]


class ScoreGrid(Struct, frozen=True):
    heading: str  # Above the names.
    sides: tuple[str, ...]
    columns: tuple[Column, ...]

    def split(self, across: int) -> Iterator["ScoreGrid"]:
        for first in range(0, len(self.columns), across):
            yield structs.replace(self, columns=self.columns[first : first + across])


def sides_on_sheet(names: PlayerNames, sheet: Sheet) -> list[tuple[int, ...]]:
    """Wins, places and a knockout list the leader first. Others do so only at the end."""
    rules = names.rules
    if rules.has_levels or (rules.scores_cards and not rules.is_knockout):
        return names.sides
    return ranked_sides(names, sheet)


def ranked_sides(names: PlayerNames, sheet: Sheet) -> list[tuple[int, ...]]:
    keys = sheet.ranking_keys(names.rules)
    return sorted(names.sides, key=lambda side: keys[side[0]], reverse=True)


def describe_scores(names: PlayerNames, progress: Progress) -> list[Line]:
    """All that the grid shows, for those who cannot see it."""

    def by_side(figures: tuple[int, ...]) -> str:
        return with_commas(names.beside(side, figures[side[0]]) for side in sides)

    sheet = progress.scores
    sides = (ranked_sides if has_ended(progress) else sides_on_sheet)(names, sheet)
    if not progress.table.rules.has_columns:
        # Translators: {scores} is "Ann 40, Bo 12".
        lines = [tr("Score: {scores}.", scores=by_side(sheet.totals))]
        if any(sheet.out_after):
            lines.append(tr("Knocked out: {names}.", names=names.of_all(sheet.knocked_out())))
        return [*map(Line, lines)]
    lines = [
        # Translators: {names} may be the label "You", so set it after a colon.
        tr(
            "Game {number} (over, won by {names}): {scores}.",
            number=game.number,
            names=names.of_all(game.winners),
            scores=by_side(game.scores),
        )
        if game.winners
        else tr("Game {number}: {scores}.", number=game.number, scores=by_side(game.scores))
        for game in sheet.games
    ]
    lines.append(tr("Games won: {scores}.", scores=by_side(sheet.games_won)))
    lines.append(tr("Total: {scores}.", scores=by_side(sheet.totals)))
    return [*map(Line, lines)]


def what_is_at_stake(progress: Progress) -> list[Line]:
    rules = progress.table.rules
    if has_ended(progress):
        return []
    if progress.table.last_hand:
        return (
            [] if progress.position.turn is None else [Line(tr("The match ends after this hand."))]
        )
    if not rules.has_columns:
        return [Line(how_the_match_ends(rules))]
    sentences = [tr("Games end at {target}.", target=rules.ends_at)]
    if games := next_win(progress):
        sentences.append(tr("Your next win counts in {games}.", games=game_range(games)))
    return [Line(join(" ", sentences))]


def next_win(progress: Progress) -> tuple[int, ...]:
    """The Hollywood games that the reader's next win would enter."""
    table = progress.table
    if table.seat is None or not table.rules.has_columns or has_ended(progress):
        return ()
    return progress.scores.next_win_enters(table.seat)


def points_just_scored(progress: Progress) -> tuple[int, ...]:
    """By seat, what this hand has added to the sheet; nothing until it is over."""
    return end.points if (end := end_of(progress.history)) else ()


def finished_hands(progress: Progress | None) -> int:
    return progress.hand_number - (not points_just_scored(progress)) if progress else 0


def has_ended(progress: Progress) -> bool:
    return isinstance(progress.history[-1], MatchOver)


def outcome(names: PlayerNames, progress: Progress) -> Line:
    """Who has won the match, or nothing while it goes on."""
    if not isinstance(end := progress.history[-1], MatchOver):
        return BLANK
    is_after_a_hand = bool(points_just_scored(progress))
    return match_result(names, end, was_last_hand=progress.table.last_hand and is_after_a_hand)


def score_grid(
    names: PlayerNames,
    sheet: Sheet,
    *,
    points: Sequence[int] = (),
    games: Sequence[Game] = (),
    next_win: Collection[int] = (),
    is_ranked: bool = False,
) -> ScoreGrid:
    """`points` are what a hand has just added. `games` may go back further than the sheet's."""
    rows = ranked_sides(names, sheet) if is_ranked else sides_on_sheet(names, sheet)
    seats, sides = [side[0] for side in rows], tuple(map(names.of_all, rows))

    def column(heading: str, by_seat: Sequence[int]) -> Column:
        return Column(heading, tuple(str(by_seat[seat]) for seat in seats))

    def game_column(game: Game) -> Column:
        figures = tuple(f"{'*' * (seat in game.winners)}{game.scores[seat]}" for seat in seats)
        status: Status = "over" if game.winners else "next" if game.number in next_win else ""
        return Column(str(game.number), figures, status)

    if names.rules.has_columns:
        summary = (
            column(tr("Won", context="column"), sheet.games_won),
            column(tr("Total", context="column"), sheet.totals),
        )
        return ScoreGrid(
            tr("Game", context="column"), sides, (*map(game_column, games or sheet.games), *summary)
        )
    score = column(
        tr("Wins", context="column")
        if names.rules.scoring == "wins"
        else tr("Score", context="column"),
        sheet.totals,
    )
    if start := names.rules.starting_level:
        levels = tuple(
            str(start - sheet.totals[seat] or tr("out", context="note")) for seat in seats
        )
        return ScoreGrid("", sides, (Column(tr("Level", context="column"), levels), score))
    columns = [score]
    if points:
        columns.insert(0, gains_column([points[seat] for seat in seats]))
    if any(sheet.out_after):
        hands = (sheet.out_after[seat] for seat in seats)
        when = tuple(tr("hand {number}", number=hand) if hand else "" for hand in hands)
        # Translators: Above the hand in which each player was knocked out.
        columns.append(Column(tr("Out in", context="column"), when))
    return ScoreGrid("", sides, tuple(columns))


def gains_column(points: Sequence[int]) -> Column:
    return Column(
        tr("Hand", context="column"), tuple(f"+{gain}" if gain else "" for gain in points)
    )


def draw_scores(names: PlayerNames, progress: Progress, width: int | None) -> list[Line]:
    points, games = points_just_scored(progress), next_win(progress)
    grid = score_grid(
        names, progress.scores, points=points, next_win=games, is_ranked=has_ended(progress)
    )
    return draw_grid(grid, width) + what_is_at_stake(progress)


def draw_grid(grid: ScoreGrid, width: int | None = None) -> list[Line]:
    """To fit a `width`, the oldest finished games give way first; the totals still count them."""
    labels = [Line(label) for label in (grid.heading, *grid.sides, "")]
    columns = list(grid.columns)
    if width is not None:
        while len(columns) > 1 and _width(columns) + SHORTEST_NAME > width:
            del columns[0 if columns[0].status == "over" else -1]
        labels = [clip(label, width - _width(columns)) for label in labels]
    heading, *body, footing = aligned(
        list(zip(labels, *map(_column_cells, columns), strict=True)), "<>"
    )
    return [Line(heading, tone="strong"), *body, *([footing] if footing else [])]


def _column_cells(column: Column) -> list[Part]:
    # Wide enough for a status, so that the columns stay in place from hand to hand.
    room = max(map(cells, _FOOTINGS.values()))
    return [pad(Line(" ", column.heading), room, ">"), *column.figures, column.footing]


def _width(columns: list[Column]) -> int:
    return sum(max(map(cells, _column_cells(column))) + 1 for column in columns)
