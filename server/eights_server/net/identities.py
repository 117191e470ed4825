"""Knows a player by their token, on any of their devices.

A token ends in a checksum with the server's id. The server so recognises every token that it has
issued, for ever, without storing one. A player's key is the hash of their first token. Their
devices are stored only once they link one or are signed out, or if a token has no checksum.

A browser's token works only through the web bridge, so a new invitation key also shuts out whoever
has copied one.
"""

import hashlib
import secrets
import time
import unicodedata
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import NamedTuple

from eights_protocol import limits
from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.messages.replies import Devices, LinkCode
from eights_server.net.rate_limits import Guesses
from eights_server.net.session import Session
from eights_server.storage.devices import SignOutOrder
from eights_server.storage.formats import StoredDevice
from eights_server.storage.journal import NO_TABLE, DeviceSaved, Entry, Journal, OrderCarriedOut

CHECKSUM_LENGTH = 8
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # No vowels, so no words.
LINK_CODE_LENGTH = 8  # 26 billion codes, against a few guesses a minute.


class Identity(NamedTuple):
    token: str
    key: str
    linked_name: str | None = None  # The player's name, if a link code has just been used.
    is_signed_out: bool = False
    former_key: str = ""  # The player that this device was before that code.


class _Offer(NamedTuple):
    key: str
    name: str
    expires: float
    shown_on: StoredDevice | None


