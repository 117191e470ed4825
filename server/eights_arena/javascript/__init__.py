"""Runs a JavaScript file that exports `choose`. Python works out its view, and Node.js calls it."""

from pathlib import Path

# What comes between `node` and the bot's file. loading.mjs needs the two experimental parts.
HOST_ARGUMENTS = (
    "--experimental-vm-modules",
    "--experimental-import-meta-resolve",
    "--no-compilation-cache",  # It would keep every copy of the bot in memory.
    "--no-warnings",
    str(Path(__file__).with_name("host.mjs")),
)
