"""Where people stand at a table: who is away or in line, and what the table is waiting for."""

from collections.abc import Iterable

from eights_protocol.language import join, tr
from eights_protocol.messages.replies import Intent, TableInfo
from eights_protocol.text import listed
from eights_text.line import Line
from eights_text.player_names import PlayerNames
from eights_text.sentences import in_a_row, sentence

# Translators: A group heads a list of names, as in "In line: Ann and Bo".
IN_LINE = tr("In line", context="group")
WATCHING = tr("Watching", context="group")
YOU_NOTE = tr("you", context="note")


def is_host(table: TableInfo) -> bool:
    return table.seat is not None and table.seat == table.host


def is_dealt_in(table: TableInfo) -> bool:
    return table.state == "playing" and table.seat is not None


def is_out(table: TableInfo) -> bool:
    """The match goes on, and the reader will play no more of it."""
    return table.seat is not None and table.players[table.seat].out


def absent_seats(table: TableInfo) -> list[int]:
    """The seats whose owners are away, that are in, and for which no house bot plays yet."""
    return [seat for seat, p in enumerate(table.players) if p.is_away and not (p.bot or p.out)]


def away_at_deal(table: TableInfo) -> list[str]:
    """Those whom a plain `start` would leave out for being away, from the seats and the line."""
    return list(dict.fromkeys([*table.next_deal.away, *table.next_deal.with_away]))


def reading_seats(table: TableInfo) -> list[int]:
    """After a match, whoever says that they are ready or sitting out has read its result."""
    return [
        seat
        for seat, player in enumerate(table.players)
        if player.reading and (table.state == "playing" or not player.intent)
    ]


def own_intent(table: TableInfo) -> Intent:
    """Getting in line counts as being ready."""
    if table.place is not None:
        return table.line[table.place].intent or "ready"
    return None if table.seat is None else table.players[table.seat].intent


def _wanting_seats(table: TableInfo) -> list[str]:
    return [each.name for each in table.line if each.present and each.intent != "sitting_out"]


def missing_players(table: TableInfo) -> int:
    """How many more a deal needs. It is 0 if nobody would play, which no house bot can mend."""
    bots = {player.name for player in table.players if not player.owned}
    return table.next_deal.missing if set(table.next_deal.players) - bots else 0


def table_status(table: TableInfo) -> str:
    """The reader's place and, between matches, what the next deal waits for."""
    if table.deserted and table.place is not None:
        return tr("No player is here to run the table, so you may take it over.")
    if is_out(table):
        return tr("You are out. You can watch the rest, or leave and keep your result.")
    if table.state == "playing":
        return own_place(table) or (tr("You are watching.") if table.seat is None else "")
    if is_host(table):
        deal = _who_plays_next(table), _why_no_deal(table), waiting_for_readers(table)
        return in_a_row(_acting(table), *deal)
    return in_a_row(_waiting_for_host(table), own_place(table))


def _acting(table: TableInfo) -> str:
    return tr("You act as the host for {host}.", host=table.acting_for) if table.acting_for else ""


def _who_plays_next(table: TableInfo) -> str:
    deal = table.next_deal
    there = [p for p in table.players if p.owned and p.name not in deal.away]
    willing = [p for p in there if p.intent != "sitting_out"]
    groups = {
        tr("Ready", context="group"): [
            p.name for p in willing if p.intent == "ready" and p.name in deal.players
        ],
        tr("Sitting out", context="group"): [p.name for p in there if p not in willing],
        tr("Away", context="group"): away_at_deal(table),
        tr("Coming in", context="group"): [
            name for name in _wanting_seats(table) if name in deal.players
        ],
        IN_LINE: [name for name in _wanting_seats(table) if name not in deal.players],
        # Translators: They give their seats up to those in line.
        tr("Making way", context="group"): [
            p.name for p in willing if deal.players and p.name not in deal.players
        ],
    }
    lists = (group_of(heading, names) for heading, names in groups.items() if names)
    return join(" ", (join("", [each, "."]) for each in lists))


