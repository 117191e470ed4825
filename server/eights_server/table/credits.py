"""Who gets a win or a loss in the standings for a match. docs/standings.md states the rule.

This is apart from the match's own winners, which the cards alone decide.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from msgspec import structs

from eights_protocol.game.match import Match
from eights_protocol.game.record import Fault
from eights_server.storage.formats import Credit, Stint
from eights_server.table.seating import Seat

# A match is played out, or its host stops it, or nobody comes back to it, or the server needs its
# room.
Ending = Literal["played_out", "stopped", "abandoned", "evicted"]

_FORFEITS = ("left", "stalled", "removed_leader")


class Credits:
    """Follows who holds each seat. `moves` is always how many each seat has made in this match."""

    __slots__ = ("stints",)

    def __init__(self, stints: Iterable[Stint] = ()) -> None:
        self.stints = tuple(stints)

    @classmethod
    def for_seats(cls, seats: Sequence[Seat]) -> "Credits":
        return cls(Stint(s.owner.key, s.name, index) for index, s in enumerate(seats) if s.owner)

    def note_takeover(self, index: int, seat: Seat, moves: Sequence[int]) -> None:
        assert seat.owner
        self._change(index, end_move=moves[index])
        latecomer = Stint(seat.owner.key, seat.name, index, True, moves[index])
        self.stints = (*self.stints, latecomer)

    def note_departure(self, index: int, name: str, fault: Fault, moves: Sequence[int]) -> None:
        self._change(index, name=name, fault=fault, end_move=moves[index])

    def note_stand_in_move(self, index: int, *, is_excused: bool) -> None:
        counter = "excused_moves" if is_excused else "stand_in_moves"
        self._replace(index, lambda s: structs.replace(s, **{counter: getattr(s, counter) + 1}))

    def note_fault(self, index: int, fault: Fault) -> None:
        self._change(index, fault=fault)

    def note_host(self, index: int) -> None:
        self._change(index, was_host=True)

    def settle(
        self, match: Match, seats: Sequence[Seat], moves: Sequence[int], ending: Ending
    ) -> list[Credit]:
        has_result = match.has_score or ending in ("played_out", "abandoned")
        hosts = {s.seat for s in self.stints if s.was_host}
        # An endless match has no other end, so there one finished game is as good as the target.
        is_short = ending == "stopped" and not (match.is_endless and any(match.sheet.games_won))
        credits: dict[str, Credit] = {}
        for stint in self.stints:
            is_open = stint.end_move is None
            held = (
                moves[stint.seat] if stint.end_move is None else stint.end_move
            ) - stint.first_move
            held_most = 2 * held > moves[stint.seat] or (is_open and not stint.is_latecomer)
            fault = stint.fault
            if not (fault or (has_result and (held_most or not stint.is_latecomer))):
                continue
            is_winner = has_result and held_most and stint.seat in match.winners
            if is_winner and not fault:
                if ending in ("abandoned", "evicted"):
                    fault = "abandoned"
                elif is_short and hosts.intersection(match.rules.side(stint.seat)):
                    fault = "stopped"
                elif _was_mostly_stood_in_for(stint, held):
                    fault = "stood_in"
            name = seats[stint.seat].name if is_open else stint.name
            credit = Credit(stint.key, name, stint.seat, _outcome(is_winner, fault), fault)
            earlier = credits.get(stint.key)
            if not earlier or not (earlier.fault or earlier.outcome == "won") or stint.fault:
                credits[stint.key] = credit
        return list(credits.values())

    def _change(self, index: int, **changes: object) -> None:
        self._replace(index, lambda stint: structs.replace(stint, **changes))

    def _replace(self, index: int, changed: Callable[[Stint], Stint]) -> None:
        """The stint of whoever holds that seat now, if anyone does."""
        self.stints = tuple(
            changed(s) if s.seat == index and s.end_move is None else s for s in self.stints
        )


def _was_mostly_stood_in_for(stint: Stint, held: int) -> bool:
    own = held - stint.stand_in_moves - stint.excused_moves
    return stint.stand_in_moves > own or (held > 0 and own <= 0)


def _outcome(is_winner: bool, fault: Fault | None) -> Literal["won", "lost", "forfeited"]:
    if fault in _FORFEITS:
        return "forfeited"
    return "won" if is_winner and not fault else "lost"
