"""What only a table's host may do. Each function refuses before it changes anything."""

from msgspec import structs

from eights_protocol.error_codes import Code, Refusal
from eights_protocol.game.errors import BadRules
from eights_protocol.game.options import nearest, read_rules
from eights_protocol.messages import requests
from eights_protocol.messages.replies import Left
from eights_protocol.messages.requests import BOT_LEVELS
from eights_protocol.table_settings import TableSettings
from eights_server.table.seating import Seat
from eights_server.table.table import Table


def changed_settings(settings: TableSettings, request: requests.TableChanges) -> TableSettings:
    try:
        rules = read_rules(request.rules or {}, settings.rules)
    except BadRules as error:
        raise Refusal(Code.BAD_RULES, str(error)) from None
    return structs.replace(settings.with_changes(**request.settings), rules=rules)


def configure(table: Table, request: requests.Configure) -> None:
    before, settings = table.settings, changed_settings(table.settings, request)
    if settings == before:
        return
    if settings.seats < (taken := len(table.seating.staying)):
        raise Refusal(Code.BAD_REQUEST, f"{taken} seats are taken; remove someone first")
    if settings.rules != before.rules:
        _between_matches(table, "change the rules")
        table.clear_match()
    table.settings = settings
    if settings.turn_clock != before.turn_clock:
        table.pacer.restart_clocks()
    table.changed()


def add_bot(table: Table, request: requests.AddBot) -> None:
    level = request.level.strip().lower()
    if level not in BOT_LEVELS:
        raise Refusal(
            Code.BAD_REQUEST,
            f"there is no bot level {request.level[:40]!r}{nearest(level, BOT_LEVELS)}; "
            f"the levels are {', '.join(BOT_LEVELS)}",
        )
    table.check_room()
    table.clear_match()
    seat = Seat(table.seating.free_bot_name(), level=level)
    table.seating.seats.append(seat)
    table.changed(f"{seat.name}, a house bot ({level}), sits down")


def remove(table: Table, request: requests.Remove) -> None:
    removed = Left("removed", f"the host removed you from table {table.code}")
    if watcher := table.seating.watcher_named(request.name):
        table.dismiss_watcher(watcher, removed)
        return
    seat = table.seating.seat_named(request.name)
    if seat is None or seat.left:
        raise Refusal(Code.BAD_REQUEST, f"nobody here is called {request.name[:40]!r}")
    if seat is table.seating.host:
        raise Refusal(Code.BAD_REQUEST, "you can't remove yourself; leave instead")
    if seat.owner is None:
        _between_matches(table, "remove a house bot")
    table.vacate(seat, removed, "is removed by the host")


def arrange(table: Table, request: requests.Arrange) -> None:
    _between_matches(table, "change seats")
    seats = table.seating.seats
    if sorted(request.order) != list(range(len(seats))):
        raise Refusal(Code.BAD_REQUEST, f"list each seat from 0 to {len(seats) - 1} once")
    table.seating.seats = [seats[index] for index in request.order]
    table.clear_match()
    table.changed()


def give_seat(table: Table, request: requests.GiveSeat) -> None:
    table.dealer.running_match()
    seats = table.seating.seats
    if not 0 <= request.seat < len(seats):
        raise Refusal(Code.BAD_REQUEST, f"the seats are 0 to {len(seats) - 1}")
    seat, heir = seats[request.seat], table.seating.watcher_named(request.watcher)
    if seat.owner:
        raise Refusal(Code.BAD_REQUEST, f"that seat belongs to {seat.name}")
    if heir is None:
        raise Refusal(Code.BAD_REQUEST, f"no spectator is called {request.watcher[:40]!r}")
    for other in seats:
        if other.promised_to is heir:
            other.promised_to = None
    seat.promised_to = heir
    name = table.seating.watchers[heir]
    table.dealer.announce(f"The seat of {seat.name} goes to {name} at the next deal")


def start(table: Table, _: requests.Start) -> None:
    _between_matches(table, "start another")
    try:
        table.settings.rules.check(len(table.seating.staying))
    except BadRules as error:
        raise Refusal(Code.BAD_RULES, str(error)) from None
    table.clear_match()
    table.keep_promises()
    table.matches += 1
    table.dealer.begin(table.settings.rules)
    table.changed()
    table.dealer.open_hand()
    table.pacer.after_update()


def stop(table: Table, _: requests.Stop) -> None:
    table.dealer.stop()
    table.pacer.after_update()


def _between_matches(table: Table, deed: str) -> None:
    if table.state == "playing":
        raise Refusal(Code.MATCH_IN_PROGRESS, f"you can't {deed} during a match")
