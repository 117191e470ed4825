"""Who may connect and stay connected: connection limits, the password, tokens and silence."""

import hashlib
import hmac
import secrets
import unicodedata
from collections import Counter

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages.requests import Hello
from eights_server.net.rate_limits import RateLimits
from eights_server.net.session import Session
from eights_server.table.visitor import Visitor

SWEEP_INTERVAL = 1.0  # Silence is counted in sweeps, so a server that stalls drops nobody.


class Admission:
    def __init__(
        self, rate_limits: RateLimits, password: str | None, capacity: int, *, allow_plain: bool
    ) -> None:
        # Each counts until its socket is gone. An ordered set, so that a seed replays.
        self.sessions: dict[Session, None] = {}
        self.by_key: dict[str, Session] = {}  # Those that are open and have said hello.
        self._rate_limits = rate_limits
        self._password = digest(password) if password else None
        self._capacity = capacity
        self._allow_plain = allow_plain
        self._by_network: Counter[str] = Counter()

    def admit(self, session: Session) -> None:
        """Raises Refusal past a limit. Loopback counts only towards the total."""
        per_address = limits.MAX_CONNECTIONS_PER_ADDRESS
        if len(self.sessions) >= self._capacity:
            problem = f"the server is at its limit of {self._capacity} connections"
            raise Refusal(Code.TOO_MANY_CONNECTIONS, problem)
        if self._by_network[session.network] >= per_address and not session.is_local:
            problem = f"your address is at its limit of {per_address} connections"
            raise Refusal(Code.TOO_MANY_CONNECTIONS, problem)
        self._rate_limits.charge_connection(session)
        self.sessions[session] = None
        self._by_network[session.network] += 1

    def release(self, session: Session) -> None:
        if session in self.sessions:
            del self.sessions[session]
            self._by_network[session.network] -= 1
            if not self._by_network[session.network]:
                del self._by_network[session.network]

    def check_password(self, session: Session, offered: str | None, guesser: str) -> None:
        if self._password is None:
            return
        if not (session.wire.is_encrypted or session.is_local or self._allow_plain):
            raise Refusal(
                Code.ENCRYPTION_REQUIRED,
                "this server has a password, so other machines must connect with TLS: upgrade "
                "the client, or ask for the server to be started with --allow-plain",
            )
        if not offered:
            raise Refusal(Code.WRONG_PASSWORD, "this server needs a password")
        guesses = self._rate_limits.passwords
        guesses.check(guesser)
        if not hmac.compare_digest(digest(offered), self._password):
            guesses.count_wrong(guesser)
            raise Refusal(Code.WRONG_PASSWORD, "wrong password")

    def identify(
        self, session: Session, hello: Hello, name: str, version: int, token: str | None
    ) -> str:
        """Register the session under `token`, or under a new one. Returns its token."""
        token = token or secrets.token_urlsafe(24)
        session.key, session.has_heartbeat = digest(token), hello.heartbeat
        session.visitor = Visitor(session.key, name, hello.person, session.network, version)
        self.by_key[session.key] = session
        return token

    def end(self, session: Session) -> None:
        session.is_open = False
        self.by_key.pop(session.key, None)

    def sweep(self) -> list[tuple[Session, Refusal]]:
        """Called every SWEEP_INTERVAL. Returns those who have now been silent for too long."""
        hello_sweeps = limits.HELLO_TIMEOUT / SWEEP_INTERVAL
        silence_sweeps = limits.SILENCE_TIMEOUT / SWEEP_INTERVAL
        silent = Refusal(Code.SILENT, f"the link was silent for {limits.SILENCE_TIMEOUT} seconds")
        late = Refusal(Code.HELLO_TIMEOUT, f"say hello within {limits.HELLO_TIMEOUT} seconds")
        overdue = []
        for session in self.sessions:
            if session.has_heartbeat or not session.key:
                session.quiet_sweeps += 1
                if session.quiet_sweeps > (silence_sweeps if session.key else hello_sweeps):
                    overdue.append((session, silent if session.key else late))
        return overdue


def digest(secret: str) -> str:
    # Normalised, since two keyboards can type one accented password differently.
    typed = unicodedata.normalize("NFC", secret)
    return hashlib.sha256(typed.encode(errors="replace")).hexdigest()
