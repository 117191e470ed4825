"""A table's latest finished hand, which can be reviewed whatever has been dealt since."""

from collections.abc import Sequence
from typing import NamedTuple

from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages.requests import AskReview
from eights_protocol.names import seats_called
from eights_protocol.word_lists import and_list
from eights_server.table.seating import Seat


class SeatInHand(NamedTuple):
    match_id: int
    hand: int
    seat: int


class FinishedHand(NamedTuple):
    """It has the players as they sat then, since seats and names may have changed."""

    match_id: int
    number: int
    names: tuple[str, ...]
    owners: tuple[str | None, ...]  # Their keys.

    def seat_to_review(self, asker: str, request: AskReview, seats: Sequence[Seat]) -> SeatInHand:
        """`seats` are the table's as they are now."""
        hand = request.hand or self.number
        if hand > self.number:
            problem = f"hand {hand} is not finished; the latest to review is hand {self.number}"
            raise Refusal(Code.NO_REVIEW, problem)
        if request.player is not None:
            return SeatInHand(self.match_id, hand, self._seat_of(request.player, seats))
        if asker not in self.owners:
            raise Refusal(Code.NOT_SEATED, "you did not play that hand; say whose play to review")
        return SeatInHand(self.match_id, hand, self.owners.index(asker))

    def _seat_of(self, name: str, seats: Sequence[Seat]) -> int:
        for index in seats_called([seat.name for seat in seats], name):
            if (owner := seats[index].owner) and owner.key in self.owners:
                return self.owners.index(owner.key)
        if found := seats_called(self.names, name):
            return found[0]
        problem = f"{name[:40]!r} did not play that hand; {and_list(self.names)} did"
        raise Refusal(Code.NO_REVIEW, problem)
