"""Carries each request to whoever answers it, within the sender's allowance."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from eights_protocol import limits
from eights_protocol.codec import decode_request, request_id
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages import requests
from eights_protocol.messages.replies import Pong, RecordPage
from eights_protocol.messages.requests import Request
from eights_protocol.safe_text import printable
from eights_protocol.table_settings import TableSettings
from eights_server.lobby import Lobby
from eights_server.net.admission import Door, checked_name
from eights_server.net.session import Session
from eights_server.storage.database import StorageError
from eights_server.storage.store import Store
from eights_server.table import hosting
from eights_server.table.house import House
from eights_server.table.table import Table

log = logging.getLogger(__name__)

_HOST_ONLY: dict[type[Request], Callable[[Table, Any], None]] = {
    requests.Configure: hosting.configure,
    requests.AddBot: hosting.add_bot,
    requests.Remove: hosting.remove,
    requests.Arrange: hosting.arrange,
    requests.GiveSeat: hosting.give_seat,
    requests.Start: hosting.start,
    requests.Stop: hosting.stop,
}
_LIGHT_TYPES = ("hello", "leave", "ping")  # All others reach other people, or read a lot.


class Desk:
    def __init__(
        self,
        house: House,
        door: Door,
        lobby: Lobby,
        defaults: TableSettings,
        store: Store,
        flush: Callable[[], bool],
    ) -> None:
        self._house = house
        self._door = door
        self._lobby = lobby
        self._defaults = defaults
        self._store = store
        self._flush = flush  # Commits the batch early, and says whether that worked.

    def receive(self, session: Session, fields: dict[str, Any]) -> None:
        """Handle one frame. A refused request changes nothing."""
        session.quiet_sweeps = 0
        is_move = fields["type"] == "move"
        try:
            if not is_move:
                self._charge(session, fields["type"])
            self._handle(session, decode_request(fields))
        except Refusal as refusal:
            self._refuse(session, fields, refusal)
        except Exception:
            if table := self._table_concerned(session, fields):
                self._lobby.stop_faulty(table.id)
            else:
                log.exception("a request from %s failed", session.address)
            self._refuse(session, fields, Refusal(Code.INTERNAL_ERROR, "the server has a fault"))

    def _handle(self, session: Session, request: Request) -> None:
        if isinstance(request, requests.MakeMove) and (table := session.table):
            table.dealer.judge(session, request.move, request.seq)
            table.pacer.after_update()
            session.allowance.balance += 1  # However fast it plays, a bot can ask for a rematch.
        elif not session.key:
            if not isinstance(request, requests.Hello):
                raise Refusal(Code.HELLO_REQUIRED, "the first message must be hello")
            if request.token:
                self._flush()  # Whether a token has a seat must not hang on a commit that may fail.
            self._door.greet(session, request)
            return  # Answered with the welcome.
        elif isinstance(request, requests.AskHint):
            _table_of(session).pacer.hint(session, request.id)
            return  # Answered when the thinking is done.
        elif action := _HOST_ONLY.get(type(request)):
            action(_table_hosted_by(session), request)
        else:
            self._serve(session, request)
        if request.id is not None:
            self._house.post.answer(session, request.id)

    def _serve(self, session: Session, request: Request) -> None:
        send = self._house.post.send
        match request:
            case requests.Ping():
                send(session, Pong())
            case requests.ListTables():
                send(session, self._lobby.listing())
            case requests.Create():
                self._create(session, request)
            case requests.Join():
                self._join(session, self._lobby.find(session, request.code))
            case requests.Watch():
                self._watch(session, self._lobby.find(session, request.code))
            case requests.Leave():
                _table_of(session).leave(session)
            case requests.Say():
                _table_of(session).chat(session, _checked_chat(request.text))
            case requests.Rename():
                session.name = checked_name(request.name)
                if session.table:
                    session.table.rename(session)
            case requests.AskRecord():
                match_id = _table_of(session).dealer.match_id
                if match_id is None:
                    raise Refusal(Code.NO_MATCH, "no match has been played at this table")
                send(session, self._read_record(match_id, request.page))
            case requests.Hello():
                raise Refusal(Code.BAD_REQUEST, "you have already said hello")
            case _:
                raise _not_at_table()

    def _create(self, session: Session, request: requests.Create) -> None:
        _check_unseated(session)
        table = self._lobby.open_table(session, hosting.changed_settings(self._defaults, request))
        self._stop_watching(session)
        table.sit(session)

    def _join(self, session: Session, table: Table) -> None:
        if table.seating.seat_of(session):
            table.show(session)
            return
        _check_unseated(session)
        table.check_room()
        if session.table is not table:
            self._stop_watching(session)
        table.sit(session)

    def _watch(self, session: Session, table: Table) -> None:
        _check_unseated(session)
        if session.table is table:
            table.show(session)
            return
        table.check_gallery()
        self._stop_watching(session)
        table.watch(session)

    def _stop_watching(self, session: Session) -> None:
        if table := session.table:
            self._lobby.guarded(table.id, partial(table.leave, session))

    def _table_concerned(self, session: Session, fields: dict[str, Any]) -> Table | None:
        """The table that a request may have left half changed."""
        if fields["type"] in ("join", "watch"):
            return self._lobby.table_coded(str(fields.get("code")))
        return None if fields["type"] in ("list_tables", "ping", "record") else session.table

    def _read_record(self, match_id: int, page: int) -> RecordPage:
        # The move that ended the hand may have come in the same read as this request.
        if not self._flush():
            raise Refusal(Code.STORAGE_FAILED, "the server cannot store games just now")
        try:
            return self._store.record_page(match_id, page)
        except StorageError as error:
            log.error("%s", error)
            raise Refusal(Code.STORAGE_FAILED, "the server cannot read that record") from None

    def _charge(self, session: Session, kind: str) -> None:
        cost = 1 if kind in _LIGHT_TYPES else limits.HEAVY_REQUEST_COST
        if session.allowance.spend(cost, self._house.clock()) < 0:
            raise _too_fast()

    def _refuse(self, session: Session, fields: dict[str, Any], refusal: Refusal) -> None:
        # A move is charged only once it has been refused, so a legal one is never held up.
        if fields["type"] == "move":
            session.allowance.spend(1, self._house.clock())
        if not session.key:
            self._door.turn_out(session, refusal, request_id(fields))
        elif session.allowance.balance < -limits.REQUEST_BURST:
            self._door.turn_out(session, _too_fast(), request_id(fields))
        else:
            self._house.post.answer(session, request_id(fields), refusal)


def _table_of(session: Session) -> Table:
    if session.table is None:
        raise _not_at_table()
    return session.table


def _table_hosted_by(session: Session) -> Table:
    table = _table_of(session)
    host = table.seating.host
    if host is None or host.session is not session:
        raise Refusal(
            Code.NOT_HOST, f"only the host{f', {host.name},' if host else ''} can do that"
        )
    return table


def _check_unseated(session: Session) -> None:
    if session.table and session.table.seating.seat_of(session):
        code = session.table.code
        raise Refusal(Code.ALREADY_AT_TABLE, f"you have a seat at table {code}; leave it first")


def _checked_chat(written: str) -> str:
    text = printable(written)
    if not text:
        raise Refusal(Code.BAD_REQUEST, "there is nothing to say")
    if len(text) > limits.MAX_CHAT_LENGTH:
        raise Refusal(Code.TOO_LONG, f"a chat line is {limits.MAX_CHAT_LENGTH} characters at most")
    return text


def _not_at_table() -> Refusal:
    return Refusal(Code.NOT_AT_TABLE, "you are not at a table")


def _too_fast() -> Refusal:
    return Refusal(Code.RATE_LIMITED, "too many requests; slow down")
