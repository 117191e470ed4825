"""A conversation with a server that outlives its connections.

A background task reads messages, keeps `table` and `progress` current and queues the news. When
the connection breaks it reconnects with backoff and resumes by token.
"""

import asyncio
import itertools
import random
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Self

from msgspec import Struct, structs

from eights_client.address import Address
from eights_client.errors import (
    ConnectFailed,
    ConnectionLost,
    KeyChanged,
    Replaced,
    WrongKey,
    refusal_of,
)
from eights_client.net.connection import Connection
from eights_client.net.login import Login
from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.limits import KEPT_CHAT_LINES
from eights_protocol.messages import replies
from eights_protocol.messages.progress import Progress, Tracker, is_same_table
from eights_protocol.messages.replies import (
    Admitted,
    AreYou,
    Chat,
    EarlierChat,
    Error,
    Left,
    Notice,
    Reply,
    TableInfo,
    Welcome,
)
from eights_protocol.messages.requests import Join, Leave, Ping, Request, RequestId, Watch

FIRST_RETRY = 0.2
LONGEST_RETRY = 4.0
MAX_UNREAD_NEWS = 10_000  # Older news is dropped, for a script that never reads it.

# After these a new connection would fare no better, or would unseat whoever replaced us.
_FINAL_CODES = (
    Code.REPLACED,
    Code.SIGNED_OUT,
    Code.WRONG_PASSWORD,
    Code.UNSUPPORTED_VERSION,
    Code.BAD_NAME,
)
_PARTING_CODES = (Code.SHUTTING_DOWN, Code.SILENT)


class Disconnected(Struct, frozen=True):
    """The connection broke, and the client is trying to restore it."""

    reason: str


class Reconnected(Struct, frozen=True):
    """The connection is back. The table and the hand follow, or Left if the seat is gone."""


News = (
    TableInfo
    | Progress
    | Chat
    | EarlierChat
    | Notice
    | Left
    | Admitted
    | AreYou
    | Error
    | Disconnected
    | Reconnected
)


