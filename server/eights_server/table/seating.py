"""Who is at a table: seats, spectators, their names, and who is host."""

import itertools
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from eights_protocol.messages.replies import Player
from eights_server.net.session import Session
from eights_server.storage.formats import StoredSeat

STAND_IN_LEVEL = "hard"  # The strongest that needs no process pool.
BOT_NAMES = ("West", "North", "East", "South", "Clover", "Pip", "Trey", "Deuce")


@dataclass(slots=True, eq=False)
class Seat:
    name: str
    owner: str | None = None  # The hash of the token that may sit here.
    person: bool = False
    level: str = STAND_IN_LEVEL  # The house bot that plays when no owner does.
    left: bool = False
    session: Session | None = None
    away_since: float = 0
    past_grace: bool = False
    promised_to: Session | None = None

    @property
    def bot(self) -> str | None:
        """The level of the house bot that plays this seat now."""
        return self.level if self.owner is None or self.past_grace else None

    @property
    def away(self) -> bool:
        return self.owner is not None and self.session is None

    def shown(self) -> Player:
        bot = None if self.left else self.bot
        return Player(self.name, self.owner is not None, self.session is not None, bot, self.left)

    def stored(self) -> StoredSeat:
        return StoredSeat(self.name, self.owner, self.person, self.level, self.left)


class Seating:
    __slots__ = ("host", "host_inherited", "seats", "watchers")

    def __init__(self) -> None:
        self.seats: list[Seat] = []
        self.watchers: dict[Session, str] = {}
        self.host: Seat | None = None
        self.host_inherited = False  # A script that came by the role yields it to any person.

    @property
    def host_index(self) -> int | None:
        return self.seats.index(self.host) if self.host else None

    @property
    def staying(self) -> list[Seat]:
        """The seats that the next match would have."""
        return [seat for seat in self.seats if not seat.left]

    @property
    def has_owners(self) -> bool:
        return any(seat.owner for seat in self.seats)

    @property
    def attended(self) -> bool:
        """Whether play goes on. Spectators count only where no seat waits for its owner."""
        return any(s.session for s in self.seats) or bool(self.watchers and not self.has_owners)

    def audience(self) -> Iterator[tuple[Session, int | None]]:
        """Everyone connected, each with their seat number."""
        yield from ((seat.session, index) for index, seat in enumerate(self.seats) if seat.session)
        yield from ((watcher, None) for watcher in self.watchers)

    def index_of(self, session: Session) -> int | None:
        return next((i for i, seat in enumerate(self.seats) if seat.session is session), None)

    def seat_of(self, session: Session) -> Seat | None:
        return next((seat for seat in self.seats if seat.session is session), None)

    def seat_named(self, name: str) -> Seat | None:
        return next((seat for seat in self.seats if _looks(seat.name) == _looks(name)), None)

    def watcher_named(self, name: str) -> Session | None:
        return next((s for s, own in self.watchers.items() if _looks(own) == _looks(name)), None)

    def free_name(self, wanted: str) -> str:
        """`wanted`, numbered if that is needed to tell two people apart."""
        taken = self._taken_names()
        numbered = (f"{wanted} ({number})" for number in itertools.count(2))
        return next(n for n in itertools.chain([wanted], numbered) if _looks(n) not in taken)

    def free_bot_name(self) -> str:
        taken = self._taken_names()
        return self.free_name(next((n for n in BOT_NAMES if _looks(n) not in taken), "Bot"))

    def better_host(self) -> Seat | None:
        """Who should be host: the present one until they leave or stay away, then a person."""
        host = self.host if self.host and self.host.owner else None
        if host and not host.past_grace:
            if host.person or not self.host_inherited:
                return host
            return next((seat for seat in self.seats if seat.person and seat.session), host)
        candidates = [s for s in self.seats if s.owner and (s.session or not host)]
        # A person who dropped a moment ago still goes before a script.
        return min(
            candidates, key=lambda s: (s.past_grace, not s.person, s.session is None), default=host
        )

    def _taken_names(self) -> set[str]:
        names = (*(seat.name for seat in self.staying), *self.watchers.values())
        return set(map(_looks, names))


def _looks(name: str) -> str:
    """What is left of a name without the differences that a reader would miss."""
    plain = unicodedata.normalize("NFKC", name.strip()).casefold()
    return "".join(c for c in plain if unicodedata.category(c) != "Cf")
