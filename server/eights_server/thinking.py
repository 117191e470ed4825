"""A bounded pool of processes in which slow house bots think, so that no table waits for them."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from eights_server.table.house import Thought

log = logging.getLogger(__name__)

MAX_WORKERS = 4


class ThinkingPool:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, job: Callable[[], Thought]) -> Thought | None:
        """The job's result, or None if it or its worker failed."""
        pool = self._pool = self._pool or _start_pool()
        try:
            # Submitting may start a worker, which takes too long to do on the loop.
            return await asyncio.wrap_future(await asyncio.to_thread(pool.submit, job))
        except Exception as error:
            log.exception("a house bot failed to think")
            if isinstance(error, BrokenExecutor) and self._pool is pool:
                self._pool = None
            return None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start_pool() -> ProcessPoolExecutor:
    spare_cores = max(1, (os.cpu_count() or 1) - 1)
    # Spawned, since a forked worker would hold the server's sockets and its lock on the data.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(min(spare_cores, MAX_WORKERS), context, _prepare_worker)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle.
    if sys.platform != "win32":
        os.nice(10)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
