"""Which clients' addresses count as one, for limits and removals."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

IPV6_PREFIX = 64  # One machine can take any number of addresses within it.


def network_of(address: str) -> str:
    """An IPv4 address itself, or an IPv6 address's prefix.

    >>> network_of("2001:db8::7"), network_of("::ffff:192.0.2.1")
    ('2001:db8::/64', '192.0.2.1')
    """
    ip = _parse(address)
    return str(ip if ip.version == 4 else IPv6Network((int(ip), IPV6_PREFIX), strict=False))


def is_loopback(address: str) -> bool:
    return _parse(address).is_loopback


def _parse(address: str) -> IPv4Address | IPv6Address:
    ip = ip_address(address)
    return ip.ipv4_mapped or ip if isinstance(ip, IPv6Address) else ip
