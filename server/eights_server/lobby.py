"""All the tables: opening, finding, waking and restoring them, and keeping their faults apart."""

import heapq
import logging
import secrets
from collections.abc import Callable, Collection, Iterable
from functools import partial
from math import inf

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages.replies import Left, Tables
from eights_protocol.table_settings import TableSettings
from eights_server.net.quota import Quota
from eights_server.net.rate_limits import Guesses
from eights_server.net.session import Session
from eights_server.storage.store import Store
from eights_server.table.house import House
from eights_server.table.table import Table

log = logging.getLogger(__name__)

CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # No vowels, so no words.
LISTED_CODE_LENGTH = 4
PRIVATE_CODE_LENGTH = 6  # 64 million codes, against a few guesses a minute.


class Lobby:
    def __init__(self, house: House, store: Store) -> None:
        self.tables: dict[int, Table] = {}
        self._house = house
        self._store = store
        self._by_code: dict[str, Table] = {}
        self._by_owner: dict[str, int] = {}
        self._alarms: list[tuple[float, int]] = []
        self._guesses = Guesses("table codes", house.clock)
        self._quota = Quota(
            "tables",
            Code.TOO_MANY_TABLES,
            in_all=limits.MAX_TABLES,
            per_address=limits.MAX_TABLES_PER_ADDRESS,
        )

    @property
    def next_alarm(self) -> float:
        return self._alarms[0][0] if self._alarms else inf

    def open_table(self, opener: Session, settings: TableSettings) -> Table:
        self._quota.check(opener.address)
        code = self._free_code(PRIVATE_CODE_LENGTH if settings.private else LISTED_CODE_LENGTH)
        table = Table(
            self._house, self, self._house.journal.new_id(), code, settings, opener.address
        )
        self._add(table)
        log.info("%s: opened by %s", code, opener.name)
        return table

    def table_coded(self, code: str) -> Table | None:
        return self._by_code.get(code.strip().upper())

    def find(self, seeker: Session, code: str) -> Table:
        table = self.table_coded(code)
        if table and not table.settings.private:
            return table
        self._guesses.check(seeker.address)
        if table is None:
            self._guesses.count_wrong(seeker.address)
            raise Refusal(Code.NO_SUCH_TABLE, f"there is no table {code[:20]!r}")
        return table

    def keeps_seat_for(self, key: str) -> bool:
        return key in self._by_owner

    def table_owned_by(self, key: str) -> Table | None:
        return self.tables.get(self._by_owner.get(key, 0))

    def listing(self) -> Tables:
        listed = [table for table in self.tables.values() if not table.settings.private]
        first = heapq.nsmallest(limits.MAX_LISTED_TABLES, listed, key=_least_inviting)
        return Tables(tuple(table.listing() for table in first), len(listed))

    def ring_alarms(self) -> None:
        """Let each table that is due take one step, so that none can hog the loop."""
        now = self._house.clock()
        due = []
        while self.next_alarm <= now:
            due.append(heapq.heappop(self._alarms))
        for when, table_id in due:
            if table := self.tables.get(table_id):
                self.guarded(table_id, partial(table.pacer.wake, when))

    def sweep(self) -> None:
        self._guesses.forget_recovered()
        for table in [table for table in self.tables.values() if table.is_missing_someone]:
            self.guarded(table.id, table.sweep)

    def load(self, table_ids: Iterable[int]) -> None:
        """Take tables up from the store. One that fails stays there, and the others go on."""
        for table_id in table_ids:
            try:
                if stored := self._store.load_table(table_id):
                    self._add(Table.restore(self._house, self, table_id, *stored))
            except Exception:
                log.exception("stored table %d cannot be taken up, and is left as it is", table_id)

    def unload(self, table_id: int) -> None:
        """Drop a table from memory alone."""
        if table := self.tables.get(table_id):
            table.evict()
            self.table_closed(table_id)

    def undo(self, table_ids: Collection[int], refusal: Refusal) -> list[Session]:
        """Unload tables, with all that they wrote and said in this batch. Returns whom it hit."""
        for table_id in table_ids:
            self._house.journal.entries.pop(table_id, None)
            self.unload(table_id)
        recalled = self._house.post.recall(set(table_ids), refusal)
        return [session for session in recalled if session.is_open]

    def put_back(self, session: Session, watched_id: int | None, otherwise: Left) -> None:
        """After `undo`, return a client to where it belongs and tell it all that it has missed."""
        owned = self.table_owned_by(session.key)
        if owned and (table := session.table):
            self.guarded(table.id, partial(table.disconnect, session))
        if owned:
            self.guarded(owned.id, partial(owned.resume, session, quietly=True))
        elif table := session.table:
            table.show(session)
            table.dealer.catch_up(session)
        elif table := self.tables.get(watched_id or 0):
            self.guarded(table.id, partial(table.watch, session))
        else:
            self._house.post.send(session, otherwise)

    def stop_faulty(self, table_id: int) -> None:
        """For an exception handler. What was stored stays, and a restart takes it up again."""
        table = self.tables.get(table_id)
        log.exception("%s: stopped by a fault", table.code if table else "a closing table")
        owners = [owner for owner, owned in self._by_owner.items() if owned == table_id]
        cause = "a fault at the server stopped your table; it goes on when the server is restarted"
        sessions = self.undo([table_id], Refusal(Code.INTERNAL_ERROR, "the server has a fault"))
        self._by_owner.update(dict.fromkeys(owners, table_id))  # Their tokens stay good until then.
        for session in sessions:
            self.put_back(session, None, Left("failed", cause))

    # The Registry that tables report to.

    def wake_at(self, table_id: int, when: float) -> None:
        heapq.heappush(self._alarms, (when, table_id))

    def guarded(self, table_id: int, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception:
            self.stop_faulty(table_id)

    def seat_taken(self, table_id: int, owner: str) -> None:
        self._by_owner[owner] = table_id

    def seat_given_up(self, table_id: int, owner: str) -> None:
        # A table that a fault stopped can come back naming an owner who has since sat elsewhere.
        if self._by_owner.get(owner) == table_id:
            del self._by_owner[owner]

    def table_closed(self, table_id: int) -> None:
        table = self.tables.pop(table_id)
        if self._by_code.get(table.code) is table:
            del self._by_code[table.code]
        self._quota.release(table.opened_from)
        for seat in table.seating.seats:
            if seat.owner:
                self.seat_given_up(table_id, seat.owner)

    def _add(self, table: Table) -> None:
        self.tables[table.id] = self._by_code[table.code] = table
        self._quota.take(table.opened_from)
        for seat in table.seating.seats:
            if seat.owner:
                self.seat_taken(table.id, seat.owner)

    def _free_code(self, length: int) -> str:
        while True:
            code = "".join(secrets.choice(CODE_LETTERS) for _ in range(length))
            if code not in self._by_code:
                return code


def _least_inviting(table: Table) -> tuple[bool, bool, bool]:
    return table.paused, table.state == "playing", len(table.seating.seats) >= table.settings.seats