class ReconnectingClient:
    def __init__(
        self, login: Login, connection: Connection, welcome: Welcome, reconnect_timeout: float
    ) -> None:
        self.server_id = login.key.server_id if login.key else welcome.server
        # Hooks for the owner: one saves a new name or token, and one finds a server that has moved.
        self.on_new_identity: Callable[[], None] = lambda: None
        self.locate: Callable[[], Awaitable[Address | None]] | None = None
        self.last_departure: Left | None = None
        self.linked_token = str(login.token) if login.was_linked else None  # From the latest link.
        self._linking: asyncio.Task[tuple[Login, Connection]] | None = None
        self._tracker = Tracker()
        self._login = login
        self._connection = connection
        self._reconnect_timeout = reconnect_timeout
        self._ids = itertools.count(1)
        self._awaited: dict[RequestId, asyncio.Future[Reply | None]] = {}
        self._answer: Reply | None = None
        self._news: deque[News] = deque(maxlen=MAX_UNREAD_NEWS)
        self._chat_heard: deque[Chat] = deque(maxlen=KEPT_CHAT_LINES)  # At this table.
        self._has_news = asyncio.Event()
        self._settled = asyncio.Event()  # Clear while reconnecting.
        self._settled.set()
        self._failure: Exception | None = None
        self._reader = asyncio.create_task(self._read_and_reconnect())

    @property
    def address(self) -> Address:
        """Where the server is, with the fingerprint of its key."""
        return self._login.address

    @property
    def name(self) -> str:
        return self._login.hello.name

    @property
    def token(self) -> str:
        """What resumes this identity. It is only ever sent to the server that issued it."""
        return str(self._login.token)

    @property
    def table(self) -> TableInfo | None:
        """The table as last reported, which may be ahead of the news that has been read."""
        return self._tracker.table

    @property
    def progress(self) -> Progress | None:
        """The match as last reported, which may also be ahead of the news."""
        return self._tracker.progress

    @property
    def has_news(self) -> bool:
        """Whether more news can be read without waiting."""
        return bool(self._news)

    @property
    def connected(self) -> bool:
        return self._settled.is_set() and not self._reader.done()

    async def close(self) -> None:
        """Hang up. A seat is kept, and `token` resumes it."""
        self._reader.cancel()
        await asyncio.wait([self._reader])
        self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> News:
        """The next news, in order. Ends at `close`, and raises when the server is lost for good."""
        while not self._news:
            if self._reader.done():
                raise self._failure or StopAsyncIteration
            self._has_news.clear()
            await self._has_news.wait()
        return self._news.popleft()

    async def request(self, request: Request) -> Reply | None:
        """Send a request and wait for its `ok`; returns the answer that came with it, if any.

        While the connection is down this waits for it. If it breaks before the `ok`, this raises
        ConnectionLost, and the request may or may not have been carried out.
        """
        await self._wait_for_connection()
        return await self._send(request)

    async def link(self, code: str) -> None:
        """Become the player who asked for this link code, seat included.

        WrongLinkCode changes nothing. Otherwise the player that this client was leaves their
        table, unless they are playing a match, and their token still resumes them.
        """
        await self._wait_for_connection()
        self._settled.clear()
        self._linking = asyncio.create_task(self._connect_by_link(code))
        await asyncio.shield(self._linking)  # Once the code is spent, its token must be kept.
        await self.request(Ping())  # Answered after the catching up.

    def _send(self, request: Request) -> asyncio.Future[Reply | None]:
        request.id = next(self._ids)
        self._connection.send(request)
        self._awaited[request.id] = asyncio.get_running_loop().create_future()
        return self._awaited[request.id]

    async def _connect_by_link(self, code: str) -> tuple[Login, Connection]:
        """The reader takes up the new connection when it finds the old one closed."""
        hello = structs.replace(self._login.hello, link=code)
        login = structs.replace(self._login, hello=hello)
        try:
            connection, _ = await login.connect()
        except BaseException:
            self._linking = None
            self._settled.set()
            raise
        if self.table and (self.table.seat is None or self.table.state != "playing"):
            self._connection.send(Leave())
        self._connection.close()
        return login, connection

    async def _take_up_link(self) -> bool:
        """Whether a link code has brought a connection in place of the one that just ended."""
        if (linking := self._linking) is None:
            return False
        await asyncio.wait([linking])
        if linking.exception():
            return False
        self._hang_up(ConnectionLost("the client has become another player"))
        self._linking, (self._login, self._connection) = None, linking.result()
        self.linked_token = self.token
        if self.table:
            self._take(Left("linked", tr("you are now {name}", name=self.name)))
        self.on_new_identity()
        self._settled.set()
        return True

    async def _wait_for_connection(self) -> None:
        while not self._settled.is_set():
            await self._settled.wait()
        if self._reader.done():
            raise self._failure or ConnectionLost("the client is closed")

    async def _read_and_reconnect(self) -> None:
        try:
            while True:
                try:
                    self._take(await self._connection.receive())
                except Replaced:
                    if not await self._take_up_link():  # The code may have been this player's own.
                        raise
                except ConnectionLost as loss:
                    if await self._take_up_link():
                        continue
                    self._settled.clear()
                    self._hang_up(loss)
                    self._tell(Disconnected(str(loss)))
                    await self._reconnect(loss)
        except Exception as error:
            self._failure = error  # Raised to whoever next asks for anything.
        finally:
            if self._linking:
                self._linking.cancel()
            self._hang_up(self._failure or ConnectionLost("the client is closed"))
            self._settled.set()
            self._has_news.set()

    def _take(self, reply: Reply) -> None:
        match reply:
            case replies.Update():
                self._tell(self._tracker.take_update(reply))
            case replies.Ok() | Error() if answer := self._awaited.pop(reply.id, None):
                self._settle(answer, reply)
            case Error() if reply.code in _FINAL_CODES:
                raise refusal_of(reply)
            case Error() if reply.code in _PARTING_CODES:
                raise ConnectionLost(reply.message)
            case TableInfo():
                if not is_same_table(self.table, reply):
                    self._chat_heard.clear()
                self._tracker.take_table(reply)
                self._answer = reply
                self._tell(reply)
            case Left():
                self._tracker.leave()
                self.last_departure = reply
                self._tell(reply)
            case Chat():
                self._chat_heard.append(reply)
                self._tell(reply)
            case EarlierChat():
                if missed := tuple(line for line in reply.lines if line not in self._chat_heard):
                    self._chat_heard += missed
                    self._tell(EarlierChat(missed))
            case Notice() | Admitted() | AreYou() | Error():
                self._tell(reply)
            case replies.Ok() | replies.Pong() | Welcome():
                pass
            case _:  # It answers the request whose `ok` comes next.
                self._answer = reply

    def _settle(self, answer: asyncio.Future[Reply | None], reply: Reply) -> None:
        result, self._answer = self._answer, None
        if answer.cancelled():
            return
        if isinstance(reply, Error):
            answer.set_exception(refusal_of(reply))
        else:
            answer.set_result(result)

    def _tell(self, news: News) -> None:
        self._news.append(news)
        self._has_news.set()

    def _hang_up(self, cause: Exception) -> None:
        self._connection.close()
        for answer in self._awaited.values():
            if not answer.cancelled():
                answer.set_exception(cause)
        self._awaited.clear()

    async def _reconnect(self, loss: ConnectionLost) -> None:
        token, reasons = self.token, [str(loss)]
        try:
            async with asyncio.timeout(self._reconnect_timeout):
                self._connection, welcome = await self._retry(reasons)
        except TimeoutError:
            # Translators: The connection to the server at that address could not be restored.
            raise ConnectionLost(
                tr("lost {address}: {reason}", address=self.address.place, reason=reasons[-1])
            ) from None
        if self.token != token:
            self.on_new_identity()
        self._tell(Reconnected())
        if self.table and welcome.table is None:
            self._find_table_again(self.table)
        self._settled.set()

    async def _retry(self, reasons: list[str]) -> tuple[Connection, Welcome]:
        """Connect with backoff. Each wrong key is reported once, and added to `reasons`."""
        delay = FIRST_RETRY
        while True:
            # The jitter keeps a restarted server from meeting all its clients at once.
            await asyncio.sleep(delay * random.uniform(0.5, 1))
            try:
                return await self._login.connect()
            except WrongKey as error:
                # Our own server may have moved, or may come back. A person can choose to quit.
                waits = self.locate or self._login.hello.person
                if isinstance(error, KeyChanged) or not waits:
                    raise
                if str(error) not in reasons:
                    reasons.append(str(error))
                    self._tell(Disconnected(str(error)))
            except (ConnectFailed, Refusal) as error:
                if isinstance(error, Refusal) and error.code in _FINAL_CODES:
                    raise
            if self.locate and delay == LONGEST_RETRY:
                self._login.address = await self.locate() or self.address
            delay = min(2 * delay, LONGEST_RETRY)

    def _find_table_again(self, table: TableInfo) -> None:
        """The server forgets spectators, and in time those in line, so they ask again."""
        gone = Left("gone", tr("your place at table {code} is gone", code=table.code))
        if table.seat is not None:
            self._take(gone)
            return

        def leave_if_refused(answer: asyncio.Future[Reply | None]) -> None:
            if isinstance(answer.exception(), Refusal):
                self._take(gone)

        request = Watch(table.code) if table.place is None else Join(table.code, wait=True)
        self._send(request).add_done_callback(leave_if_refused)
