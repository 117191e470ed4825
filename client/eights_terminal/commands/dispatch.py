"""Reads a person's or a script's lines, decides which command each is, and runs it.

Commands match whole words only, and a line that is neither a command nor a card is never sent
anywhere, so a slip of the fingers costs nothing.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec import structs

from eights_protocol.game.cards import DRAW
from eights_protocol.language import join, tr
from eights_protocol.messages.replies import PRIVATE_CODE_LENGTH
from eights_protocol.text import listed, nearest, printable
from eights_terminal.commands.catalog import (
    BY_WORD,
    COMMANDS,
    EMPTY_LINE,
    PLAY,
    QUIT,
    SAVE_RULES,
    SUIT_ANSWER,
    split_command,
    usable_commands,
)
from eights_terminal.commands.command import Call, Command, ConfirmationNeeded
from eights_terminal.commands.playing import CANCEL, card_called, which_suit
from eights_terminal.commands.set_command import names_opponents
from eights_terminal.console.interface import CommandError, Quit, TypedLine
from eights_terminal.parsing.cards import (
    as_typed,
    is_about_a_card,
    is_stray_x,
    read_card,
    read_suit,
    tidy,
)
from eights_terminal.parsing.own_language import in_english
from eights_terminal.parsing.plays import is_about_a_play, read_play
from eights_terminal.preferences import Preferences
from eights_terminal.screen_state import ScreenState
from eights_terminal.session import Job, Session

# Seconds that a typed line waits for the one before it, which may be stuck on a dying link.
COMMAND_TIMEOUT = 0.5
# "ha" may be a card, or one of these cut short. The list is fixed, so that adding a command never
# turns a card that people type into a question.
_CUT_SHORT = "hint hand host help quit sort score say set start stop standings"


async def carry_out(session: Session, job: Job) -> None:
    """A script waits for `job` to end, and a person only briefly."""
    if session.screen.scripted:
        await session.attempt(job)
    else:
        await asyncio.wait([session.start(job)], timeout=COMMAND_TIMEOUT)


async def take_lines(session: Session) -> None:
    """Returns when the user asks for a detour, and raises Quit at the end of input."""
    while not session.detour:
        typed = await session.console.read()
        if session.screen.scripted:
            typed = await _when_due(session, typed.text if typed else "quit")
        if typed is None:
            raise Quit
        await carry_out(session, run_line(session, typed))


async def _when_due(session: Session, text: str) -> TypedLine:
    """A script cannot watch the screen, so each of its lines waits until it makes sense.

    A person's line is judged by what they could see, so none waits for a later turn.
    """
    await session.catch_up()
    if waits_for_turn(session.screen, text):
        await session.wait_for_turn()
    return TypedLine(text, session.screen, session.screen)


@asynccontextmanager
async def tasks_until(ending: type[Exception]) -> AsyncIterator[asyncio.TaskGroup]:
    """A task group that `ending` ends quietly. Other exceptions are raised outside a group."""
    try:
        async with asyncio.TaskGroup() as tasks:
            yield tasks
    except ExceptionGroup as ended:
        if not isinstance(cause := ended.exceptions[0], ending):
            raise cause from cause.__cause__


async def run_line(session: Session, typed: TypedLine) -> None:
    screen = session.screen
    if session.was_warned and tidy(_in_english(screen, typed.text)) == "yes":
        typed = structs.replace(typed, text=session.last_line)
    line_before, session.last_line = session.last_line, typed.text.strip()
    is_confirmed = session.was_warned and line_before.lower() == session.last_line.lower()
    session.was_warned = False
    # If a suit was being asked for at the first key, "d" means diamonds and must not draw.
    was_asked = typed.at_first_key.awaiting_suit is not None
    command, argument = parse(screen, typed.text, was_asked_for_suit=was_asked)
    if (
        command is BY_WORD["draw"]
        and tidy(typed.text) == "d"
        and _lacks_a_suit(screen, _in_english(screen, line_before))
    ):
        raise CommandError(tr("no wild card is waiting for its suit. To draw, type {=draw}"))
    if obstacle := command.obstacle(screen):
        raise CommandError(obstacle)
    if not command.offline and not session.game.connected:
        raise CommandError(tr("not connected, so that was not sent. Wait for the link, or {=quit}"))
    try:
        await command.run(Call(session, command.name, typed, argument, is_confirmed))
    except ConfirmationNeeded:
        session.was_warned = True
        raise


def parse(
    screen: ScreenState, text: str, *, was_asked_for_suit: bool = False
) -> tuple[Command[Call], str]:
    """A line's command and argument. Raises CommandError if it is unclear."""
    as_written = printable(text).removeprefix("/").lstrip()
    text = _in_english(screen, as_written)
    word, argument = split_command(text)
    named = BY_WORD.get(split_command(argument)[0])
    if word == "set" and named and named.name in Preferences.__struct_fields__:
        word, argument = split_command(argument)  # "set mouse on" is anyone's, not the host's.
    if word == "new" and not (screen.solo or names_opponents(argument)):
        word = "create"
    if word == "leave" and screen.practice:
        word = "done"
    if word == "set" and split_command(argument)[0] == "save":
        return SAVE_RULES, argument
    is_asked = screen.awaiting_suit or was_asked_for_suit
    is_retrying = screen.practice is not None and screen.practice.kind == "mistake"
    is_command = is_retrying and word != CANCEL  # There, `answer` and `skip` name no card.
    if not (is_asked or is_command) and (card := card_called(screen, tidy(text))):
        return PLAY, card
    unmarked = read_play(text).cards[0]
    is_answer = not unmarked or read_suit(unmarked) or text.isdecimal()
    if tidy(text) == CANCEL or (is_asked and is_answer):
        return SUIT_ANSWER, text
    if not text:
        return EMPTY_LINE, ""
    # "d 7" is a card, although "d" draws; but "d 2" may well be meant to draw two.
    if word == "d" and argument.isdecimal() and DRAW in screen.legal:
        if not ((diamond := read_card(text)) and diamond.card in screen.roles.cards):
            raise CommandError(_takes_nothing(screen, BY_WORD[word]))
        raise CommandError(
            tr(
                "do you mean to draw, or to play {card}? Type {=draw} or {typed}",
                card=diamond.card,
                typed=as_typed(diamond.card),
            )
        )
    if (command := BY_WORD.get(word)) and not read_card(unmarked):
        if argument and not command.usage:
            raise CommandError(_takes_nothing(screen, command))
        return command, argument
    if screen.table is None and _is_a_code(screen, text):
        return BY_WORD["join"], text
    if is_about_a_play(text) and not is_stray_x(text, screen.rules):
        _rule_out_commands(screen, tidy(text))
        return PLAY, text
    raise CommandError(
        _unknown(screen, word if is_about_a_card(word) else split_command(as_written)[0])
    )


