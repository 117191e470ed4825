"""One connected client, and the post that holds its messages until the journal is committed."""

from typing import TYPE_CHECKING, Protocol

from eights_protocol import limits
from eights_protocol.codec import encode
from eights_protocol.codes import Refusal
from eights_protocol.messages.replies import Error, Ok, Reply
from eights_protocol.messages.requests import RequestId
from eights_protocol.text import printable
from eights_server.allowance import Allowance

if TYPE_CHECKING:
    from eights_server.table.table import Table


class Wire(Protocol):
    """The far end of a session: a socket, or a simulated client."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class Session:
    __slots__ = (
        "address",
        "allowance",
        "has_heartbeat",
        "is_open",
        "key",
        "name",
        "outbox",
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
        self.outbox = b""


class Post:
    """Nothing reaches a client before `deliver`, and then in one write."""

    def __init__(self) -> None:
        self._addressees: list[Session] = []
        self._answers: list[tuple[Session, RequestId]] = []
        self._parting: list[tuple[Session, bytes]] = []

    def send_frame(self, session: Session, frame: bytes) -> None:
        if not session.outbox:
            self._addressees.append(session)
        session.outbox += frame

    def send(self, session: Session, reply: Reply) -> None:
        self.send_frame(session, encode(reply))

    def answer(self, session: Session, request: RequestId, refusal: Refusal | None = None) -> None:
        if request is not None:
            self._answers.append((session, request))
        if refusal:
            self.send(session, _error(refusal, request))
        elif request is not None:
            self.send(session, Ok(request))

    def dismiss(
        self, session: Session, why: Refusal | None = None, request: RequestId = None
    ) -> None:
        """Close the connection after what is already queued."""
        self._parting.append((session, encode(_error(why, request)) if why else b""))

    def recall(self, refusal: Refusal) -> list[Session]:
        """Replace all that is queued by `refusal`, and return those who were to get it."""
        addressees, answers = self._addressees, self._answers
        self._addressees, self._answers = [], []
        for session in addressees:
            session.outbox = b""
        for session, request in answers:
            self.answer(session, request, refusal)
        for session in addressees:
            if not session.outbox:
                self.answer(session, None, refusal)
        return addressees

    def deliver(self) -> None:
        addressees, parting = self._addressees, self._parting
        self._addressees, self._answers, self._parting = [], [], []
        for session in addressees:
            session.wire.write(session.outbox)
            session.outbox = b""
        for session, farewell in parting:
            session.wire.write(farewell)
            session.wire.close()


def _error(refusal: Refusal, request: RequestId) -> Error:
    # Refusals may quote what the client sent.
    return Error(refusal.code, printable(refusal.message), request)
