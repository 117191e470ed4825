"""Measure bots against each other, on all cores and without a server.

Every deal is played once from each seat, and a seed gives the same result with any --jobs.

examples:
  eights arena mybot.py normal
  eights arena mybot.py hard hard hard --rules hollywood --matches 400
  eights arena new.py old.py normal hard --seats 2
  eights arena mybot.py hard --save losses --losses-only
"""

import argparse
import json
import secrets
import sys
from functools import partial
from pathlib import Path

import eights_arena as arena
from eights_arena.record_folder import RecordFolder
from eights_arena.report_formats import as_json, as_text
from eights_arena.schedule import DEFAULT_MATCHES
from eights_arena.schedule_runner import MAX_JOBS, DebuggerInWorker
from eights_cli.arguments import add_rules, chosen_rules, whole_number
from eights_cli.bot_loading import load_bot
from eights_cli.exit_status import INTERRUPTED
from eights_cli.progress_bar import progress_bar
from eights_protocol.errors import EightsError
from eights_protocol.game.rules import MAX_PLAYERS, MIN_PLAYERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "bots", nargs="+", metavar="BOT", help="two or more: a house level, file.py or module:name"
    )
    add_rules(parser)
    parser.add_argument(
        "--matches",
        type=whole_number(1, 10**9),
        default=DEFAULT_MATCHES,
        metavar="N",
        help="in all, rounded up to whole deals (default: %(default)s)",
    )
    parser.add_argument(
        "--seats",
        type=whole_number(MIN_PLAYERS, MAX_PLAYERS),
        metavar="N",
        help="at a table (default: one for each bot); more bots than seats play a round robin",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="repeat a run (default: a new one)")
    parser.add_argument(
        "--jobs",
        type=whole_number(0, MAX_JOBS),
        metavar="N",
        help="worker processes (default: one a core); 0 plays in this process, for a debugger",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write each match's record there")
    parser.add_argument(
        "--losses-only", action="store_true", help="save only matches that the first bot lost"
    )


def run(args: argparse.Namespace) -> int:
    if args.losses_only and not args.save:
        raise EightsError("--losses-only needs a folder, as in --save losses --losses-only")
    schedule = arena.Schedule(
        tuple(arena.Entrant(spec, partial(load_bot, spec)) for spec in args.bots),
        chosen_rules(args),
        args.matches,
        seed=secrets.randbelow(10**6) if args.seed is None else args.seed,
        seats=args.seats,
        keep_records=bool(args.save),
    )
    records = RecordFolder(args.save, schedule, losses_only=args.losses_only) if args.save else None
    try:
        with progress_bar("matches", schedule.total_matches, shown=args.jobs != 0) as advance:

            def on_match(outcome: arena.Outcome) -> None:
                if records:
                    records.add(outcome)
                advance()

            report = arena.run(schedule, jobs=args.jobs, on_match=on_match)
    except arena.Interrupted as interruption:
        report = interruption.report
    except DebuggerInWorker:
        raise EightsError("a bot started the debugger, which needs --jobs 0") from None

    print(json.dumps(as_json(report)) if args.json else as_text(report), flush=True)
    for bot in report.bots:
        if bot.first_failure:
            heading = f"{bot.name} forfeited {bot.forfeits:,} of {bot.matches:,} matches."
            print(f"\n{heading} In the first:\n{bot.first_failure}", file=sys.stderr)
    if records:
        print(f"\n{records.summary()}", file=sys.stderr)
    return INTERRUPTED if report.interrupted else 0
