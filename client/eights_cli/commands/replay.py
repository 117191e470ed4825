"""Play match records again, checking every shuffle and move, and tell what happened.

examples:
  eights replay match.json
  eights replay --json *.json
"""

import argparse
import json
import sys
from pathlib import Path
from typing import TextIO

from eights_cli.user_files import read_text
from eights_client.text.ascii_fallback import Glyphs
from eights_client.text.match_report import tell_match
from eights_protocol.errors import EightsError
from eights_protocol.game.errors import BadRecord
from eights_protocol.game.record import read_record
from eights_protocol.game.replay import Replay, replay
from eights_protocol.safe_text import printable

MAX_RECORD_BYTES = 64 * 1024 * 1024  # A hand takes about 1 KB, so this is some 60,000 of them.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help=f"a match record of up to {MAX_RECORD_BYTES >> 20} MiB, as `eights history` exports",
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")


def run(args: argparse.Namespace) -> int:
    status = 0
    gap = ""
    for path in args.files:
        try:
            names, match = _replay_file(path)
        except EightsError as error:
            _say(f"eights: {printable(str(error))}", sys.stderr)
            status = 1
            continue
        if args.json:
            _say(json.dumps(_report(match)), sys.stdout)
        else:
            _say("\n".join([gap + printable(str(path)), *tell_match(match, names)]), sys.stdout)
            gap = "\n"
    return status


def _replay_file(path: Path) -> tuple[list[str], Replay]:
    text = read_text(path, MAX_RECORD_BYTES)
    try:
        record = read_record(text)
        return record.players, replay(record)
    except BadRecord as error:
        raise BadRecord(f"{path}: {error}") from None


def _report(match: Replay) -> dict[str, object]:
    hands = [
        {
            "turns": [{"seat": t.seat, "legal": t.legal, "move": t.move} for t in hand.turns],
            "winners": hand.winners,
            "blocked": hand.blocked,
            "counts": hand.counts,
        }
        for hand in match.hands
    ]
    games = [{"scores": game.scores, "winners": game.winners} for game in match.games]
    return {"hands": hands, "games": games, "winners": match.winners}


def _say(text: str, stream: TextIO) -> None:
    # Flushed, so that errors stay in their place.
    print(Glyphs(stream.encoding).fit(text), file=stream, flush=True)
