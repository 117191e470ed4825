"""Bounds what a browser can cost before the server's own limits see it. docs/web.md lists them."""

import asyncio
import socket
import ssl
import time
from collections import Counter
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import Any, cast

from websockets.asyncio.server import ServerConnection

from eights_protocol import limits
from eights_web.tls_transport import TlsTransport

MAX_CONNECTIONS = 2_000
MAX_CONNECTIONS_PER_ADDRESS = 256  # A classroom behind one router, each loading six files at once.
MAX_REQUEST_HEAD_BYTES = 16 * 1024  # Room for cookies that other programs on this machine have set.
BYTE_BURST = 64 * 1024
BYTES_PER_SECOND = 16 * 1024  # Hundreds of moves. It also bounds pings, which reach no handler.
MESSAGE_PAUSE = 1 / limits.REQUESTS_PER_SECOND  # After anything but a move that was made.

# A phone that locks its screen drops its socket without a word, and the table should soon know.
PING_INTERVAL = 2
PING_TIMEOUT = 5


class ConnectionCount:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._by_network: Counter[str] = Counter()
        self.open: dict[BoundedConnection, str] = {}

    def admit(self, connection: "BoundedConnection") -> bool:
        """As at the server, an IPv6 prefix is one address, and loopback counts only in all."""
        ip = ip_address(connection.address)
        network = str(ip if ip.version == 4 else ip_network((int(ip), 64), strict=False))
        is_crowded = self._by_network[network] >= MAX_CONNECTIONS_PER_ADDRESS and not ip.is_loopback
        if is_crowded or len(self.open) >= self._capacity:
            return False
        self.open[connection] = network
        self._by_network[network] += 1
        return True

    def release(self, connection: "BoundedConnection") -> None:
        if network := self.open.pop(connection, None):
            self._by_network[network] -= 1
            if not self._by_network[network]:
                del self._by_network[network]


class BoundedConnection(ServerConnection):
    """Drops a peer that is one too many, sends too much, or does not read."""

    def __init__(
        self, count: ConnectionCount, tls: ssl.SSLContext | None, *arguments: Any, **options: Any
    ) -> None:
        super().__init__(*arguments, **options)
        self.address = ""
        self._count = count
        self._tls_context = tls
        self._tls: TlsTransport | None = None
        self._head_bytes = 0
        self._allowance = float(BYTE_BURST)
        self._last_read = time.monotonic()

    @property
    def is_backed_up(self) -> bool:
        return self.transport.get_write_buffer_size() > limits.MAX_QUEUED_BYTES

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        if self._tls_context:
            self._tls = TlsTransport(cast(asyncio.Transport, transport), self._tls_context)
        super().connection_made(cast(asyncio.Transport, self._tls or transport))
        peer = transport.get_extra_info("peername")  # None if it has already hung up.
        self.address = peer[0].partition("%")[0] if peer else ""
        if not (peer and self._count.admit(self)):
            self.transport.abort()
            return
        with suppress(OSError):  # asyncio sets this only on listeners of its own making.
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def connection_lost(self, exc: Exception | None) -> None:
        self._count.release(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        now = time.monotonic()
        earned = (now - self._last_read) * BYTES_PER_SECOND
        self._allowance = min(BYTE_BURST, self._allowance + earned) - len(data)
        self._last_read = now
        if self.request is None:
            self._head_bytes += len(data)
        if self._allowance < 0 or self._head_bytes > MAX_REQUEST_HEAD_BYTES or self.is_backed_up:
            self.transport.abort()
        elif plain := self._tls.decrypt(data) if self._tls else data:
            super().data_received(plain)
