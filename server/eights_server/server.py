"""Runs the core on asyncio: a listener, one timer, the commit thread and the worker processes."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from math import inf
from pathlib import Path
from typing import Self

from eights_server.core import Config, Core
from eights_server.net.listener import Listener
from eights_server.net.tls_context import TlsContext, make_key
from eights_server.storage.commit_thread import CommitThread
from eights_server.storage.database import StorageError
from eights_server.storage.journal import Batch
from eights_server.storage.store import Store
from eights_server.workers.jobs import LOW_PRIORITY, LOWEST_PRIORITY, MAX_WORKERS, JobRunner
from eights_server.workers.slow_requests import Runners


class Server:
    """Serves from `async with` on. Raises EightsError if the port or the data cannot be had."""

    def __init__(self, data: Path, host: str | None, port: int, config: Config) -> None:
        with ExitStack() as undo:
            self.listener = Listener(host, port)
            undo.callback(self.listener.close)
            self.store = Store(data)
            undo.callback(self.store.close)
            self._tls = None
            if config.encrypt:
                key = self.store.server_key(partial(make_key, self.store.server_id))
                self._tls = TlsContext(key, data)
            bots = JobRunner(MAX_WORKERS, LOW_PRIORITY, self._turn_soon)
            reads = JobRunner(1, LOW_PRIORITY, self._turn_soon)
            reviews = JobRunner(MAX_WORKERS, LOWEST_PRIORITY, self._turn_soon)
            self._runners = bots, reads, reviews
            runners = Runners(*self._runners)
            self.run_job = reads.run  # For the page's bridge, which shares the loop.
            self.core = Core(self.store, config, time.monotonic, self._commit, runners)
            undo.pop_all()
        self.port = self.listener.port
        self.key = self._tls.key if self._tls else None
        self.restored_tables = len(self.core.lobby.tables)
        self._commit_ended = asyncio.Event()
        self._is_serving = False
        self._is_turn_planned = False
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = inf

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._commits = CommitThread(self.store)
        self._is_serving = True
        await self.listener.start(self.core.router, self._turn_soon, self._tls)
        self._turn_soon()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._is_serving = False
        self.listener.close()
        if self._timer:
            self._timer.cancel()
        self._commits.hurry()
        self.core.stop()
        try:
            while not self.core.finish():
                self._commit_ended.clear()
                await self._commit_ended.wait()
        finally:
            await asyncio.gather(*(runner.close() for runner in self._runners))
            self._commits.close()
            self.store.close()

    def _turn_soon(self) -> None:
        """The turn comes after every read of this pass of the loop, so they share one commit."""
        if not self._is_turn_planned:
            self._is_turn_planned = True
            self._loop.call_soon(self._turn)

    def _turn(self) -> None:
        self._is_turn_planned = False
        if not self._is_serving:
            return
        due = self.core.turn()
        if due < self._timer_due:
            if self._timer:
                self._timer.cancel()
            self._timer_due = due
            self._timer = self._loop.call_later(max(0, due - time.monotonic()), self._on_timer)

    def _on_timer(self) -> None:
        self._timer_due = inf
        self._turn_soon()

    def _commit(self, batch: Batch, done: Callable[[StorageError | None], None]) -> None:
        def on_the_loop(error: StorageError | None) -> None:
            done(error)
            self._commit_ended.set()
            self._turn_soon()

        self._commits.commit(batch, lambda e: self._loop.call_soon_threadsafe(on_the_loop, e))
