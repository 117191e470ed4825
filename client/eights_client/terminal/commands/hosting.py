"""What only a table's host can do."""

from collections.abc import Callable
from itertools import permutations
from typing import TypeVar

from eights_client.bot_runner import empty_seats
from eights_client.terminal import person_input
from eights_client.terminal.commands.command import Call
from eights_client.terminal.console import CommandError
from eights_client.terminal.person_input import spell_gift, spell_person, spell_swap
from eights_client.terminal.screen_state import ScreenState
from eights_client.text.english import listed
from eights_protocol.game.options import nearest
from eights_protocol.messages.replies import TableInfo
from eights_protocol.messages.requests import BOT_LEVELS

_Chosen = TypeVar("_Chosen")


async def start(call: Call) -> None:
    await call.session.client.start()


async def stop(call: Call) -> None:
    call.confirm("that ends the match for good. Type stop again to do so")
    await call.session.client.stop()


async def add(call: Call) -> None:
    words = call.argument.lower().replace(",", " ").split()
    levels = [word for word in words if word not in ("a", "an", "bot")] or ["normal"]
    for level in levels:
        if level not in BOT_LEVELS:
            raise CommandError(
                f"there is no {level[:20]!r} bot{nearest(level, BOT_LEVELS)}; "
                f"the levels are {listed(BOT_LEVELS)}"
            )
    for level in levels:
        await call.session.client.add_bot(level)


async def remove(call: Call) -> None:
    person = _chosen(call, "remove", person_input.read_person, spell_person)
    if person is None:
        names = listed(removable(call.screen, ""), "or")
        raise CommandError(f"remove whom? Type remove and a seat's number, or {names}")
    await call.session.client.remove(person.name)


async def swap(call: Call) -> None:
    pair = _chosen(call, "swap", person_input.read_swap, spell_swap)
    if pair is None:
        raise CommandError("swap whom? Give two names or seat numbers, as in: swap 2 3")
    seats = person_input.seated(call.table)
    first, second = map(seats.index, pair)
    order = list(range(len(seats)))
    order[first], order[second] = second, first
    await call.session.client.arrange(order)


async def give(call: Call) -> None:
    if pair := _chosen(call, "give", person_input.read_gift, spell_gift):
        bot, spectator = pair
        seat = person_input.seated(call.table).index(bot)
        await call.session.client.give_seat(seat, spectator.name)
    elif example := next(person_input.possible_gifts(call.table), None):
        raise CommandError(f"name a house bot and a spectator, as in: give {example}")
    else:
        raise CommandError("that takes a spectator, and a seat that only a house bot holds")


def _chosen(
    call: Call,
    verb: str,
    read: Callable[[TableInfo, str], list[_Chosen]],
    spell: Callable[[TableInfo, _Chosen], str],
) -> _Chosen | None:
    """Whom the argument means, if anyone. Raises CommandError if that is in doubt."""
    readings = read(call.table, call.argument)
    if len(readings) > 1:
        lines = (f"{verb} {spell(call.table, reading)}" for reading in readings)
        raise CommandError(f"that can be read in more than one way. Type {listed(lines, 'or')}")
    # When someone leaves, the next player moves up to their number.
    before = call.typed.at_first_key.table
    if readings and before and before.code == call.table.code:
        meant = [spell(before, reading) for reading in read(before, call.argument)]
        if meant and not any(read(call.table, text) == readings for text in meant):
            raise CommandError("the seats changed as you typed, so nothing was done. Look again")
    return readings[0] if readings else None


def levels(screen: ScreenState, argument: str) -> dict[str, str]:
    return dict.fromkeys(BOT_LEVELS, "")


def removable(screen: ScreenState, argument: str) -> dict[str, str]:
    if (table := screen.table) is None:
        return {}
    offers = {}
    for seat, person in enumerate(person_input.seated(table)):
        player = table.players[seat]
        if seat != table.seat and not player.left and (player.owned or not screen.is_playing):
            offers[spell_person(table, person)] = f"seat {seat + 1}"
    return offers | {
        spell_person(table, each): "watching" for each in person_input.spectators(table)
    }


def swaps(screen: ScreenState, argument: str) -> dict[str, str]:
    """The names, and once a word is complete, the pairs as well."""
    if (table := screen.table) is None:
        return {}
    seats = person_input.seated(table)
    offers = {person.name: f"seat {seat + 1}" for seat, person in enumerate(seats)}
    if " " in argument:
        offers |= {spell_swap(table, pair): "" for pair in permutations(seats, 2)}
    return offers


def gifts(screen: ScreenState, argument: str) -> dict[str, str]:
    return dict.fromkeys(person_input.possible_gifts(screen.table), "") if screen.table else {}


def has_a_gift(screen: ScreenState) -> bool:
    return screen.table is not None and any(person_input.possible_gifts(screen.table))


def someone_to_remove(screen: ScreenState) -> str | None:
    if removable(screen, ""):
        return None
    return (
        "a house bot stays to the end of the match" if screen.is_playing else "you are alone here"
    )


def has_opponents(screen: ScreenState) -> bool:
    return screen.table is not None and screen.table.seats - empty_seats(screen.table) > 1


def has_room(screen: ScreenState) -> bool:
    return screen.table is not None and empty_seats(screen.table) > 0
