"""Runs one job at a time for each address, so that no address can crowd the others out."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from eights_server.job_pool import RunJob

Job = Callable[[], bytes | None]
_Ask = TypeVar("_Ask")


class AddressQueues(Generic[_Ask]):
    def __init__(
        self,
        run_job: RunJob,
        begin: Callable[[_Ask], Job | None],
        finish: Callable[[_Ask, bytes | None], None],
    ) -> None:
        """`begin` is called when an ask's turn comes, and returns None if it needs no job by then.

        `finish` gets what the job returned, or None if it failed.
        """
        self._run_job = run_job
        self._begin = begin
        self._finish = finish
        self._queues: dict[str, deque[_Ask]] = {}  # By network. The job of the first is running.

    def unfinished(self, network: str) -> Sequence[_Ask]:
        return self._queues.get(network, ())

    def add(self, network: str, ask: _Ask) -> None:
        queue = self._queues.setdefault(network, deque())
        queue.append(ask)
        if len(queue) == 1:
            self._run_next(network)

    def _run_next(self, network: str) -> None:
        queue = self._queues[network]
        while queue:
            if job := self._begin(queue[0]):
                self._run_job(job, partial(self._end_job, network))
                return
            queue.popleft()
        del self._queues[network]

    def _end_job(self, network: str, frames: bytes | None) -> None:
        self._finish(self._queues[network].popleft(), frames)
        self._run_next(network)
