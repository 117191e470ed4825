"""Who plays the next match, and what stops it from being dealt.

`start` carries the plan out and every `table` message shows it, so the two cannot disagree.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

from msgspec import Struct

from eights_protocol.errors import BadRules, Code, Refusal
from eights_protocol.game.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from eights_protocol.language import tr
from eights_protocol.messages.replies import NextDeal, TableState
from eights_protocol.table_settings import TableSettings
from eights_protocol.text import listed
from eights_server.table.seating import Seat, Seating, Visitor


class LineUp(Struct):
    """The seats of the next match, and those that make way."""

    seats: list[Seat] = []
    away: list[Seat] = []
    sitting_out: list[Seat] = []
    rotated_out: list[Seat] = []
    missing: int = 0
    refusal: Refusal | None = None

    @property
    def absent(self) -> tuple[str, ...]:
        """The names of those who would be dealt in although they are away."""
        return _names([seat for seat in self.seats if seat.owner and not seat.is_there])

    def shown(self, free_seats: int, with_away: Self | None) -> NextDeal:
        refusal = self.refusal.message if self.refusal else None
        absent = with_away.absent if with_away and not with_away.refusal else ()
        return NextDeal(
            _names(self.seats), _names(self.away), self.missing, refusal, free_seats, absent
        )


def plan_line_up(
    state: TableState,
    settings: TableSettings,
    seating: Seating,
    waiting: Sequence[Visitor],
    *,
    with_away: bool,
) -> LineUp:
    """It changes nothing. `waiting` are those in line who could be dealt in."""
    if state == "playing":
        problem = tr("you can't start another during a match")
        return LineUp(refusal=Refusal(Code.MATCH_IN_PROGRESS, problem))
    rules, is_host_a_person = settings.rules, bool(seating.host and seating.host.is_person)
    room = playable_sizes(settings)[-1]
    line_up = _fill_seats(
        seating, waiting, room, people_displace=is_host_a_person, with_away=with_away
    )
    count = len(line_up.seats)
    enough = next((n for n in range(count, MAX_PLAYERS + 1) if not _why_not(rules, n)), count)
    line_up.missing = enough - count
    line_up.refusal = _refusal(line_up, rules, is_host_a_person)
    return line_up


@lru_cache(64)  # A crowded table asks at every change.
def playable_sizes(settings: TableSettings) -> Sequence[int]:
    """The numbers of players that a match can have, in rising order. It is never empty."""
    sizes = range(MIN_PLAYERS, settings.seats + 1)
    return [size for size in sizes if not _why_not(settings.rules, size)] or [MIN_PLAYERS]


def _fill_seats(
    seating: Seating,
    waiting: Sequence[Visitor],
    room: int,
    *,
    people_displace: bool,
    with_away: bool,
) -> LineUp:
    """Those in line take the seats promised to them, the places that fall free, and the free seats.

    With `people_displace`, people then take the house bots' seats, and lastly the seats of the
    people who have sat longest. Each takes a place as it is, so partners stay together.
    """
    seats = seating.staying
    sitting_out = [seat for seat in seats if seat.intent == "sitting_out"]
    away = [s for s in seats if s.owner and not (s.is_there or with_away or s in sitting_out)]
    places: list[Seat | None] = [None if s in away or s in sitting_out else s for s in seats]
    unplaced = {visitor.key: visitor for visitor in waiting}
    for index, seat in enumerate(seats):
        if seat.promised_to and not seat.is_there and seat.promised_to in unplaced:
            if seat.owner and places[index]:
                away.append(seat)
            places[index] = seating.seat_for(unplaced.pop(seat.promised_to))
    places += [None] * (room - len(places))
    bots = [seat for seat in reversed(places) if seat and not seat.owner]
    veterans = [seat for seat in places if seat and seat.is_person and seat.rotation_place]
    veterans.sort(key=lambda seat: seat.rotation_place)
    yielding = [*bots, *veterans] if people_displace else []
    rotated_out = []
    for visitor in unplaced.values():
        if len(places) - places.count(None) < room:
            places[places.index(None)] = seating.seat_for(visitor)
        elif visitor.is_person and yielding:
            rotated_out.append(yielding.pop(0))
            places[places.index(rotated_out[-1])] = seating.seat_for(visitor)
    return LineUp([seat for seat in places if seat], away, sitting_out, rotated_out)


def _refusal(line_up: LineUp, rules: Rules, is_host_a_person: bool) -> Refusal | None:
    # After a restart, a script must not deal the moment that it is back and the others are not.
    if not is_host_a_person and any(s.is_restored and not s.has_stand_in for s in line_up.away):
        return Refusal(
            Code.RATE_LIMITED, tr("the other players are still reconnecting; wait 1 s"), 1
        )
    if not any(seat.is_there for seat in line_up.seats):
        return Refusal(
            Code.BAD_REQUEST, tr("everyone is away or sitting out, so nobody would play")
        )
    if problem := _why_not(rules, len(line_up.seats)):
        if away := _names(line_up.away):
            problem = tr("{problem}; away: {names}", problem=problem, names=listed(away))
        if out := _names(line_up.sitting_out):
            problem = tr("{problem}; sitting out: {names}", problem=problem, names=listed(out))
        return Refusal(Code.BAD_RULES, problem)
    return None


def _why_not(rules: Rules, players: int) -> str | None:
    """Why that many cannot play by these rules, if they cannot."""
    try:
        rules.check(players)
    except BadRules as error:
        return str(error)
    return None


def _names(seats: Sequence[Seat]) -> tuple[str, ...]:
    return tuple(seat.name for seat in seats)
