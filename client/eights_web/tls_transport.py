"""TLS over a connection that is already accepted.

asyncio's own TLS shows a connection only after its handshake, too late for any limit to count it,
and holds 260 KiB for each.
"""

import asyncio
import ssl
from contextlib import suppress
from typing import Any

RECORD_BYTES = 16 * 1024


class TlsTransport:
    """Whatever it does not define, such as `abort`, is the socket's own."""

    def __init__(self, socket: asyncio.Transport, context: ssl.SSLContext) -> None:
        self._socket = socket
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._socket, name)

    def decrypt(self, data: bytes) -> bytes:
        """Answers the handshake on the way, and hangs up on anything that is not TLS."""
        self._incoming.write(data)
        plain = bytearray()
        try:
            while record := self._tls.read(RECORD_BYTES):
                plain += record
        except ssl.SSLWantReadError:
            self._flush()
        except ssl.SSLError:
            self._socket.abort()
        return bytes(plain)

    def write(self, data: bytes) -> None:
        try:
            self._tls.write(data)
        except ssl.SSLError:
            self._socket.abort()
        self._flush()

    def write_eof(self) -> None:
        with suppress(ssl.SSLError):  # It would wait for the peer's own goodbye.
            self._tls.unwrap()
        self._flush()
        self._socket.write_eof()

    def _flush(self) -> None:
        if (data := self._outgoing.read()) and not self._socket.is_closing():
            self._socket.write(data)
