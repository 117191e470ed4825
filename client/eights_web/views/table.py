"""The list of tables, who is at one, and the reader's actions there as buttons."""

from collections.abc import Sequence
from typing import Any, cast

from msgspec import structs

from eights_protocol.game.rules import PRESETS
from eights_protocol.language import cache_by_language, tr
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import Listing, TableInfo, Tables
from eights_protocol.messages.requests import Create, Join, Watch
from eights_text.rules import title_of
from eights_text.sentences import sentence
from eights_text.table.actions import Action, possible_at
from eights_text.table.description import listing_state, seat_notes
from eights_text.table.waiting import (
    IN_LINE,
    WATCHING,
    YOU_NOTE,
    is_dealt_in,
    table_status,
    unseated_groups,
)
from eights_web.invitation import qr_rows
from eights_web.views.looks import own_look, seated_looks
from eights_web.views.parts import Json, already_worded, button, seen_by_anyone
from eights_web.views.rules import rules_view, special_views

# These have controls of their own: on the felt, on a result, in the menu and for the rules.
DRAWN_ELSEWHERE = ("hint", "go on", "review", "set")

_PLAYERS = tr("Players")


def table_view(table: TableInfo, actions: Sequence[Action], *, is_screen: bool) -> Json:
    """`actions` are those that can be done."""
    return _for_reader(_general_view(table, actions, is_screen), table, is_screen)


def unseated_view(
    table: TableInfo, progress: Progress | None, *, is_screen: bool
) -> tuple[Json, list[Action]]:
    """As `table_view`, with its actions. Most of a crowd shares nearly all of it."""
    place = table.place
    if place is not None and not table.claims:  # Those with the same intent can do the same.
        intents = [waiter.intent for waiter in table.line]
        place = intents.index(intents[place])
    view, actions = _shared_view(structs.replace(table, place=place), progress, is_screen)
    return _for_reader(view, table, is_screen), actions


@cache_by_language(16)
def _shared_view(
    table: TableInfo, progress: Progress | None, is_screen: bool
) -> tuple[Json, list[Action]]:
    actions = [] if is_screen else possible_at(table, progress)
    return _general_view(table, actions, is_screen), actions


def _for_reader(view: Json, table: TableInfo, is_screen: bool) -> Json:
    """Adds what depends on the reader's place in line."""
    groups = dict(cast(dict[str, list[Json]], view["groups"]))
    if (place := table.place) is not None:
        groups[IN_LINE] = rows = [*groups[IN_LINE]]
        rows[place] = rows[place] | {"notes": [YOU_NOTE, *cast(list[str], rows[place]["notes"])]}
    return view | {
        "groups": [{"heading": key, "people": people} for key, people in groups.items() if people],
        "status": "" if is_screen and table.state == "playing" else table_status(table),
    }


def _general_view(table: TableInfo, actions: Sequence[Action], is_screen: bool) -> Json:
    groups = _groups(table, actions)
    if is_screen:
        del groups[WATCHING]
    general = [each for each in actions if each.about is None and each.name not in DRAWN_ELSEWHERE]
    steps = [action for action in general if action.is_next_step]
    others = [action for action in general if not action.is_next_step]
    return {
        "code": table.code,
        "match": table.match,
        "title": rules_view(table)["title"],
        "needs_host": any(each.name == "admit" and each.about in table.asking for each in actions),
        "is_playing": table.state == "playing",
        "is_dealt_in": is_dealt_in(table),
        "is_in_line": table.place is not None,
        "groups": groups,
        "bots": [button(action) for action in others if action.name == "add"],
        "buttons": [button(action, is_main=action.name != "sit out") for action in steps],
        "menu": [button(action) for action in others if action.name != "add"],
    }


def lobby_view(lobby: Tables, here: TableInfo | None, *, is_screen: bool) -> Json:
    others = [each for each in lobby.tables if not (here and here.code == each.code)]
    private: dict[str, Any] = {"private": True}
    is_expected = lobby.any_private or any(each.open for each in others)
    opening = [
        button(Action(tr("Open a table"), (Create(),)), is_main=not is_expected),
        button(Action(tr("Open a private table"), (Create(**private),))),
    ]
    return {
        "tables": [_listing_view(listing, is_screen) for listing in others],
        "remark": _lobby_remark(lobby, here, is_empty=not others),
        "buttons": [] if is_screen else opening,
    }


def invitation_view(link: str) -> Json:
    return {"link": link, "qr": qr_rows(link)}


def _groups(table: TableInfo, actions: Sequence[Action]) -> dict[str, list[Json]]:
    """The shared rows, with new ones in place of those that differ for this reader."""
    groups = {heading: [*rows] for heading, rows in _shared_groups(seen_by_anyone(table)).items()}
    if table.seat is not None:
        for seat in table.rules.side(table.seat):
            if seat < len(table.players):
                groups[_PLAYERS][seat] = _player_row(table, seat)
    buttons: dict[object, list[Json]] = {}
    for action in actions:
        if action.about:
            is_main = action.name == "admit" and action.about in table.asking
            buttons.setdefault(action.about, []).append(button(action, is_main=is_main))
    for heading, rows in groups.items() if buttons else ():
        for number, row in enumerate(rows):
            if not (heading == _PLAYERS and table.players[number].left):
                rows[number] = row | {"buttons": buttons.get(row["name"], [])}
    return groups


@cache_by_language(16)
def _shared_groups(table: TableInfo) -> dict[str, list[Json]]:
    unseated = unseated_groups(table).items()
    rows = {heading: [_row(name, *people[name]) for name in people] for heading, people in unseated}
    return {_PLAYERS: [_player_row(table, seat) for seat in range(len(table.players))], **rows}


def _player_row(table: TableInfo, seat: int) -> Json:
    look = seated_looks(table.players)[seat]
    return _row(table.players[seat].name, *seat_notes(table, seat)) | {"look": look}


# A row that has not changed is the same object, which is quick to compare.
@cache_by_language(1024)
def _row(name: str, *notes: str) -> Json:
    return already_worded({"name": name, "notes": notes, "buttons": [], "look": own_look(name)})


def _lobby_remark(lobby: Tables, here: TableInfo | None, *, is_empty: bool) -> str:
    if lobby.any_private and not (here and here.private):
        return tr("There is a private table. Ask its host for the code.")
    if not is_empty:
        return ""
    return tr("No other table is listed.") if here else tr("No table is open yet.")


def _listing_view(listing: Listing, is_screen: bool) -> Json:
    code = listing.code
    label = tr("Sit down", context="button") if listing.open else tr("Get in line")
    join = button(Action(label, (Join(code, wait=True),)), is_main=True)
    watch = button(
        Action(
            tr("Show this table") if is_screen else tr("Watch", context="button"), (Watch(code),)
        )
    )
    return {
        "code": code,
        "title": title_of(listing),
        "specials": special_views(PRESETS[listing.preset])[:1],
        "players": listing.players,
        "state": sentence(listing_state(listing)),
        "buttons": [watch] if is_screen else [join, watch],
    }
