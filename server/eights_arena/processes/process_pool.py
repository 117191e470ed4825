"""Keeps bots' processes from one match to the next, but never shows one the same cards twice.

The end of a hand shows everyone's cards. A process that met those decks again, from another seat,
would know its opponents' hands, so that match gets another process.
"""

from dataclasses import dataclass, field
from time import monotonic

import psutil

from eights_arena.entrants import Entrant, Limits
from eights_arena.entrants.sources import Program, PythonCode
from eights_arena.processes.bot_log import BotLog
from eights_arena.processes.bot_process import BotProcess, end_gently
from eights_arena.processes.watchdog import Watchdog

MAX_KEPT_PROCESSES = 64  # Each takes three of the 256 files that macOS lets a worker open.
SHARE_OF_MEMORY = 0.25  # Of the machine's, for the waiting processes of all pools together.
LONG_WAIT_SECONDS = 1  # A bot that has been silent so long is named when the run is cut short.
MAX_MATCHES = 100_000  # For one process, since the decks that it has seen must be remembered.


@dataclass(eq=False)
class _Kept:
    entrant: Entrant
    process: BotProcess
    decks_seen: set[str] = field(default_factory=set)
    last_match: int = 0
    bytes_used: int = 0


class ProcessPool:
    def __init__(self, pools: int) -> None:
        """`pools` is how many share this machine."""
        self._max_bytes = psutil.virtual_memory().total * SHARE_OF_MEMORY / pools
        self._watchdog: Watchdog | None = None  # House bots alone need none.
        self._kept: list[_Kept] = []
        self._logs: dict[Entrant, BotLog] = {}
        self._match = 0

    def take(
        self, entrant: Entrant, decks: str, limits: Limits, *, new: bool = False
    ) -> BotProcess:
        """A process of `entrant` that has not seen `decks`, which names the cards of a match."""
        free = (k for k in self._kept if decks not in k.decks_seen and k.entrant == entrant)
        usable = (kept for kept in free if kept.process.is_running and not new)
        kept = max(usable, key=lambda kept: kept.last_match, default=None)
        if kept is None:
            assert isinstance(entrant.bot, PythonCode | Program)
            self._watchdog = self._watchdog or Watchdog()
            log = self._logs.setdefault(entrant, BotLog(entrant.log))
            process = BotProcess(
                entrant.name, entrant.bot, limits, self._watchdog, log, entrant.confinement
            )
            self._kept.append(kept := _Kept(entrant, process))
        kept.decks_seen.add(decks)
        kept.last_match = self._match
        kept.process.allow_more_output()
        return kept.process

    def tidy(self) -> None:
        """After a match: forget the dead, and end as many as there is no room for."""
        waiting = []
        for kept in self._kept:
            if kept.last_match != self._match:
                waiting.append(kept)
            elif kept.process.is_stopped or len(kept.decks_seen) >= MAX_MATCHES:
                self._end([kept])
            else:
                kept.bytes_used = kept.process.bytes_used()
        while waiting and (
            len(self._kept) > MAX_KEPT_PROCESSES
            or sum(kept.bytes_used for kept in waiting) > self._max_bytes
        ):
            # Keep those that take seconds to start. Of the others, end the longest idle.
            spare = min(waiting, key=lambda k: (int(k.process.start_seconds or 0), k.last_match))
            waiting.remove(spare)
            self._end([spare])
        self._match += 1

    def finish(self) -> None:
        """Let the bots quit in their own time, within reason."""
        try:
            self._end(self._kept)
        finally:
            self.kill()

    def kill(self) -> None:
        """End every process now. Any thread may call this."""
        for process in [kept.process for kept in self._kept]:
            since = process.awaited_since
            if since and (waited := monotonic() - since) >= LONG_WAIT_SECONDS:
                news = f"The run ended after waiting {waited:.0f} s for {process.name}.\n"
                BotLog().write(news.encode())
        if self._watchdog:
            self._watchdog.close()

    def _end(self, leaving: list[_Kept]) -> None:
        end_gently([kept.process for kept in leaving])
        self._kept = [kept for kept in self._kept if kept not in leaving]
