"""A TCP relay on loopback that can lose bytes and cut links, as a bad network does."""

import asyncio
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self.port = port
        self.loses = set()  # "requests", "replies", or both.
        self.lost_something = asyncio.Event()
        self.carried = b""
        self._writers = []

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()

    def cut(self):
        self.loses.clear()
        for writer in self._writers:
            writer.transport.abort()

    async def _relay(self, from_client, to_client):
        try:
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
        except OSError:
            to_client.transport.abort()
            return
        self._writers += [to_client, to_server]
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                self._pump(from_client, to_server, "requests"),
                self._pump(from_server, to_client, "replies"),
            )

    async def _pump(self, reader, writer, direction):
        with suppress(OSError):
            while data := await reader.read(65536):
                if direction in self.loses:
                    self.lost_something.set()
                else:
                    self.carried += data
                    writer.write(data)
        writer.close()
