"""Seat a bot at a table on a server.

With no --table, --seats or --bots it sits down at the only open table.

examples:
  eights bot mybot.py 192.168.1.20 --table KQZT
  eights bot mybot.py 127.0.0.1 --bots hard,easy --matches 10
  eights bot hard --seats 4 --rules hollywood --pace 1
"""

import argparse
import asyncio
import sys
from functools import partial

from eights_client.address import Address
from eights_client.cli.arguments import add_password, add_rules, chosen_rules, seconds, whole_number
from eights_client.cli.bot_loading import bot_name, load_bot
from eights_client.scripting import play_async
from eights_protocol.bot import Bot, BotFailed, Result
from eights_protocol.game.rules import MAX_COUNT, MAX_PLAYERS, MIN_PLAYERS
from eights_protocol.limits import MAX_PACE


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
        "--matches",
        type=_matches,
        default=1,
        metavar="N",
        help="leave after N matches, or never with `endless` (default: 1)",
    )
    parser.add_argument("--name", help="its name at the table (default: from BOT)")
    add_password(parser)


def run(args: argparse.Namespace) -> int:
    try:
        results = asyncio.run(_play(load_bot(args.bot), args))
    except BotFailed as failure:
        print(failure.report, file=sys.stderr)
        return 1
    if len(results) > 1:
        print(f"Won {sum(result.won for result in results)} of {len(results)} matches.")
    return 0


async def _play(bot: Bot, args: argparse.Namespace) -> list[Result]:
    rules = chosen_rules(args) if args.rules or args.set else None
    return await play_async(
        bot,
        Address.parse(args.address) if args.address else await _server_on_the_lan(),
        table=args.table,
        seats=args.seats,
        bots=args.bots,
        rules=rules,
        pace=args.pace,
        matches=args.matches,
        name=args.name or bot_name(args.bot),
        password=args.password,
        say=partial(print, flush=True),
    )


async def _server_on_the_lan() -> Address:
    from eights_client.cli.discovery import choose_server

    return await choose_server()


def _matches(text: str) -> int | None:
    return None if text.lower() == "endless" else whole_number(1, MAX_COUNT)(text)
