"""A table's latest finished hand, which can be reviewed whatever has been dealt since."""

from typing import NamedTuple

from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages.requests import AskReview


class SeatInHand(NamedTuple):
    match_id: int
    hand: int
    seat: int


class FinishedHand(NamedTuple):
    match_id: int
    number: int
    owners: tuple[str | None, ...]  # Their keys, by seat. Seats may change after the match.

    def seat_to_review(self, asker: str, request: AskReview) -> SeatInHand:
        hand, seat = request.hand or self.number, request.seat
        if hand > self.number:
            problem = f"hand {hand} is not finished; the latest to review is hand {self.number}"
            raise Refusal(Code.NO_REVIEW, problem)
        if seat is None:
            if asker not in self.owners:
                raise Refusal(
                    Code.NOT_SEATED, "you did not play that hand; say whose play to review"
                )
            seat = self.owners.index(asker)
        if seat >= len(self.owners):
            raise Refusal(Code.NO_REVIEW, f"that hand had only {len(self.owners)} seats")
        return SeatInHand(self.match_id, hand, seat)
