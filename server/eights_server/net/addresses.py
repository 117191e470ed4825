"""This machine's addresses, with those that a guest most likely shares a network with first."""

import os
import socket
import struct
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import NamedTuple

import ifaddr

# How the adapters of containers, virtual machines and tunnels are usually named.
_VIRTUAL_NAMES = (
    *("br", "cni", "docker", "lxc", "lxd", "podman", "vbox", "veth", "virbr", "vmnet"),
    *("tailscale", "tap", "tun", "utun", "wg", "zt", "hyper-v", "virtualbox", "vmware"),
)
_SIOCGIFFLAGS = 0x8913 if sys.platform == "linux" else 0xC0206911  # macOS and the BSDs.
_IFF_RUNNING = 0x40


class LocalAddress(NamedTuple):
    ip: IPv4Address | IPv6Address
    adapter: str


def local_addresses() -> list[LocalAddress]:
    """Those of the adapters that are up, the likeliest first and loopback last."""
    routed, ranked = _adapters_with_default_route(), []
    for adapter in filter(_is_up, ifaddr.get_adapters()):
        is_bridge = Path("/sys/class/net", adapter.name, "bridge").exists()
        is_virtual = is_bridge or adapter.nice_name.lower().startswith(_VIRTUAL_NAMES)
        # A machine that hosts virtual machines may have its own network card inside a bridge.
        is_lan = not is_virtual or (is_bridge and adapter.name in routed)
        for each in adapter.ips:
            ip = ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
            rank = (ip.is_loopback, not is_lan, ip.is_link_local, adapter.name not in routed)
            ranked.append((*rank, ip.version, LocalAddress(ip, adapter.name)))
    return [address for *_, address in sorted(ranked)]


def reachable_addresses(listening_on: Sequence[str]) -> list[str]:
    """Where guests can reach a server. Link-local IPv6 is offered only if it was asked for."""
    bound = [ip_address(host) for host in listening_on]
    found = [host for host, ip in zip(listening_on, bound, strict=True) if not ip.is_unspecified]
    if everywhere := {ip.version for ip in bound if ip.is_unspecified}:
        found += [
            str(ip)
            for ip, _ in local_addresses()
            if ip.version in everywhere and not (ip.version == 6 and ip.is_link_local)
        ]
    return list(dict.fromkeys(found))


def by_family(addresses: Iterable[str]) -> list[list[str]]:
    """Multicast needs sockets for each IP version: macOS gives a dual-stack one no IPv4."""
    families: dict[int, list[str]] = {}
    for address in addresses:
        families.setdefault(ip_address(address).version, []).append(address)
    return list(families.values())


def _adapters_with_default_route() -> set[str]:
    """Only Linux says. Elsewhere the adapters' names decide."""
    with suppress(OSError):
        routes = Path("/proc/net/route").read_text(errors="replace").splitlines()
        return {name for name, destination, *_ in map(str.split, routes) if destination == "0" * 8}
    return set()


def _is_up(adapter: ifaddr.Adapter) -> bool:
    """ifaddr also lists adapters that are switched off or unplugged."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        if sys.platform == "win32":  # It lets nobody bind the address of such an adapter.
            try:
                probe.bind((next((ip.ip for ip in adapter.ips if ip.is_IPv4), ""), 0))
            except OSError:
                return False
            return True
        import fcntl

        request = struct.pack("16s24x", os.fsencode(adapter.name))
        try:
            [flags] = struct.unpack_from("16xH", fcntl.ioctl(probe, _SIOCGIFFLAGS, request))
        except OSError:
            return True  # Better one address too many than none.
        return bool(flags & _IFF_RUNNING)
