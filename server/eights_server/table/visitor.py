"""A person or a script, as a table knows them."""

from typing import NamedTuple


class Visitor(NamedTuple):
    key: str  # The hash of their token. A table addresses its messages by it.
    name: str
    is_person: bool
    network: str  # Their address or, for IPv6, its prefix.
    version: int  # Of the protocol.
