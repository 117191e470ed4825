"""Show where the players of a match went wrong, judging by what each could see at the time.

examples:
  eights review 12
  eights review match.json --player ada
  eights review match.json --json
"""

import argparse
import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from eights_bots.coach.hand_review import SeatReview, mean_loss
from eights_cli import arguments
from eights_cli.past_matches.loading import MATCH_HELP, load_match, player_named
from eights_cli.progress.kept_reviews import KeptReviews, review_hands
from eights_protocol.errors import BadRecord
from eights_protocol.game.record import Record
from eights_protocol.game.record.positions import RecordedHand, recorded_hands
from eights_protocol.language import tr, worded
from eights_protocol.text import printable
from eights_terminal.app import choose_language
from eights_text.layout import wrap
from eights_text.line import BLANK, Line
from eights_text.review import describe_review

Holder = tuple[int, str]  # A seat, and the name of someone who held it.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("match", type=Path, metavar="FILE|NUMBER", help=MATCH_HELP)
    parser.add_argument("--player", metavar="NAME", help="review only this player")
    parser.add_argument("--json", action="store_true", help="print every choice's loss as JSON")
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    if not args.json:
        choose_language(arguments.data_folder(args))
    title, record = load_match(args.match, args)
    holders = record.holders() if args.player is None else player_named(record, args.player)
    is_file = title == str(args.match)  # Only the reviews of the history's matches are kept.
    try:
        reviews = _review_match(None if is_file else arguments.data_folder(args), record, holders)
    except BadRecord as error:
        raise BadRecord(f"{title}: {error}") from None
    if args.json:
        print(json.dumps(_as_json(record, reviews)))
    else:
        _print_text(printable(worded(title)), reviews)
    return 0


def _review_match(
    data: Path | None, record: Record, holders: Sequence[Holder]
) -> dict[Holder, list[SeatReview]]:
    """Each one's review of the hands dealt to them."""
    dealt: dict[Holder, list[RecordedHand]] = {holder: [] for holder in holders}
    by_name = record.holders_by_name()
    for hand in recorded_hands(record):  # This checks the whole record before the slow work.
        for seat, name in enumerate(hand.players):
            if by_name[seat, name] in dealt and hand.is_dealt_in(seat):
                dealt[by_name[seat, name]].append(hand)
    kept = {seat: KeptReviews(data, record, seat) for seat, _ in holders}
    work = [(kept[seat], hand) for (seat, _), hands in dealt.items() for hand in hands]
    done = iter(review_hands(work))
    return {holder: [next(done) for _ in hands] for holder, hands in dealt.items()}


def _print_text(title: str, reviews: dict[Holder, list[SeatReview]]) -> None:
    lines = [
        Line(title if any(reviews.values()) else tr("{match} has no hand to review.", match=title))
    ]
    for hands in filter(None, reviews.values()):
        lines += [BLANK, *describe_review([hand.review for hand in hands], own=False)]
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        lines = [row for line in lines for row in wrap(line, width)]
    print("\n".join(line.text for line in lines))


def _as_json(record: Record, reviews: dict[Holder, list[SeatReview]]) -> dict[str, object]:
    rates = {
        holder: mean_loss([move for hand in hands for move in hand.moves])
        for holder, hands in reviews.items()
    }
    decisions = [
        {
            "hand": hand.review.hand,
            "move": number,
            "seat": seat,
            "played": played,
            "best": judgement.best,
            "loss": judgement.loss,
            "verdict": judgement.verdict,
        }
        for (seat, _), hands in reviews.items()
        for hand in hands
        for number, played, judgement in hand.moves
    ]
    latecomers = [
        {"name": name, "seat": seat, "error_rate": rates.get((seat, name))}
        for seat, name in record.holders()[len(record.players) :]
    ]
    return {
        "players": [
            {"name": name, "error_rate": rates.get((seat, name))}
            for seat, name in enumerate(record.players)
        ],
        **({"latecomers": latecomers} if latecomers else {}),
        "decisions": sorted(decisions, key=lambda decision: (decision["hand"], decision["move"])),
    }
