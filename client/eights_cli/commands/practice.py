"""Try the mistakes of your solo matches again, as puzzles, ten at a sitting.

The kinds that cost you most come first. One that you miss comes back, and a solved one rests.

examples:
  eights practice
"""

import argparse
import asyncio
from collections import deque
from dataclasses import replace
from datetime import date
from pathlib import Path

from eights_cli import arguments
from eights_cli.notices import say
from eights_cli.progress.puzzles import Puzzle, all_puzzles, due_puzzles, note_try
from eights_cli.progress.reviewed_matches import NO_MATCHES, reviewed_matches
from eights_client.daemon_thread import in_thread
from eights_client.data_folder import DataFolderError
from eights_protocol.game.record.positions import recorded_hand
from eights_protocol.language import tr
from eights_terminal.app import choose_language, first_screen, open_console
from eights_terminal.console.interface import Quit
from eights_terminal.practice.local_session import play_locally
from eights_terminal.practice.second_try import SecondTry
from eights_text.line import BLANK, Line
from eights_text.sentences import sentence

SITTING = 10  # Puzzles, besides those that come back.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_plain(parser)
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    choose_language(arguments.data_folder(args))
    data = arguments.existing_data_folder(args)
    matches, status = reviewed_matches(data)
    if not matches:
        if not status:
            say(NO_MATCHES)
        return status
    puzzles = all_puzzles(matches)
    due = due_puzzles(data, puzzles, date.today())
    if due and (first_tries := asyncio.run(_sit(data, due[:SITTING], plain=args.plain))):
        say(
            tr(
                "You solved {solved} of {count} puzzle at the first try.",
                "You solved {solved} of {count} puzzles at the first try.",
                solved=sum(first_tries.values()),
                count=len(first_tries),
            )
        )
    if left := len(due_puzzles(data, puzzles, date.today())):
        say(
            tr(
                "{count} puzzle is waiting for your next `{=eights practice}`.",
                "{count} puzzles are waiting for your next `{=eights practice}`.",
                count=left,
            )
        )
    else:
        say(tr("No puzzle is waiting. Play a match with `{=eights}`, or come back another day."))
    return status


async def _sit(data: Path, puzzles: list[Puzzle], *, plain: bool) -> dict[str, bool]:
    """Returns, for each puzzle that was tried, whether the first try solved it."""
    waiting, first_tries = deque(puzzles), dict[str, bool]()
    async with open_console(plain=plain) as (console, _):
        screen = first_screen(console, data)
        while waiting:
            puzzle = waiting.popleft()
            number, match = puzzles.index(puzzle) + 1, puzzle.match.solo.number
            if puzzle.key in first_tries:
                heading = tr("Here is puzzle {number} again.", number=number)
            else:
                heading = tr(
                    "Puzzle {number} of {total}, from match {match}.",
                    number=number,
                    total=len(puzzles),
                    match=match,
                )
            game = await in_thread(_pose, puzzle, number, heading)
            console.tell(BLANK)
            try:
                preferences = await play_locally(game, console, screen)
            finally:  # Quitting keeps the try too.
                if game.is_missed or game.is_solved:
                    first_tries.setdefault(puzzle.key, not game.is_missed)
                    try:
                        note_try(data, puzzle, date.today(), is_solved=not game.is_missed)
                    except DataFolderError as error:
                        console.tell(Line(sentence(error), tone="problem"))
            if not game.wants_next:
                break
            screen = replace(screen, preferences=preferences)
            if game.is_missed:
                waiting.append(puzzle)
        raise Quit
    return first_tries


def _pose(puzzle: Puzzle, number: int, heading: str) -> SecondTry:
    hand = recorded_hand(puzzle.match.record, puzzle.hand)
    review = puzzle.match.reviews.job(hand)().review
    [mistake] = (each for each in review.mistakes if each.move == puzzle.lesson.move)
    toolbar = tr("puzzle {number}", context="state", number=number), tr("{=done} stops for now")
    return SecondTry(hand, review, mistake, toolbar, heading)
