"""Tables in words: who sits where, what changed, and what to do next."""

from collections.abc import Callable, Iterator

from eights_client.terminal.console import Line
from eights_client.terminal.scene import Scene
from eights_client.text.english import counted, listed
from eights_protocol.game.options import changed_options, rules_title
from eights_protocol.game.rules import MIN_PLAYERS, PARTNER_PLAYERS
from eights_protocol.messages.replies import Chat, Listing, TableInfo

_SETTINGS: tuple[Callable[[TableInfo], str], ...] = (
    lambda table: f"pace {table.pace:g} s",
    lambda table: f"turn clock {table.turn_clock:g} s" if table.turn_clock else "no turn clock",
    lambda table: f"hints {'on' if table.hints else 'off'}",
    lambda table: counted(table.seats, "seat"),
    lambda table: "private" if table.private else "listed",
)


def describe_table(scene: Scene, table: TableInfo) -> list[Line]:
    title = rules_title(table.rules)
    lines = [Line(f"Rules: {title}" if scene.solo else f"Table {table.code}: {title}", "strong")]
    lines += [Line(f"  {seat + 1}. {_occupant(scene, table, seat)}") for seat in scene.seats]
    if table.watchers:
        lines.append(Line(f"Watching: {listed(table.watchers)}"))
    lines.append(Line(f"Settings: {', '.join(setting(table) for setting in _SETTINGS)}"))
    return lines


def _occupant(scene: Scene, table: TableInfo, seat: int) -> str:
    player = table.players[seat]
    notes = {
        "you": seat == table.seat,
        "host": seat == table.host and not scene.solo,
        "your partner": seat == scene.partner,
        "left": player.left,
        "away": player.owned and not player.present,
        f"{player.bot} bot{' standing in' if player.owned else ''}": player.bot is not None
        and (scene.is_playing or not player.owned),
    }
    note = ", ".join(word for word, applies in notes.items() if applies)
    return f"{player.name} ({note})" if note else player.name


def next_step(scene: Scene) -> str:
    """What to type when no match is running."""
    table = scene.table
    if not scene.connected:
        return "Waiting for the server. Type quit to give up."
    if table is None:
        return "Type join CODE, watch CODE, create for a new table, or tables to look again."
    if table.seat is None:
        has_room = len(table.players) < table.seats
        return "You are watching." + (" Type join to take a seat." if has_room else "")
    if not scene.is_host:
        host = "a host" if table.host is None else scene.name(table.host)
        return f"Waiting for {host} to start{' a rematch' if table.state == 'over' else ''}."
    if table.state == "over":
        return "Type rematch to play again, or quit."
    least = PARTNER_PLAYERS if table.rules.partners else MIN_PLAYERS
    if (missing := least - len(table.players)) > 0:
        add = "Type add" if scene.solo else "Wait for friends, or type add"
        return f"You need {counted(missing, 'more player')}. {add} for a house bot."
    if table.rules.partners and len(table.players) > PARTNER_PLAYERS:
        return "Partners takes exactly four players. Type remove, or set partners off."
    if table.rules.partners:
        return "Seats 1 and 3 play 2 and 4. Type swap to change partners, or start to deal."
    return "Type start to deal, add for a house bot, or set to change the rules."


def table_changes(scene: Scene, before: TableInfo, table: TableInfo) -> Iterator[Line]:
    """What the server's notices leave untold."""
    if before.rules.preset != table.rules.preset:
        yield Line(f"The rules are now {rules_title(table.rules)}.", "notice")
    elif options := changed_options(before.rules, table.rules):
        yield Line(f"Rules changed: {', '.join(options)}.", "notice")
    if settings := [say(table) for say in _SETTINGS if say(table) != say(before)]:
        yield Line(f"Settings changed: {', '.join(settings)}.", "notice")
    were, are = ([player.name for player in each.players] for each in (before, table))
    if were != are and sorted(were) == sorted(are):
        seats = ", ".join(f"{seat + 1} {scene.name(seat)}" for seat in scene.seats)
        yield Line(f"New seating: {seats}.", "notice")
    if scene.is_host and scene.is_playing and seat_gifts(table) and not seat_gifts(before):
        yield Line(f"To seat a spectator, type give {seat_gifts(table)[0]}")


def seat_gifts(table: TableInfo) -> list[str]:
    """What could follow `give`."""
    unowned = [player.name for player in table.players if not player.owned]
    return [f"{seat} to {watcher}" for seat in unowned for watcher in table.watchers]


def chat_line(scene: Scene, chat: Chat) -> Line:
    if chat.seat is None or chat.seat not in scene.seats:
        return Line(f"{chat.name} (watching): {chat.text}", "chat")
    return Line(f"{scene.name(chat.seat)}: {chat.text}", "chat")


def describe_listing(listing: Listing) -> str:
    if listing.open:
        state = f"open, {len(listing.players)} of {listing.seats} seats taken"
    else:
        why_not = "full" if len(listing.players) >= listing.seats else "everyone is away"
        state = "playing" if listing.state == "playing" else why_not
    return f"{listing.preset}, {state}: {', '.join(listing.players)}"
