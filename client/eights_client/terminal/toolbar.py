"""The prompt's words and the toolbar under it, both computed from the scene."""

import math
from collections.abc import Iterator

from eights_client.match_progress import Progress
from eights_client.terminal.scene import Scene
from eights_client.terminal.scores import next_win
from eights_client.text.english import game_range
from eights_client.text.widths import cells, clip

LONGEST_NAME = 12

# When the toolbar is too narrow, the parts that matter least are dropped first.
_TIP, _PRESET, _HAND, _NEXT_WIN, _CODE, _SCORE, _STATE = range(7)
_Part = tuple[int, str]


def prompt_text(scene: Scene) -> str:
    if not scene.connected:
        return "offline> "
    if scene.picking:
        return "suit> "
    if scene.legal:
        return "your turn> "
    if scene.table is None:
        return "> " if scene.solo else "lobby> "
    if scene.seat is None:
        return "watching> "
    return "waiting> " if scene.is_playing else "table> "


def toolbar_text(scene: Scene, width: int, now: float) -> str:
    parts = [*_parts(scene, now), (_TIP, "Tab completes")]
    while cells(text := " " + " · ".join(part for _, part in parts)) > width and len(parts) > 1:
        parts.remove(min(parts))
    return clip(text, width)


def _parts(scene: Scene, now: float) -> Iterator[_Part]:
    table, progress = scene.table, scene.progress
    if table:
        if not scene.solo:
            yield _CODE, table.code
        yield _PRESET, table.rules.preset
    if progress:
        yield _HAND, f"hand {progress.hand_number}"
    if state := _state(scene, now):
        yield _STATE, state
    if progress:
        yield _SCORE, _score(scene, progress)
        if games := next_win(scene, progress):
            yield _NEXT_WIN, f"next win counts in {game_range(games)}"


def _state(scene: Scene, now: float) -> str:
    table = scene.table
    if not scene.connected:
        return "reconnecting"
    if table is None:
        return "" if scene.solo else "lobby"
    if not scene.is_playing:
        return "match over" if table.state == "over" else "not started"
    if scene.turn is None:
        return "dealing"
    whose = "your" if scene.turn == scene.seat else f"{_short_name(scene, scene.turn)}'s"
    if not table.turn_clock or table.players[scene.turn].bot:
        return f"{whose} turn"
    if scene.turn_began is None:
        return f"{whose} turn, on the clock"
    left = scene.turn_began + table.turn_clock - now
    return f"{whose} turn {max(0, math.ceil(left)) if math.isfinite(left) else 0}s"


def _score(scene: Scene, progress: Progress) -> str:
    """The user's score in each running game; for a spectator, the leader's."""
    sheet = progress.scores
    seat = sheet.leaders(progress.table.rules)[0] if scene.seat is None else scene.seat
    scores = [game.scores[seat] for game in sheet.running] or [sheet.totals[seat]]
    return f"{_short_name(scene, seat)} {'/'.join(map(str, scores))}"


def _short_name(scene: Scene, seat: int) -> str:
    return clip(scene.name(seat), LONGEST_NAME)
