"""A table's people: arriving, leaving and staying away."""

import logging
from functools import cache
from typing import Self

from msgspec import structs

from eights_protocol import limits
from eights_protocol.codec import encode
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages.replies import Chat, Left, Listing, Notice, TableInfo, TableState
from eights_protocol.table_settings import TableSettings
from eights_server.net.session import Session
from eights_server.storage.formats import StoredMatch, StoredTable
from eights_server.storage.journal import TableClosed, TableSaved
from eights_server.table.dealer import Dealer
from eights_server.table.house import House, Registry
from eights_server.table.pacer import Pacer
from eights_server.table.seating import Seat, Seating

log = logging.getLogger(__name__)


class Table:
    __slots__ = (
        "_unattended_since",
        "closed",
        "code",
        "dealer",
        "house",
        "id",
        "is_missing_someone",
        "matches",
        "opened_from",
        "pacer",
        "registry",
        "seating",
        "settings",
    )

    def __init__(
        self,
        house: House,
        registry: Registry,
        table_id: int,
        code: str,
        settings: TableSettings,
        opened_from: str,
    ) -> None:
        self.house = house
        self.registry = registry
        self.id = table_id
        self.code = code
        self.settings = settings
        self.opened_from = opened_from
        self.matches = 0
        self.closed = False
        self.is_missing_someone = True  # Only such tables need `sweep`.
        self.seating = Seating()
        self.dealer = Dealer(house, table_id, code, self.seating)
        self.pacer = Pacer(self)
        self._unattended_since: float | None = house.clock()

    @classmethod
    def restore(
        cls,
        house: House,
        registry: Registry,
        table_id: int,
        stored: StoredTable,
        match: StoredMatch | None,
    ) -> Self:
        """A table as it was stored, paused until one of its players is back."""
        table = cls(house, registry, table_id, stored.code, stored.settings, stored.opened_from)
        seats = [Seat(s.name, s.owner, s.person, s.level, s.left) for s in stored.seats]
        table.seating.seats = seats
        table.seating.host = None if stored.host is None else seats[stored.host]
        table.seating.host_inherited = stored.host_inherited
        table.matches = stored.matches
        table.dealer.match_id, table.dealer.seq = stored.match_id, stored.seq
        if match:
            table.dealer.take_up(match)
        return table

    @property
    def state(self) -> TableState:
        if self.dealer.match is None:
            return "waiting"
        return "over" if self.dealer.match.over else "playing"

    @property
    def paused(self) -> bool:
        return self._unattended_since is not None

    def listing(self) -> Listing:
        names = tuple(seat.name for seat in self.seating.staying)
        seats = self.settings.seats
        is_open = self.state != "playing" and len(names) < seats and not self.paused
        return Listing(self.code, self.state, self.settings.rules.preset, names, seats, is_open)

    def check_room(self) -> None:
        """Refuse unless a seat can be added now."""
        if self.state == "playing":
            raise Refusal(Code.MATCH_IN_PROGRESS, f"a match is being played at {self.code}")
        if len(self.seating.staying) >= self.settings.seats:
            raise Refusal(Code.TABLE_FULL, f"all {self.settings.seats} seats are taken")

    def check_gallery(self) -> None:
        if len(self.seating.watchers) >= limits.MAX_WATCHERS:
            raise Refusal(Code.TABLE_FULL, f"{limits.MAX_WATCHERS} people are already watching")

    def sit(self, session: Session) -> None:
        self.clear_match()
        self.seating.watchers.pop(session, None)
        seat = Seat(self.seating.free_name(session.name))
        self.seating.seats.append(seat)
        self._give(seat, session)
        self.changed(f"{seat.name} sits down", but_not=session)

    def watch(self, session: Session) -> None:
        name = self.seating.watchers[session] = self.seating.free_name(session.name)
        session.table = self
        self._presence_changed(f"{name} is watching", but_not=session)
        self.dealer.catch_up(session)

    def resume(self, session: Session, *, quietly: bool = False) -> None:
        """Put a connection in the seat that its token owns."""
        seat = next(seat for seat in self.seating.seats if seat.owner == session.key)
        if seat.past_grace and self.state != "waiting":
            # First, since the moves that follow are told as the seat's own.
            self.house.post.send(session, Notice("A house bot played for you while you were away"))
        seat.session, seat.past_grace, session.table = session, False, self
        self._presence_changed(None if quietly else f"{seat.name} is back", but_not=session)
        self.dealer.catch_up(session)

    def rename(self, session: Session) -> None:
        """The session has a new name."""
        if seat := self.seating.seat_of(session):
            before, seat.name = seat.name, ""
            seat.name = after = self.seating.free_name(session.name)
        else:
            before = self.seating.watchers.pop(session)
            self.seating.watchers[session] = after = self.seating.free_name(session.name)
        self.changed(f"{before} is now called {after}")

    def disconnect(self, session: Session) -> None:
        """A seat is kept for its owner; a spectator is forgotten."""
        self._release(session)
        if seat := self.seating.seat_of(session):
            seat.session, seat.away_since = None, self.house.clock()
            self._presence_changed(f"{seat.name} is away")
        else:
            self._presence_changed(f"{self.seating.watchers.pop(session)} stops watching")

    def leave(self, session: Session) -> None:
        left = Left("left", f"you left table {self.code}")
        if seat := self.seating.seat_of(session):
            self.vacate(seat, left, "leaves")
        else:
            self.dismiss_watcher(session, left)

    def dismiss_watcher(self, session: Session, why: Left) -> None:
        self.house.post.send(session, why)
        self.disconnect(session)

    def vacate(self, seat: Seat, why: Left, verb: str) -> None:
        """Take a seat from its owner or its house bot. During a match the seat itself stays."""
        if seat.session:
            self.house.post.send(seat.session, why)
            self._release(seat.session)
            seat.session = None
        owner, seat.past_grace = seat.owner, False
        others = any(other.owner for other in self.seating.seats if other is not seat)
        if self.state == "playing" and not others and not self.seating.watchers:
            self.dealer.stop()  # While the seat still bears its owner's name.
        if owner:
            self.registry.seat_given_up(self.id, owner)
        seat.owner = None
        news = f"{seat.name} {verb}"
        if self.state == "playing":
            seat.name = self.seating.free_bot_name()
            news += f"; the house bot {seat.name} takes the seat"
        elif self.state == "over":
            seat.left = True  # Those who come back must still find the result by seat.
        else:
            self.seating.seats.remove(seat)
        self.changed(news)

    def chat(self, session: Session, text: str) -> None:
        seat = self.seating.index_of(session)
        name = self.seating.watchers[session] if seat is None else self.seating.seats[seat].name
        line = encode(Chat(name, seat, text))
        for listener, _ in self.seating.audience():
            self.house.post.send_frame(listener, line)

    def clear_match(self) -> None:
        """Put a finished match away, so that seats and rules can change."""
        self.dealer.match = None
        self.seating.seats = self.seating.staying

    def keep_promises(self) -> None:
        """Seat the spectators to whom the host has given house bots' seats."""
        for seat in self.seating.seats:
            heir, seat.promised_to = seat.promised_to, None
            if heir and heir in self.seating.watchers:
                before, seat.name = seat.name, self.seating.watchers.pop(heir)
                self._give(seat, heir)
                self.changed(f"{seat.name} takes over the seat of {before}", but_not=heir)
                self.house.post.send(heir, Notice(f"You take over the seat of {before}"))
            elif heir:
                self.dealer.announce(f"{heir.name} is gone, so {seat.name} keeps the seat")

    def sweep(self) -> None:
        """Called every second or so: ends grace periods, and closes a forsaken table."""
        now = self.house.clock()
        if self._unattended_since is not None:
            is_awaited = self.state == "playing" and self.seating.has_owners
            timeout = limits.PAUSED_MATCH_TIMEOUT if is_awaited else limits.IDLE_TABLE_TIMEOUT
            if now - self._unattended_since >= timeout:
                self._close("nobody came back to it")
            return
        for seat in self.seating.seats:
            if seat.away and not seat.past_grace and now - seat.away_since >= limits.GRACE_PERIOD:
                seat.past_grace = True
                stand_in = f"A house bot plays for {seat.name} until they are back"
                self._presence_changed(stand_in if self.state == "playing" else None)

    def changed(self, news: str | None = None, but_not: Session | None = None) -> None:
        """Store and show a change to the seats or settings."""
        self._presence_changed(news, but_not)
        if not self.closed:
            self._save()

    def show(self, to: Session | None = None) -> None:
        """Send `table` to everyone, or to one client."""
        seating, settings = self.seating, self.settings
        info = TableInfo(
            code=self.code,
            seat=None,
            players=tuple(seat.shown() for seat in seating.seats),
            host=seating.host_index,
            state=self.state,
            match=self.matches,
            watchers=tuple(seating.watchers.values()),
            **structs.asdict(settings),
        )
        for_seat = cache(lambda seat: encode(structs.replace(info, seat=seat)))
        for session, seat in seating.audience():
            if to is None or to is session:
                self.house.post.send_frame(session, for_seat(seat))

    def evict(self) -> list[Session]:
        """Stop for good without touching what is stored, and return who was connected."""
        self.closed = True
        sessions = [session for session, _ in self.seating.audience()]
        for session in sessions:
            self._release(session)
        return sessions

    def _release(self, session: Session) -> None:
        session.table = None
        self.house.post.departures.append((session, self.id))

    def _give(self, seat: Seat, session: Session) -> None:
        given = Seat(seat.name, session.key, session.person, session=session)
        self.seating.seats[self.seating.seats.index(seat)] = given
        session.table = self
        self.registry.seat_taken(self.id, session.key)

    def _presence_changed(self, news: str | None, but_not: Session | None = None) -> None:
        if news:
            self.dealer.announce(news, but_not)
        if not self.seating.has_owners and not self.seating.watchers:
            self._close("everyone left")
            return
        self._pause_or_go_on()
        self._pass_host()
        self.is_missing_someone = self.paused or any(seat.away for seat in self.seating.seats)
        self.show()
        self.pacer.plan()

    def _pause_or_go_on(self) -> None:
        now = self.house.clock()
        if not self.seating.attended:
            self._unattended_since = self._unattended_since if self.paused else now
        elif self.paused:
            self._unattended_since = None
            # Whatever cut everyone off, the first one back must not set bots on the rest.
            for seat in self.seating.seats:
                seat.away_since, seat.past_grace = now, False
            self.pacer.restart_clocks()

    def _pass_host(self) -> None:
        before, host = self.seating.host, self.seating.better_host()
        if host is not before:
            self.seating.host, self.seating.host_inherited = host, before is not None
            self._save()
            if host and before:
                self.dealer.announce(f"{host.name} is now the host")

    def _save(self) -> None:
        stored = StoredTable(
            code=self.code,
            opened_from=self.opened_from,
            settings=self.settings,
            seats=[seat.stored() for seat in self.seating.seats],
            host=self.seating.host_index,
            host_inherited=self.seating.host_inherited,
            matches=self.matches,
            match_id=self.dealer.match_id,
            waiting=self.dealer.match is None,
            seq=self.dealer.seq,
        )
        self.dealer.write(TableSaved(stored))

    def _close(self, why: str) -> None:
        if self.state == "playing":
            self.dealer.stop()
        self.dealer.write(TableClosed())
        log.info("%s: closed, as %s", self.code, why)
        for session in self.evict():
            self.house.post.send(session, Left("closed", f"table {self.code} closed, as {why}"))
        self.registry.table_closed(self.id)
