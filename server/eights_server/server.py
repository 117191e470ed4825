"""The thin asyncio shell around the hall: sockets in, one timer, one turn for each loop pass."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack
from math import inf
from pathlib import Path
from typing import Self

from eights_server.core import Config, Hall
from eights_server.job_pool import ThinkingPool
from eights_server.net.listener import Listener
from eights_server.net.tls import make_key
from eights_server.storage.store import Store
from eights_server.table.house import Thought


class Server:
    """Serves from `async with` on. Raises EightsError if the port or the data cannot be had."""

    def __init__(self, data: Path, host: str | None, port: int, config: Config) -> None:
        with ExitStack() as undo:
            self.listener = Listener(host, port)
            undo.callback(self.listener.close)
            self.store = Store(data)
            undo.callback(self.store.close)
            if config.encrypt:
                key = self.store.server_key(lambda: make_key(self.store.server_id))
                self.listener.use_key(key, data)
            self.hall = Hall(self.store, config, time.monotonic, self._think)
            undo.pop_all()
        self.port = self.listener.port
        self.restored_tables = len(self.hall.lobby.tables)
        self._is_serving = False
        self._pool = ThinkingPool()
        self._thoughts: set[asyncio.Task[None]] = set()
        self._is_turn_planned = False
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = inf

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._is_serving = True
        await self.listener.start(self.hall, self._turn_soon)
        self._turn_soon()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._is_serving = False
        self.listener.close()
        if self._timer:
            self._timer.cancel()
        for thought in self._thoughts:
            thought.cancel()
        self.hall.close()
        self.store.close()
        await self._pool.close()

    def _turn_soon(self) -> None:
        """The turn comes after every read of this pass, so they all share one commit."""
        if not self._is_turn_planned:
            self._is_turn_planned = True
            self._loop.call_soon(self._turn)

    def _turn(self) -> None:
        self._is_turn_planned = False
        if not self._is_serving:
            return
        due = self.hall.turn()
        if due < self._timer_due:
            if self._timer:
                self._timer.cancel()
            self._timer_due = due
            self._timer = self._loop.call_later(max(0, due - time.monotonic()), self._ring)

    def _ring(self) -> None:
        self._timer_due = inf
        self._turn_soon()

    def _think(self, job: Callable[[], Thought], done: Callable[[Thought | None], None]) -> None:
        async def think() -> None:
            done(await self._pool.run(job))
            self._turn_soon()

        thought = self._loop.create_task(think())
        self._thoughts.add(thought)
        thought.add_done_callback(self._thoughts.discard)
