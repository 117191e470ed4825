"""When a table must next act by itself: deal, move for a house bot, end a turn, or close."""

from math import inf

from eights_protocol import limits
from eights_protocol.game.hand import Hand
from eights_protocol.table_settings import TableSettings
from eights_server.table.seating import Seating

# Multiples of the table's pace.
BETWEEN_HANDS = 5  # Time to read the sheet.
WITHIN_A_TURN = 0.25  # A run of draws, or a set, reads as one turn.

OWNERLESS_PACE = 0.01  # House bots with only spectators would otherwise spin a core.


class Timers:
    __slots__ = ("_turn_began", "_updated", "absence_due", "is_turn_overdue", "paused_since")

    def __init__(self, now: float) -> None:
        self.paused_since: float | None = now  # Since when nobody has attended the table.
        self.absence_due = inf  # When a grace period ends or, if it is paused, the table closes.
        self.is_turn_overdue = False  # A house bot plays the rest of this turn.
        self._updated = self._turn_began = now

    def restart(self, now: float) -> None:
        self._updated = self._turn_began = now

    def note_update(self, hand: Hand, now: float) -> None:
        self._updated = now
        if not (hand.drawn_this_turn or hand.set_so_far):
            self._turn_began, self.is_turn_overdue = now, False

    def note_overdue(self) -> None:
        self.is_turn_overdue = True

    def note_attendance(self, is_attended: bool, now: float) -> bool:
        """Pause or go on. Returns whether a pause has ended."""
        was_paused = self.paused_since is not None
        if was_paused and is_attended:
            self.paused_since, self.is_turn_overdue = None, False
            self.restart(now)
        elif not was_paused and not is_attended:
            self.paused_since = now
        return was_paused and is_attended

    def plan_for_absences(self, seating: Seating, *, is_playing: bool) -> None:
        if self.paused_since is None:
            self.absence_due = min((seat.grace_ends for seat in seating.seats), default=inf)
        elif is_playing and seating.owners:
            self.absence_due = self.paused_since + limits.PAUSED_MATCH_TIMEOUT
        else:
            self.absence_due = self.paused_since + limits.IDLE_TABLE_TIMEOUT

    def step_due(self, hand: Hand, seating: Seating, settings: TableSettings) -> float:
        """When the next deal or house bot's move is due, or the turn clock runs out."""
        if self.paused_since is not None:
            return inf
        if not hand.legal:
            return self._updated + BETWEEN_HANDS * settings.pace
        if self.is_turn_overdue or seating.seats[hand.turn].bot:
            pace = settings.pace or (0 if seating.owners else OWNERLESS_PACE)
            return self._updated + pace * (
                WITHIN_A_TURN if hand.drawn_this_turn or hand.set_so_far else 1
            )
        return self._turn_began + settings.turn_clock if settings.turn_clock else inf
