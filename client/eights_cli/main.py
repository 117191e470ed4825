"""Finds the command and runs it.

Each command is a module in `commands` with `add_arguments(parser)` and `run(args) -> int`, and its
docstring is its help. Only the chosen one is imported, which keeps start-up short.
"""

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from eights_cli.notices import complain, tell
from eights_cli.signals import INTERRUPTED
from eights_protocol.errors import EightsError
from eights_protocol.language import tr
from eights_protocol.text import nearest

GC_THRESHOLD = 50_000  # More objects than the prompt's own imports make. The default is 700.

COMMANDS = {
    "play": "play at once against house bots (the default)",
    "progress": "see your solo rating, and what you get wrong most",
    "practice": "try your past mistakes again, as puzzles",
    "serve": "host tables for the LAN",
    "invite": "show or replace the link that lets phones in",
    "join": "sit down at a table on a server",
    "find": "list the servers on the LAN",
    "new": "write a starter bot and its test, in Python or JavaScript",
    "bot": "seat a bot at a table on a server",
    "arena": "measure bots against each other",
    "tournament": "rank a folder of bots, and write a page of results",
    "history": "list past matches and standings, and export records",
    "players": "list, merge or rename the players of the standings",
    "backup": "copy the games and the server's key into one file",
    "replay": "step through a past match, and play on from any move",
    "review": "show where the players of a past match went wrong",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        status = _run(*_split_command(words))
        sys.stdout.flush()
    except EightsError as error:
        _report(error)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if error.errno == errno.ENOSPC:
            complain(tr("the disk is full"))
        elif not isinstance(error, BrokenPipeError):  # The reader left, as `head` does.
            raise
        # Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def _report(error: EightsError) -> None:
    # Late, so that the game is loaded while the collector is off.
    from eights_protocol.bot_interface import BotFailed

    if isinstance(error, BotFailed):
        tell(error.report)
    else:
        complain(error)


def _split_command(words: list[str]) -> tuple[str, list[str]]:
    first = words[0].lower() if words else ""
    if first in COMMANDS:
        return first, words[1:]
    if first in ("-h", "--help", "help"):
        _overview().print_help()
        raise SystemExit(0)
    if first == "--version":
        from importlib.metadata import version  # Late, since it is slow to load.

        print("eights", version("crazy-eights"))
        raise SystemExit(0)
    if first and not first.startswith("-"):
        _overview().error(f"there is no command {words[0]!r}{nearest(first, COMMANDS)}")
    return "play", words


def _overview() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items())
    return argparse.ArgumentParser(
        prog="eights",
        usage="eights [COMMAND] [OPTIONS] | --version",
        description=f"Crazy Eights for the LAN.\n\ncommands:\n{commands}",
        epilog="examples:\n  eights\n  eights play --rules hollywood\n  eights serve --help",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def _run(name: str, words: list[str]) -> int:
    # What is imported lasts to the end. Searching it for garbage would take a tenth of the start.
    gc.disable()
    command = import_module(f"eights_cli.commands.{name}")
    _stand_in_for_symbols()
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)
    gc.enable()
    parser = argparse.ArgumentParser(
        prog=f"eights {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.add_arguments(parser)
    status: int = command.run(parser.parse_intermixed_args(words))
    return status


def _stand_in_for_symbols() -> None:
    from eights_text.ascii_fallback import ERROR_HANDLER  # Late, since it loads the game.

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=ERROR_HANDLER)
