"""Holds every message until the journal is committed, and then writes once to each client."""

from collections import defaultdict
from collections.abc import Collection

from eights_protocol.codec import encode
from eights_protocol.error_codes import Refusal
from eights_protocol.messages.replies import Error, Ok, Reply
from eights_protocol.messages.requests import RequestId
from eights_protocol.safe_text import printable
from eights_server.net.session import Session


class Post:
    def __init__(self) -> None:
        # Who left which table in this batch: their mail may tell of that table too.
        self.departures: list[tuple[Session, int]] = []
        self._outboxes: defaultdict[Session, list[bytes]] = defaultdict(list)
        self._answered: defaultdict[Session, list[RequestId]] = defaultdict(list)
        self._farewells: list[tuple[Session, bytes]] = []

    def send_frame(self, session: Session, frame: bytes) -> None:
        self._outboxes[session].append(frame)

    def send(self, session: Session, reply: Reply) -> None:
        self.send_frame(session, encode(reply))

    def answer(self, session: Session, request: RequestId, refusal: Refusal | None = None) -> None:
        if request is not None:
            self._answered[session].append(request)
        if refusal:
            self.send(session, _error(refusal, request))
        elif request is not None:
            self.send(session, Ok(request))

    def dismiss(
        self, session: Session, why: Refusal | None = None, request: RequestId = None
    ) -> None:
        """Close the connection after what is already queued."""
        self._farewells.append((session, encode(_error(why, request)) if why else b""))

    def recall(self, table_ids: Collection[int], refusal: Refusal) -> list[Session]:
        """Replace by `refusal` the mail of all who have left these tables, and return them."""
        sessions = list({s: None for s, table_id in self.departures if table_id in table_ids})
        for session in sessions:
            self._outboxes.pop(session, None)
            for request in self._answered.pop(session, [None]):
                self.answer(session, request, refusal)
        return sessions

    def deliver(self) -> None:
        outboxes, farewells = self._outboxes, self._farewells
        self._outboxes, self._farewells = defaultdict(list), []
        self._answered.clear()
        self.departures.clear()
        for session, frames in outboxes.items():
            session.wire.write(b"".join(frames))
        for session, farewell in farewells:
            session.wire.write(farewell)
            session.wire.close()


def _error(refusal: Refusal, request: RequestId) -> Error:
    # Refusals may quote what the client sent.
    return Error(refusal.code, printable(refusal.message), request)
