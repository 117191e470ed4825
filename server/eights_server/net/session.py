"""One connected client."""

from typing import TYPE_CHECKING, Any, Protocol

from eights_protocol import limits
from eights_protocol.error_codes import Refusal
from eights_server.net.rate_limits import Allowance

if TYPE_CHECKING:
    from eights_server.table.table import Table


class Wire(Protocol):
    """The far end of a session: a socket, or a simulated client."""

    @property
    def is_encrypted(self) -> bool: ...

    def write(self, data: bytes) -> None: ...

    def close(self) -> None:
        """Close after what has been written."""


class Receiver(Protocol):
    """What a connection reports to."""

    def connect(self, wire: Wire, address: str) -> "Session": ...

    def receive(self, session: "Session", fields: dict[str, Any]) -> None:
        """A frame has come."""

    def hang_up(self, session: "Session", why: Refusal | None = None) -> None:
        """No more can be read. What came before is answered, and then the wire is closed."""

    def disconnected(self, session: "Session") -> None:
        """The wire is gone."""


class Session:
    __slots__ = (
        "address",
        "allowance",
        "has_heartbeat",
        "is_open",
        "key",
        "name",
        "person",
        "quiet_sweeps",
        "table",
        "wire",
    )

    def __init__(self, wire: Wire, address: str, now: float) -> None:
        self.wire = wire
        self.address = address
        self.allowance = Allowance(limits.REQUEST_BURST, limits.REQUESTS_PER_SECOND, now)
        self.is_open = True
        self.key = ""  # The hash of its token; empty until it has said hello.
        self.name = ""
        self.person = False
        self.has_heartbeat = False
        self.quiet_sweeps = 0
        self.table: Table | None = None
