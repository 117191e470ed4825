"""How many of something are in use, in all and by each address."""

from collections import Counter
from ipaddress import ip_address

from eights_protocol.error_codes import Code, Refusal


class Quota:
    """Loopback counts only towards the total, so that a local fleet of bots fits."""

    def __init__(self, things: str, code: Code, *, in_all: int, per_address: int) -> None:
        self._things = things
        self._code = code
        self._in_all = in_all
        self._per_address = per_address
        self._total = 0
        self._used: Counter[str] = Counter()

    def check(self, address: str) -> None:
        if self._total >= self._in_all:
            raise Refusal(
                self._code, f"the server is at its limit of {self._in_all} {self._things}"
            )
        if self._used[address] >= self._per_address and not ip_address(address).is_loopback:
            raise Refusal(
                self._code, f"your address is at its limit of {self._per_address} {self._things}"
            )

    def take(self, address: str) -> None:
        self._total += 1
        self._used[address] += 1

    def release(self, address: str) -> None:
        self._total -= 1
        self._used[address] -= 1
        if not self._used[address]:
            del self._used[address]
