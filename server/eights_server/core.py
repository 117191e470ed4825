"""The whole server except its sockets, threads and clock, so that a simulation can run it too.

Its one rule is that what a table did is on disk before any client hears of it. One batch is being
committed while the next is gathered. If a commit fails, nobody hears of either, and their tables
fall back to what is stored.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf

from msgspec import Struct

from eights_protocol import limits
from eights_protocol.errors import Code, Refusal
from eights_protocol.game.rules import PRESETS, Rules
from eights_protocol.language import tr
from eights_protocol.messages.replies import Left
from eights_protocol.table_settings import TableSettings
from eights_server.lobby.lobby import Lobby
from eights_server.lobby.recognition import Recognition
from eights_server.lobby.rule_keeper import RuleKeeper
from eights_server.net.admission import SWEEP_INTERVAL, Admission
from eights_server.net.identities import Identities
from eights_server.net.outbox import Outbox
from eights_server.net.rate_limits import RateLimits
from eights_server.router import Router
from eights_server.storage.database import StorageError
from eights_server.storage.devices import SignOutOrder
from eights_server.storage.journal import NO_TABLE, Batch, Journal
from eights_server.storage.store import Store
from eights_server.workers.jobs import MAX_WORKERS, FairQueue
from eights_server.workers.slow_requests import Runners, SlowRequests

log = logging.getLogger(__name__)

STORAGE_RETRY = 3.0  # Seconds. Bots resend at once, and would spin against a full disk.
# Past this wait for the disk, a table stops its clocks: its players have not seen their turn.
STORAGE_STALL = 0.5

# Commits a batch elsewhere, and later calls back, with the error if nothing was stored.
Commit = Callable[[Batch, Callable[[StorageError | None], None]], None]


class Config(Struct, frozen=True):
    rules: Rules = PRESETS["classic"]  # For new tables.
    password: str | None = None
    encrypt: bool = True  # Solo play has no key, which keeps its start quick.
    is_solo: bool = False  # It lasts for one game, so it remembers no host and asks nobody's name.
    allow_plain: bool = False  # From other machines, although there is a password.
    bridge_secret: str | None = None  # With which the web bridge speaks for browsers.
    seed: int | None = None  # For solo play and tests. A LAN server has none.
    max_connections: int = limits.MAX_CONNECTIONS


class Core:
    """Connections report to `router`. Call `turn` after that, and after each callback."""

    def __init__(
        self,
        store: Store,
        config: Config,
        clock: Callable[[], float],
        commit: Commit,
        runners: Runners,
    ) -> None:
        self._store = store  # Only read here, and only while no commit is under way.
        self._clock = clock
        self._commit = commit
        self._journal = Journal(store.next_id())
        self._outbox = outbox = Outbox()
        rate_limits = RateLimits(clock)
        self._admission = Admission(
            rate_limits,
            config.password,
            config.max_connections,
            allow_plain=config.allow_plain,
            bridge_secret=config.bridge_secret,
        )
        self._identities = Identities(store.server_id, self._journal, rate_limits.link_codes, clock)
        think = FairQueue(runners.bots, MAX_WORKERS).add
        self.lobby = Lobby(self._journal, outbox, self._admission.by_key, config.seed, clock, think)
        self._slow_requests = SlowRequests(store.path, self.lobby.directory, outbox, clock, runners)
        self._recognition = Recognition(
            store, self._journal, outbox, self.lobby, self._admission.by_key, is_solo=config.is_solo
        )
        self.router = Router(
            self._admission,
            self._identities,
            rate_limits,
            self.lobby,
            self._journal,
            outbox,
            self._slow_requests,
            self._recognition,
            RuleKeeper(store, self._journal, outbox, is_solo=config.is_solo),
            TableSettings(rules=config.rules),
        )
        self.is_committing = False
        self._waiting_since = inf  # Since when tables have been waiting for the disk.
        self._retry_at = 0.0  # After a failure, no commit begins before this.
        self._is_failing = False
        self._next_sweep = clock() + SWEEP_INTERVAL
        self._are_orders_due = False
        self._is_stopping = False
        self.lobby.load(store, store.table_ids())
        self._load_devices()
        if store.are_ratings_stale:  # The last run ended between a merge and its count.
            self._rate_again()

    def turn(self) -> float:
        """Do what is due, begin a commit, and deliver. Returns the time by which to call again."""
        now = self._clock()
        if now >= self._next_sweep:
            self._next_sweep = now + SWEEP_INTERVAL
            self._sweep()
        if self._are_orders_due and not self.is_committing:
            self._are_orders_due = False
            with suppress(StorageError):
                self._carry_out(self._store.orders(after=self._last_order))
        if now >= self.lobby.alarms.earliest:
            self.lobby.wake_tables(only_stored=now - self._waiting_since > STORAGE_STALL)
        due = min(self._next_sweep, self.lobby.alarms.earliest)
        if self._journal.open and not self.is_committing:
            if now >= self._retry_at:
                self._begin_commit()
            else:
                due = min(due, self._retry_at)
        self._outbox.deliver()
        return due

    def stop(self) -> None:
        """Take no more requests. Every seat is kept for the next start.

        The clients are told once their last messages are stored: call `finish` until it is true.
        """
        self._is_stopping = True
        for entry in list(self.lobby.tables.values()):
            self.lobby.unload(entry)
        stopping = Refusal(Code.SHUTTING_DOWN, tr("the server was stopped, and keeps every game"))
        for session in self._admission.sessions:
            if session.is_open:
                self._admission.end(session)
                self._outbox.close(session, stopping)

    def finish(self) -> bool:
        """After `stop`, and after each commit since: whether all is stored and sent."""
        if self._journal.open and not self.is_committing:
            self._begin_commit()
        self._outbox.deliver()
        if not self.is_committing:
            self._outbox.abort_deferred()
        return not self.is_committing

    def _load_devices(self) -> None:
        """If it raises StorageError, nothing has changed."""
        devices, orders = self._store.devices(), self._store.orders(after=0)
        self._recognition.load(self._store.claims())
        self._identities.load(devices)
        self._last_order = 0
        self._carry_out(orders)

    def _carry_out(self, orders: list[SignOutOrder]) -> None:
        for order in orders:
            self._last_order = order.id
            self.router.carry_out(order)

    def _rate_again(self) -> None:
        self._store.are_ratings_stale = False
        self._slow_requests.rate_again()

    def _sweep(self) -> None:
        self._are_orders_due = True
        overdue, silence_changed = self._admission.sweep()
        for session in silence_changed:
            self.lobby.note_silence(session)
        for session, why in overdue:
            self.router.hang_up(session, why)

    def _begin_commit(self) -> None:
        self.is_committing = True
        self._waiting_since = min(self._waiting_since, self._clock())
        batch = self._journal.close_batch()
        self._commit(batch, partial(self._end_commit, batch))

    def _end_commit(self, batch: Batch, error: StorageError | None) -> None:
        self.is_committing = False
        if error:
            self._fall_back(batch, error)
            return
        self._journal.settle_closed_batches()
        self._outbox.release(self._journal.stored_number)
        if self._clock() - self._waiting_since > STORAGE_STALL:
            self.lobby.restart_clocks([*batch, *self._journal.open])
        if self._store.are_ratings_stale:
            self._rate_again()
        self._waiting_since = inf
        if self._is_failing:
            self._is_failing = False
            log.warning("games are being stored again")

    def _fall_back(self, failed: Batch, error: StorageError) -> None:
        if not self._is_failing:
            log.error("%s; until that is mended, every change to a table is undone", error)
        self._is_failing, self._retry_at = True, self._clock() + STORAGE_RETRY
        # These were never welcomed. They go first, so that what their tables say is recalled too.
        for session in self._admission.sessions:
            if session.link_batch > self._journal.stored_number:
                self.router.hang_up(session)
        # The open batch is dropped too, since it builds on the one that failed.
        dropped = self._journal.close_batch()
        table_ids = sorted(failed | dropped)
        self._journal.settle_closed_batches()
        cause = tr("the server cannot store the game ({cause}); it will retry", cause=error.cause)
        refusal = Refusal(Code.STORAGE_FAILED, cause)
        recalled = self._outbox.recall(self._journal.stored_number, refusal)
        self.lobby.fall_back(self._store, table_ids, recalled, Left("failed", cause))
        # While it stops, a retry would keep `finish` from ending.
        if NO_TABLE in table_ids and not self._is_stopping:
            try:
                self._load_devices()
            except StorageError:  # What cannot be undone must be stored after all.
                self._identities.write([*failed.get(NO_TABLE, ()), *dropped.get(NO_TABLE, ())])
        for session in recalled:
            if session.is_open and session.key:
                self._recognition.ask(session, again=True)
