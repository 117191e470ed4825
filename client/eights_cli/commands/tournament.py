"""Rank bots by a round robin, and write the results as a web page, JSON and CSV.

It confines each entry to its own files, tries it, and leaves it out if it is broken. If it is
stopped, the same command carries on.

examples:
  eights tournament entries --out results --title "Class 9b's cup"
  eights tournament entries normal hard --out results --rules hollywood
  eights tournament entries --out results --mixed --seats 5
  eights tournament ada.py "node bo.mjs" easy --out results --matches 200
"""

import argparse

from eights_arena.entrants.folders import looks_like_one_entry, names_a_folder
from eights_arena.matches.workers import MatchWorkers
from eights_arena.tournament.confining import confined
from eights_arena.tournament.entry_discovery import find_entries
from eights_arena.tournament.output_folder import MIXED_SEATS, open_tournament, publish
from eights_arena.tournament.presentation import DEFAULT_TITLE, Presentation
from eights_arena.tournament.results import LOG_FOLDER, PAGE_FILE, as_text
from eights_arena.tournament.round_robin import MATCHES_PER_BOT
from eights_arena.tournament.zip_entries import zip_named
from eights_cli import contest_options
from eights_cli.arguments import chosen_rules, whole_number
from eights_cli.contest_options import BOT_HELP
from eights_cli.notices import progress_bar, tell
from eights_cli.sample_pages import save_sample_pages
from eights_cli.signals import INTERRUPTED, sigterm_as_ctrl_c
from eights_client.files import user_path
from eights_protocol.errors import EightsError

MAX_MATCHES = 1_000_000  # Every match's result is kept.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "entries",
        nargs="+",
        metavar="FOLDER|BOT",
        help=f"a folder with a file or a folder for each entry, or one bot: {BOT_HELP}",
    )
    parser.add_argument(
        "--out", type=user_path, required=True, metavar="DIR", help="the folder for the results"
    )
    parser.add_argument(
        "--title",
        metavar="TEXT",
        help=f'for the page (default: the last one given for DIR, or "{DEFAULT_TITLE}")',
    )
    contest_options.add_contest(
        parser,
        "at a table; a pair's two bots take them in turn "
        f"(default: 2, 4 with partners, {MIXED_SEATS} with --mixed)",
    )
    parser.add_argument(
        "--mixed", action="store_true", help="seat a different entry in each seat, instead of pairs"
    )
    parser.add_argument(
        "--repeat",
        type=user_path,
        metavar="DIR",
        help="deal the cards of the tournament in that folder again, late entries included",
    )
    parser.add_argument(
        "--matches",
        type=whole_number(1, MAX_MATCHES),
        metavar="N",
        help="for each pair, or with --mixed for each bot "
        f"(default: the last one given for DIR, or enough for each bot to play {MATCHES_PER_BOT})",
    )
    parser.add_argument(
        "--trust-entries",
        action="store_true",
        help="run them unconfined, with all your permissions; for a system without Linux's "
        "Landlock, or entries that bring their own container or user",
    )


def run(args: argparse.Namespace) -> int:
    rules, limits = chosen_rules(args), contest_options.chosen_limits(args)
    others: list[str] = []
    found = find_entries(args.entries, args.out, others.append, follow_links=args.trust_entries)
    folders = list(filter(names_a_folder, args.entries))
    for spec in folders:
        if len(folders) > 1 or looks_like_one_entry(user_path(spec)):
            tell(f"Each bot in {spec} is an entry. If it is all one, name the folder above it.")
    if others:
        tell(f"These are not entries: {', '.join(others)}")
    if len(found) < 2:
        unzip = "; if that holds several, unzip it" if any(map(zip_named, args.entries)) else ""
        raise EightsError(f"a tournament needs at least two entries, but found {len(found)}{unzip}")
    if args.trust_entries:
        tell("Entries are not confined, so they can reach your files, each other and the network.")
    else:
        found = confined(found, args.entries, [args.out, args.repeat or args.out], tell)
    opened = open_tournament(
        args.out,
        rules,
        limits,
        seats=args.seats,
        matches=args.matches,
        seed=args.seed,
        mixed=args.mixed,
        repeat=args.repeat,
    )
    try:
        with opened as tournament, sigterm_as_ctrl_c(), MatchWorkers(args.jobs) as workers:
            shown = Presentation(args.out, args.title, found)
            tell(f"Trying {len(found)} entries.")
            tournament.admit(
                found, workers, lambda bot: tell(f"{bot.name} is left out: {bot.reason}")
            )
            if late := ", ".join(tournament.latecomers):
                tell(f"These are new or changed, so their cards come from a fresh secret: {late}")
            total, played = tournament.total_matches, tournament.matches_played
            if played == total:
                tell(f"All {total:,} matches have been played.")
            elif played:
                tell(f"Carrying on after {played:,} of {total:,} matches.")
            else:
                tell(f"Playing {total:,} matches.")
            with progress_bar("matches", total, shown=args.jobs != 0) as advance:
                advance(played)
                tournament.play(workers, advance, tell)
            results = tournament.results()
            samples = save_sample_pages(args.out, results, shown, workers, tell)
            publish(args.out, results, shown, samples)
    except KeyboardInterrupt:
        tell("Interrupted. The same command carries on from here.")
        return INTERRUPTED
    print(as_text(results, shown.house_bots))
    print(f"\nEach bot's output and errors are in {args.out / LOG_FOLDER}")
    print(f"The page is {args.out / PAGE_FILE}")
    return 0
