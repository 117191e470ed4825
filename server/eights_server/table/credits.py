"""Follows who holds each seat during a match and how they play it, for the standings."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from eights_protocol.game.record import Fault
from eights_protocol.game.rules import Rules
from eights_server.storage.formats import Credit, Stint
from eights_server.table.seating import Seat
from eights_server.table.standings_rule import FORFEITS, Finish, credit_for

MOST_EXCUSED_CLOCK_MOVES = 15  # Or a player could be briefly away for every turn.


class Credits:
    """`index` is a seat's, and `moves` is how many each seat has made in this match."""

    __slots__ = ("stints",)

    def __init__(self, stints: Iterable[Stint] = ()) -> None:
        self.stints = tuple(stints)

    @classmethod
    def for_seats(cls, seats: Sequence[Seat]) -> "Credits":
        return cls(Stint(s.owner.key, s.name, index) for index, s in enumerate(seats) if s.owner)

    def note_takeover(self, index: int, seat: Seat, moves: Sequence[int]) -> None:
        assert seat.owner
        self._update_holder(index, end_move=moves[index])
        latecomer = Stint(seat.owner.key, seat.name, index, True, moves[index])
        self.stints = (*self.stints, latecomer)

    def note_departure(self, index: int, name: str, fault: Fault, moves: Sequence[int]) -> None:
        self.note_fault(index, fault)
        self._update_holder(index, name=name, end_move=moves[index])

    def note_stand_in_move(self, index: int, seat: Seat, now: float) -> None:
        """A stand-in within the grace period is the host's choice, and so is always excused."""
        if not (holder := self._holder(index)):
            return
        may_excuse = seat.has_stand_in or holder.excused_moves < MOST_EXCUSED_CLOCK_MOVES
        if may_excuse and seat.is_briefly_away(now):
            self._update_holder(index, excused_moves=holder.excused_moves + 1)
        elif seat.is_there or seat.is_briefly_away(now):
            self._update_holder(index, stand_in_moves=holder.stand_in_moves + 1)
        else:  # The absence has turned out not to be brief.
            moves = holder.stand_in_moves + holder.excused_moves + 1
            self._update_holder(index, stand_in_moves=moves, excused_moves=0)

    def note_fault(self, index: int, fault: Fault) -> None:
        if (holder := self._holder(index)) and holder.fault not in FORFEITS:
            self._update_holder(index, fault=fault)

    def note_stalling(self, index: int, *, driven_off: int) -> None:
        self.note_fault(index, "stalled")
        self._update_holder(driven_off, was_stalled=True)

    def note_host(self, index: int) -> None:
        self._update_holder(index, was_host=True)

    def has_rivals(self, rules: Rules) -> bool:
        """Whether players, and not only house bots, have been on different sides."""
        return len({rules.side(stint.seat) for stint in self.stints}) > 1

    def settle(self, finish: Finish, names: Sequence[str]) -> list[Credit]:
        """One credit for each player. Of two stints, a fault stands, and otherwise a win."""
        for index, name in enumerate(names):
            self._update_holder(index, name=name)
        each = filter(None, (credit_for(stint, self.stints, finish) for stint in self.stints))
        by_player: dict[str, Credit] = {}
        for credit in each:
            earlier = by_player.get(credit.key, credit)
            by_player[credit.key] = max(earlier, credit, key=_precedence)
        return list(by_player.values())

    def _holder(self, index: int) -> Stint | None:
        return next((s for s in self.stints if s.seat == index and s.end_move is None), None)

    def _update_holder(self, index: int, **changes: object) -> None:
        holder = self._holder(index)
        self.stints = tuple(
            structs.replace(s, **changes) if s is holder else s for s in self.stints
        )


def _precedence(credit: Credit) -> tuple[bool, bool, bool]:
    return credit.outcome == "forfeited", credit.fault is not None, credit.outcome == "won"
