"""The score sheet as a grid: a row for each side, and a column for each Hollywood game."""

from eights_client.match_progress import Progress
from eights_client.terminal.console import Line
from eights_client.terminal.scene import Scene
from eights_client.terminal.scores import next_win, outlook
from eights_client.text.widths import cells, clip, pad
from eights_protocol.game.events import HandOver

SHORTEST_NAME = 8

_Column = list[str]  # A heading, a cell for each side, and a footing.


def draw_sheet(scene: Scene, progress: Progress, width: int) -> list[Line]:
    is_hollywood = progress.table.rules.scoring == "hollywood"
    columns = (_game_columns if is_hollywood else _score_columns)(scene, progress)
    names = ["Game" if is_hollywood else "", *map(scene.names, scene.sides), ""]
    # The oldest finished games give way first; the last two columns still count them.
    while len(columns) > 1 and _width(columns) + SHORTEST_NAME > width:
        del columns[0 if columns[0][-1] == "over" else -1]
    room = min(max(map(cells, names)), width - _width(columns))
    rows = [
        pad(clip(name, room), room)
        + "".join(column[row].rjust(_width([column])) for column in columns)
        for row, name in enumerate(names)
    ]
    heading, *body, footing = (row.rstrip() for row in rows)
    lines = [Line(heading, "strong"), *map(Line, body)]
    if footing:
        lines.append(Line(footing))
    return lines + outlook(scene, progress)


def _width(columns: list[_Column]) -> int:
    return sum(max(map(len, column)) + 1 for column in columns)


def _column(scene: Scene, heading: str, figures: tuple[int, ...]) -> _Column:
    return [f" {heading}", *(str(figures[side[0]]) for side in scene.sides), ""]


def _score_columns(scene: Scene, progress: Progress) -> list[_Column]:
    columns = [_column(scene, "Score", progress.scores.totals)]
    for event in progress.history[-2:]:
        if isinstance(event, HandOver):
            gains = (event.points[side[0]] for side in scene.sides)
            columns.insert(0, [" Hand", *(f"+{gain}" if gain else "" for gain in gains), ""])
    return columns


def _game_columns(scene: Scene, progress: Progress) -> list[_Column]:
    sheet, entered = progress.scores, next_win(scene, progress)
    games = [
        [
            f"{game.number:>4}",
            *(f"{'*' * (side[0] in game.winners)}{game.scores[side[0]]}" for side in scene.sides),
            "over" if game.winners else "next" if game.number in entered else "",
        ]
        for game in sheet.games
    ]
    return [*games, _column(scene, "Won", sheet.games_won), _column(scene, "Total", sheet.totals)]
