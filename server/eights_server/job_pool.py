"""A few processes that do the server's slow work, so that no table waits for it."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from typing import Protocol, TypeVar

log = logging.getLogger(__name__)

MAX_WORKERS = 4

_Result = TypeVar("_Result")


class RunJob(Protocol):
    def __call__(self, job: Callable[[], _Result], done: Callable[[_Result | None], None]) -> None:
        """Run a picklable job elsewhere, and later call `done`, with None if it failed."""


class JobPool:
    def __init__(self, most_workers: int = MAX_WORKERS) -> None:
        self._most_workers = most_workers
        self._pool: Executor | None = None

    async def run(self, job: Callable[[], _Result]) -> _Result | None:
        """The job's result, or None if it, its worker or the start of the pool failed."""
        pool = self._pool
        try:
            pool = self._pool = pool or _start_pool(self._most_workers)
            # Submitting may start a worker, which takes too long to do on the loop.
            return await asyncio.wrap_future(await asyncio.to_thread(pool.submit, job))
        except Exception as error:
            log.exception("a job failed in a worker process")
            if isinstance(error, BrokenExecutor) and self._pool is pool:
                self._pool = None
            return None

    async def close(self) -> None:
        if self._pool:
            await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)


def _start_pool(most_workers: int) -> Executor:
    # Imported here, since multiprocessing is slow to import and most games never need it.
    from eights_server.worker_processes import Workers, cores

    spare_cores = max(1, cores() - 1)
    return Workers(min(spare_cores, most_workers), _give_way_to_the_server)


def _give_way_to_the_server() -> None:
    if sys.platform != "win32":
        os.nice(10)
