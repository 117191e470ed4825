"""The terminal client; docs/playing.md is its manual.

News and commands change a `Session`, which shows each new `Scene` on a `Console`: the prompt with
its live picture of the table, or plain lines.
"""

from eights_client.terminal.app import run

__all__ = ["run"]
