"""Accepts connections on the server's port."""

import asyncio
import socket
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from eights_protocol.server_key import ServerKey
from eights_server.net.connection import Connection, ConnectionGroup
from eights_server.net.session import Receiver
from eights_server.net.sockets import BACKLOG, bound_host, listen
from eights_server.net.tls import TlsContext

ACCEPT_RETRY = 0.01  # An error that lasts, such as a lack of descriptors, must not spin the loop.


class Listener:
    """Takes the port at once, or raises EightsError, and accepts from `start` on."""

    def __init__(self, host: str | None, port: int) -> None:
        self._sockets = listen(host, port)
        self.hosts = [bound_host(listener) for listener in self._sockets]
        self.port: int = self._sockets[0].getsockname()[1]
        self._tls: TlsContext | None = None
        self._servers: list[asyncio.Server] = []
        self._accepting: list[asyncio.Task[None]] = []

    @property
    def key(self) -> ServerKey | None:
        return self._tls.key if self._tls else None

    def use_key(self, key: str, private_folder: Path) -> None:
        """Take TLS as well as plain frames."""
        self._tls = TlsContext(key, private_folder)

    async def start(self, receiver: Receiver, turn_soon: Callable[[], None]) -> None:
        """`turn_soon` is called whenever a connection has told `receiver` something."""
        connect = partial(Connection, ConnectionGroup(receiver, turn_soon, self._tls))
        loop = asyncio.get_running_loop()
        for listener in self._sockets:
            if _is_proactor(loop):
                self._accepting.append(loop.create_task(_accept_for_ever(listener, connect)))
            else:
                server = await loop.create_server(connect, sock=listener, backlog=BACKLOG)
                self._servers.append(server)

    def close(self) -> None:
        for task in self._accepting:
            task.cancel()
        # Not `wait_closed`: from Python 3.12 that waits for clients that may never read.
        for listener in self._servers or self._sockets:
            listener.close()


def _is_proactor(loop: asyncio.AbstractEventLoop) -> bool:
    return sys.platform == "win32" and isinstance(loop, asyncio.ProactorEventLoop)


async def _accept_for_ever(listener: socket.socket, connect: Callable[[], Connection]) -> None:
    """Windows' own loop closes the port for good when a client resets (cpython#93821)."""
    loop = asyncio.get_running_loop()
    listener.setblocking(False)
    while True:
        try:
            accepted, _ = await loop.sock_accept(listener)
            await loop.connect_accepted_socket(connect, accepted)
        except OSError:
            await asyncio.sleep(ACCEPT_RETRY)
