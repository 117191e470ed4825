"""Seat a bot at a table on a server.

With no --table, --seats or --bots it sits down at the only open table.

examples:
  eights bot mybot.py 192.168.1.20 --table KQZT
  eights bot mybot.py 127.0.0.1 --bots hard,easy --matches 10
  eights bot hard --seats 4 --rules hollywood --pace 1
"""

import argparse
import asyncio
from collections.abc import Callable
from functools import partial

from eights_cli.arguments import add_password, add_rules, chosen_rules, seconds, whole_number
from eights_cli.bot_loading import bot_name, load_bot
from eights_client.address import Address
from eights_client.scripting import DEFAULT_TURN_CLOCK, PlayOptions, visit
from eights_protocol.bot_interface import Bot, Result
from eights_protocol.game.rules import MAX_COUNT, MAX_PLAYERS, MIN_PLAYERS
from eights_protocol.limits import MAX_PACE, MAX_TURN_CLOCK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help="a house level, file.py or module:name")
    parser.add_argument(
        "address", nargs="?", metavar="HOST[:PORT]", help="the server (default: look on the LAN)"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--table", metavar="CODE", help="join this table")
    where.add_argument(
        "--seats",
        type=whole_number(MIN_PLAYERS, MAX_PLAYERS),
        metavar="N",
        help="open a table for N, and start when it is full",
    )
    parser.add_argument(
        "--bots",
        type=lambda levels: levels.lower().replace(",", " ").split(),
        default=[],
        metavar="LEVEL,...",
        help="open a table with these house bots",
    )
    add_rules(parser)
    parser.add_argument(
        "--pace",
        type=seconds(MAX_PACE),
        metavar="SECONDS",
        help="how long house bots wait at the table that it opens (default: 0)",
    )
    parser.add_argument(
        "--turn-clock",
        type=seconds(MAX_TURN_CLOCK),
        metavar="SECONDS",
        help="the time for a turn at the table that it opens, or 0 for no limit "
        f"(default: {DEFAULT_TURN_CLOCK} if others may sit there)",
    )
    parser.add_argument(
        "--matches",
        type=_matches,
        default=1,
        metavar="N",
        help="leave after N matches, or never with `endless` (default: 1)",
    )
    parser.add_argument("--name", help="its name at the table (default: from BOT)")
    add_password(parser)


def run(args: argparse.Namespace) -> int:
    results: list[Result] = []
    try:
        asyncio.run(_play(load_bot(args.bot), args, results.append))
    finally:
        if results and args.matches != 1:
            played = f"{len(results)} match{'es' if len(results) > 1 else ''}"
            print(f"Won {sum(result.won for result in results)} of {played}.", flush=True)
    return 0


async def _play(bot: Bot, args: argparse.Namespace, on_result: Callable[[Result], object]) -> None:
    rules = chosen_rules(args) if args.rules or args.set else None
    address = Address.parse(args.address) if args.address else await _server_on_the_lan()
    options = PlayOptions(
        table=args.table,
        seats=args.seats,
        bots=args.bots,
        rules=rules,
        pace=args.pace,
        turn_clock=args.turn_clock,
        matches=args.matches,
        name=args.name or bot_name(args.bot),
        password=args.password,
        say=partial(print, flush=True),
    )
    await visit(bot, address, options, _as_flag, on_result)


def _as_flag(option: str) -> str:
    return "--rules or --set" if option == "rules" else f"--{option.replace('_', '-')}"


async def _server_on_the_lan() -> Address:
    from eights_cli.discovery import choose_server

    return await choose_server()


def _matches(text: str) -> int | None:
    return None if text.lower() == "endless" else whole_number(1, MAX_COUNT)(text)
