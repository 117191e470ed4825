"""Measure bots against each other, on all cores and without a server.

Every deal is played once from each seat, and a seed gives the same result with any --jobs.

examples:
  eights arena mybot.py normal
  eights arena new.py old.py --until-decided
  eights arena "node bot.mjs" hard hard hard --rules hollywood --matches 400
  eights arena new.py old.py normal hard --seats 2
  eights arena mybot.py hard --save losses --losses-only
"""

import argparse
import json
from contextlib import suppress

import eights_arena as arena
from eights_arena.matches.schedule import DEFAULT_MATCHES, new_seed
from eights_arena.matches.trials import Broken, without_broken
from eights_arena.matches.workers import MatchWorkers
from eights_arena.results.record_folder import RecordFolder
from eights_arena.results.report_formats import ForfeitNotices, as_json, as_text
from eights_arena.results.statistics import DEFAULT_MARGIN
from eights_arena.runner import play_schedule
from eights_arena.tournament.zip_entries import read_entry
from eights_cli import contest_options
from eights_cli.arguments import chosen_rules, whole_number
from eights_cli.contest_options import BOT_HELP
from eights_cli.notices import progress_bar, tell
from eights_cli.signals import INTERRUPTED, sigterm_as_ctrl_c
from eights_client.files import user_path
from eights_protocol.errors import EightsError
from eights_protocol.text import printable

MAX_MATCHES = 10**9
MARGINS = (0.1, 20)  # Percent. The test's approximation needs the many deals of a small margin.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=f"two or more: {BOT_HELP}")
    contest_options.add_contest(
        parser, "at a table (default: one for each bot); more bots than seats play a round robin"
    )
    parser.add_argument(
        "--matches",
        type=whole_number(1, MAX_MATCHES),
        metavar="N",
        help=f"in all, rounded up to whole deals (default: {DEFAULT_MATCHES})",
    )
    parser.add_argument(
        "--until-decided",
        action="store_true",
        help="play two bots until one is shown to be better, or both to be within the margin; "
        "--matches is then a limit",
    )
    parser.add_argument(
        "--margin",
        type=_margin,
        metavar="PERCENT",
        help=f"a lead in matches won too small to matter (default: {DEFAULT_MARGIN * 100:g})",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--save", type=user_path, metavar="DIR", help="write each match's record there"
    )
    parser.add_argument(
        "--losses-only", action="store_true", help="save only matches that the first bot lost"
    )


def run(args: argparse.Namespace) -> int:
    schedule = _schedule(args)
    broken: list[Broken] = []
    records: RecordFolder | None = None
    try:
        with sigterm_as_ctrl_c(), MatchWorkers(args.jobs) as workers:
            first = schedule.entrants[0]
            schedule, broken = without_broken(schedule, workers)
            for bot in broken:
                tell(f"{bot.name} is left out.\n{bot.report}\n")
            if args.losses_only and schedule.entrants[0] is not first:
                raise EightsError(f"--losses-only is about {first.name}, which cannot play")
            if args.save:
                records = RecordFolder(args.save, schedule, losses_only=args.losses_only)
            report = _play(args, schedule, workers, records)
    except arena.Interrupted as interruption:
        report = interruption.report

    print(json.dumps(as_json(report, broken)) if args.json else as_text(report, broken), flush=True)
    for standing in report.bots:
        if standing.first_failure:
            count = f"{standing.forfeits:,} of {standing.matches:,} matches"
            tell(f"\n{standing.name} forfeited {count}. In the first:\n{standing.first_failure}")
    if records:
        tell(f"\n{records.summary()}")
    return INTERRUPTED if report.interrupted else 0


def _schedule(args: argparse.Namespace) -> arena.Schedule:
    if args.losses_only and not args.save:
        raise EightsError("--losses-only needs a folder, as in --save losses --losses-only")
    if args.margin and not args.until_decided:
        raise EightsError("--margin is for --until-decided; add that")
    if args.until_decided and len(args.bots) != 2:
        raise EightsError("--until-decided takes exactly two bots; `eights tournament` ranks more")
    return arena.Schedule(
        tuple(arena.Entrant(printable(spec), read_entry(spec)) for spec in args.bots),
        chosen_rules(args),
        args.matches or (MAX_MATCHES if args.until_decided else DEFAULT_MATCHES),
        seed=new_seed() if args.seed is None else args.seed,
        seats=args.seats,
        keep_records=bool(args.save),
        limits=contest_options.chosen_limits(args),
    )


def _play(
    args: argparse.Namespace,
    schedule: arena.Schedule,
    workers: MatchWorkers,
    records: RecordFolder | None,
) -> arena.Report:
    margin = (args.margin or DEFAULT_MARGIN) if args.until_decided else None
    forfeits = ForfeitNotices(tell)
    with progress_bar(
        "matches", None if margin else schedule.total_matches, shown=args.jobs != 0
    ) as advance:

        def on_played(outcome: arena.Outcome) -> None:
            advance(1)
            if forfeit := outcome.forfeit:
                forfeits.take(schedule.names[forfeit.entrant], forfeit.reason)

        on_match = records.add if records else None
        return play_schedule(
            schedule, workers, margin=margin, on_played=on_played, on_match=on_match
        )


def _margin(text: str) -> float:
    least, most = MARGINS
    with suppress(ValueError):
        if least <= (percent := float(text.strip().removesuffix("%"))) <= most:
            return percent / 100
    raise argparse.ArgumentTypeError(f"{text!r} is not a percentage from {least} to {most}")
