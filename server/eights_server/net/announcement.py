"""Lists the addresses that a server can be reached at, and announces it on the LAN."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from ipaddress import ip_address

import ifaddr

from eights_protocol import limits
from eights_protocol.messages import VERSIONS

log = logging.getLogger(__name__)

ADDRESS_CHECK_SECONDS = 5  # A laptop changes its address when it changes networks.


def reachable_addresses(listening_on: Sequence[str]) -> list[str]:
    """IPv4 first and loopback last. Link-local IPv6 is left out: it can't be pasted elsewhere."""
    own = [
        ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    usable = [ip for ip in own if not (ip.version == 6 and ip.is_link_local)]
    found = []
    for bound in map(ip_address, listening_on):
        found += (
            [ip for ip in usable if ip.version == bound.version]
            if bound.is_unspecified
            else [bound]
        )
    return [str(ip) for ip in sorted(set(found), key=lambda ip: (ip.is_loopback, ip.version, ip))]


async def announce(listening_on: Sequence[str], port: int, server_id: str, *, locked: bool) -> None:
    """Announce on the addresses that are not loopback, also as they change, until cancelled."""

    def public_addresses() -> list[str]:
        return [a for a in reachable_addresses(listening_on) if not ip_address(a).is_loopback]

    if all(ip_address(host).is_loopback for host in listening_on):
        return
    addresses = public_addresses()
    while True:
        async with _announced(addresses, port, server_id, locked=locked):
            while (current := await asyncio.to_thread(public_addresses)) == addresses:
                await asyncio.sleep(ADDRESS_CHECK_SECONDS)
        addresses = current
        log.info("this machine's addresses are now: %s", ", ".join(addresses) or "none")


@asynccontextmanager
async def _announced(
    addresses: list[str], port: int, server_id: str, *, locked: bool
) -> AsyncIterator[None]:
    from zeroconf import Error, ServiceInfo
    from zeroconf.asyncio import AsyncZeroconf

    service = ServiceInfo(
        limits.SERVICE_TYPE,
        f"{server_id}.{limits.SERVICE_TYPE}",
        port=port,
        parsed_addresses=addresses,
        server=f"eights-{server_id}.local.",
        properties={
            "name": socket.gethostname()[:60],
            "versions": ",".join(map(str, VERSIONS)),
            "password": "yes" if locked else "no",
        },
    )
    async with AsyncExitStack() as stack:
        try:
            if addresses:
                zeroconf = await stack.enter_async_context(AsyncZeroconf(interfaces=addresses))
                # After a crash the LAN may still remember this very name.
                await zeroconf.async_register_service(service, cooperating_responders=True)
        except (OSError, RuntimeError, Error) as error:
            log.warning("cannot announce on the LAN (%s); players can join by address", error)
        yield