def _in_english(screen: ScreenState, text: str) -> str:
    """A move or an answer may be in the reader's language. A command or a table's code wins."""
    word = split_command(text.strip())[0]
    if BY_WORD.get(word, PLAY) is not PLAY or (screen.table is None and _is_a_code(screen, text)):
        return text
    return in_english(text)


def waits_for_turn(screen: ScreenState, text: str) -> bool:
    """Whether a script's line is held until the user's turn."""
    try:
        command, _ = parse(screen, text)
    except CommandError:
        return screen.solo
    if command is QUIT:
        # At pace 0 it waits for the bots' moves, so that the output is always the same.
        return screen.solo and screen.table is not None and not screen.table.pace
    if command is EMPTY_LINE:
        return screen.is_playing
    return screen.solo or command.on_turn


def _is_a_code(screen: ScreenState, text: str) -> bool:
    may_be_private = screen.any_private and len(text) == PRIVATE_CODE_LENGTH and text.isalpha()
    return may_be_private or text.upper() in (listing.code for listing in screen.listings)


def _lacks_a_suit(screen: ScreenState, line: str) -> bool:
    """Whether `line` was a wild card alone, by its name or its number."""
    text = read_play(tidy(line).removeprefix("play ")).cards[0]
    if choice := read_card(text):
        return screen.is_wild(choice.card) and not choice.named
    return any(text == str(n) and screen.is_wild(card) for n, card in screen.numbered.items())


def _rule_out_commands(screen: ScreenState, text: str) -> None:
    """Asks, since "ha" is the ace of hearts or `hand` cut short, and "q" a queen or `quit`."""
    in_doubt = [c.name for c in COMMANDS if c.name in _CUT_SHORT.split() and c.is_possible(screen)]
    words = [name for name in (*in_doubt, CANCEL) if name.startswith(text)]
    choice = read_card(text)
    if not words or (choice and text == as_typed(choice.card)):
        return
    if choice and choice.card in screen.playable:
        words.insert(0, f"{as_typed(choice.card)} ({choice.card.label})")
    elif not choice:
        half = text.upper()
        cards = dict.fromkeys(card for card in screen.playable if half in (card.rank, card.suit))
        words[:0] = [f"{as_typed(card)} ({card.label})" for card in cards]
    raise CommandError(tr("do you mean {words}? Type it in full", words=listed(words, "or")))


def _takes_nothing(screen: ScreenState, command: Command[Call]) -> str:
    if command.name in ("rules", "games") and screen.is_host:
        return tr("to change the rules, use {=set}, as in: {=set hollywood}")
    return tr("type {command} with nothing after it", command=command.name)


def _unknown(screen: ScreenState, word: str) -> str:
    if screen.awaiting_suit:
        return which_suit(screen.awaiting_suit)
    usable = usable_commands(screen)
    begun = [name for name in usable if name.startswith(word)]
    guess = (
        tr(" (did you mean {word}?)", word=listed(begun, "or")) if begun else nearest(word, usable)
    )
    text = repr(word[:20])
    if not screen.is_playing:
        # Translators: {guess} is empty, or a question in brackets after a space.
        problem = tr("there is no command {text}{guess}.", text=text, guess=guess)
    elif is_about_a_card(word) and not is_stray_x(word, screen.rules):
        problem = tr(
            "that is not one card; type one like {=7h}, with a suit after it if it is wild."
        )
    else:
        # Translators: {guess} is empty, or a question in brackets after a space.
        problem = tr("there is no command or card {text}{guess}.", text=text, guess=guess)
    if "say" in usable:
        advice = tr("Type {=help} for the commands, or {=say} and a message to chat")
    else:
        advice = tr("Type {=help} for the commands")
    return join(" ", [problem, advice])
