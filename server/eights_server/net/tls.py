"""The server's side of TLS 1.3: its key, and the encryption of each connection.

asyncio's own TLS is not used, since it holds 260 KiB for each connection, cannot half-close, and
cannot share a port with plain frames.
"""

import ssl
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from eights_protocol import limits
from eights_protocol.errors import EightsError
from eights_protocol.server_key import NAME_PREFIX, ServerKey

HANDSHAKE_RECORD = 0x16  # The first byte that a TLS client sends.
MAX_HANDSHAKE_BYTES = limits.MAX_REQUEST_BYTES  # A client with post-quantum keys sends 2 KiB.
MAX_RECORD_BYTES = 16 * 1024


def make_key(server_id: str) -> str:
    """A new private key and its self-signed certificate, as one PEM text.

    The certificate names the server, so a client knows whom it has reached before it sends a word.
    """
    # Imported here, since a server needs it only once in its life.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, NAME_PREFIX + server_id)])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2000, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(9999, 12, 31, tzinfo=UTC),
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return (private + certificate.public_bytes(pem)).decode()


class TlsContext:
    """What all of a server's encrypted connections share."""

    def __init__(self, pem: str, private_folder: Path) -> None:
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._context.minimum_version = ssl.TLSVersion.TLSv1_3
        self._context.num_tickets = 0  # No client resumes a session.
        try:
            certificate = ssl.PEM_cert_to_DER_cert(pem[pem.index("-----BEGIN CERTIFICATE") :])
            # `ssl` reads a key only from a file.
            with tempfile.TemporaryDirectory(dir=private_folder) as folder:
                file = Path(folder, "key.pem")
                file.write_text(pem, encoding="ascii")
                self._context.load_cert_chain(file)
        except (ssl.SSLError, ValueError):
            raise EightsError(
                f"the server's key in {private_folder} is damaged; restore a backup"
            ) from None
        except OSError as error:
            raise EightsError(f"{private_folder}: {error.strerror}") from None
        self.key = ServerKey.of(certificate)
        # One pair serves every connection, since a MemoryBIO never shrinks after a large message.
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()

    def new_stream(self) -> "TlsStream":
        tls = self._context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        return TlsStream(tls, self._incoming, self._outgoing)


class TlsStream:
    """One connection's encryption, without I/O. Every method leaves the shared buffers empty."""

    __slots__ = ("_handshake_bytes", "_incoming", "_outgoing", "_tls", "has_ended", "is_ready")

    def __init__(
        self, tls: ssl.SSLObject, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO
    ) -> None:
        self._tls = tls
        self._incoming = incoming
        self._outgoing = outgoing
        self._handshake_bytes = 0
        self.is_ready = False  # Until then, `encrypt` gives nothing.
        self.has_ended = False  # The client has said so, or has sent what is not valid.

    def decrypt(self, data: bytes | memoryview) -> tuple[bytes, bytes]:
        """Return the plain text that `data` completes, and what TLS itself has to send back."""
        incoming, plain = self._incoming, b""
        incoming.write(data)
        try:
            if not self.is_ready:
                self._handshake_bytes += len(data)
                self._tls.do_handshake()
                self.is_ready = True
            # Asking first spares an exception at the end of every read.
            while incoming.pending:
                record = self._tls.read(MAX_RECORD_BYTES)
                if not record:
                    self.has_ended = True
                    break
                plain += record
        except ssl.SSLWantReadError:
            self.has_ended = not self.is_ready and self._handshake_bytes > MAX_HANDSHAKE_BYTES
        except ssl.SSLError:
            self.is_ready, self.has_ended = False, True
        finally:
            incoming.read()
            answer = self._outgoing.read()
        return plain, answer

    def encrypt(self, plain: bytes) -> bytes:
        if not self.is_ready:
            return b""
        try:
            self._tls.write(plain)
        except ssl.SSLError:  # The client stopped in the middle of a message of TLS's own.
            self.is_ready, self.has_ended = False, True
        finally:
            encrypted = self._outgoing.read()
        return encrypted

    def close(self) -> bytes:
        """The record that tells the client that nothing was cut off."""
        with suppress(ssl.SSLError):  # It would wait for the client's own.
            self._tls.unwrap()
        return self._outgoing.read()


def has_client_hello(opening: bytes) -> bool:
    """Whether a connection's first record is whole. Raises ValueError if it is or claims too much.

    OpenSSL would allocate up to 128 KiB on the word of these nine bytes.
    """
    if len(opening) < 9:
        return False
    record, message = int.from_bytes(opening[3:5]), int.from_bytes(opening[6:9])
    if record < 4 or max(record, message, len(opening)) > MAX_HANDSHAKE_BYTES:
        raise ValueError(f"a TLS handshake is {MAX_HANDSHAKE_BYTES} bytes at most")
    return len(opening) >= 5 + record
