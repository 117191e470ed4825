"""Runs a schedule's matches, in worker processes or in this one, and reports them in order."""

import os
import random
import signal
import sys
import threading
from bdb import BdbQuit
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, redirect_stdout
from itertools import islice
from time import perf_counter

from eights_arena.match_runner import Outcome, play_match
from eights_arena.report import Report, Scoreboard
from eights_arena.schedule import Schedule, ScheduledMatch
from eights_protocol.errors import EightsError
from eights_server.worker_processes import Workers, cores, result_of

BATCH_SECONDS = 0.1  # Long enough to hide the cost of sending it, short enough for a progress bar.
BATCHES_PER_JOB = 8  # Sent ahead, so that one long match does not idle the other workers.
MAX_JOBS = 61 if sys.platform == "win32" else 1_024  # Windows waits on no more handles.


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, or quitting a debugger, ended the run. `report` covers its whole deals."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return f"after {self.report.matches:,} matches"


class DebuggerInWorker(EightsError):
    """A worker has no keyboard."""


def run(
    schedule: Schedule,
    *,
    jobs: int | None = None,
    on_match: Callable[[Outcome], object] | None = None,
) -> Report:
    """Play `schedule` on `jobs` processes: by default one a core, and with 0 in this very process.

    Whatever the bots print goes to standard error.
    """
    jobs = min(cores() if jobs is None else jobs, schedule.total_matches, MAX_JOBS)
    scoreboard = Scoreboard(schedule)
    deal: list[Outcome] = []
    try:
        with closing(
            _in_workers(schedule, jobs) if jobs else _in_this_process(schedule)
        ) as outcomes:
            for outcome in outcomes:
                if on_match:
                    on_match(outcome)
                deal.append(outcome)
                if len(deal) == schedule.matches_per_deal:
                    with _ctrl_c_held_back():
                        scoreboard.add_deal(deal)
                    deal = []
    except (KeyboardInterrupt, BdbQuit):
        raise Interrupted(scoreboard.report()) from None
    return scoreboard.report()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """So that no deal is counted for one bot and not for another."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if heard:
        signal.raise_signal(signal.SIGINT)


def _in_this_process(schedule: Schedule) -> Generator[Outcome, None, None]:
    callers_state = random.getstate()
    try:
        for scheduled in schedule.scheduled_matches():
            with redirect_stdout(sys.stderr):
                outcome = play_match(schedule, scheduled)
            yield outcome
    finally:
        random.setstate(callers_state)


def _in_workers(schedule: Schedule, jobs: int) -> Generator[Outcome, None, None]:
    upcoming, size = schedule.scheduled_matches(), 1
    pending: deque[Future[tuple[list[Outcome], float]]] = deque()
    with _pool(jobs) as pool:
        while True:
            while len(pending) < jobs * BATCHES_PER_JOB and (batch := list(islice(upcoming, size))):
                pending.append(pool.submit(_play_batch, schedule, batch))
            if not pending:
                return
            outcomes, seconds = result_of(pending.popleft())
            size = max(1, min(2 * size, int(BATCH_SECONDS * len(outcomes) / seconds)))
            yield from outcomes


def _play_batch(schedule: Schedule, batch: list[ScheduledMatch]) -> tuple[list[Outcome], float]:
    began = perf_counter()
    return [play_match(schedule, scheduled) for scheduled in batch], perf_counter() - began


@contextmanager
def _pool(jobs: int) -> Iterator[Workers]:
    pool = Workers(jobs, _print_to_standard_error)
    try:
        yield pool
        pool.finish()
    except BrokenProcessPool:
        raise EightsError(
            "a worker process died: a bot crashed Python, ended it, or ran out of memory"
        ) from None
    except BdbQuit:
        raise DebuggerInWorker("a bot started the debugger, which needs jobs=0") from None
    finally:
        pool.kill()


def _print_to_standard_error() -> None:
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
