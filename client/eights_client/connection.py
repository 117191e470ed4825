"""One TCP connection to a server: the greeting, typed messages and heartbeats."""

import asyncio
import os
import socket
from collections.abc import Iterator
from typing import Any

from eights_client.address import Address
from eights_client.errors import (
    BadServer,
    ConnectFailed,
    ConnectionLost,
    ConnectRefused,
    ConnectTimedOut,
    NotAnEightsServer,
    UnknownHost,
    refusal_of,
)
from eights_protocol import limits
from eights_protocol.codec import decode_reply, encode
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.framing import HEADER_BYTES, FrameReader
from eights_protocol.messages.replies import Error, Reply, Welcome
from eights_protocol.messages.requests import Hello, Ping, Request

CONNECT_TIMEOUT = 8
READ_BYTES = 64 * 1024


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._frames = FrameReader.for_replies()
        self._unread: Iterator[dict[str, Any]] = iter(())
        self._silent_beats = 0
        self._next_beat: asyncio.TimerHandle | None = None

    @classmethod
    async def open(cls, address: Address, hello: Hello) -> tuple["Link", Welcome]:
        """Connect and greet. Raises ConnectFailed, or the server's Refusal."""
        link = cls(*await _connect(address))
        try:
            welcome = await link._greet(address, hello)
        except BaseException:
            link.close()
            raise
        link._schedule_beat()
        return link, welcome

    def send(self, request: Request) -> None:
        try:
            data = encode(request)
        except UnicodeEncodeError as error:
            problem = f"{error.object[:40]!a} is not readable text; check the locale (LANG)"
            raise Refusal(Code.BAD_REQUEST, problem) from None
        except OverflowError:
            raise Refusal(Code.BAD_REQUEST, "a number in the request is too large") from None
        # Refused here, since the server would answer by closing the connection.
        if len(data) - HEADER_BYTES > limits.MAX_REQUEST_BYTES:
            raise Refusal(Code.TOO_LONG, f"a request is {limits.MAX_REQUEST_BYTES} bytes at most")
        if self._writer.transport.get_write_buffer_size() > limits.MAX_QUEUED_BYTES:
            self.close()
        if not self._writer.is_closing():
            self._writer.write(data)

    async def receive(self) -> Reply:
        """The next message. Raises ConnectionLost or BadServer."""
        while True:
            try:
                for fields in self._unread:
                    if reply := decode_reply(fields):
                        return reply
                data = await self._reader.read(READ_BYTES)
            except Refusal as error:
                raise BadServer(f"the server broke the protocol: {error}") from None
            except OSError:
                data = b""
            if not data:
                went_silent = self._is_dead()
                raise ConnectionLost(
                    "the server stopped answering" if went_silent else "the connection was closed"
                )
            self._silent_beats = 0
            self._unread = self._frames.feed(data)

    def close(self) -> None:
        if self._next_beat:
            self._next_beat.cancel()
        self._writer.transport.abort()

    async def _greet(self, address: Address, hello: Hello) -> Welcome:
        self.send(hello)
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT):
                reply = await self.receive()
        except TimeoutError:
            raise NotAnEightsServer(
                f"{address} accepted the connection but never answered: "
                "it is not an eights server, or it is stuck"
            ) from None
        except (BadServer, ConnectionLost):
            reply = None
        if isinstance(reply, Error):
            raise refusal_of(reply)
        if not isinstance(reply, Welcome) or reply.version not in hello.versions:
            raise NotAnEightsServer(f"{address} is not an eights server; check the port")
        return reply

    def _schedule_beat(self) -> None:
        loop = asyncio.get_running_loop()
        self._next_beat = loop.call_later(limits.HEARTBEAT_INTERVAL, self._beat)

    def _beat(self) -> None:
        self._silent_beats += 1
        if self._is_dead():
            self.close()
        else:
            self._schedule_beat()
            self.send(Ping())

    def _is_dead(self) -> bool:
        return self._silent_beats * limits.HEARTBEAT_INTERVAL > limits.SILENCE_TIMEOUT


async def _connect(address: Address) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """Try each of the host's addresses, since asyncio would blur their errors into one."""
    failure: OSError = TimeoutError()
    try:
        found = await asyncio.get_running_loop().getaddrinfo(*address, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        raise UnknownHost(f"unknown host {address.host!r}; check its spelling") from None
    for *_, target in found:
        host = socket.getnameinfo(target, socket.NI_NUMERICHOST | socket.NI_NUMERICSERV)[0]
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT):
                return await asyncio.open_connection(host, address.port)
        except OSError as error:
            failure = failure if isinstance(failure, ConnectionRefusedError) else error
    if isinstance(failure, ConnectionRefusedError):
        raise ConnectRefused(
            f"{address} refused the connection; is `eights serve` running on port {address.port}?"
        )
    if isinstance(failure, TimeoutError):
        raise ConnectTimedOut(
            f"the connection to {address} timed out; is that machine on, "
            f"and is port {address.port} open in its firewall?"
        )
    cause = os.strerror(failure.errno or 0).lower()
    raise ConnectFailed(f"cannot reach {address} ({cause}); check the address and your network")
