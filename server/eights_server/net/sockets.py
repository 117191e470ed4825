"""Opens the server's sockets, sets their options, and finds how many it may have."""

import errno
import os
import socket
import sys

from eights_protocol import limits
from eights_protocol.errors import EightsError

BACKLOG = 4096  # After a restart every client comes back at once.
SPARE_DESCRIPTORS = 128  # For the database, the workers, and refusing a connection politely.

# For clients without heartbeats, which may be silent for ever: (option, value), where it exists.
_KEEPALIVE = (
    ("TCP_KEEPIDLE", 30),
    ("TCP_KEEPALIVE", 30),
    ("TCP_KEEPINTVL", 10),
    ("TCP_KEEPCNT", 3),
)


def listen(host: str | None, port: int, option: str = "--port") -> list[socket.socket]:
    """A socket for each address of `host`, or of this machine, all on the port of `option`."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, ValueError):
        raise EightsError(f"cannot listen on {host!r}: unknown host") from None
    listeners: list[socket.socket] = []
    for family, where in sorted({(family, where) for family, *_, where in found}):
        try:
            address = (where[0], port, *where[2:])
            listeners.append(socket.create_server(address, family=family, backlog=BACKLOG))
        except OSError as error:
            # One family is enough, on a machine where IPv6 is switched off.
            if listeners and error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL):
                continue
            for listener in listeners:
                listener.close()
            raise _explained(error, str(where[0]), port, option) from None
        port = listeners[0].getsockname()[1]
    return listeners


def bound_host(listener: socket.socket) -> str:
    """The address that a socket listens on, with its zone if it is link-local."""
    numeric = socket.NI_NUMERICHOST | socket.NI_NUMERICSERV
    return socket.getnameinfo(listener.getsockname(), numeric)[0]


def set_options(connection: socket.socket) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    for name, value in _KEEPALIVE:
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def connection_capacity() -> int:
    """Raise the limit on open files as far as is needed, and return the connections that fit."""
    if sys.platform == "win32":
        return limits.MAX_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = limits.MAX_CONNECTIONS + SPARE_DESCRIPTORS
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return limits.MAX_CONNECTIONS
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    # macOS calls its hard limit infinite, and then refuses more than 10,240.
    for attempt in (wanted, min(wanted, 10_240)):
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (attempt, hard))
        except (ValueError, OSError):
            continue
        soft = attempt
        break
    return max(soft - SPARE_DESCRIPTORS, soft // 2)


def _explained(error: OSError, host: str, port: int, option: str) -> EightsError:
    if error.errno == errno.EADDRINUSE:
        return EightsError(f"port {port} is in use; stop what uses it, or choose another {option}")
    if error.errno == errno.EADDRNOTAVAIL:
        return EightsError(f"cannot listen on {host}: it is not an address of this machine")
    return EightsError(f"cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}")
