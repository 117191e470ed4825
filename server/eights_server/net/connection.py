"""One socket: incoming bytes become frames, and outgoing bytes are sent without waiting."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from eights_protocol import limits
from eights_protocol.error_codes import Refusal
from eights_protocol.framing import FrameReader
from eights_server.net.listening import SPARE_DESCRIPTORS
from eights_server.net.session import Receiver

LINGER = 2.0  # For a last error to reach a client that is still sending, or reads slowly.
MAX_LINGERING = SPARE_DESCRIPTORS // 2

# For clients without heartbeats, which may be silent for ever: (option, value), where it exists.
_KEEPALIVE = (
    ("TCP_KEEPIDLE", 30),
    ("TCP_KEEPALIVE", 30),
    ("TCP_KEEPINTVL", 10),
    ("TCP_KEEPCNT", 3),
)


class Connection(asyncio.Protocol):
    __slots__ = (
        "_backlog",
        "_frames",
        "_has_ended",
        "_is_writable",
        "_lingering",
        "_receiver",
        "_session",
        "_transport",
        "_turn_soon",
    )

    def __init__(
        self, receiver: Receiver, turn_soon: Callable[[], None], lingering: set["Connection"]
    ) -> None:
        self._receiver = receiver
        self._turn_soon = turn_soon
        self._lingering = lingering  # The server's closed sessions that still hold a socket.
        self._frames = FrameReader.for_requests()
        self._backlog: bytearray | None = None  # While the transport has enough to send.
        self._is_writable = True
        self._has_ended = False

    @property
    def is_encrypted(self) -> bool:
        return False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        # A peer that has already hung up has no name, and its socket may refuse options.
        peer = transport.get_extra_info("peername") or ("0.0.0.0",)
        with suppress(OSError):
            _tune(transport.get_extra_info("socket"))
        self._session = self._receiver.connect(self, peer[0])
        self._turn_soon()

    def data_received(self, data: bytes) -> None:
        session = self._session
        if not session.is_open:
            return
        try:
            for fields in self._frames.feed(data):
                self._receiver.receive(session, fields)
                if not (session.is_open and self._is_writable):
                    break
        except Refusal as refusal:
            self._receiver.hang_up(session, refusal)
        self._turn_soon()

    def eof_received(self) -> bool:
        """Stay open until the next turn has answered what came before the end."""
        self._has_ended = True
        self._receiver.hang_up(self._session)
        self._turn_soon()
        return self._is_writable

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_writable = False
        self._backlog = None
        self._lingering.discard(self)
        self._receiver.disconnected(self._session)
        self._turn_soon()

    def pause_writing(self) -> None:
        """In one piece: the transport's own queue takes five times the size of small writes."""
        self._backlog = bytearray()

    def resume_writing(self) -> None:
        backlog, self._backlog = self._backlog, None
        if backlog:
            self.write(bytes(backlog))

    def write(self, data: bytes) -> None:
        if not self._is_writable or self._transport.is_closing():
            return
        if self._backlog is None:
            self._transport.write(data)
        elif len(self._backlog) < limits.MAX_QUEUED_BYTES:
            self._backlog += data
        else:  # No error could get through to such a client.
            self._is_writable = False
            self._transport.abort()

    def close(self) -> None:
        if not self._is_writable or self._transport.is_closing():
            return
        self.resume_writing()
        self._is_writable = False
        if self._has_ended and not self._transport.get_write_buffer_size():
            self._transport.close()
            return
        if len(self._lingering) >= MAX_LINGERING:
            self._transport.abort()
            return
        self._lingering.add(self)
        # Closing with input unread would reset the connection, and lose the error on its way.
        with suppress(OSError):
            self._transport.write_eof()
        asyncio.get_running_loop().call_later(LINGER, self._transport.abort)


def _tune(connection: socket.socket) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    for name, value in _KEEPALIVE:
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
