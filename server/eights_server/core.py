"""The whole server short of its sockets, driven by frames and by `turn`.

The one rule: what the tables did is committed before any client hears of it. If the commit
fails, nobody hears of it, and those tables fall back to what is stored.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from random import Random, SystemRandom
from typing import Any

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.game.cards import shuffler
from eights_protocol.game.rules import PRESETS, Rules
from eights_protocol.messages.replies import Left
from eights_protocol.table_settings import TableSettings
from eights_server.lobby import Lobby
from eights_server.net.admission import SWEEP_INTERVAL, Door
from eights_server.net.outbox import Post
from eights_server.net.session import Session, Wire
from eights_server.router import Desk
from eights_server.storage.database import StorageError
from eights_server.storage.journal import Journal
from eights_server.storage.store import Store
from eights_server.table.house import House, Thinker

log = logging.getLogger(__name__)

STORAGE_RETRY = 3.0  # Bots resend at once, and would spin against a full disk.


@dataclass(frozen=True)
class Config:
    rules: Rules = PRESETS["classic"]  # For new tables.
    password: str | None = None
    encrypt: bool = True  # Solo play has no key, which keeps its start quick.
    allow_plain: bool = False  # From other machines, although there is a password.
    seed: int | None = None  # For solo play and tests. A LAN server has none.
    max_connections: int = limits.MAX_CONNECTIONS


class Hall:
    def __init__(
        self, store: Store, config: Config, clock: Callable[[], float], think: Thinker
    ) -> None:
        is_seeded = config.seed is not None
        house = House(
            clock=clock,
            shuffle=shuffler(Random(f"cards {config.seed}") if is_seeded else SystemRandom()),
            lots=Random(f"lots {config.seed}") if is_seeded else Random(),
            think=think,
            journal=Journal(store.next_id()),
            post=Post(),
        )
        self.lobby = Lobby(house, store)
        self.door = Door(
            house, self.lobby, store.server_id, config.password, config.max_connections
        )
        self.desk = Desk(
            house, self.door, self.lobby, TableSettings(rules=config.rules), store, self._flush
        )
        self._house = house
        self._store = store
        self._next_sweep = clock() + SWEEP_INTERVAL
        self._retry_at = 0.0  # Set for as long as storing fails.
        self.lobby.load(store.table_ids())

    def connect(self, wire: Wire, address: str) -> Session:
        return self.door.admit(wire, address)

    def receive(self, session: Session, fields: dict[str, Any]) -> None:
        self.desk.receive(session, fields)

    def hang_up(self, session: Session, why: Refusal | None = None) -> None:
        if why:
            self.door.turn_out(session, why)
        else:
            self.door.hang_up(session)

    def disconnected(self, session: Session) -> None:
        self.door.part(session)

    def turn(self) -> float:
        """Do what is due, commit, and deliver. Returns the time by which to call again."""
        now = self._house.clock()
        if now < self._retry_at:
            return self._retry_at
        if now >= self._next_sweep:
            self._next_sweep = now + SWEEP_INTERVAL
            self.door.sweep()
            self.lobby.sweep()
        if now >= self.lobby.next_alarm:
            self.lobby.ring_alarms()
        self._flush()
        return min(self._next_sweep, self.lobby.next_alarm)

    def close(self) -> None:
        """Tell every client. Seats are kept for the next start."""
        self._flush()
        for table_id in list(self.lobby.tables):
            self.lobby.unload(table_id)
        stopping = Refusal(Code.SHUTTING_DOWN, "the server was stopped, and keeps every game")
        for session in list(self.door.sessions):
            self._house.post.dismiss(session, stopping)
            self.door.part(session)
        self._house.post.deliver()

    def _flush(self) -> bool:
        """Returns whether all was stored."""
        journal = self._house.journal
        is_stored = True
        if journal.entries:
            try:
                self._store.commit(journal.entries)
                journal.entries.clear()
                if self._retry_at:
                    self._retry_at = 0.0
                    log.warning("games are being stored again")
            except StorageError as error:
                self._fall_back(error)
                is_stored = False
        self._house.post.deliver()
        return is_stored

    def _fall_back(self, error: StorageError) -> None:
        if not self._retry_at:
            log.error("%s; until that is mended, every change to a table is undone", error)
        self._retry_at = self._house.clock() + STORAGE_RETRY
        table_ids = sorted(self._house.journal.entries)
        tables = filter(None, map(self.lobby.tables.get, table_ids))
        watched = {watcher: table.id for table in tables for watcher in table.seating.watchers}
        cause = f"the server cannot store the game ({error.cause}); it will retry"
        sessions = self.lobby.undo(table_ids, Refusal(Code.STORAGE_FAILED, cause))
        self.lobby.load(table_ids)
        for session in sessions:
            self.lobby.put_back(session, watched.get(session), Left("failed", cause))
