"""Which server `eights join` and `eights bot` go to, and whether its key is trusted."""

import argparse
import sys
from pathlib import Path

from eights_cli.questions import can_ask, confirm
from eights_client.address import Address, read_fingerprint
from eights_client.errors import KeyChanged
from eights_client.identities import SavedIdentities, servers_with_seats
from eights_client.net.connection import fetch_key
from eights_client.net.known_keys import KnownKeys
from eights_protocol.errors import EightsError
from eights_protocol.language import tr
from eights_protocol.tls import ServerKey
from eights_text.sentences import sentence


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "address",
        nargs="?",
        metavar="HOST[:PORT][/KEY]",
        help="the server, as in its join line (default: look on the LAN)",
    )
    parser.add_argument(
        "--accept-key", metavar="KEY", help="trust this key in place of the one that is remembered"
    )


async def chosen_address(args: argparse.Namespace, data: Path | None = None) -> Address:
    """The address that was given, or one on the LAN; if possible, one with a seat in `data`."""
    if args.address:
        return Address.parse(args.address)
    from eights_cli.joining.discovery import choose_server  # Late: zeroconf is slow to load.

    return await choose_server(servers_with_seats(data) if data else ())


async def trusted_key(address: Address, data: Path, accept_key: str | None) -> ServerKey:
    """The server's key. A person is asked about a new one before anything is sent."""
    accept_key = read_fingerprint(accept_key) if accept_key else None
    known, key = KnownKeys(data), await fetch_key(address)
    for player in SavedIdentities.of_people(data, key.server_id).read_all().values():
        known.recall_issuer(player.tied_token)
    try:
        known.check(address, key, accept_key)
    except KeyChanged as change:
        if not can_ask():
            raise
        print(sentence(change.warning), file=sys.stderr)
        # Translators: The join line is the command, printed by the server, with which guests
        # join.
        if not confirm(tr("Ask the host whether their join line ends in that key. Accept it?")):
            raise EightsError(tr("the new key was not accepted, so nothing was sent")) from None
        known.check(address, key, change.fingerprint)
    return key
