"""The commands of a replay, and the loop that reads them."""

import re

from eights_protocol.language import tr
from eights_protocol.messages.replies import TableInfo
from eights_protocol.messages.requests import BOT_LEVELS
from eights_protocol.text import listed, nearest, printable
from eights_terminal import instructions
from eights_terminal.commands.command import Command, by_word
from eights_terminal.console.interface import CommandError, Quit
from eights_terminal.parsing.people import read_person, read_seat, seat_words
from eights_terminal.replay.timeline import START, Place
from eights_terminal.replay.viewer import Viewer, WaitAbandoned
from eights_terminal.screen_state import ScreenState
from eights_text.line import BLANK, Line
from eights_text.match.narration import match_heading
from eights_text.review import describe_review
from eights_text.sentences import sentence

_NUMBER = r"(\d{1,9})"


class ReplayClosed(Quit):
    """The user is done with the replay, though not with a table that it was opened from."""


async def step_through(viewer: Viewer, first_line: str = "") -> None:
    """Raises Quit when the user is done."""
    console = viewer.console
    if console.is_live:
        how = tr("The arrow keys step.")
    else:
        how = tr("Enter steps forward, and {=help} says more.")
    offer = tr("Type {=play} to take over, or {=mistakes} to try them again.")
    console.tell(
        match_heading(viewer.screen.names, as_typed=not console.is_live), Line(how, " ", offer)
    )
    viewer.show()
    if first_line:
        await _carry_out(viewer, first_line)
    while typed := await console.read():
        await _carry_out(viewer, typed.text)
    raise Quit


async def _carry_out(viewer: Viewer, line: str) -> None:
    while True:
        try:
            return await run_line(viewer, line)
        except WaitAbandoned as interruption:
            line = interruption.line
        except CommandError as error:
            return viewer.console.tell(Line(sentence(error), tone="problem"))


async def run_line(viewer: Viewer, text: str) -> None:
    """An empty line is a step forward, and a number alone is that move."""
    text = printable(text).removeprefix("/") or "next"
    word, _, argument = (f"move {text}" if text.isdecimal() else text).partition(" ")
    if (command := BY_WORD.get(word.lower())) is None:
        guess = nearest(word.lower(), [command.name for command in REPLAY_COMMANDS])
        raise CommandError(
            # Translators: {guess} is empty, or a question in brackets after a space.
            tr(
                "a replay has no command {word}{guess}. Type {=play} to take over a seat, "
                "or {=help}",
                word=repr(word[:20]),
                guess=guess,
            )
        )
    if argument and not command.usage:
        raise CommandError(tr("type {command} with nothing after it", command=command.name))
    await command.run(viewer, argument)


async def _next(viewer: Viewer, argument: str) -> None:
    timeline, place = viewer.timeline, viewer.place
    if argument.lower() == "hand":
        viewer.go_to(min(Place(place.hand + 1, 1), timeline.end))
    else:
        viewer.go_to(timeline.stepped(place, _steps("next", argument)))


async def _back(viewer: Viewer, argument: str) -> None:
    timeline, place = viewer.timeline, viewer.place
    if argument.lower() == "hand":
        viewer.go_to(Place(timeline.stepped(place, -1).hand, 1))
    else:
        viewer.go_to(timeline.stepped(place, -_steps("back", argument)))


def _steps(command: str, argument: str) -> int:
    if argument and not re.fullmatch(_NUMBER, argument):
        # Translators: {command} is next or back. Keep it before the 5 and before {=hand}.
        raise CommandError(
            tr(
                "type {command} alone, {command} 5 for five moves, or {command} {=hand}",
                command=command,
            )
        )
    return int(argument or 1)


async def _move(viewer: Viewer, argument: str) -> None:
    if not re.fullmatch(_NUMBER, argument):
        raise CommandError(tr("type the number of a move in this hand, as in: {=move 14}"))
    _go_to(viewer, viewer.place.hand, int(argument))


async def _hand(viewer: Viewer, argument: str) -> None:
    if not (found := re.fullmatch(rf"{_NUMBER}(?:,? (?:move )?{_NUMBER})?", argument.lower())):
        raise CommandError(tr("type the number of a hand, as in: {=hand 2}, or: {=hand 2 move 14}"))
    _go_to(viewer, int(found[1]), int(found[2] or 1))


def _go_to(viewer: Viewer, hand: int, move: int) -> None:
    hands = viewer.timeline.end.hand
    if not 1 <= hand <= hands:
        raise CommandError(
            tr(
                "there is no hand {number}; the match has {count} hand",
                "there is no hand {number}; the match has {count} hands",
                number=hand,
                count=hands,
            )
        )
    end = viewer.timeline.end_of(hand).move
    if not 1 <= move <= end:
        raise CommandError(
            tr(
                "there is no move {move}; hand {hand} has {count} move",
                "there is no move {move}; hand {hand} has {count} moves",
                move=move,
                hand=hand,
                count=end - 1,
            )
        )
    viewer.go_to(Place(hand, move))


async def _start(viewer: Viewer, argument: str) -> None:
    viewer.go_to(START)


