"""Seats that are taken, given up or moved, and what each such change means for the match."""

from collections.abc import Sequence

from eights_protocol import limits
from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.messages.replies import Left
from eights_server.table import request_checks as checks
from eights_server.table.credits import Departure
from eights_server.table.match_flow import MatchFlow
from eights_server.table.people import People
from eights_server.table.seat_changes import SeatChanges
from eights_server.table.seating import Seat, Seating, Visitor


class Placement:
    """`code` is the table's, for the messages that name it."""

    def __init__(
        self, seating: Seating, people: People, seat_changes: SeatChanges, flow: MatchFlow
    ) -> None:
        self._seating = seating
        self._people = people
        self._seat_changes = seat_changes
        self._flow = flow

    def why_no_seat(self, code: str, key: str | None) -> Refusal | None:
        """Why there is none for `key`, or for a house bot if that is None."""
        if self._flow.state == "playing":
            return Refusal(
                Code.MATCH_IN_PROGRESS, tr("a match is being played at {code}", code=code)
            )
        return self._people.why_no_seat(self._flow.settings.seats, key)

    def sit(self, visitor: Visitor) -> None:
        self._people.sit(visitor)
        self.clear_match()

    def seat_those_in_line(self, code: str) -> None:
        """After a match they are seated only by `start`, unless nobody is left to send that."""
        if self._flow.state == "waiting" or not self._seating.owners:
            for visitor in self._people.wanting_seats():
                if not self.why_no_seat(code, visitor.key):
                    self.sit(visitor)

    def add_bot(self, code: str, written_level: str) -> None:
        level = checks.bot_level(written_level)
        if refusal := self.why_no_seat(code, None):
            raise refusal
        self._people.add_bot(level)
        self.clear_match()

    def arrange(self, order: Sequence[int]) -> None:
        if self._flow.state == "playing":
            raise Refusal(Code.MATCH_IN_PROGRESS, tr("you can't change seats during a match"))
        self._seat_changes.arrange(order)
        self.clear_match()

    def give_seat(self, index: int, name: str) -> None:
        self._flow.dealer.running_match()
        if self._flow.credits.takeovers >= limits.MAX_TAKEOVERS:
            problem = tr(
                "seats have changed hands {count} time; start a new match",
                "seats have changed hands {count} times; start a new match",
                count=limits.MAX_TAKEOVERS,
            )
            raise Refusal(Code.BAD_REQUEST, problem)
        self._seat_changes.promise_seat(index, name)

    def leave(self, code: str, key: str, now: float) -> None:
        self._dismiss(key, Left("left", tr("you left table {code}", code=code)), "left", now)

    def remove(self, code: str, name: str, now: float) -> None:
        if key := self._people.bar_if_gone(name):
            self._flow.note_removal(key)
            return
        who = self._people.find(name)
        if who is self._seating.host:
            raise Refusal(Code.BAD_REQUEST, tr("you can't remove yourself; leave instead"))
        if removed := who.owner if isinstance(who, Seat) else who:
            if removed.key == self._seating.host_key and removed.is_person:
                raise Refusal(
                    Code.BAD_REQUEST, tr("{name} is the host, and can't be removed", name=who.name)
                )
            self._people.bar(removed.key)
            why = Left("removed", tr("the host removed you from table {code}", code=code))
            self._dismiss(removed.key, why, "removed", now)
        elif self._flow.state == "playing":
            raise Refusal(Code.MATCH_IN_PROGRESS, tr("you can't remove a house bot during a match"))
        elif isinstance(who, Seat):
            self._people.vacate(who, self._flow.state, is_removed=True)

    def clear_match(self) -> None:
        """Forget a finished match, since its seats or rules are changing."""
        self._flow.clear()
        self._seating.seats = self._seating.staying

    def _dismiss(self, key: str, why: Left, how: Departure, now: float) -> None:
        self._people.send_away(key, why)
        if seat := self._seating.seat_of(key):
            self._flow.note_departure(seat, how, now)
            self._people.vacate(seat, self._flow.state, is_removed=how == "removed")
        elif how == "removed":
            self._flow.note_removal(key)
