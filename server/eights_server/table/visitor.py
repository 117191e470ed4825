"""A person or a script, as a table knows them."""

from typing import NamedTuple


class Visitor(NamedTuple):
    key: str  # Stands for the player, on any of their devices. Messages are addressed by it.
    name: str
    is_person: bool = False
    network: str = ""  # Their address or, for IPv6, its prefix.
    version: int = 0  # Of the protocol.
    reads_results: bool = False  # The next deal waits until they say to go on.
