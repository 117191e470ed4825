"""When a match next moves by itself: the next deal, a house bot's move, or the turn clock."""

from math import inf

from eights_protocol import limits
from eights_protocol.game.hand import Hand
from eights_protocol.table_settings import TableSettings
from eights_server.table.seating import Seating

# Multiples of the table's pace.
BETWEEN_HANDS = 5  # Time to read the sheet, for people whose clients cannot say that they have.
WITHIN_A_TURN = 0.25  # A run of draws, or a set, reads as one turn.

OWNERLESS_PACE = 0.01  # House bots with only spectators would otherwise spin a core.


class Timers:
    __slots__ = ("_turn_began", "_updated", "is_turn_overdue", "paused_since")

    def __init__(self, now: float, *, is_paused: bool) -> None:
        self.paused_since = now if is_paused else None  # By the host.
        self.is_turn_overdue = False  # A house bot plays the rest of this turn.
        self._updated = self._turn_began = now

    def restart(self, now: float) -> None:
        self._updated = self._turn_began = now
        if self.paused_since is not None:
            self.paused_since = now

    def note_update(self, hand: Hand, now: float) -> None:
        self._updated = now
        if not (hand.drawn_this_turn or hand.set_so_far):
            self._turn_began, self.is_turn_overdue = now, False

    def pause(self, now: float) -> None:
        self.paused_since = now

    def resume(self, now: float) -> None:
        """Every clock goes on from where it stood."""
        if self.paused_since is not None:
            self._updated += now - self.paused_since
            self._turn_began += now - self.paused_since
            self.paused_since = None

    def seconds_waited(self, now: float) -> float:
        """For the end of the pause, or else for the turn."""
        return now - (self._turn_began if self.paused_since is None else self.paused_since)

    def step_due(self, hand: Hand, seating: Seating, settings: TableSettings) -> float:
        if self.paused_since is not None:
            return inf
        if not hand.legal:
            return self._updated + _wait_between_hands(seating, settings.pace)
        if self.is_turn_overdue or seating.seats[hand.turn].bot:
            pace = settings.pace or (0 if seating.owners else OWNERLESS_PACE)
            is_mid_turn = hand.drawn_this_turn or hand.set_so_far
            return self._updated + pace * (WITHIN_A_TURN if is_mid_turn else 1)
        return self._turn_began + settings.turn_clock if settings.turn_clock else inf


def _wait_between_hands(seating: Seating, pace: float) -> float:
    if pace and any(seat.is_reading for seat in seating.seats):
        return max(limits.READING_TIMEOUT, BETWEEN_HANDS * pace)
    people = [
        seat.owner for seat in seating.seats if seat.owner and seat.is_there and seat.is_person
    ]
    have_all_read = people and all(person.reads_results for person in people)
    return 0 if have_all_read else BETWEEN_HANDS * pace
