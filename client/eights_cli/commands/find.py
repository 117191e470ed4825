"""List the servers that announce themselves on the LAN.

example:
  eights find
"""

import argparse
import asyncio

from eights_cli.discovery import find_servers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    for server in asyncio.run(find_servers()):
        note = ", needs a password" if server.needs_password else ""
        print(f"{server.address.join_command()}    # {server.name}{note}")
    return 0
