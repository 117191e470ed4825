"""The host's commands that do more than send an action: they wait, or read whom it is about."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from typing import NoReturn, TypeVar

from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.limits import READING_TIMEOUT
from eights_protocol.messages.replies import TableInfo
from eights_protocol.messages.requests import BOT_LEVELS, GiveSeat
from eights_protocol.text import listed, nearest
from eights_terminal.commands.command import (
    ActionCommand,
    Arguments,
    Call,
    Command,
    perform,
)
from eights_terminal.commands.conditions import in_earnest, on_a_server
from eights_terminal.console.interface import CommandError
from eights_terminal.instructions import between_matches
from eights_terminal.parsing.people import (
    read_gift,
    read_people,
    read_person,
    read_swap,
    seated,
    spell_gift,
    spell_person,
    spell_swap,
    typed_gifts,
    unseated,
)
from eights_terminal.screen_state import ScreenState
from eights_terminal.session import Session
from eights_text.line import Line
from eights_text.table.actions import possible, swap_seats
from eights_text.table.waiting import waiting_for_readers

_Chosen = TypeVar("_Chosen")

_ASKS = tr("asks to come in", context="note beside a name")
_REMOVED = tr("removed", context="note beside a name")


async def start(call: Call) -> None:
    if call.argument.lower() not in ("", "all"):
        raise CommandError(tr("type {=start}, or {=start all} to deal in those who are away"))
    offered = possible(call.screen.actions, "start")
    action = offered[-1] if call.argument and offered else call.action()
    if await _let_others_read(call.session):
        await call.send(action)


async def _let_others_read(session: Session) -> bool:
    """Wait, as a new deal would push the last result away. Returns whether to deal after that.

    The wait is called off by a second `start`, which deals at once, or if the host's role goes.
    """

    def is_wanted() -> bool:
        return session.screen.is_start_waiting and session.screen.is_host

    def is_read() -> bool:
        return not (session.screen.table and waiting_for_readers(session.screen.table))

    screen = session.screen
    seconds = session.match_ended_at + READING_TIMEOUT - time.monotonic()
    if not (screen.scripted or screen.is_start_waiting or seconds <= 0 or is_read()):
        session.show(replace(screen, is_start_waiting=True))
        if not session.console.is_live:
            session.console.tell(Line(between_matches(session.screen)))
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await session.until(lambda: is_read() or not is_wanted())
        if not session.screen.is_start_waiting:
            return False
    session.show(replace(session.screen, is_start_waiting=False))
    return session.screen.is_host


async def for_someone(call: Call) -> None:
    """The whole of a command that is an action about the one person who is named."""
    person = _chosen(call, read_person, spell_person)
    if person is None:
        _ask_whom(call)
    await call.send(call.action(person.name))


async def stand_in(call: Call) -> None:
    """With no name, it is for the player whom the table waits for, or the only one away."""
    offered = possible(call.screen.actions, "standin")
    meant = [action for action in offered if action.is_next_step] or offered
    if len(meant) == 1 and not call.argument:
        await call.send(meant[0])
    else:
        await for_someone(call)


async def admit(call: Call) -> None:
    """With no name, it is for the one person whom the host saw asking."""
    asking, seen = call.table.asking, call.typed.at_first_key.table
    offers = admissible(call.screen, "")
    if call.argument:
        typed = call.argument if call.argument in offers else call.argument.strip('"')
        await call.session.client.admit(typed)  # The server finds a name however it is spelled.
    elif len(asking) == 1 and seen and seen.asking == asking:
        await call.send(call.action(asking[0]))
    else:
        raise CommandError(tr("admit whom? Type {=admit} {names}", names=listed(offers, "or")))


async def refuse(call: Call) -> None:
    asking = call.table.asking
    if not call.argument and len(asking) > 1:
        raise CommandError(tr("refuse whom? Type {=refuse} {names}", names=listed(asking, "or")))
    await call.session.client.turn_away(call.argument.strip('"') or asking[0])


async def split(call: Call) -> None:
    if call.argument:
        going = read_people(call.table, call.argument)
        await call.session.client.split(*(person.name for person in going))
    else:
        await call.send(call.action())


async def add(call: Call) -> None:
    call.check_possible()
    for level in read_levels(call.argument) or ["normal"]:
        await call.session.client.add_bot(level)


def read_levels(text: str) -> list[str]:
    """As in "easy, hard" or "3 expert bots"."""
    text = re.sub(r"\b([1-7]) (?!bot)(\w+)", lambda n: f"{n[2]} " * int(n[1]), text.lower())
    words = text.replace(",", " ").split()
    levels = [word for word in words if word not in ("a", "an", "and", "bot", "bots")]
    for level in levels:
        if level not in BOT_LEVELS:
            raise CommandError(
                # Translators: {guess} is empty, or a question in brackets after a space.
                tr(
                    "there is no {level} bot{guess}; the levels are {levels}",
                    level=repr(level[:20]),
                    guess=nearest(level, BOT_LEVELS),
                    levels=listed(BOT_LEVELS),
                )
            )
    return levels


async def remove(call: Call) -> None:
    """The server also knows the spectators who have just gone, so it is asked about any name."""
    if read_person(call.table, call.argument) or not call.argument or call.argument.isdecimal():
        await for_someone(call)
        return
    try:
        await call.session.client.remove(call.argument.strip('"'))
    except Refusal as refusal:
        if refusal.code != Code.BAD_REQUEST:
            raise
        _ask_whom(call)


async def swap(call: Call) -> None:
    pair = _chosen(call, read_swap, spell_swap)
    if pair is None:
        raise CommandError(tr("swap whom? Give two names or seat numbers, as in: {=swap 2 3}"))
    first, second = map(seated(call.table).index, pair)
    await call.session.client.request(swap_seats(call.table, first, second))


async def give(call: Call) -> None:
    offers = typed_gifts(call.table, call.screen.actions)
    if pair := _chosen(call, read_gift, spell_gift):
        holder, spectator = pair
        if (gift := GiveSeat(seated(call.table).index(holder), spectator.name)) in offers.values():
            await call.session.client.request(gift)
            return
    call.check_possible()
    raise CommandError(
        tr("name a seat and a spectator, as in: {=give} {example}", example=next(iter(offers)))
    )


def _ask_whom(call: Call) -> NoReturn:
    call.check_possible()
    names = listed(targets(call.command)(call.screen, ""), "or")
    raise CommandError(
        tr("whom do you mean? Type {command} {names}", command=call.command, names=names)
    )


def _chosen(
    call: Call,
    read: Callable[[TableInfo, str], list[_Chosen]],
    spell: Callable[[TableInfo, _Chosen], str],
) -> _Chosen | None:
    """Whom the argument means, if anyone. Raises CommandError if that is in doubt."""
    readings = read(call.table, call.argument)
    if len(readings) > 1:
        lines = (f"{call.command} {spell(call.table, reading)}" for reading in readings)
        raise CommandError(
            tr("that can be read in more than one way. Type {choices}", choices=listed(lines, "or"))
        )
    # When someone leaves, the next player moves up to their number.
    before = call.typed.at_first_key.table
    if readings and before and before.code == call.table.code:
        meant = [spell(before, reading) for reading in read(before, call.argument)]
        if meant and not any(read(call.table, text) == readings for text in meant):
            raise CommandError(
                tr("the seats changed as you typed, so nothing was done. Look again")
            )
    return readings[0] if readings else None


def levels(screen: ScreenState, argument: str) -> dict[str, str]:
    return dict.fromkeys(BOT_LEVELS, "")


def targets(name: str) -> Arguments:
    """Completes the people for whom the action of that name can be done."""

    def complete(screen: ScreenState, argument: str) -> dict[str, str]:
        if (table := screen.table) is None:
            return {}
        people = {person.name: person for person in seated(table) + unseated(table)}
        found = (people[each.about] for each in possible(screen.actions, name) if each.about)
        return {spell_person(table, each): _seat_note(each.seat) for each in found}

    return complete


def _seat_note(seat: int | None) -> str:
    return tr("no seat") if seat is None else tr("seat {number}", number=seat + 1)


def admissible(screen: ScreenState, argument: str) -> dict[str, str]:
    asking = screen.table.asking if screen.table else ()
    names = (action.about for action in possible(screen.actions, "admit") if action.about)
    return {name: _ASKS if name in asking else _REMOVED for name in names}


def askers(screen: ScreenState, argument: str) -> dict[str, str]:
    return dict.fromkeys(screen.table.asking, _ASKS) if screen.table else {}


def swaps(screen: ScreenState, argument: str) -> dict[str, str]:
    """The names, and once a word is complete, the pairs as well."""
    if (table := screen.table) is None:
        return {}
    seats = seated(table)
    offers = {person.name: _seat_note(seat) for seat, person in enumerate(seats)}
    if " " in argument:
        offers |= {spell_swap(table, pair): "" for pair in permutations(seats, 2)}
    return offers


def gifts(screen: ScreenState, argument: str) -> dict[str, str]:
    return dict.fromkeys(typed_gifts(screen.table, screen.actions), "") if screen.table else {}


HOST_COMMANDS: tuple[Command[Call], ...] = (
    ActionCommand(
        "swap",
        tr("exchange two seats; partners are 1 and 3, 2 and 4"),
        swap,
        usage="WHO WHO",
        needs=(in_earnest,),
        arguments=swaps,
    ),
    ActionCommand(
        "remove",
        tr("send a player, a bot or a spectator away"),
        remove,
        usage="WHO",
        aliases=("kick",),
        needs=(in_earnest,),
        arguments=targets("remove"),
    ),
    ActionCommand(
        "give",
        tr("give a spectator the seat of a bot or someone away"),
        give,
        usage="WHO to WHO",
        needs=(on_a_server,),
        details=tr(
            "As in: {=give West to Cy}. The spectator plays from the next deal, unless the seat's "
            "owner is back by then. The match counts for the newcomer only if they make at least "
            "half of the seat's moves."
        ),
        arguments=gifts,
    ),
    ActionCommand(
        "standin",
        tr("have a house bot play now for someone who is away"),
        stand_in,
        usage="[WHO]",
        aliases=("stand in", "stand-in"),
        needs=(on_a_server,),
        details=tr(
            "Otherwise one steps in once their turn has waited for a while. They get their "
            "seat back when they return."
        ),
        arguments=targets("standin"),
    ),
    ActionCommand(
        "admit",
        tr("let in someone who is being kept out"),
        admit,
        usage="WHO",
        needs=(on_a_server,),
        arguments=admissible,
    ),
    ActionCommand(
        "refuse",
        tr("say no to someone who asks to come in"),
        refuse,
        usage="WHO",
        aliases=("decline",),
        needs=(on_a_server,),
        arguments=askers,
    ),
    ActionCommand(
        "split",
        tr("move half of a crowd to a second table"),
        split,
        usage="[WHO...]",
        needs=(on_a_server,),
        details=tr(
            "The new table has the same rules. To choose who goes, name them, as in: "
            "{=split Cy, Di and Ed}. During a match, only those who are not playing can go."
        ),
    ),
    ActionCommand(
        "host",
        tr("make another player the host"),
        for_someone,
        usage="WHO",
        needs=(on_a_server,),
        arguments=targets("host"),
    ),
    ActionCommand("pause", tr("halt the match and its clocks"), perform, needs=(in_earnest,)),
    ActionCommand("resume", tr("go on after a pause"), perform, aliases=("unpause",)),
    ActionCommand(
        "last hand",
        tr("end the match when this hand ends"),
        perform,
        needs=(in_earnest,),
        details=tr("Between hands, one more is played. To take it back, type {=keep playing}."),
    ),
    ActionCommand(
        "keep playing", tr("take back the call of last hand"), perform, needs=(in_earnest,)
    ),
    ActionCommand("stop", tr("end the match as the score stands"), perform, needs=(in_earnest,)),
)
