"""Step through a past match, take over a seat in it, or try its mistakes again.

Every shuffle and move is checked first. With several records, or in a pipe,
each match is printed whole.

examples:
  eights replay
  eights replay 12
  eights replay 12 --html match.html
  eights replay match.json --player Ada
  eights replay --print 12
  eights replay --json *.json
"""

import argparse
import asyncio
import json
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile

from msgspec import to_builtins

from eights_bots import LEVELS
from eights_cli import arguments
from eights_cli.notices import complain, progress_bar
from eights_cli.past_matches.loading import (
    MATCH_HELP,
    expand_wildcards,
    last_match,
    load_match,
    player_named,
)
from eights_client.files import user_path, write_file
from eights_client.system_errors import why_failed
from eights_protocol.errors import BadRecord, EightsError
from eights_protocol.game.record import Record
from eights_protocol.game.record.replay import ReplayedHand, Replayer
from eights_protocol.language import tr, worded
from eights_protocol.limits import DEFAULT_PACE
from eights_protocol.names import seats_called
from eights_protocol.text import printable
from eights_terminal.app import (
    choose_language,
    draws_prompt,
    first_screen,
    open_console,
    reads_results,
)
from eights_terminal.replay.commands import step_through
from eights_terminal.replay.timeline import Place, Timeline
from eights_terminal.replay.viewer import Viewer
from eights_text.match.transcript import tell_match

