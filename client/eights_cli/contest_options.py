"""The options that `arena`, `tournament` and `bot` share."""

import argparse

from eights_arena.entrants import LIMIT_FLAGS, Limits
from eights_arena.matches.workers import MAX_JOBS
from eights_cli.arguments import add_rules, seconds, whole_number
from eights_protocol.game.rules import MAX_PLAYERS, MIN_PLAYERS

BOT_HELP = 'a house level, file.py, file.mjs, module:name, or a program such as "java Bot"'
MAX_SECONDS = 24 * 60 * 60
MAX_MIB = 1024 * 1024

seat_count = whole_number(MIN_PLAYERS, MAX_PLAYERS)


def add_limits(parser: argparse.ArgumentParser, defaults: Limits) -> None:
    group = parser.add_argument_group("limits for each of your own bots")
    time, size = (_some_seconds, "SECONDS"), (whole_number(1, MAX_MIB), "MIB")
    for name, (kind, unit), meaning in (
        ("move_seconds", time, "for one move"),
        ("start_seconds", time, "for starting up and loading"),
        ("memory_mib", size, "with all of its processes"),
        ("output_mib", size, "that it may print in a match, or a hand at a table"),
    ):
        default, help = getattr(defaults, name), f"{meaning} (default: %(default)s)"
        group.add_argument(LIMIT_FLAGS[name], type=kind, default=default, metavar=unit, help=help)


def chosen_limits(args: argparse.Namespace) -> Limits:
    return Limits(args.move_time, args.start_time, args.memory, args.max_output)


def add_contest(parser: argparse.ArgumentParser, about_seats: str) -> None:
    add_rules(parser)
    parser.add_argument("--seats", type=seat_count, metavar="N", help=about_seats)
    parser.add_argument("--seed", type=int, metavar="N", help="repeat a run (default: a new one)")
    parser.add_argument(
        "--jobs",
        type=whole_number(0, MAX_JOBS),
        metavar="N",
        help="matches at once (default: one a core); 0 is for a debugger, and runs unconfined "
        "Python bots in this process, without limits",
    )
    add_limits(parser, Limits())


def _some_seconds(text: str) -> float:
    if not (value := seconds(MAX_SECONDS)(text)):
        raise argparse.ArgumentTypeError("a limit must be more than 0 seconds")
    return value
