"""Who may come in and stay: admission, the greeting, identities and silence."""

import hashlib
import hmac
import logging
import secrets
import unicodedata
from functools import partial

from eights_protocol import limits
from eights_protocol.codec import agree_version, encode
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages.replies import Ok, Welcome
from eights_protocol.messages.requests import Hello, RequestId
from eights_protocol.safe_text import printable
from eights_server.lobby import Lobby
from eights_server.net.quota import Quota
from eights_server.net.rate_limits import Guesses
from eights_server.net.session import Session, Wire
from eights_server.table.house import House

log = logging.getLogger(__name__)

SWEEP_INTERVAL = 1.0  # Silence is counted in sweeps, so a server that stalls drops nobody.


class Door:
    def __init__(
        self, house: House, lobby: Lobby, server_id: str, password: str | None, capacity: int
    ) -> None:
        self.sessions: dict[Session, None] = {}  # An ordered set, so that a seed replays.
        self._by_key: dict[str, Session] = {}
        self._house = house
        self._lobby = lobby
        self._server_id = server_id
        self._password = _digest(password) if password else None
        self._guesses = Guesses("passwords", house.clock)
        self._quota = Quota(
            "connections",
            Code.TOO_MANY_CONNECTIONS,
            in_all=capacity,
            per_address=limits.MAX_CONNECTIONS_PER_ADDRESS,
        )

    def admit(self, wire: Wire, address: str) -> Session:
        session = Session(wire, address, self._house.clock())
        try:
            self._quota.check(address)
        except Refusal as refusal:
            session.is_open = False
            self._house.post.dismiss(session, refusal)
        else:
            self._quota.take(address)
            self.sessions[session] = None
        return session

    def greet(self, session: Session, hello: Hello) -> None:
        """Give the session an identity, and its seat if it has one. A refusal ends it."""
        version = agree_version(hello.versions)
        token, key = hello.token or "", _digest(hello.token or "")
        table = self._lobby.table_owned_by(key)
        # Counted apart for a seated player, whom a guesser at the same address must not lock out.
        self._check_password(hello.password, key if table else session.address)
        name = checked_name(hello.name)
        if stale := self._by_key.get(key):
            self.turn_out(
                stale, Refusal(Code.REPLACED, "the seat was resumed from another connection")
            )
            table = self._lobby.table_owned_by(key)
        elif not self._lobby.keeps_seat_for(key):
            token = secrets.token_urlsafe(24)
            key = _digest(token)

        session.key, session.name, session.person = key, name, hello.person
        session.has_heartbeat = hello.heartbeat
        self._by_key[key] = session
        log.info("%s connects from %s", name, session.address)
        # Not through the post: it tells of nothing unstored, and must outlive a failed commit.
        welcome = Welcome(version, token, self._server_id, table.code if table else None)
        session.wire.write(encode(welcome) + (b"" if hello.id is None else encode(Ok(hello.id))))
        if table:
            self._lobby.guarded(table.id, partial(table.resume, session))

    def turn_out(self, session: Session, refusal: Refusal, request: RequestId = None) -> None:
        if session.is_open:
            who = session.name or session.address
            log.info("%s is disconnected: %s", who, printable(refusal.message))
            self._house.post.dismiss(session, refusal, request)
            self.part(session)

    def hang_up(self, session: Session) -> None:
        """The client has no more to say."""
        if session.is_open:
            self._house.post.dismiss(session)
            self.part(session)

    def part(self, session: Session) -> None:
        """The connection is gone, or about to be."""
        if not session.is_open:
            return
        session.is_open = False
        del self.sessions[session]
        self._by_key.pop(session.key, None)
        self._quota.release(session.address)
        if table := session.table:
            self._lobby.guarded(table.id, partial(table.disconnect, session))

    def sweep(self) -> None:
        self._guesses.forget_recovered()
        hello_sweeps = limits.HELLO_TIMEOUT / SWEEP_INTERVAL
        silence_sweeps = limits.SILENCE_TIMEOUT / SWEEP_INTERVAL
        overdue = []
        for session in self.sessions:
            if session.has_heartbeat or not session.key:
                session.quiet_sweeps += 1
                if session.quiet_sweeps > (silence_sweeps if session.key else hello_sweeps):
                    overdue.append(session)
        silent = Refusal(Code.SILENT, f"the link was silent for {limits.SILENCE_TIMEOUT} seconds")
        late = Refusal(Code.HELLO_TIMEOUT, f"say hello within {limits.HELLO_TIMEOUT} seconds")
        for session in overdue:
            self.turn_out(session, silent if session.key else late)

    def _check_password(self, offered: str | None, guesser: str) -> None:
        if self._password is None:
            return
        if not offered:
            raise Refusal(Code.WRONG_PASSWORD, "this server needs a password")
        self._guesses.check(guesser)
        if not hmac.compare_digest(_digest(offered), self._password):
            self._guesses.count_wrong(guesser)
            raise Refusal(Code.WRONG_PASSWORD, "wrong password")


def _digest(secret: str) -> str:
    # Normalised, since two keyboards can type one accented password differently.
    typed = unicodedata.normalize("NFC", secret)
    return hashlib.sha256(typed.encode(errors="replace")).hexdigest()


def checked_name(written: str) -> str:
    name = unicodedata.normalize("NFC", printable(written))
    if not any(unicodedata.category(character)[0] in "LNPS" for character in name):
        raise Refusal(Code.BAD_NAME, "a name needs at least one visible character")
    if len(name) > limits.MAX_NAME_LENGTH:
        raise Refusal(Code.BAD_NAME, f"a name is {limits.MAX_NAME_LENGTH} characters at most")
    return name
