"""Who is at a table: its seats and spectators, their names, and who is the host."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Self

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages.replies import Player
from eights_protocol.names import appearance
from eights_server.storage.formats import StoredSeat, StoredTable
from eights_server.table.visitor import Visitor

STAND_IN_LEVEL = "hard"  # The strongest that needs no worker process.
BOT_NAMES = ("West", "North", "East", "South", "Clover", "Pip", "Trey", "Deuce")


@dataclass(slots=True, eq=False)
class Seat:
    name: str
    owner: str | None = None  # The key of whoever has the right to sit here.
    is_person: bool = False
    level: str = STAND_IN_LEVEL  # The house bot that plays when no owner does.
    has_left: bool = False
    network: str = ""
    version: int = 0
    occupant: str | None = None  # The owner's key, while they are connected.
    away_since: float = 0
    is_past_grace: bool = False
    promised_to: Visitor | None = None

    @property
    def bot(self) -> str | None:
        """The level of the house bot that plays this seat now."""
        return self.level if self.owner is None or self.is_past_grace else None

    @property
    def grace_ends(self) -> float:
        is_awaited = self.owner and not self.occupant and not self.is_past_grace
        return self.away_since + limits.GRACE_PERIOD if is_awaited else inf

    def shown(self) -> Player:
        bot = None if self.has_left else self.bot
        return Player(self.name, bool(self.owner), bool(self.occupant), bot, self.has_left)

    def stored(self) -> StoredSeat:
        return StoredSeat(
            self.name, self.owner, self.is_person, self.level, self.has_left, self.network
        )


class Seating:
    __slots__ = ("host", "is_host_inherited", "seats", "spectators")

    def __init__(self) -> None:
        self.seats: list[Seat] = []
        self.spectators: dict[str, Visitor] = {}  # By key, under their names at this table.
        self.host: Seat | None = None
        self.is_host_inherited = False  # A script that came by the role yields it to any person.

    @classmethod
    def restore(cls, stored: StoredTable) -> Self:
        seating = cls()
        seating.seats = [
            Seat(s.name, s.owner, s.person, s.level, s.left, s.network) for s in stored.seats
        ]
        seating.host = None if stored.host is None else seating.seats[stored.host]
        seating.is_host_inherited = stored.host_inherited
        return seating

    @property
    def host_index(self) -> int | None:
        return self.seats.index(self.host) if self.host else None

    @property
    def staying(self) -> list[Seat]:
        """The seats that the next match would have."""
        return [seat for seat in self.seats if not seat.has_left]

    @property
    def owners(self) -> list[str]:
        return [seat.owner for seat in self.seats if seat.owner]

    @property
    def is_attended(self) -> bool:
        """Whether play goes on. Spectators count only where no seat waits for its owner."""
        return any(s.occupant for s in self.seats) or bool(self.spectators and not self.owners)

    def connected(self) -> dict[str, int | None]:
        """Everyone's key, with their seat's number or None for a spectator."""
        seated = {seat.occupant: index for index, seat in enumerate(self.seats) if seat.occupant}
        return seated | dict.fromkeys(self.spectators)

    def visitors(self) -> Iterator[Visitor]:
        """The seats' owners, connected or not, and the spectators."""
        for seat in self.seats:
            if seat.owner:
                yield Visitor(seat.owner, seat.name, seat.is_person, seat.network, seat.version)
        yield from self.spectators.values()

    def seat_of(self, key: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.owner == key), None)

    def name_of(self, key: str) -> str:
        return (self.seat_of(key) or self.spectators[key]).name

    def find(self, name: str) -> Seat | Visitor:
        """The player, house bot or spectator of that name."""
        everyone: list[Seat | Visitor] = [*self.staying, *self.spectators.values()]
        if (index := index_of_name(name, [each.name for each in everyone])) is None:
            raise Refusal(Code.BAD_REQUEST, f"nobody here is called {name[:40]!r}")
        return everyone[index]

    def add_player(self, visitor: Visitor) -> Seat:
        self.spectators.pop(visitor.key, None)
        self.seats.append(_seat_for(visitor._replace(name=self._free_name(visitor.name))))
        return self.seats[-1]

    def add_bot(self, level: str) -> Seat:
        self.seats.append(Seat(self._free_bot_name(), level=level))
        return self.seats[-1]

    def add_spectator(self, visitor: Visitor) -> str:
        """Returns their name at this table."""
        if len(self.spectators) >= limits.MAX_WATCHERS:
            raise Refusal(Code.TABLE_FULL, f"{limits.MAX_WATCHERS} people are already watching")
        name = self._free_name(visitor.name)
        self.spectators[visitor.key] = visitor._replace(name=name)
        return name

    def remove_spectator(self, key: str) -> str:
        """Returns the name that they had."""
        return self.spectators.pop(key).name

    def rename(self, key: str, wanted: str) -> None:
        others = self._names()
        others.remove(self.name_of(key))
        name = distinct_name(wanted, others)
        if seat := self.seat_of(key):
            seat.name = name
        else:
            self.spectators[key] = self.spectators[key]._replace(name=name)

    def note_return(self, seat: Seat, visitor: Visitor) -> None:
        seat.occupant, seat.is_past_grace = visitor.key, False
        seat.network, seat.version = visitor.network, visitor.version

    def note_absence(self, seat: Seat, now: float) -> None:
        seat.occupant, seat.away_since = None, now

    def restart_grace_periods(self, now: float) -> None:
        for seat in self.seats:
            seat.away_since, seat.is_past_grace = now, False

    def end_grace_periods(self, now: float) -> list[Seat]:
        """Returns the seats that a house bot plays from now on."""
        ended = [seat for seat in self.seats if seat.grace_ends <= now]
        for seat in ended:
            seat.is_past_grace = True
        return ended

    def hand_to_bot(self, seat: Seat) -> None:
        seat.owner, seat.occupant, seat.is_past_grace = None, None, False
        seat.name = self._free_bot_name()

    def mark_left(self, seat: Seat) -> None:
        """The seat stays until `drop_left`, so that a finished match is still read by seat."""
        seat.owner, seat.occupant, seat.is_past_grace = None, None, False
        seat.has_left = True

    def drop_left(self) -> None:
        self.seats = self.staying

    def arrange(self, order: Sequence[int]) -> None:
        if sorted(order) != list(range(len(self.seats))):
            raise Refusal(Code.BAD_REQUEST, f"list each seat from 0 to {len(self.seats) - 1} once")
        self.seats = [self.seats[index] for index in order]

    def promise(self, index: int, spectator_name: str) -> tuple[Seat, Visitor]:
        """Set a house bot's seat aside for a spectator, until `keep_promises`."""
        if not 0 <= index < len(self.seats):
            raise Refusal(Code.BAD_REQUEST, f"the seats are 0 to {len(self.seats) - 1}")
        seat = self.seats[index]
        if seat.owner:
            raise Refusal(Code.BAD_REQUEST, f"that seat belongs to {seat.name}")
        taker = self.find(spectator_name)
        if not isinstance(taker, Visitor):
            raise Refusal(Code.BAD_REQUEST, f"{taker.name} has a seat already")
        for other in self.seats:
            if other.promised_to and other.promised_to.key == taker.key:
                other.promised_to = None
        seat.promised_to = taker
        return seat, taker

    def keep_promises(self) -> Iterator[tuple[str, Visitor, bool]]:
        """For each promised seat: its name until now, its taker, and whether they were here."""
        for index, seat in enumerate(self.seats):
            promised, seat.promised_to = seat.promised_to, None
            if promised:
                if taker := self.spectators.pop(promised.key, None):
                    self.seats[index] = _seat_for(taker)
                yield seat.name, taker or promised, taker is not None

    def settle_host(self) -> bool:
        """The host keeps the role until they leave or stay away. Returns whether it moved."""
        before, self.host = self.host, self._best_host()
        if self.host is not before:
            self.is_host_inherited = before is not None
        return self.host is not before

    def _best_host(self) -> Seat | None:
        host = self.host if self.host and self.host.owner else None
        if host and not host.is_past_grace:
            if host.is_person or not self.is_host_inherited:
                return host
            return next((seat for seat in self.seats if seat.is_person and seat.occupant), host)
        candidates = [s for s in self.seats if s.owner and (s.occupant or not host)]
        # A person who dropped a moment ago still goes before a script.
        return min(
            candidates,
            key=lambda s: (s.is_past_grace, not s.is_person, not s.occupant),
            default=host,
        )

    def _names(self) -> list[str]:
        return [seat.name for seat in self.staying] + [s.name for s in self.spectators.values()]

    def _free_name(self, wanted: str) -> str:
        return distinct_name(wanted, self._names())

    def _free_bot_name(self) -> str:
        taken = set(map(appearance, self._names()))
        return self._free_name(next((n for n in BOT_NAMES if appearance(n) not in taken), "Bot"))


def distinct_name(wanted: str, others: Iterable[str]) -> str:
    """`wanted`, numbered if that is needed to tell it from the others.

    >>> distinct_name("tom", ["Tom", "Tom (2)"])
    'tom (3)'
    """
    taken = set(map(appearance, others))
    numbered = (f"{wanted} ({number})" for number in itertools.count(2))
    return next(n for n in itertools.chain([wanted], numbered) if appearance(n) not in taken)


def index_of_name(name: str, names: Sequence[str]) -> int | None:
    """The very name if it is there, or else the first that looks like it."""
    if name in names:
        return names.index(name)
    return next((i for i, other in enumerate(names) if appearance(other) == appearance(name)), None)


def _seat_for(visitor: Visitor) -> Seat:
    key, name, is_person, network, version = visitor
    return Seat(name, key, is_person, network=network, version=version, occupant=key)
