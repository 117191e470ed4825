"""Runs a plan's matches, in worker processes or in this one, and always reports them in order."""

import multiprocessing
import os
import random
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, redirect_stdout, suppress
from itertools import islice
from time import perf_counter

from eights_protocol.errors import EightsError
from eights_server.arena.plan import Fixture, Plan
from eights_server.arena.referee import Outcome, play_match
from eights_server.arena.report import Report, summarise

BATCH_SECONDS = 0.1  # Long enough to hide the cost of sending it, short enough for a progress bar.
BATCHES_PER_JOB = 8  # Sent ahead, so that one long match does not idle the other workers.
MAX_JOBS = 61 if sys.platform == "win32" else 1_024  # Windows waits on no more handles.


def run(
    plan: Plan, *, jobs: int | None = None, on_match: Callable[[Outcome], object] | None = None
) -> Report:
    """Play `plan` on `jobs` processes: by default one a core, and with 0 in this very process.

    Whatever the bots print goes to standard error.
    """
    jobs = min(_cores() if jobs is None else jobs, plan.total_matches, MAX_JOBS)

    def announced(outcome: Outcome) -> Outcome:
        if on_match:
            on_match(outcome)
        return outcome

    with closing(_in_workers(plan, jobs) if jobs else _in_this_process(plan)) as outcomes:
        return summarise(plan, map(announced, outcomes))


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_this_process(plan: Plan) -> Generator[Outcome, None, None]:
    callers_state = random.getstate()
    try:
        for fixture in plan.fixtures():
            with redirect_stdout(sys.stderr):
                outcome = play_match(plan, fixture)
            yield outcome
    finally:
        random.setstate(callers_state)


def _in_workers(plan: Plan, jobs: int) -> Generator[Outcome, None, None]:
    fixtures, size = plan.fixtures(), 1
    pending: deque[Future[tuple[list[Outcome], float]]] = deque()
    with _pool(jobs) as pool:
        while True:
            while len(pending) < jobs * BATCHES_PER_JOB and (batch := list(islice(fixtures, size))):
                pending.append(pool.submit(_play_batch, plan, batch))
            if not pending:
                return
            outcomes, seconds = pending.popleft().result()
            size = max(1, min(2 * size, int(BATCH_SECONDS * len(outcomes) / seconds)))
            yield from outcomes


def _play_batch(plan: Plan, batch: list[Fixture]) -> tuple[list[Outcome], float]:
    began = perf_counter()
    return [play_match(plan, fixture) for fixture in batch], perf_counter() - began


@contextmanager
def _pool(jobs: int) -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _prepare_worker, (lifeline.recv_bytes,))
    # Cards are strings, so the order in which a bot reads a set of them depends on the hash seed.
    with _environment("PYTHONHASHSEED", "0"), lifeline, pool, held_end:
        try:
            yield pool
        except BrokenProcessPool:
            raise EightsError(
                "a worker process died: a bot crashed Python, ended it, or ran out of memory"
            ) from None
        pool.shutdown()  # All went well, so workers end in their own time and flush their files.


def _prepare_worker(wait_for_parent: Callable[[], object]) -> None:
    def exit_with_parent() -> None:
        """However the parent gives up, its end of the pipe closes, even on a bot that is stuck."""
        with suppress(EOFError, OSError):
            wait_for_parent()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _environment(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
