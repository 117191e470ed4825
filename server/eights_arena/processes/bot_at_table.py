"""Seats the bot that a command line names at a table on a server, or in solo play."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec import Struct, structs

from eights_arena.entrants import Limits
from eights_arena.entrants.sources import BotSource, Program
from eights_arena.house_bots import HouseBot
from eights_arena.processes.bot_log import BotLog
from eights_arena.processes.bot_process import BotProcess, end_gently
from eights_arena.processes.watchdog import Watchdog
from eights_protocol.bot_interface import Bot, BotCaller, BotFailed, Result, checked_move
from eights_protocol.game.cards import Move
from eights_protocol.game.events import Dealt
from eights_protocol.game.view import View
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import TableInfo, Update


@contextmanager
def bot_at_table(name: str, source: BotSource, limits: Limits) -> Iterator[Bot]:
    """A bot for `play_seat`. It is loaded once, so it remembers one match in the next."""
    if isinstance(source, HouseBot):
        yield source
        return
    with closing(Watchdog()) as watchdog:
        log = BotLog(to_stdout=type(source) is not Program)  # Where its `print` was meant to go.
        process = BotProcess(name, source, limits, watchdog, log)
        with closing(_ProcessAtTable(process)) as bot:
            process.load(seed=None)
            yield bot


class _ProcessAtTable(BotCaller):
    def __init__(self, process: BotProcess) -> None:
        self._process = process
        self._table: TableInfo | None = None
        self._question: Update | None = None
        self._in_use = threading.Lock()

    def tell(self, progress: Progress, result: Result | None) -> None:
        """An update with legal moves waits for `choose`, which is not called if it is overtaken."""
        messages: list[Struct] = []
        if self._question:
            messages.append(structs.replace(self._question, legal=()))
        if progress.table != self._table:
            messages.append(progress.table)
        # Not the server's own update, which repeats the hand's events after a reconnection.
        update = Update(
            progress.seq,
            progress.events,
            progress.position,
            progress.hand,
            progress.drawn,
            progress.legal,
            progress.time_left,
        )
        self._table, self._question = progress.table, update if update.legal else None
        if not update.legal:
            messages.append(update)
        if update.events and isinstance(update.events[0], Dealt):
            self._process.allow_more_output()  # A match at a table can be endless.
        if messages:
            with self._using(progress.view):
                self._process.send(messages)
                self._process.flush()

    def choose(self, view: View) -> Move:
        question, self._question = self._question, None
        assert question
        with self._using(view):
            return checked_move(self._process.name, next(self._process.ask([question], 1)), view)

    def close(self) -> None:
        """If the bot's thread is still waiting for it, closing the watchdog ends that wait."""
        if self._in_use.acquire(blocking=False):
            try:
                end_gently([self._process])
            finally:
                self._in_use.release()

    @contextmanager
    def _using(self, view: View | None) -> Iterator[None]:
        try:
            with self._in_use:
                yield
        except BotFailed as failure:
            raise (failure.at(view) if view else failure) from None
