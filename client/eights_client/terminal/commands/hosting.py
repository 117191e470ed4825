"""What only a table's host can do."""

from collections.abc import Iterator, Sequence

from eights_client.bot_runner import empty_seats
from eights_client.terminal.commands.command import Call
from eights_client.terminal.commands.settings import option_rows, read_changes
from eights_client.terminal.console import Objection
from eights_client.terminal.scene import Scene
from eights_client.terminal.tabletalk import seat_gifts
from eights_client.text.english import listed
from eights_protocol.game.options import nearest
from eights_protocol.messages.replies import TableInfo
from eights_protocol.messages.requests import BOT_LEVELS


async def start(call: Call) -> None:
    await call.session.client.start()


async def stop(call: Call) -> None:
    call.confirm("that ends the match for good. Type stop again to do so")
    await call.session.client.stop()


async def set_options(call: Call) -> None:
    if not call.argument:
        call.session.console.tell_columns(option_rows(call.scene))
        call.tell("Type set, an option and its new value, as in: set pace 0.5")
        return
    before = call.table
    rules, settings = read_changes(call.argument)
    await call.session.client.configure(rules or None, **settings)
    if call.session.client.table == before:
        call.tell("That is how it is set already.")


async def add(call: Call) -> None:
    words = call.argument.lower().replace(",", " ").split()
    levels = [word for word in words if word not in ("a", "an", "bot")] or ["normal"]
    for level in levels:
        if level not in BOT_LEVELS:
            raise Objection(
                f"there is no {level[:20]!r} bot{nearest(level, BOT_LEVELS)}; "
                f"the levels are {listed(BOT_LEVELS)}"
            )
    for level in levels:
        await call.session.client.add_bot(level)


async def remove(call: Call) -> None:
    table = call.table
    names = [*_player_names(table), *table.watchers]
    found = _seat(table, call.argument)
    if found is None:
        found = _find(names, call.argument)
    if found is None:
        raise Objection(f"remove whom? Type remove and a seat's number, or {listed(names, 'or')}")
    await call.session.client.remove(names[found])


async def swap(call: Call) -> None:
    table = call.table
    for left, right in _splits(call.argument):
        first, second = _seat(table, left), _seat(table, right)
        if first is not None and second is not None and first != second:
            order = list(call.scene.seats)
            order[first], order[second] = second, first
            await call.session.client.arrange(order)
            return
    raise Objection("swap whom? Give two names or seat numbers, as in: swap 2 3")


async def give(call: Call) -> None:
    table = call.table
    for left, right in _splits(call.argument):
        for seat_word, watcher_word in ((left, right), (right, left)):
            seat, watcher = _seat(table, seat_word), _find(table.watchers, watcher_word)
            if seat is not None and watcher is not None:
                await call.session.client.give_seat(seat, table.watchers[watcher])
                return
    example = next(iter(gifts(call.scene, "")), None)
    if example is None:
        raise Objection("that takes a spectator, and a seat that only a house bot holds")
    raise Objection(f"name a house bot and a spectator as table shows them, as in: give {example}")


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """Every way to read `text` as two names, since a name may have spaces."""
    words = text.split()
    for cut in range(1, len(words)):
        left = " ".join(words[:cut])
        yield left, " ".join(words[cut:])
        if words[cut].lower() in ("to", "and", "with"):
            yield left, " ".join(words[cut + 1 :])


def _player_names(table: TableInfo) -> list[str]:
    return [player.name for player in table.players]


def _seat(table: TableInfo, text: str) -> int | None:
    """A seat by its number or its player's name."""
    numbers = [str(seat + 1) for seat in range(len(table.players))]
    seat = _find(_player_names(table), text)
    if text in numbers:
        if seat is not None and seat != numbers.index(text):
            raise Objection(
                f"{text} is both a seat and a name; type {table.players[int(text) - 1].name} "
                f"for that seat, or {seat + 1} for the player called {text}"
            )
        return numbers.index(text)
    return table.seat if seat is None and text.lower() in ("me", "you") else seat


def _find(names: Sequence[str], text: str) -> int | None:
    if text in names:
        return names.index(text)
    return next((i for i, name in enumerate(names) if name.casefold() == text.casefold()), None)


def levels(scene: Scene, argument: str) -> dict[str, str]:
    return dict.fromkeys(BOT_LEVELS, "")


def removable(scene: Scene, argument: str) -> dict[str, str]:
    if (table := scene.table) is None:
        return {}
    return {
        player.name: f"seat {seat + 1}"
        for seat, player in enumerate(table.players)
        if seat != table.seat and (player.owned or not scene.is_playing)
    } | dict.fromkeys(table.watchers, "watching")


def swaps(scene: Scene, argument: str) -> dict[str, str]:
    names = _player_names(scene.table) if scene.table else []
    for first in names:
        if argument.casefold().startswith(f"{first.casefold()} "):
            return {f"{first} {second}": "" for second in names if second != first}
    return {name: f"seat {seat + 1}" for seat, name in enumerate(names)}


def gifts(scene: Scene, argument: str) -> dict[str, str]:
    return dict.fromkeys(seat_gifts(scene.table), "") if scene.table else {}


def someone_to_remove(scene: Scene) -> str | None:
    if removable(scene, ""):
        return None
    return "a house bot stays to the end of the match" if scene.is_playing else "you are alone here"


def has_opponents(scene: Scene) -> bool:
    return scene.table is not None and scene.table.seats - empty_seats(scene.table) > 1


def has_room(scene: Scene) -> bool:
    return scene.table is not None and empty_seats(scene.table) > 0
