"""Seat a bot at a table on a server.

With no --table, --seats or --bots it sits down at the only open table. Under one name it is
the same player from run to run.

examples:
  eights bot mybot.py 192.168.1.20 --table KQZT
  eights bot mybot.py 127.0.0.1 --bots hard,easy --matches 10
  eights bot hard --seats 4 --rules hollywood --pace 1
"""

import argparse
import asyncio
import signal
from collections.abc import Callable
from functools import partial

from eights_arena.entrants import TABLE_LIMITS
from eights_arena.entrants.sources import read_bot, short_name
from eights_arena.processes.bot_at_table import bot_at_table
from eights_cli import arguments
from eights_cli.contest_options import BOT_HELP, add_limits, chosen_limits, seat_count
from eights_cli.joining import server_choice
from eights_cli.questions import can_ask
from eights_cli.signals import TERMINATED, handling
from eights_client.scripting import DEFAULT_TURN_CLOCK, PlayOptions, check_options, connect_and_play
from eights_protocol.bot_interface import Bot, Result
from eights_protocol.game.rules.options import MAX_COUNT
from eights_protocol.limits import MAX_TURN_CLOCK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=BOT_HELP)
    server_choice.add_arguments(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--table", metavar="CODE", help="join this table")
    where.add_argument(
        "--seats",
        type=seat_count,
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
    arguments.add_rules(parser, default="the server's, or classic if you give --set")
    arguments.add_pace(parser, default=0)
    parser.add_argument(
        "--turn-clock",
        type=arguments.seconds(MAX_TURN_CLOCK),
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
    arguments.add_password(parser)
    arguments.add_data(parser)
    add_limits(parser, TABLE_LIMITS)


def run(args: argparse.Namespace) -> int:
    results: list[Result] = []
    source = read_bot(args.bot)
    args.name = args.name or short_name(source)
    try:
        with bot_at_table(args.name, source, chosen_limits(args)) as bot:
            asyncio.run(_play(bot, args, results.append))
    except asyncio.CancelledError:
        return TERMINATED
    finally:
        if results and args.matches != 1:
            played = f"{len(results)} match{'es' if len(results) > 1 else ''}"
            print(f"Won {sum(result.won for result in results)} of {played}.", flush=True)
    return 0


async def _play(bot: Bot, args: argparse.Namespace, on_result: Callable[[Result], object]) -> None:
    rules = arguments.chosen_rules(args) if args.rules or args.set else None
    options = PlayOptions(
        table=args.table,
        seats=args.seats,
        bots=args.bots,
        rules=rules,
        pace=args.pace,
        turn_clock=args.turn_clock,
        matches=args.matches,
        name=args.name,
        remember=True,
        password=args.password,
        accept_key=args.accept_key,
        data=args.data,
        say=partial(print, flush=True),
    )
    check_options(options, _as_flag)
    address = await server_choice.chosen_address(args)
    if can_ask():
        key = await server_choice.trusted_key(address, arguments.data_folder(args), args.accept_key)
        address = address.with_fingerprint(key.fingerprint)
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task

    def leave(*_: object) -> None:
        """The bot leaves its table, as at Ctrl-C. A second signal ends it at once."""
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        loop.call_soon_threadsafe(task.cancel)

    with handling(signal.SIGTERM, leave):
        await connect_and_play(bot, address, options, _as_flag, on_result)


def _as_flag(option: str) -> str:
    return "--rules or --set" if option == "rules" else f"--{option.replace('_', '-')}"


def _matches(text: str) -> int | None:
    return None if text.lower() == "endless" else arguments.whole_number(1, MAX_COUNT)(text)
