"""Who is at a table: its seats, its spectators and its host."""

from typing import NamedTuple, Self

from msgspec import Struct

from eights_protocol.messages.replies import Intent, Player
from eights_server.storage.formats import StoredSeat, StoredTable

STAND_IN_LEVEL = "hard"  # The strongest that seldom needs a worker process.


class Visitor(NamedTuple):
    key: str  # Stands for the player, on any of their devices. Messages are addressed by it.
    name: str
    is_person: bool = False
    network: str = ""  # Their address or, for IPv6, its prefix.
    reads_results: bool = False  # The next deal waits until they say to go on.
    is_screen: bool = False  # Everyone can see it, so it is never seated or put in line.
    claims_to_be: str = ""  # The known player whom they say they are, until someone confirms it.


class Seat(Struct, eq=False):
    name: str
    owner: Visitor | None = None  # Whoever has the right to sit here, as they last connected.
    occupant: str | None = None  # The owner's key, while they are connected.
    level: str = STAND_IN_LEVEL  # The house bot that plays when no owner does.
    has_left: bool = False  # It stays until the next match, so that a result is still by seat.
    is_silent: bool = False
    is_restored: bool = False  # It was loaded from the store, and its owner is not back yet.
    away_since: float = 0  # Silent or disconnected, whichever came first.
    has_stand_in: bool = False  # The table has waited for its owner, and waits no longer.
    was_played_for: bool = False  # That happened in a match, which its owner is told on returning.
    is_reading: bool = False
    is_out: bool = False  # The match goes on, and this seat will play no more of it.
    intent: Intent = None
    rotation_place: int = 0  # The lowest gives its seat up first. It is 0 until its first match.
    promised_to: str | None = None  # The key of someone in line.
    heir: str | None = None  # The key of its owner's new device, to which it passes at a deal.

    @classmethod
    def taken_by(cls, visitor: Visitor) -> Self:
        return cls(visitor.name, visitor, visitor.key)

    @classmethod
    def restore(cls, stored: StoredSeat) -> Self:
        return cls(
            stored.name,
            Visitor(stored.owner, "", stored.person, stored.network) if stored.owner else None,
            level=stored.level,
            has_left=stored.left,
            is_restored=True,
            intent="sitting_out" if stored.is_sitting_out else None,
            rotation_place=stored.rotation_place,
            promised_to=stored.promised_to,
            heir=stored.heir,
        )

    @property
    def bot(self) -> str | None:
        """The level of the house bot that plays this seat now."""
        return self.level if self.owner is None or self.has_stand_in else None

    @property
    def is_person(self) -> bool:
        return bool(self.owner and self.owner.is_person)

    @property
    def is_there(self) -> bool:
        return bool(self.occupant) and not self.is_silent

    @property
    def is_awaited(self) -> bool:
        """Its owner is away, and no house bot stands in for them yet."""
        return self.owner is not None and not self.is_there and not self.has_stand_in

    def note_return(self, visitor: Visitor) -> None:
        self.owner = visitor._replace(is_person=visitor.is_person or self.is_person)
        self.occupant = visitor.key
        self.is_silent = self.has_stand_in = self.was_played_for = self.is_restored = False

    def vacate(self) -> None:
        self.owner = self.occupant = self.intent = None
        self.is_silent = self.is_reading = self.has_stand_in = self.was_played_for = False

    def shown(self) -> Player:
        return Player(
            self.name,
            owned=bool(self.owner),
            present=bool(self.occupant),
            bot=None if self.has_left else self.bot,
            left=self.has_left,
            silent=self.is_silent,
            reading=self.is_reading,
            intent=self.intent,
            out=self.is_out,
        )

    def stored(self) -> StoredSeat:
        return StoredSeat(
            self.name,
            self.owner.key if self.owner else None,
            self.is_person,
            self.level,
            self.has_left,
            self.owner.network if self.owner else "",
            self.intent == "sitting_out",
            self.rotation_place,
            self.promised_to,
            self.heir,
        )


class Seating:
    def __init__(self, stored: StoredTable) -> None:
        self.seats = [Seat.restore(seat) for seat in stored.seats]
        self.spectators: dict[str, Visitor] = {}  # By key, under their names at this table.
        self.silent_spectators: set[str] = set()
        # The seat that has the host's powers now: the host's own, or that of whoever acts for them.
        self.host = None if stored.host is None else self.seats[stored.host]
        self.host_key = stored.usual_host  # The host, who may be away or in line.
        if self.host and self.host.owner and not (self.host_key or stored.host_inherited):
            self.host_key = self.host.owner.key

    @property
    def is_host_acting(self) -> bool:
        """Whether `host` only acts for the host, or until a person sits down to be one."""
        return self.host is not None and self.host is not self.seat_of(self.host_key)

    @property
    def host_index(self) -> int | None:
        return self.seats.index(self.host) if self.host else None

    @property
    def staying(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.has_left]

    @property
    def owners(self) -> list[str]:
        return [seat.owner.key for seat in self.seats if seat.owner]

    @property
    def is_attended(self) -> bool:
        """Whether play goes on. Spectators count only where no seat waits for its owner."""
        if any(seat.is_there for seat in self.seats):
            return True
        return bool(self.spectators) and (not self.owners or self.are_only_heirs_there)

    @property
    def are_only_heirs_there(self) -> bool:
        is_heir_there = any(s.heir and s.heir in self.answering_spectators for s in self.seats)
        return is_heir_there and not any(seat.is_there for seat in self.seats)

    @property
    def answering_spectators(self) -> dict[str, Visitor]:
        return {k: each for k, each in self.spectators.items() if k not in self.silent_spectators}

    @property
    def keys_there(self) -> set[str]:
        """Those who are connected and not silent, in a seat or not."""
        seated = {seat.occupant for seat in self.seats if seat.occupant and not seat.is_silent}
        return seated.union(self.answering_spectators)

    def connected(self) -> dict[str, int | None]:
        """Everyone's key, with their seat's number or None for a spectator."""
        seated = {seat.occupant: index for index, seat in enumerate(self.seats) if seat.occupant}
        return seated | dict.fromkeys(self.spectators)

    def seat_of(self, key: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.owner and seat.owner.key == key), None)

    def seat_for(self, visitor: Visitor) -> Seat:
        """A new seat for someone in line, who may be away."""
        seat = Seat.taken_by(self.spectators.get(visitor.key, visitor))
        seat.occupant = visitor.key if visitor.key in self.spectators else None
        seat.is_silent = visitor.key in self.silent_spectators
        return seat

    def restart_grace_periods(self, now: float) -> None:
        for seat in self.seats:
            seat.away_since, seat.has_stand_in = now, False
