"""Server addresses as people write them."""

from ipaddress import ip_address
from typing import NamedTuple

from eights_protocol.errors import EightsError
from eights_protocol.limits import DEFAULT_PORT


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `host`, `host:port`, an IPv6 address, or `[IPv6]:port`.

        >>> Address.parse("[::1]:9000"), Address.parse("fd00::2").port
        (Address(host='::1', port=9000), 8808)
        """
        host, port = text.strip(), ""
        if host.startswith("["):
            host, _, port = host[1:].partition("]")
            port = port.removeprefix(":")
        elif host.count(":") == 1:
            host, port = host.split(":")
        is_port = port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16
        if not host or (port and not is_port) or (":" in host and not _is_ip(host)):
            raise EightsError(
                f"{text!r} is not an address; write HOST or HOST:PORT, with a port up to 65535"
            )
        return cls(host, int(port or DEFAULT_PORT))

    def join_command(self) -> str:
        """A line to paste. Brackets are quoted, since shells read them as a pattern."""
        return f'eights join "{self}"' if "[" in str(self) else f"eights join {self}"

    def __str__(self) -> str:
        if self.port == DEFAULT_PORT:
            return self.host
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
