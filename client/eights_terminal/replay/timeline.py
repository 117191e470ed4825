"""The positions of a recorded match, in order. Any of them can be reached at once."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import structs

from eights_protocol.game.match import Match
from eights_protocol.game.record import Record
from eights_protocol.game.record.positions import RecordedHand
from eights_protocol.game.record.replay import ReplayedHand, Replayer, replay_hand


class Place(NamedTuple):
    """The position just before a move. One more than a hand's last move is the hand's end."""

    hand: int
    move: int


START = Place(1, 1)


class Timeline:
    def __init__(self, record: Record, replayer: Replayer, hands: Iterable[ReplayedHand]) -> None:
        """`hands` are the replayer's, perhaps behind a progress bar. They may raise BadRecord."""
        self.record = record
        self.rules = replayer.rules
        self._hands = [RecordedHand.of(record, self.rules, hand) for hand in hands]
        self.replayer = replayer  # It now has the result.

    @property
    def end(self) -> Place:
        return self.end_of(len(self._hands))

    def hand(self, number: int) -> RecordedHand:
        return self._hands[number - 1]

    def hands_of(self, seat: int, name: str) -> list[int]:
        """The numbers of the hands that were dealt to that player in that seat."""
        dealt = (hand for hand in self._hands if hand.is_dealt_in(seat))
        holders = self.record.holders_by_name()
        return [hand.number for hand in dealt if holders[seat, hand.players[seat]] == (seat, name)]

    def end_of(self, hand: int) -> Place:
        return Place(hand, len(self.hand(hand).written.moves) + 1)

    def stepped(self, place: Place, steps: int) -> Place:
        """That many positions later or earlier, through the deals and no further than the ends."""
        hand, move = place.hand, place.move + steps
        while move < 1 and hand > 1:
            hand -= 1
            move += self.end_of(hand).move
        while move > self.end_of(hand).move and hand < self.end.hand:
            move -= self.end_of(hand).move
            hand += 1
        return max(START, min(Place(hand, move), self.end))

    def replayed_to(self, place: Place) -> tuple[Match, ReplayedHand]:
        """The match at `place`, and its hand up to there."""
        hand = self.hand(place.hand)
        match, written = hand.deal(), hand.written
        movers = [mover for mover in written.movers if mover.move < place.move]
        so_far = structs.replace(written, moves=written.moves[: place.move - 1], movers=movers)
        return match, structs.replace(replay_hand(match, so_far), players=hand.players)