class Identities:
    def __init__(
        self, server_id: str, journal: Journal, guesses: Guesses, clock: Callable[[], float]
    ) -> None:
        self.server_id = server_id
        self.batch = 0  # The journal's last batch with a device in it.
        self._journal = journal
        self._guesses = guesses
        self._clock = clock
        self._devices: dict[str, StoredDevice] = {}  # By their own keys.
        self._by_player: dict[str, dict[str, StoredDevice]] = {}
        self._offers: dict[str, _Offer] = {}  # By the hash of a link code, the oldest first.
        self._codes: dict[str, str] = {}  # Those hashes by player: each has only their latest.

    def load(self, devices: Iterable[StoredDevice]) -> None:
        self._devices, self._by_player = {}, {}
        for device in devices:
            self._file(device)

    def known(self, token: str | None, *, is_browser: bool) -> Identity | None:
        if not token or self._is_issued(token, is_browser=not is_browser):
            return None
        is_issued = self._is_issued(token, is_browser=is_browser)
        if (device := self._devices.get(digest(token))) and (is_issued or not is_browser):
            return Identity(token, device.player, is_signed_out=device.is_signed_out)
        return Identity(token, digest(token)) if is_issued else None

    def new(self, *, is_browser: bool) -> Identity:
        token = self._with_checksum(secrets.token_urlsafe(24), is_browser=is_browser)
        return Identity(token, digest(token))

    def offered(self, written: str, session: Session, known: Identity | None) -> Identity:
        """A token for the player who asked for that code. It counts from `note_arrival` on."""
        self._guesses.check(session.network)
        self._forget_expired()
        if (offer := self._offers.get(link_digest(written))) is None:
            self._guesses.count_wrong(session.network)
            raise Refusal(Code.WRONG_LINK_CODE, tr("that link code is wrong, used or expired"))
        former_key = known.key if known and not known.is_signed_out else ""
        if not known or known.key != offer.key or known.is_signed_out:
            known = self.new(is_browser=session.is_browser)
        return Identity(known.token, offer.key, offer.name, former_key=former_key)

    def note_arrival(self, identity: Identity, kind: str) -> StoredDevice:
        """Spend any link code, and return the device that has connected."""
        key, now = digest(identity.token), time.time()
        if identity.linked_name:
            shown_on = self._offers[self._codes[identity.key]].shown_on
            self._withdraw_code(identity.key)
            if shown_on and shown_on.key not in self._devices:
                self._save(shown_on._replace(name=identity.linked_name))
        new = StoredDevice(key, identity.key, linked_at=None if key == identity.key else now)
        device = self._devices.get(key, new)._replace(kind=kind, seen_at=now)
        device = device._replace(name=identity.linked_name or device.name)
        if identity.key in self._by_player:
            self._save(device)
        return device

    def check_is_latest(self, identity: Identity) -> None:
        """For a device that reconnects by itself, which must not unseat the one in use."""
        own = self._devices.get(digest(identity.token))
        others = self._signed_in(identity.key, but_not=own.key) if own else []
        if own and any((other.seen_at or 0) > (own.seen_at or 0) for other in others):
            raise Refusal(Code.REPLACED, tr("you have since connected from another device"))

    def rename(self, player: str, name: str) -> None:
        """So that none of the player's other devices brings the old name back."""
        for device in list(self._by_player.get(player, {}).values()):
            if not device.is_signed_out:
                self._save(device._replace(name=name))

    def offer_link(self, session: Session) -> LinkCode:
        code = random_code(LINK_CODE_LENGTH)
        self._offer(link_digest(code), session.key, session.visitor.name, session.device)
        return LinkCode(code, limits.LINK_CODE_TIMEOUT)

    def devices(self, own: StoredDevice) -> Devices:
        others = sorted(self._signed_in(own.player, own.key), key=lambda d: -(d.seen_at or 0))
        now = time.time()
        shown = (device.shown(now) for device in others[: limits.MAX_LISTED_DEVICES - 1])
        return Devices((own.shown(now, you=True), *shown))

    def sign_out(self, player: str, but_not: str = "") -> None:
        self._withdraw_code(player)
        for device in self._signed_in(player, but_not):
            self._save(device._replace(is_signed_out=True))

    def carry_out(self, order: SignOutOrder) -> None:
        self.sign_out(order.player)
        if order.link_digest:
            self._offer(order.link_digest, order.player, order.name, None)
        self.write([OrderCarriedOut(order.id)])

    def write(self, entries: list[Entry]) -> None:
        self.batch = self._journal.write(NO_TABLE, entries)

    def _signed_in(self, player: str, but_not: str) -> list[StoredDevice]:
        devices = self._by_player.get(player, {player: StoredDevice(player, player)})
        return [each for key, each in devices.items() if key != but_not and not each.is_signed_out]

    def _save(self, device: StoredDevice) -> None:
        self._file(device)
        self.write([DeviceSaved(device)])

    def _file(self, device: StoredDevice) -> None:
        self._devices[device.key] = device
        self._by_player.setdefault(device.player, {})[device.key] = device

    def _offer(self, code: str, player: str, name: str, shown_on: StoredDevice | None) -> None:
        self._forget_expired()
        self._withdraw_code(player)
        expires = self._clock() + limits.LINK_CODE_TIMEOUT
        self._codes[player], self._offers[code] = code, _Offer(player, name, expires, shown_on)

    def _withdraw_code(self, player: str) -> None:
        self._offers.pop(self._codes.pop(player, ""), None)

    def _forget_expired(self) -> None:
        now = self._clock()
        for code in list(takewhile(lambda code: self._offers[code].expires <= now, self._offers)):
            del self._codes[self._offers.pop(code).key]

    def _is_issued(self, token: str, *, is_browser: bool) -> bool:
        return token == self._with_checksum(token[:-CHECKSUM_LENGTH], is_browser=is_browser)

    def _with_checksum(self, secret: str, *, is_browser: bool) -> str:
        kind = "browser" if is_browser else "client"
        return secret + digest(f"{self.server_id} {kind} {secret}")[:CHECKSUM_LENGTH]


def random_code(length: int) -> str:
    """A code for people to read out and type: a table's, or one that links a device."""
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def link_digest(code: str) -> str:
    """The same however the code is typed."""
    return digest("".join(filter(str.isalnum, code)).upper())


def digest(secret: str) -> str:
    # Normalised, since two keyboards can type one accented password differently.
    typed = unicodedata.normalize("NFC", secret)
    return hashlib.sha256(typed.encode(errors="replace")).hexdigest()
