"""What a server's certificate says about it."""

import hashlib
import re
from typing import NamedTuple, Self

FINGERPRINT_DIGITS = 24  # 96 bits: it can be typed, and nobody can make a second key to match it.
FINGERPRINT_PATTERN = f"[0-9a-f]{{{FINGERPRINT_DIGITS}}}"
NAME_PREFIX = "eights-"  # The certificate's common name is this and the server's id.

_NAME = NAME_PREFIX.encode() + rb"([0-9a-f]{32})"


class ServerKey(NamedTuple):
    """The handshake proves the fingerprint. The id is a claim, which anyone could copy."""

    server_id: str
    fingerprint: str

    @classmethod
    def of(cls, certificate: bytes) -> Self:
        """Read a certificate in DER. One that names no server is known by its fingerprint alone."""
        fingerprint = hashlib.sha256(certificate).hexdigest()[:FINGERPRINT_DIGITS]
        name = re.search(_NAME, certificate)
        return cls(name[1].decode() if name else fingerprint, fingerprint)
