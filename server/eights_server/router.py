"""Takes each connection and request to whoever deals with it, within the sender's allowance."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from eights_catalogues import find_language
from eights_protocol import limits
from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.messages import requests
from eights_protocol.messages.codec import agree_version, decode_request, encode, request_id
from eights_protocol.messages.replies import Pong, Welcome
from eights_protocol.messages.requests import Request, RequestId
from eights_protocol.names import checked_name
from eights_protocol.table_settings import TableSettings
from eights_protocol.text import printable
from eights_server.lobby.directory import OpenTable
from eights_server.lobby.lobby import Lobby
from eights_server.lobby.recognition import Recognition
from eights_server.lobby.rule_keeper import RuleKeeper
from eights_server.net.admission import Admission
from eights_server.net.identities import Identities, Identity
from eights_server.net.outbox import Outbox
from eights_server.net.rate_limits import RateLimits
from eights_server.net.session import Session, Wire
from eights_server.storage.database import StorageError
from eights_server.storage.devices import SignOutOrder
from eights_server.storage.journal import NO_TABLE, Journal, PlayerRenamed
from eights_server.table.output import Output
from eights_server.table.request_checks import changed_settings, checked_chat
from eights_server.table.seating import Visitor
from eights_server.workers.slow_requests import SlowRequests

log = logging.getLogger(__name__)

# A table's rate limit lets these through. Each needs a limited request before it can be repeated.
_ALWAYS_ALLOWED = (requests.Leave, requests.GoOn, requests.Remove)
_FOR_A_SEAT = (requests.Create, requests.Join, requests.Ready, requests.SitOut)

_SIGNED_OUT = tr(
    "this device has been signed out. It can go on as a new player, or come back with a link code "
    "from another of your devices or from whoever runs the server"
)


class Router:
    """The Receiver of every connection."""

    def __init__(
        self,
        admission: Admission,
        identities: Identities,
        rate_limits: RateLimits,
        lobby: Lobby,
        journal: Journal,
        outbox: Outbox,
        slow_requests: SlowRequests,
        recognition: Recognition,
        rule_keeper: RuleKeeper,
        defaults: TableSettings,
    ) -> None:
        self._admission = admission
        self._identities = identities
        self._rate_limits = rate_limits
        self._lobby = lobby
        self._journal = journal
        self._outbox = outbox
        self._slow_requests = slow_requests
        self._recognition = recognition
        self._rule_keeper = rule_keeper
        self._defaults = defaults

    def connect(self, wire: Wire, address: str) -> Session:
        session = Session(wire, address)
        try:
            self._admission.admit(session)
        except Refusal as refusal:
            session.is_open = False
            self._outbox.close(session, refusal)
        return session

    def receive(self, session: Session, fields: dict[str, Any]) -> None:
        session.quiet_sweeps = 0
        try:
            if fields["type"] != "move":
                self._rate_limits.charge_request(session, fields["type"])
            self._route(session, decode_request(fields))
        except Refusal as refusal:
            self._refuse(session, fields, refusal)
        except StorageError:
            failure = Refusal(
                Code.STORAGE_FAILED, tr("the server cannot read its database just now")
            )
            self._refuse(session, fields, failure)
        except Exception:
            log.exception("a request from %s failed", session.address)
            self._refuse(
                session, fields, Refusal(Code.INTERNAL_ERROR, tr("the server has a fault"))
            )

    def hang_up(
        self, session: Session, why: Refusal | None = None, request: RequestId = None
    ) -> None:
        if session.is_open:
            if why:
                who = session.visitor.name if session.key else session.address
                log.info("%s is disconnected: %s", who, printable(why.message))
            self._outbox.close(session, why, request)
            self._end(session)

    def disconnected(self, session: Session) -> None:
        if session.is_open:
            self._end(session)
        self._admission.release(session)
        session.is_gone = True
        self._outbox.forget(session)

    def carry_out(self, order: SignOutOrder) -> None:
        self._identities.carry_out(order)
        log.info("%s is signed out on every device", order.name)
        if session := self._admission.by_key.get(order.player):
            self.hang_up(session, Refusal(Code.SIGNED_OUT, _SIGNED_OUT))

    def _end(self, session: Session) -> None:
        self._admission.end(session)
        if entry := self._lobby.tables.get(session.table_id):
            self._run(entry, session, partial(entry.table.disconnect, session.key))

    def _run(self, entry: OpenTable, payer: Session, change: Callable[[float], Output]) -> None:
        self._rate_limits.charge_table(payer, entry.id, self._lobby.run(entry, change))

    def _route(self, session: Session, request: Request) -> None:
        lobby = self._lobby
        if isinstance(request, requests.MakeMove) and session.table_id:
            entry = lobby.tables[session.table_id]
            lobby.carry_out(entry, lobby.submit(entry, session, request))
            session.moves_made += 1
        elif not session.key:
            if not isinstance(request, requests.Hello):
                raise Refusal(Code.HELLO_REQUIRED, "the first message must be hello")
            self._greet(session, request)
            return
        elif isinstance(request, requests.AskHint):
            entry = self._table_of(session)
            self._slow_requests.hint(entry, session, request.id)
            lobby.run(entry, entry.table.note_hint)
            return
        elif isinstance(request, requests.AskRecord) and request.match is None:
            self._slow_requests.record(self._table_of(session), session, request)
            return
        elif isinstance(request, requests.AskScoreHistory):
            self._slow_requests.score_history(self._table_of(session), session, request.id)
            return
        elif isinstance(request, requests.AskReview):
            self._slow_requests.review(self._table_of(session), session, request)
            return
        elif isinstance(
            request, requests.AskStandings | requests.AskPastMatches | requests.AskRecord
        ):
            if session.table_id:
                self._table_of(session)  # The match that has just ended there must be stored first.
            self._outbox.hold(session, session.rename_batch)
            self._slow_requests.history(session, request)
            return
        else:
            self._serve(session, request)
            self._remember(session, request)
        if request.id is not None:
            self._outbox.answer(session, request.id)

    def _greet(self, session: Session, hello: requests.Hello) -> None:
        """Learn who this is, and put them back at their table. A refusal changes nothing."""
        session.language = find_language([hello.language or "en"])
        version, given_name = agree_version(hello.versions), checked_name(hello.name)
        identity = self._identify(session, hello)
        key, name = identity.key, identity.linked_name or given_name
        if entry := self._lobby.directory.awaiting(key):
            has_seat = entry.table.has_seat_for(key)
            self._rate_limits.check_table(session, entry.id, may_use_reserve=has_seat)

        kind = "browser" if session.is_browser else "terminal" if hello.person else "script"
        session.device = self._identities.note_arrival(identity, kind)
        if hello.person:
            name = session.device.name or name
        if identity.linked_name:
            session.link_batch = self._identities.batch
            self._outbox.hold(session, session.link_batch)
        if stale := self._admission.by_key.get(key):
            self.hang_up(
                stale, Refusal(Code.REPLACED, tr("you connected from another device or terminal"))
            )
        visitor = Visitor(
            key, name, hello.person, session.network, hello.reads_results, hello.screen
        )
        self._admission.register(session, visitor, hello)
        log.info("%s connects from %s", name, session.address)

        entry = self._lobby.directory.awaiting(key)
        code, server_id = entry.code if entry else None, self._identities.server_id
        told_name = name if identity.linked_name or name != given_name else None
        self._outbox.send(session, Welcome(version, identity.token, server_id, code, told_name))
        self._outbox.answer(session, hello.id)
        if entry:
            self._run(entry, session, partial(entry.table.reconnect, visitor))
        if identity.former_key:
            self._recognition.note_link(session, identity.former_key, given_name)
        self._recognition.ask(session)

    def _identify(self, session: Session, hello: requests.Hello) -> Identity:
        if hello.bridge is not None:
            self._admission.admit_browser(session, hello.bridge, hello.address or "")
        known = self._identities.known(hello.token, is_browser=session.is_browser)
        # A seated player has their own count, so a guesser at their address cannot lock them out.
        is_awaited = known and not known.is_signed_out and self._lobby.directory.awaiting(known.key)
        guesser = known.key if known and is_awaited else session.network
        self._admission.check_password(session, hello.password, guesser)
        if hello.screen:  # Always a stranger, so that no token or code brings a hand onto it.
            known = None
        elif hello.link is not None:
            return self._identities.offered(hello.link, session, known)
        elif known and known.is_signed_out:
            raise Refusal(Code.SIGNED_OUT, _SIGNED_OUT)
        elif known and hello.resumes:
            self._identities.check_is_latest(known)
        return known or self._identities.new(is_browser=session.is_browser)

    def _serve(self, session: Session, request: Request) -> None:
        if session.visitor.is_screen and isinstance(request, _FOR_A_SEAT):
            raise Refusal(Code.BAD_REQUEST, tr("a table screen only watches"))
        match request:
            case requests.Ping():
                self._outbox.send_first(session, encode(Pong()))
            case requests.ListTables():
                listing = self._lobby.listing.frame()
                self._outbox.send_frame(session, listing.in_language(session.language))
            case requests.AskLinkCode():
                self._outbox.send(session, self._identities.offer_link(session))
            case requests.AskDevices():
                self._outbox.send(session, self._identities.devices(session.device))
            case requests.SignOutOthers():  # A player has one connection, so no other is open.
                self._identities.sign_out(session.key, but_not=session.device.key)
                self._outbox.hold(session, self._identities.batch)
            case requests.Create():
                if not request.leave:
                    self._check_unseated(session)
                entry = self._lobby.new_table(session, changed_settings(self._defaults, request))
                self._enter(entry, session, requests.Join(entry.table.code))
            case requests.Join() | requests.Watch():
                entry = self._find(session, request.code)
                is_elsewhere = entry.id != session.table_id
                costs_seat = is_elsewhere or isinstance(request, requests.Watch)
                if costs_seat and not (is_elsewhere and request.leave):
                    self._check_unseated(session)
                self._enter(entry, session, request)
            case requests.Split():
                entry = self._table_of(session)
                self._rate_limits.check_table(session, entry.id)
                broadcasts = self._lobby.split(entry, session, request)
                self._rate_limits.charge_table(session, entry.id, broadcasts)
            case requests.ClaimName():
                self._recognition.take_answer(session, is_yes=request.yes)
            case requests.Confirm():
                self._recognition.confirm(session, self._table_of(session), request)
            case requests.AskKeptRules():
                self._rule_keeper.tell(session, self._lobby.tables.get(session.table_id))
            case requests.KeepRules():
                self._rule_keeper.keep(session, self._table_of(session), request)
            case requests.ForgetRules():
                self._rule_keeper.forget(session, request)
            case requests.Say():
                line = requests.Say(checked_chat(request.text))
                self._to_table(session, line, least_cost=limits.HEAVY_REQUEST_COST)
            case requests.Rename():
                name = checked_name(request.name)
                if session.table_id:
                    self._to_table(session, requests.Rename(name))
                if name != session.visitor.name:
                    self._identities.rename(session.key, name)
                    renamed = PlayerRenamed(session.key, name)
                    session.rename_batch = self._journal.write(NO_TABLE, [renamed])
                session.visitor = session.visitor._replace(name=name)
            case requests.SetLanguage():
                session.language = find_language([request.language])
                if session.table_id:
                    entry = self._table_of(session)
                    self._run(entry, session, partial(entry.table.show_again, session.key))
            case requests.Hello():
                raise Refusal(Code.BAD_REQUEST, "you have already said hello")
            case _:
                self._to_table(session, request)

    def _remember(self, session: Session, request: Request) -> None:
        """What follows a request that has been carried out, for the sake of another evening."""
        entry = self._lobby.tables.get(session.table_id)
        if isinstance(request, requests.TableChanges) and request.rules and entry:
            self._rule_keeper.note_choice(session, entry)
        if isinstance(request, requests.Create | requests.Join | requests.Watch | requests.Rename):
            self._recognition.ask(session)

    def _to_table(self, session: Session, request: Request, least_cost: int = 0) -> None:
        entry = self._table_of(session)
        if not isinstance(request, _ALWAYS_ALLOWED):
            is_host = entry.table.is_host(session.key) and not isinstance(request, requests.Say)
            self._rate_limits.check_table(session, entry.id, may_use_reserve=is_host)
        output = self._lobby.submit(entry, session, request)
        self._lobby.carry_out(entry, output)
        if not output.is_rematch:  # Bots may play match after match as fast as they can move.
            self._rate_limits.charge_table(session, entry.id, max(least_cost, output.broadcasts))

    def _enter(self, entry: OpenTable, session: Session, request: Request) -> None:
        """Join or watch, leaving any other table only once that has worked."""
        self._rate_limits.check_table(session, entry.id)
        try:
            output = self._lobby.submit(entry, session, request)
        except Refusal as refusal:
            if refusal.code == Code.CONSENT_NEEDED:
                self._run(entry, session, partial(entry.table.ask_host, session.visitor))
            raise
        if (former := self._lobby.tables.get(session.table_id)) and former is not entry:
            leave = partial(former.table.handle, session.visitor, requests.Leave())
            self._run(former, session, leave)
        self._lobby.carry_out(entry, output)
        self._rate_limits.charge_table(session, entry.id, output.broadcasts)

    def _find(self, seeker: Session, code: str) -> OpenTable:
        entry, guesses = self._lobby.directory.with_code(code), self._rate_limits.table_codes
        if entry and not entry.table.settings.private:
            return entry
        guesses.check(seeker.network)
        if entry is None:
            guesses.count_wrong(seeker.network)
            raise Refusal(Code.NO_SUCH_TABLE, tr("there is no table {code}", code=repr(code[:20])))
        return entry

    def _table_of(self, session: Session) -> OpenTable:
        """The session's table. Its next messages wait until that table is stored."""
        if not session.table_id:
            raise Refusal(Code.NOT_AT_TABLE, tr("you are not at a table"))
        entry = self._lobby.tables[session.table_id]
        self._outbox.hold(session, entry.batch)
        return entry

    def _check_unseated(self, session: Session) -> None:
        entry = self._lobby.tables.get(session.table_id)
        if entry and entry.table.has_seat_for(session.key):
            problem = tr("you have a seat at table {code}; leave it first", code=entry.code)
            raise Refusal(Code.ALREADY_AT_TABLE, problem)

    def _refuse(self, session: Session, fields: dict[str, Any], refusal: Refusal) -> None:
        # A move is charged only once it has been refused, so a legal one is never held up.
        if fields["type"] == "move":
            self._rate_limits.charge_refused_move(session)
        if not session.key:
            self.hang_up(session, refusal, request_id(fields))
        elif self._rate_limits.is_flooding(session):
            self.hang_up(session, self._rate_limits.too_fast(session), request_id(fields))
        else:
            self._outbox.answer(session, request_id(fields), refusal)