async def _end(viewer: Viewer, argument: str) -> None:
    viewer.go_to(viewer.timeline.end)


async def _side(viewer: Viewer, argument: str) -> None:
    viewer.look_from(_seat(viewer, argument))


async def _all(viewer: Viewer, argument: str) -> None:
    viewer.look_from(None)


async def _play(viewer: Viewer, argument: str) -> None:
    who, _, level = argument.rpartition(" ")
    if level.lower() not in BOT_LEVELS:
        who, level = argument, ""
    if who and not read_person(_table(viewer), who):
        raise CommandError(
            tr(
                "{word} is neither a player nor a level. The levels are {levels}, as in: "
                "{=play} {player} {=hard}",
                word=repr(who[:20]),
                levels=listed(BOT_LEVELS),
                player=seat_words(_table(viewer))[0],
            )
        )
    seat = None if who or viewer.seat is not None else viewer.screen.turn
    await viewer.take_over(_seat(viewer, who) if seat is None else seat, level.lower() or None)


async def _mistakes(viewer: Viewer, argument: str) -> None:
    if await viewer.try_mistakes(_seat(viewer, argument)):
        viewer.come_back()


async def _review(viewer: Viewer, argument: str) -> None:
    seat = _seat(viewer, argument)
    lines = describe_review([await viewer.review(viewer.place.hand, seat)], own=False)
    viewer.console.tell_in_pages([BLANK, *lines])


def _seat(viewer: Viewer, who: str) -> int:
    """Without a name, the side that is shown or was shown last."""
    if who:
        return read_seat(_table(viewer), who)
    if viewer.own_seat is None:
        players = listed(seat_words(_table(viewer)), "or")
        raise CommandError(tr("type a player after that command: {players}", players=players))
    return viewer.own_seat


def _table(viewer: Viewer) -> TableInfo:
    assert viewer.screen.table
    return viewer.screen.table


async def _moves(viewer: Viewer, argument: str) -> None:
    viewer.console.tell_in_pages(list(viewer.position.story))


async def _score(viewer: Viewer, argument: str) -> None:
    viewer.console.tell_scores(viewer.screen)


async def _rules(viewer: Viewer, argument: str) -> None:
    console = viewer.console
    console.tell_in_pages(instructions.rules_of(_table(viewer), with_marks=console.is_live))


async def _help(viewer: Viewer, argument: str) -> None:
    asked = [BY_WORD[argument.lower()]] if argument.lower() in BY_WORD else REPLAY_COMMANDS
    if viewer.console.is_live and len(asked) > 1:
        keys = tr(
            "Left and Right step by move, Up and Down by hand, and Home and End go to the ends."
        )
        viewer.console.tell(Line(keys))
    viewer.console.tell_definitions([command.help_row for command in asked])


async def _done(viewer: Viewer, argument: str) -> None:
    raise ReplayClosed


def _players(screen: ScreenState, argument: str) -> dict[str, str]:
    return dict.fromkeys(seat_words(screen.table) if screen.table else (), "")


def _players_and_levels(screen: ScreenState, argument: str) -> dict[str, str]:
    players = _players(screen, argument)
    pairs = [f"{who} {level}" for who in players for level in BOT_LEVELS if " " in argument]
    return players | dict.fromkeys([*BOT_LEVELS, *pairs], "")


REPLAY_COMMANDS = (
    Command(
        "play",
        tr("take over a seat here, against house bots"),
        _play,
        usage="[WHO] [LEVEL]",
        arguments=_players_and_levels,
    ),
    Command(
        "mistakes",
        tr("try each mistake again, from this hand on"),
        _mistakes,
        usage="[WHO]",
        arguments=_players,
    ),
    Command(
        "review",
        tr("what the coach thinks of this hand"),
        _review,
        usage="[WHO]",
        arguments=_players,
    ),
    Command(
        "side",
        tr("show only what that player could see"),
        _side,
        usage="[WHO]",
        aliases=("seat", "as"),
        arguments=_players,
    ),
    Command("all", tr("show every card"), _all),
    Command(
        "next", tr("step forward; so does Enter"), _next, usage="[N|hand]", aliases=("n", "forward")
    ),
    Command("back", tr("step back"), _back, usage="[N|hand]", aliases=("b", "previous", "prev")),
    Command("move", tr("or just N: go to that move of this hand"), _move, usage="N"),
    Command("hand", tr("go to that hand"), _hand, usage="N [move N]"),
    Command("start", tr("go to the first deal"), _start, aliases=("home", "first")),
    Command("end", tr("go to the end of the match"), _end, aliases=("last",)),
    Command("moves", tr("every turn of this hand so far"), _moves),
    Command("score", tr("the score sheet"), _score, aliases=("scores", "sheet")),
    Command("rules", tr("how this match was played"), _rules),
    Command("help", tr("this list"), _help, usage="[COMMAND]", aliases=("?",)),
    Command("done", tr("close the replay"), _done, aliases=("quit", "q", "exit", ":q")),
)
BY_WORD: dict[str, Command[Viewer, str]] = by_word(REPLAY_COMMANDS)
