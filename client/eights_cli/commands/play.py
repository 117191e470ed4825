"""Play at once against house bots, or bots of your own. Quitting keeps the match.

In a terminal, unless you give --rules, --set or --seed, you get your last rules and opponents.
With several matches kept, --resume and --discard ask which. In a pipe they take the latest.

examples:
  eights
  eights play --rules hollywood --bots expert
  eights play --set partners=on --bots hard,my_bot.py,hard
  eights play --resume
  eights play --discard
"""

import argparse
from contextlib import suppress
from itertools import islice
from pathlib import Path

from eights_cli import arguments
from eights_cli.notices import complain, say, tell
from eights_cli.questions import can_ask, confirm, pick
from eights_cli.solo.game import NewGame, play_new, resume
from eights_cli.solo.saved_games import GameInUse, SavedGame, discard, saved_games
from eights_protocol.errors import EightsError
from eights_protocol.game.rules import Rules
from eights_protocol.language import tr
from eights_protocol.messages.requests import BOT_LEVELS
from eights_protocol.text import listed, printable
from eights_terminal import choose_language, reads_results
from eights_terminal.preferences import DEFAULT_LEVELS, last_game
from eights_text.rules import title_of

DEFAULT_BOTS = ",".join(DEFAULT_LEVELS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_rules(parser, default="your last rules, or classic, which is Crazy Eights")
    parser.add_argument(
        "--bots",
        metavar="BOT,...",
        help="your opponents, from your left: random, easy, normal, hard, expert, file.py, "
        f"module:name or a program (default: your last opponents, or {DEFAULT_BOTS})",
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help="the same number gives the same deals"
    )
    arguments.add_pace(parser)
    saved = parser.add_mutually_exclusive_group()
    saved.add_argument("--resume", action="store_true", help="go on with a match that you quit")
    saved.add_argument("--discard", action="store_true", help="delete a match that you quit")
    arguments.add_player(parser)
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    data = arguments.data_folder(args).absolute()  # Resuming may change the working directory.
    choose_language(data)
    describes_a_match = args.rules or args.set or args.bots or args.seed is not None
    if args.resume:
        if describes_a_match:
            raise EightsError(
                tr("{=--resume} keeps the match's rules, bots and cards; leave those out")
            )
        resume(data, _choose(data, to_discard=False).folder, args.pace, plain=args.plain)
    elif args.discard:
        if describes_a_match:
            raise EightsError(
                tr("{=--discard} starts no match; leave out the rules, bots and seed")
            )
        _discard(data)
    else:
        rules, bots = _rules_and_bots(args, data)
        name = args.name or arguments.usual_name(data)
        game = NewGame(name, rules, bots, args.pace, args.seed)
        _mention_waiting(data)
        play_new(data, game, plain=args.plain)
    return 0


def _rules_and_bots(args: argparse.Namespace, data: Path) -> tuple[Rules, list[str]]:
    """A person who names no rules gets their last, and with them their last opponents."""
    named = [bot.strip() for bot in (args.bots or DEFAULT_BOTS).split(",") if bot.strip()]
    if reads_results() and not (args.rules or args.set or args.seed is not None):
        with suppress(EightsError):  # The file is unreadable, or the rules need other players.
            last = last_game(data)
            bots = named if args.bots else [each for each in last.levels if each in BOT_LEVELS]
            rules = last.rules or Rules()
            if (rules, bots) != (Rules(), named):
                rules.check_new(1 + len(bots))
                game, levels = title_of(rules), listed(map(printable, bots))
                # Translators: {game} is a game's name, and {levels} are house bots' levels.
                tell(tr("You play {game} again, against {levels}.", game=game, levels=levels))
                tell(tr("`{=eights --rules classic}` goes back to the classic game."))
                return rules, bots
    return arguments.chosen_rules(args, players=1 + len(named)), named


def _mention_waiting(data: Path) -> None:
    """On standard error, so that a script's output depends only on its own game."""
    played = (game for game in saved_games(data, []) if game.match.has_progress)
    match list(islice(played, 2)):  # To count them all would slow the start.
        case [game]:
            news = tr("A match is waiting: {match}.", match=game)
        case [game, _]:
            news = tr("Matches are waiting, and the latest is {match}.", match=game)
        case _:
            return
    tell(news)
    tell(tr("`{=eights --resume}` goes on with a match, and `{=eights --discard}` deletes one."))


def _choose(data: Path, *, to_discard: bool) -> SavedGame:
    """A person chooses among several, and a script gets the latest."""
    if to_discard:
        none = tr("there is no solo match to discard; `{=eights}` starts one")
        question = tr("Which match do you want to discard?")
    else:
        none = tr("there is no solo match to resume; `{=eights}` starts one")
        question = tr("Which match do you want to resume?")
    problems: list[EightsError] = []
    games = list(saved_games(data, problems))
    if not games:
        raise problems[0] if problems else EightsError(none)
    if problems and to_discard and not can_ask():
        raise problems[0]  # The latest match may be that one, and another must not go in its place.
    for problem in problems:
        if not isinstance(problem, GameInUse):
            complain(problem)
    if len(games) > 1 and can_ask():
        return pick(question, games)
    return games[0]


def _discard(data: Path) -> None:
    game = _choose(data, to_discard=True)
    if can_ask() and not confirm(tr("Discard {match}?", match=game)):
        say(tr("The match is kept."))
        return
    discard(data, game)
    say(tr("Discarded: {match}.", match=game))
