"""Keeps a bot playing at a table where its client has a seat, or a place in line for one."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import closing, suppress

from eights_client.client import Client
from eights_client.daemon_thread import DaemonThread
from eights_client.errors import ConnectionLost
from eights_client.reconnecting import Disconnected, News
from eights_protocol.bot_interface import Bot, BotCaller, BotFailed, Callbacks, PythonBot, Result
from eights_protocol.errors import Code, EightsError, Refusal
from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import Left, TableInfo

RETRY_SECONDS = 0.5
LEAVE_SECONDS = 2.0  # If leaving takes longer, the bot hangs up, and its seat is kept.
OVERDUE_SECONDS = 60.0  # A bot still choosing so long after its turn was taken from it is stuck.
REMATCH_PACES = 5  # At a paced table, people get this many moves' time to read the result.

_TEMPORARY_CODES = (Code.STORAGE_FAILED, Code.RATE_LIMITED)
# The table changed while the request was on its way, and the news of that follows.
_OVERTAKEN_CODES = (
    Code.STALE_MOVE,
    Code.NOT_YOUR_TURN,
    Code.NO_MATCH,
    Code.NOT_AT_TABLE,
    Code.NOT_SEATED,
    Code.NOT_HOST,
    Code.MATCH_IN_PROGRESS,
)

_Ending = tuple[object, BaseException | None]  # What a coroutine returned, or what it raised.


class Unseated(EightsError):
    """The host removed the bot, or its table closed, before its matches were over."""


async def play_seat(
    client: Client,
    bot: Bot,
    *,
    matches: int | None = 1,
    start_when_full: bool = False,
    unattended: bool = False,
    observe: Callable[[News | Result], object] | None = None,
) -> list[Result]:
    """Play until `matches` are over (None is for ever) or the client is closed. The seat is kept.

    As the host it starts the rematches that it still wants, and a first match only with
    `start_when_full`. A bot that fails leaves, so that a house bot takes its seat, and
    BotFailed is raised. In line for a seat, it waits; only matches that it plays are counted.

    `unattended` says that nothing else drives the client. The bot then does not count a match that
    was over before it began, and it starts a full table whose host it has become.

    It reads the client's news up to the last result; `observe` hears it at once, and each result.
    """
    table = client.table
    if table is None or (table.seat is None and table.place is None):
        raise EightsError("the client has no seat; create or join a table first")
    name = client.name if table.seat is None else table.players[table.seat].name
    with closing(_BotThread(bot, name)) as thread:
        runner = _BotRunner(
            client, thread, start_when_full, unattended, observe or (lambda _: None)
        )
        try:
            await runner.play(matches)
        except BotFailed:
            await leave_quietly(client)
            raise
    return runner.results


async def leave_quietly(client: Client) -> None:
    """Give up the seat if that can be done at once."""
    if client.table and client.connected:
        with suppress(EightsError, TimeoutError):
            await asyncio.wait_for(client.leave(), LEAVE_SECONDS)


def briefly_away(table: TableInfo) -> list[str]:
    """Those whom the next deal would leave out, though no house bot stands in for them yet."""
    return [name for name in table.next_deal.away if name not in _long_away(table)]


def _long_away(table: TableInfo) -> list[str]:
    return [seat.name for seat in table.players if seat.bot and seat.name in table.next_deal.away]


class _BotRunner:
    """One task listens and another acts, so news is heard while the bot or network is slow."""

    def __init__(
        self,
        client: Client,
        bot: "_BotThread",
        start_when_full: bool,
        unattended: bool,
        observe: Callable[[News | Result], object],
    ) -> None:
        self.results: list[Result] = []
        self._client = client
        self._bot = bot
        self._start_when_full = start_when_full
        self._unattended = unattended
        self._observe = observe
        self._heard: asyncio.Queue[tuple[Progress | TableInfo, Result | None]] = asyncio.Queue()
        self._deadline: asyncio.Timeout | None = None  # While the bot chooses.
        self._last_seq = 0
        self._is_table_stale = False  # From a break in the link until the table is sent again.
        self._table_read: TableInfo | None = None
        self._empty_seats = 0  # In the last match. A rematch does not wait for them.
        table = client.table
        wants_rematch = (start_when_full or unattended) and table and table.state == "over"
        self._last_finished = table.match if table and wants_rematch else 0

    async def play(self, matches: int | None) -> None:
        listening = asyncio.create_task(self._listen(matches))
        acting = asyncio.create_task(self._act(matches))
        try:
            await asyncio.wait([listening, acting], return_when=asyncio.FIRST_COMPLETED)
            if not listening.done() or listening.result():
                await acting
        finally:
            for task in (listening, acting):
                if not (task.cancel() or task.cancelled()):
                    task.exception()  # Both failed for one cause, so only one error is raised.

    async def _listen(self, matches: int | None) -> bool:
        """Whether the last match ended; if not, the client was closed."""
        ended, last_ended = 0, self._last_finished
        async for news in self._client:
            self._observe(news)
            if isinstance(news, Left) and self._client.table is None:
                raise Unseated(news.message)
            if isinstance(news, Disconnected):
                self._is_table_stale = True
            elif isinstance(news, TableInfo):
                self._is_table_stale = False
                self._heard.put_nowait((news, None))
            elif isinstance(news, Progress):
                self._notice_lost_turn(news)
                result = Result.of(news) if news.table.match != last_ended else None
                self._heard.put_nowait((news, result))
                if result:
                    self._observe(result)
                    ended, last_ended = ended + 1, news.table.match
            if matches is not None and ended >= matches:
                return True
        return False

    def _notice_lost_turn(self, progress: Progress) -> None:
        has_moved_on, self._last_seq = progress.seq != self._last_seq, progress.seq
        if has_moved_on and self._deadline and self._deadline.when() is None:
            self._deadline.reschedule(asyncio.get_running_loop().time() + OVERDUE_SECONDS)

    async def _act(self, matches: int | None) -> None:
        while matches is None or len(self.results) < matches:
            await self._start_if_due()
            news, result = await self._heard.get()
            if isinstance(news, Progress) and (view := news.view):
                await self._follow(news, view, result)
            elif isinstance(news, TableInfo):
                self._table_read = news
                if news.state == "playing":
                    self._empty_seats = news.seats - len(news.players)
                elif news.state == "over" and news.seat is None:
                    self._last_finished = news.match

    async def _follow(self, progress: Progress, view: View, result: Result | None) -> None:
        await self._bot.tell(progress, result)
        if result:
            self._last_finished = progress.table.match
            self.results.append(result)
        elif view.legal and progress is self._client.progress:
            await self._send(await self._choose(view), progress)

    async def _choose(self, view: View) -> Move:
        try:
            async with asyncio.timeout(None) as self._deadline:
                return await self._bot.choose(view)
        except TimeoutError:
            stuck = f"had no move {OVERDUE_SECONDS:g} s after losing its turn"
            raise BotFailed.because(self._bot.name, stuck).at(view) from None
        finally:
            self._deadline = None

    async def _send(self, move: Move, progress: Progress) -> None:
        # A turn clock or a reconnection may have brought a newer position while the bot thought.
        while progress is self._client.progress:
            try:
                await self._client.move(move, progress.seq)
            except Refusal as refusal:
                if await _worth_retrying(refusal):
                    continue
            return

    async def _start_if_due(self) -> None:
        if self.results and (table := self._table_to_start()):
            await asyncio.sleep(REMATCH_PACES * table.pace)
        while self._table_to_start():
            try:
                await self._client.start()
            except ConnectionLost:
                pass  # The table is sent again once the connection is back.
            except Refusal as refusal:
                if refusal.code == Code.BAD_RULES and self._has_lost_players():
                    await self._free_deserted_seats()
                elif await _worth_retrying(refusal):
                    continue
            return

    def _has_lost_players(self) -> bool:
        table = self._client.table
        return bool(self.results) or table is None or len(table.next_deal.players) < table.seats

    async def _free_deserted_seats(self) -> None:
        """A table that can start only when it is full needs room for others to sit down."""
        table = self._client.table
        for name in _long_away(table) if table and self._start_when_full else ():
            with suppress(Refusal, ConnectionLost):
                await self._client.remove(name)
                await self._client.admit(name)  # They are welcome back.

    def _table_to_start(self) -> TableInfo | None:
        table = self._client.table
        if table is None or self._is_table_stale or not self._client.connected:
            return None
        if table.state == "playing" or table.seat is None or table.host != table.seat:
            return None
        if table.state == "over" and table.match != self._last_finished:
            return None  # The end of the last match is still to be read, or was not ours.
        if briefly_away(table) or (self.results and table is not self._table_read):
            return None
        if not self._start_when_full:
            is_full = len(table.next_deal.players) >= table.seats
            return table if self.results or (self._unattended and is_full) else None
        accounted_for = len(table.next_deal.players) + len(_long_away(table)) + self._empty_seats
        return table if accounted_for >= table.seats else None


async def _worth_retrying(refusal: Refusal) -> bool:
    """Waits if the refusal is temporary. Raises it if neither time nor later news will help."""
    if refusal.code in _OVERTAKEN_CODES:
        return False
    if refusal.code not in _TEMPORARY_CODES:
        raise refusal
    await asyncio.sleep(RETRY_SECONDS)
    return True


class _BotThread:
    """Calls a bot on its own thread, so that a slow one delays no heartbeat and no other bot.

    An async function then runs on the event loop.
    """

    def __init__(self, bot: Bot, name: str) -> None:
        self.name = name
        self._caller = (
            bot if isinstance(bot, BotCaller) else PythonBot(name, Callbacks.of(bot), self._on_loop)
        )
        self._loop = asyncio.get_running_loop()
        self._thread = DaemonThread(name)
        self._running: Future[_Ending] | None = None
        self._is_closed = False

    async def tell(self, progress: Progress, result: Result | None) -> None:
        if result or self._caller.hears_events:
            await self._thread.call(self._caller.tell, progress, result)

    async def choose(self, view: View) -> Move:
        return await self._thread.call(self._caller.choose, view)

    def close(self) -> None:
        self._is_closed = True
        self._thread.close()
        if self._running:
            self._running.cancel()

    def _on_loop(self, call: Awaitable[object]) -> object:
        self._running = asyncio.run_coroutine_threadsafe(_ending_of(call), self._loop)
        if self._is_closed:  # It was closed while the thread was on its way here.
            self._running.cancel()
        answer, error = self._running.result()
        if error:
            raise error
        return answer


async def _ending_of(call: Awaitable[object]) -> _Ending:
    """Raised in a task, SystemExit would stop the loop and CancelledError lose its traceback."""
    try:
        return await call, None
    except (SystemExit, asyncio.CancelledError) as error:
        return None, error
