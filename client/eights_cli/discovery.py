"""Looks for servers that announce themselves on the LAN."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from zeroconf import Error, InterfaceChoice, IPVersion, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from eights_cli.questions import pick
from eights_client.address import Address
from eights_protocol import limits
from eights_protocol.errors import EightsError
from eights_protocol.safe_text import printable

FIRST_ANSWER_WAIT = 4.0  # Long enough for a repeated query, since Wi-Fi loses multicast.
OTHER_ANSWERS_WAIT = 1.5  # A server that has just answered someone else waits a second.
PROBE_TIMEOUT = 2.0
MAX_SERVERS = 32
MAX_ADDRESSES = 16

NONE_FOUND = (
    "no server answered on this network. If one is running, multicast may be blocked here: "
    "use a line that `eights serve` printed, such as `eights join 192.168.1.20`"
)


class FoundServer(NamedTuple):
    name: str
    address: Address
    needs_password: bool
    id: str

    def __str__(self) -> str:
        return f"{self.name} at {self.address}{' (password)' if self.needs_password else ''}"


async def find_servers() -> list[FoundServer]:
    """At least one, or EightsError."""
    logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
    found: list[FoundServer] = []
    # A machine with IPv6 switched off cannot open the sockets for both.
    for version in (IPVersion.All, IPVersion.V4Only):
        with suppress(OSError, RuntimeError, Error):
            async with AsyncZeroconf(InterfaceChoice.All, ip_version=version) as zeroconf:
                names = await _browse(zeroconf)
                resolved = await asyncio.gather(*(_resolve(zeroconf, name) for name in names))
                found = sorted(filter(None, resolved))
            break
    if not found:
        raise EightsError(NONE_FOUND)
    return found


async def choose_server(seated_at: Collection[str] = ()) -> Address:
    """The only server on the LAN, the only one among the ids `seated_at`, or the user's pick."""
    print("Looking for a server on the LAN...", flush=True)
    servers = await find_servers()
    likely = [server for server in servers if server.id in seated_at] or servers
    if len(likely) == 1:
        others = " `eights find` lists the others." if len(servers) > 1 else ""
        print(f"Found {likely[0]}.{others}", flush=True)
        return likely[0].address
    return pick("Which server?", servers, otherwise="name one by its address").address


async def locate(server_id: str) -> Address | None:
    """Where a server is now, since a restart or another network may have moved it."""
    with suppress(EightsError):
        return next(
            (found.address for found in await find_servers() if found.id == server_id), None
        )
    return None


async def _browse(zeroconf: AsyncZeroconf) -> list[str]:
    names: set[str] = set()
    answered = asyncio.Event()

    def note(name: str, state_change: ServiceStateChange, **_: object) -> None:
        if state_change is ServiceStateChange.Removed:
            names.discard(name)
        elif len(names) < MAX_SERVERS:
            names.add(name)
            answered.set()

    async with AsyncServiceBrowser(zeroconf.zeroconf, limits.SERVICE_TYPE, handlers=[note]):
        with suppress(TimeoutError):
            await asyncio.wait_for(answered.wait(), FIRST_ANSWER_WAIT)
            await asyncio.sleep(OTHER_ANSWERS_WAIT)
    return list(names)


async def _resolve(zeroconf: AsyncZeroconf, name: str) -> FoundServer | None:
    service = AsyncServiceInfo(limits.SERVICE_TYPE, name)
    if not await service.async_request(zeroconf.zeroconf, 1000 * PROBE_TIMEOUT) or not service.port:
        return None
    addresses = [Address(host, service.port) for host in service.parsed_addresses()]
    properties = service.decoded_properties
    return FoundServer(
        name=printable(properties.get("name") or "") or "a server",
        address=await _reachable(addresses[:MAX_ADDRESSES]),
        needs_password=properties.get("password") == "yes",
        id=name.partition(".")[0],
    )


async def _reachable(addresses: list[Address]) -> Address:
    """A host with several adapters announces them all, and not all lead to it from here."""

    async def answers(address: Address) -> bool:
        with suppress(OSError):
            _, writer = await asyncio.wait_for(asyncio.open_connection(*address), PROBE_TIMEOUT)
            writer.close()
            return True
        return False

    if len(addresses) == 1:
        return addresses[0]
    results = await asyncio.gather(*map(answers, addresses))
    return next(
        (a for a, answered in zip(addresses, results, strict=True) if answered), addresses[0]
    )