MAX_REPORT_IN_MEMORY = 8 * 1024 * 1024  # Longer JSON waits in a temporary file.
HANDS_WORTH_A_BAR = 2000  # Fewer are checked within a second.
REELS_WORTH_A_BAR = 50  # Likewise.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE|NUMBER", help=f"{MATCH_HELP} (default: the last match)"
    )
    parser.add_argument(
        "--html",
        type=user_path,
        metavar="FILE",
        help="save the match as one page that works offline",
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")
    parser.add_argument("--print", action="store_true", help="print the whole match, as in a pipe")
    parser.add_argument(
        "--player",
        metavar="NAME",
        help="begin from this player's side (default: yours, or else with all cards shown)",
    )
    parser.add_argument(
        "--plain", action="store_true", help="step in plain lines, for a screen reader"
    )
    arguments.add_pace(parser)
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    if not args.json:
        choose_language(arguments.data_folder(args))
    status = 0
    gap = ""
    named = list(chain.from_iterable(map(expand_wildcards, args.files)))
    paths: Sequence[Path | int] = named or [last_match(args)]
    if args.html and (len(paths) > 1 or args.json or args.print):
        raise EightsError(
            tr("{=--html} saves one match, and goes with neither {=--json} nor {=--print}")
        )
    steps = len(paths) == 1 and not (args.json or args.print) and _has_a_reader(args)
    if args.player and not (steps or args.html):
        raise EightsError(
            tr("{=--player} is for stepping through one match; a printed one shows all cards")
        )
    for path in paths:
        try:
            title, record = load_match(path, args)
            try:  # A fault can be in the last move, and a faulty record prints only its error.
                if args.html:
                    _save_page(record, title, args)
                elif args.json:
                    _print_json(record, title)
                elif steps and record.hands:
                    _step_through(record, args)
                else:
                    _print_text(record, gap + printable(worded(title)))
            except BadRecord as error:
                raise BadRecord(tr("{path}: {problem}", path=title, problem=error)) from None
            gap = "\n"
        except EightsError as error:
            complain(error)
            status = 1
    return status


def _has_a_reader(args: argparse.Namespace) -> bool:
    """A terminal that cannot draw gets the printed match, unless plain lines are asked for."""
    return reads_results() if args.plain else draws_prompt(plain=False)


def _step_through(record: Record, args: argparse.Namespace) -> None:
    replayer, data = Replayer(record), arguments.data_folder(args)
    timeline = Timeline(record, replayer, _with_progress(replayer, record))
    if args.player:
        holder: tuple[int, str] | None = player_named(record, args.player)[0]
    else:
        holder = _own_seat(record, arguments.usual_name(data))
    seat, hands = (holder[0], timeline.hands_of(*holder)) if holder else (None, [])
    place = Place(min(hands, default=1), 1)
    pace = DEFAULT_PACE if args.pace is None else args.pace

    async def view() -> None:
        async with open_console(plain=args.plain) as (console, _):
            screen = first_screen(console, data)
            await step_through(Viewer(timeline, console, screen, place, seat=seat, pace=pace))

    asyncio.run(view())


def _save_page(record: Record, title: str, args: argparse.Namespace) -> None:
    """It opens with all cards shown, since it may be sent to anyone."""
    # Imported late, since the other ways to replay need nothing of the page.
    from eights_web.saved_replay import saved_replay
    from eights_web.views.replay import Replay

    target: Path = args.html
    if target.is_file() and Path(worded(title)).is_file() and target.samefile(title):
        raise EightsError(
            tr("{path} is the record itself; give {=--html} another file", path=target)
        )
    side = player_named(record, args.player)[0][0] if args.player else None
    replay = Replay(record)
    reels = len(replay.reels())
    # Translators: Pictures of the hands are being made for a page.
    with progress_bar(
        tr("drawing hands", context="progress bar"), reels, shown=reels >= REELS_WORTH_A_BAR
    ) as advance:
        page = saved_replay(replay, side, advance)
    try:
        write_file(target, page.encode())
    except OSError as error:
        raise EightsError(
            tr("cannot write {path}: {reason}", path=target, reason=why_failed(error))
        ) from None
    news = tr("Saved {match} as {path}, which opens in a browser.", match=title, path=target)
    print(printable(worded(news)))


def _own_seat(record: Record, name: str) -> tuple[int, str] | None:
    """The seat and holder with the user's name, or else the only one that no house bot began in."""
    by_name = record.holders_by_name()
    holders = list(by_name.values())
    named = seats_called([called for _, called in by_name], name)
    people = [seat for seat, bot in enumerate(record.bots) if bot not in LEVELS]
    return next((holders[found[0]] for found in (named, people) if len(found) == 1), None)


def _print_text(record: Record, heading: str) -> None:
    """It is replayed twice, since checking it takes a fraction of the time that telling it does."""
    deque(_with_progress(Replayer(record), record), maxlen=0)
    lines = chain([heading], tell_match(Replayer(record), record.forfeit))
    while some := list(islice(lines, 1000)):
        print("\n".join(some), flush=True)


def _print_json(record: Record, title: str) -> None:
    """It is written while the record is checked, and so is held back until the last move."""
    with SpooledTemporaryFile(MAX_REPORT_IN_MEMORY, "w+", encoding="utf-8") as held_back:
        try:
            for piece in _json_report(record):
                held_back.write(piece)
            held_back.seek(0)
        except OSError as error:
            raise EightsError(f"{title}: no room for its report ({error.strerror})") from None
        while piece := held_back.read(64 * 1024):
            print(piece, end="", flush=True)


def _with_progress(match: Replayer, record: Record) -> Iterator[ReplayedHand]:
    total = len(record.hands)
    with progress_bar(
        tr("checking hands", context="progress bar"), total, shown=total >= HANDS_WORTH_A_BAR
    ) as advance:
        for hand in match.hands:
            yield hand
            advance()


def _json_report(record: Record) -> Iterator[str]:
    """One object on one line, written a hand at a time."""
    match = Replayer(record)
    yield '{"hands": ['
    for index, hand in enumerate(_with_progress(match, record)):
        fields = {
            "turns": [{"seat": t.seat, "legal": t.legal, "move": t.move} for t in hand.turns],
            "winners": hand.winners,
            "blocked": hand.blocked,
            "counts": hand.counts,
        }
        if hand.movers:
            fields["movers"] = to_builtins(hand.movers)
        yield (", " if index else "") + json.dumps(fields)
    games = [{"scores": game.scores, "winners": game.winners} for game in match.games]
    rest: dict[str, object] = {"games": games, "winners": match.winners}
    if any(match.bots):
        rest["bots"] = match.bots
    if match.faults:
        rest["faults"] = to_builtins(match.faults)
    if record.forfeit:
        rest["forfeit"] = to_builtins(record.forfeit)
    yield f"], {json.dumps(rest).removeprefix('{')}\n"
