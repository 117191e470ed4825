"""How much of a turn's time is left. The server does not say, so it is timed from the news."""

from time import monotonic

from eights_client.match_progress import Progress
from eights_protocol.game.events import Drew
from eights_protocol.messages.replies import TableInfo
from eights_web.views.parts import View


class TurnClock:
    def __init__(self) -> None:
        self._began: float | None = None  # None if the turn began before the page connected.
        self._paused_at = monotonic()

    def take_table(self, before: TableInfo, table: TableInfo) -> None:
        if before.turn_clock != table.turn_clock:
            self._began = self._paused_at = monotonic()
        elif table.paused and not before.paused:
            self._paused_at = monotonic()
        elif before.paused and not table.paused and self._began is not None:
            self._began += monotonic() - self._paused_at

    def take_progress(self, progress: Progress, *, is_live: bool) -> None:
        last, position = progress.history[-1], progress.position
        has_drawn = isinstance(last, Drew) and not last.owed and last.seat == position.turn
        if not is_live:
            self._began = None
        elif not (has_drawn or position.in_set):
            self._began = monotonic()

    def view(self, table: TableInfo, progress: Progress | None) -> View | None:
        turn = progress.position.turn if progress and table.state == "playing" else None
        if turn is None or not table.turn_clock or table.paused or table.players[turn].bot:
            return None
        left = None if self._began is None else self._began + table.turn_clock - monotonic()
        return {"seconds": table.turn_clock, "left": left}