def group_of(heading: str, names: Iterable[str]) -> str:
    return tr("{group}: {names}", group=heading, names=listed(names))


def _why_no_deal(table: TableInfo) -> str:
    if table.next_deal.with_away:
        return ""
    if missing := missing_players(table):
        return tr("You need {count} more player.", "You need {count} more players.", count=missing)
    refusal = table.next_deal.refusal
    return sentence(refusal) if refusal else ""


def _waiting_for_host(table: TableInfo) -> str:
    if table.host is None:
        return tr("Waiting for a host.")
    host = PlayerNames.at(table).of(table.host)
    if table.players[table.host].is_away:
        return tr("Waiting for {name}, who is away.", name=host)
    if table.state == "over":
        return tr("Waiting for {name} to start a rematch.", name=host)
    return tr("Waiting for {name} to start.", name=host)


def waiting_for(table: TableInfo, turn: int | None) -> str:
    """Why a running match stands still, unless it is only that someone is thinking."""
    if table.state != "playing":
        return ""
    if table.paused:
        return tr("The match is paused.")
    if turn is None:
        return waiting_for_readers(table)
    if turn not in absent_seats(table):
        return ""
    return tr("Waiting for {name}, who is away.", name=PlayerNames.at(table).of(turn))


def last_hand_note(table: TableInfo, turn: int | None) -> str:
    if not (table.last_hand and table.state == "playing"):
        return ""
    return tr("The next hand is the last.") if turn is None else tr("Last hand!")


def waiting_for_readers(table: TableInfo) -> str:
    others = [seat for seat in reading_seats(table) if seat != table.seat]
    names = PlayerNames.at(table).of_all(others)
    if not others:
        return ""
    return tr(
        "Waiting for {names} to read the result.",
        "Waiting for {names} to read the result.",
        names=names,
        count=len(others),
    )


def place_in_line(place: int) -> str:
    return tr("number {number} in line", number=place + 1) if place else tr("next in line")


def own_place(table: TableInfo) -> str:
    """Where the reader stands in the line, if they are in it."""
    if table.place is None:
        return ""
    if (seat := table.line[table.place].promised_seat) is not None:
        return tr("You get the seat of {name} at the next deal.", name=table.players[seat].name)
    if own_intent(table) == "sitting_out":
        return tr("You sit the next match out, and keep your place in line.")
    if table.place:
        return tr("You are number {number} in line for a seat.", number=table.place + 1)
    return tr("You are next in line for a seat.")


def unseated_groups(table: TableInfo) -> dict[str, dict[str, list[str]]]:
    """Everyone who has no seat, under a heading for what they wait for, with notes by name."""
    in_line = {waiter.name: waiter_notes(table, n) for n, waiter in enumerate(table.line)}
    return {
        IN_LINE: in_line,
        WATCHING: {name: [] for name in table.watchers if name not in in_line},
        tr("Asking to come in", context="group"): {name: [] for name in table.asking},
        tr("Kept out", context="group"): {name: [] for name in table.barred},
    }


def waiter_notes(table: TableInfo, place: int) -> list[str]:
    waiter = table.line[place]
    notes: dict[str, bool] = {
        YOU_NOTE: place == table.place,
        tr("host", context="note"): waiter.name == table.acting_for,
        tr("away", context="note"): not waiter.present,
        tr("seated at the next deal", context="note"): waiter.promised_seat is not None,
        tr("sitting out", context="note"): waiter.intent == "sitting_out",
    }
    return list(filter(notes.get, notes))


def describe_new_place(before: TableInfo, table: TableInfo) -> list[Line]:
    """The reader's change of place between the seats and the line, where no notice tells it."""
    if before.seat is None and table.seat is not None and table.state != "playing":
        return [Line(tr("You have a seat."), tone="strong")]
    number = table.place
    if number is None or (number == before.place and table.line[number] == before.line[number]):
        return []
    place = own_place(table)
    return [Line(place, tone="strong")] if place and place != own_place(before) else []
