"""Sets up the bridge for `eights serve --web`. Nothing imports this without that option."""

import argparse
import secrets
import ssl
import sys
from ipaddress import ip_address
from pathlib import Path

from eights_cli.invitation_file import (
    Invitation,
    describe_invitation,
    read_invitation,
    write_invitation,
)
from eights_client.address import Address
from eights_protocol.errors import EightsError
from eights_server.net.addresses import reachable_addresses
from eights_server.net.sockets import bound_host, listen
from eights_server.server import Server
from eights_web import browser_limits, invitation
from eights_web.bridge import Bridge, BridgeConfig


class WebPage:
    """Takes the page's port at once, or raises EightsError."""

    def __init__(self, args: argparse.Namespace, data: Path, connections: int) -> None:
        self.secret = secrets.token_urlsafe()  # What the server knows its bridge by, for this run.
        self._data = data
        self._names = [name for name in (args.web_name, args.host) if name]
        self._tls = _load_certificate(args.web_cert, args.web_key) if args.web_cert else None
        self._listeners = listen(args.host, args.web, option="--web")
        self.port: int = self._listeners[0].getsockname()[1]
        # A browser takes three sockets: its own, and both ends of its link to the server.
        self._capacity = min(browser_limits.MAX_CONNECTIONS, connections // 4)
        self.connections_left = connections - 2 * self._capacity
        bound = [bound_host(listener) for listener in self._listeners]
        hosts = [args.web_name] if args.web_name else _without_loopback(reachable_addresses(bound))
        self._origins = tuple(
            invitation.origin(host, self.port, is_encrypted=bool(self._tls)) for host in hosts
        )

    def bridge(self, server: Server) -> Bridge:
        """The key is only touched now that `server` has the data folder to itself."""
        write_invitation(self._data, Invitation(self._read_key(), self._origins))
        config = BridgeConfig(
            server=Address(_own_address(server.listener.hosts[0]), server.port),
            secret=self.secret,
            read_key=self._read_key,
            origin=self._origins[0],
            names=self._names,
            tls=self._tls,
            capacity=self._capacity,
        )
        return Bridge(self._listeners, config)

    def banner(self, *, has_password: bool) -> list[str]:
        how = "HTTPS" if self._tls else "plain HTTP, which is not encrypted"
        heading = f"The page for phones is on port {self.port}, over {how}."
        if has_password and not sys.stdout.isatty():  # The key would get round the password.
            return [heading, "Its link is kept out of this log; `eights invite` shows it."]
        shown = describe_invitation(Invitation(self._read_key(), self._origins))
        return [heading, "Guests scan this code, or open the link:", *shown]

    def _read_key(self) -> str:
        """A key that is lost or damaged gives way to a new one."""
        kept = read_invitation(self._data)
        fresh = Invitation(invitation.new_key(), self._origins)
        return (kept or write_invitation(self._data, fresh)).key


def _without_loopback(hosts: list[str]) -> list[str]:
    """Those that a phone can use, if there are any. A browser takes no zone in an address."""
    return [host for host in hosts if not ip_address(host).is_loopback and "%" not in host] or hosts


def _own_address(bound: str) -> str:
    ip = ip_address(bound)
    return {4: "127.0.0.1", 6: "::1"}[ip.version] if ip.is_unspecified else bound


def _load_certificate(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    files = f"{certificate} and {key}" if key else str(certificate)
    try:
        context.load_cert_chain(certificate, key)
    except ssl.SSLError:
        raise EightsError(
            f"{files} must hold a certificate and its private key, both as PEM"
        ) from None
    except OSError as error:
        raise EightsError(f"cannot read {files}: {error.strerror}") from None
    return context
