"""Bounds what a browser can cost before the server's own limits see it."""

import asyncio
import socket
import ssl
import time
from contextlib import suppress
from typing import Any, cast

from websockets.asyncio.server import ServerConnection

from eights_protocol import limits
from eights_protocol.errors import Refusal
from eights_protocol.throttling import ConnectionCount, TokenBuckets
from eights_protocol.tls import TlsStream

MAX_CONNECTIONS = 2_000
MAX_CONNECTIONS_PER_ADDRESS = 256  # A classroom behind one router, with a few for each browser.
MAX_REQUEST_HEAD_BYTES = 16 * 1024  # Room for cookies that other programs on this machine have set.
BYTE_BURST = 64 * 1024
BYTES_PER_SECOND = 16 * 1024  # Hundreds of moves. It also bounds pings, which reach no handler.
MESSAGE_PAUSE = 1 / limits.REQUESTS_PER_SECOND  # After anything but a move that was made.

# A phone that locks its screen drops its socket without a word, and the table should soon know.
PING_INTERVAL = 2
PING_TIMEOUT = 5


class TlsTransport:
    """A socket's transport with TLS on top. What it does not define is the socket's own."""

    def __init__(self, socket: asyncio.Transport, context: ssl.SSLContext) -> None:
        self._socket = socket
        self._tls = TlsStream(context, MAX_REQUEST_HEAD_BYTES)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._socket, name)

    def decrypt(self, data: bytes) -> bytes:
        """Answers the handshake on the way, and hangs up on anything that is not TLS."""
        plain, answer = self._tls.decrypt(data)
        self._send(answer)
        return plain

    def write(self, data: bytes) -> None:
        self._send(self._tls.encrypt(data))

    def write_eof(self) -> None:
        self._send(self._tls.close())
        self._socket.write_eof()

    def _send(self, records: bytes) -> None:
        if self._tls.has_ended and not self._tls.is_ready:
            self._socket.abort()
        elif records and not self._socket.is_closing():
            self._socket.write(records)


class BoundedConnection(ServerConnection):
    """Drops a peer that is one too many, sends too much, or does not read."""

    def __init__(
        self,
        count: "ConnectionCount[BoundedConnection]",
        tls: ssl.SSLContext | None,
        *arguments: Any,
        **options: Any,
    ) -> None:
        super().__init__(*arguments, **options)
        self.address = ""
        self._count = count
        self._tls_context = tls
        self._tls: TlsTransport | None = None
        self._head_bytes = 0
        self._bytes = TokenBuckets(BYTE_BURST, BYTES_PER_SECOND, time.monotonic)

    @property
    def is_backed_up(self) -> bool:
        return self.transport.get_write_buffer_size() > limits.MAX_QUEUED_BYTES

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        if self._tls_context:
            self._tls = TlsTransport(cast(asyncio.Transport, transport), self._tls_context)
        super().connection_made(cast(asyncio.Transport, self._tls or transport))
        # A peer that has already hung up has no name.
        peer = transport.get_extra_info("peername") or ("0.0.0.0",)
        self.address = peer[0].partition("%")[0]
        try:
            self._count.admit(self, self.address)
        except Refusal:
            self.transport.abort()
            return
        with suppress(OSError):  # asyncio sets this only on listeners of its own making.
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def connection_lost(self, exc: Exception | None) -> None:
        self._count.release(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._bytes.spend(None, len(data))
        if self.request is None:
            self._head_bytes += len(data)
        is_too_much = self._bytes.balance(None) < 0 or self._head_bytes > MAX_REQUEST_HEAD_BYTES
        if is_too_much or self.is_backed_up:
            self.transport.abort()
        elif plain := self._tls.decrypt(data) if self._tls else data:
            super().data_received(plain)
