"""Knows a player by their token, on any of their devices.

A token ends in a checksum with the server's id. The server so recognises every token that it has
issued, for ever, without storing one. A player's key is the hash of their first token. Only a
device that was linked to a player, or that got its token from release 1.0.0, needs a stored row.
"""

import hashlib
import secrets
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.messages.replies import LinkCode
from eights_server.net.rate_limits import Guesses
from eights_server.net.typed_codes import random_code
from eights_server.storage.journal import DeviceLinked

CHECKSUM_LENGTH = 8
LINK_CODE_LENGTH = 8  # 26 billion codes, against a few guesses a minute.


class Identity(NamedTuple):
    token: str
    key: str
    linked_name: str | None = None  # The player's name, if a link code has just been used.


class _Offer(NamedTuple):
    key: str
    name: str
    expires: float


class Identities:
    def __init__(
        self, server_id: str, devices: dict[str, str], guesses: Guesses, clock: Callable[[], float]
    ) -> None:
        self._server_id = server_id
        self._devices = devices  # Players' keys, by the hash of a token.
        self._guesses = guesses
        self._clock = clock
        self._offers: dict[str, _Offer] = {}  # By link code, the oldest first.
        self._codes: dict[str, str] = {}  # By player's key: each has only their latest.

    def known(self, token: str | None) -> Identity | None:
        if not token:
            return None
        key = self._devices.get(digest(token))
        if key is None and token == self._with_checksum(token[:-CHECKSUM_LENGTH]):
            key = digest(token)
        return Identity(token, key) if key else None

    def new(self) -> Identity:
        token = self._with_checksum(secrets.token_urlsafe(24))
        return Identity(token, digest(token))

    def offer_link(self, key: str, name: str) -> LinkCode:
        self._offers.pop(self._codes.get(key, ""), None)
        code = self._codes[key] = random_code(LINK_CODE_LENGTH)
        self._offers[code] = _Offer(key, name, self._clock() + limits.LINK_CODE_TIMEOUT)
        return LinkCode(code, limits.LINK_CODE_TIMEOUT)

    def link(self, written: str, guesser: str) -> tuple[Identity, DeviceLinked]:
        """A new token for the player who asked for that code, and what to store about it."""
        self._guesses.check(guesser)
        self.forget_expired()
        offer = self._offers.pop("".join(filter(str.isalnum, written)).upper(), None)
        if offer is None:
            self._guesses.count_wrong(guesser)
            raise Refusal(Code.WRONG_LINK_CODE, "that link code is wrong, used or expired")
        del self._codes[offer.key]
        token, device_key, _ = self.new()
        self._devices[device_key] = offer.key
        return Identity(token, offer.key, offer.name), DeviceLinked(device_key, offer.key)

    def forget_expired(self) -> None:
        while (code := next(iter(self._offers), None)) and self._offers[
            code
        ].expires <= self._clock():
            del self._codes[self._offers.pop(code).key]

    def _with_checksum(self, secret: str) -> str:
        return secret + digest(self._server_id + secret)[:CHECKSUM_LENGTH]


def digest(secret: str) -> str:
    # Normalised, since two keyboards can type one accented password differently.
    typed = unicodedata.normalize("NFC", secret)
    return hashlib.sha256(typed.encode(errors="replace")).hexdigest()
