"""Lists the addresses that a server can be reached at, and announces it on the LAN."""

import asyncio
import logging
import socket
from collections.abc import Sequence
from ipaddress import ip_address

import ifaddr

from eights_protocol import limits
from eights_protocol.messages import VERSIONS

log = logging.getLogger(__name__)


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


async def announce(addresses: Sequence[str], port: int, server_id: str, *, locked: bool) -> None:
    """Announce on those of `addresses` that are not loopback, until cancelled."""
    public = [address for address in addresses if not ip_address(address).is_loopback]
    if not public:
        return
    from zeroconf import Error, ServiceInfo
    from zeroconf.asyncio import AsyncZeroconf

    service = ServiceInfo(
        limits.SERVICE_TYPE,
        f"{server_id}.{limits.SERVICE_TYPE}",
        port=port,
        parsed_addresses=public,
        server=f"eights-{server_id}.local.",
        properties={
            "name": socket.gethostname()[:60],
            "versions": ",".join(map(str, VERSIONS)),
            "password": "yes" if locked else "no",
        },
    )
    try:
        async with AsyncZeroconf(interfaces=public) as zeroconf:
            # After a crash the LAN may still remember this very name.
            await zeroconf.async_register_service(service, cooperating_responders=True)
            await asyncio.Future()
    except (OSError, RuntimeError, Error) as error:
        log.warning("cannot announce on the LAN (%s); players can still join by address", error)
