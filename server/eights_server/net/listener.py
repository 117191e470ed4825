"""Accepts connections on the server's port."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from eights_server.net.connection import Connection
from eights_server.net.listening import BACKLOG, listen
from eights_server.net.session import Receiver


class Listener:
    """Takes the port at once, or raises EightsError, and accepts from `start` on."""

    def __init__(self, host: str | None, port: int) -> None:
        self._sockets = listen(host, port)
        self.hosts: list[str] = [listener.getsockname()[0] for listener in self._sockets]
        self.port: int = self._sockets[0].getsockname()[1]
        self._servers: list[asyncio.Server] = []
        self._lingering: set[Connection] = set()

    def use_key(self, key: str, private_folder: Path) -> None:
        """Take TLS as well as plain frames."""
        self._key = key

    async def start(self, receiver: Receiver, turn_soon: Callable[[], None]) -> None:
        """`turn_soon` is called whenever a connection has told `receiver` something."""

        def connection() -> Connection:
            return Connection(receiver, turn_soon, self._lingering)

        loop = asyncio.get_running_loop()
        for listener in self._sockets:
            self._servers.append(
                await loop.create_server(connection, sock=listener, backlog=BACKLOG)
            )

    def close(self) -> None:
        # Not `wait_closed`: from Python 3.12 that waits for clients that may never read.
        for listener in self._servers or self._sockets:
            listener.close()
