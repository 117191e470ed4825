"""The `eights` command. It is the one place that wires client and server together."""

from eights_client.cli.main import main

__all__ = ["main"]
