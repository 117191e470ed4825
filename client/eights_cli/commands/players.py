"""List, merge, split or rename players, or sign their devices out. A server may be running.

actions:
  list                 every player, with those who were merged into them (the default)
  merge PLAYER INTO    count PLAYER's past and future matches for INTO
  split PLAYER         undo the merge of PLAYER
  rename PLAYER NAME   show PLAYER as NAME, until they next change their own name
  rebuild              count every stored match again, ratings included
  devices PLAYER       the devices that can play as PLAYER
  sign-out PLAYER      sign them all out, and print a link code with which PLAYER gets back in

A player is a name from the list, in any case, or the number beside it. The last two actions also
take the name of anyone who has a seat or a place in line.

examples:
  eights players
  eights players merge "Cy (2)" Cy
  eights players rename root Ann
  eights players sign-out Ann
"""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

from eights_cli import arguments
from eights_cli.notices import complain
from eights_cli.past_matches import history_formats
from eights_protocol.errors import EightsError
from eights_protocol.limits import LINK_CODE_TIMEOUT
from eights_protocol.text import printable
from eights_server.net.identities import LINK_CODE_LENGTH, link_digest, random_code
from eights_server.storage import devices
from eights_server.storage.database import FILE_NAME, sqlite_errors
from eights_server.storage.history import History, open_for_changes
from eights_server.storage.standings import players, rebuilding
from eights_text.devices import describe_device
from eights_text.sentences import counted

ACTIONS = {
    "list": "",
    "merge": "PLAYER INTO",
    "split": "PLAYER",
    "rename": "PLAYER NAME",
    "rebuild": "",
    "devices": "PLAYER",
    "sign-out": "PLAYER",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="list", type=str.lower, choices=ACTIONS)
    parser.add_argument("names", nargs="*", metavar="PLAYER", help="as the action needs")
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    if len(args.names) != len(ACTIONS[args.action].split()):
        usage = f"eights players {args.action} {ACTIONS[args.action]}".strip()
        raise EightsError(f"type `{usage}`; a name with a space in it needs quotes")
    data = arguments.existing_data_folder(args)
    with sqlite_errors(data / FILE_NAME):
        if args.action == "sign-out":
            _sign_out(data, args.names[0])
            return 0
        if args.action in ("list", "devices"):
            with closing(History(data)) as history:
                if args.action == "devices":
                    found = map(describe_device, history.devices_of(args.names[0]))
                    print("\n".join(found) or "No device is signed in.")
                elif history.last_number:
                    history_formats.print_players(history.players())
                elif not history.problems:
                    print("No match has counted yet.")
                problems = list(map(str, history.problems))
        else:
            with open_for_changes(data) as database:
                news, damaged = _change(database, args.action, args.names)
            print(printable(news))
            problems = [f"match {number} is damaged, and counts for nobody" for number in damaged]
    for problem in problems:
        complain(problem)
    return 1 if problems else 0


def _sign_out(data: Path, written: str) -> None:
    with open_for_changes(data) as database:
        account = devices.account_of(database, written)
        # Merged players keep separate seats, and each seat needs a way back.
        codes = {key: random_code(LINK_CODE_LENGTH) for key in account.tables or account.keys[:1]}
        devices.order_sign_out(database, account, {k: link_digest(c) for k, c in codes.items()})
    is_done = devices.wait_for_server(data / FILE_NAME)
    name, minutes = printable(account.name), counted(LINK_CODE_TIMEOUT // 60, "minute")
    print(f"{name} is signed out on every device, and keeps any seat and the standings.")
    if not is_done:
        print("No server has answered, so that takes effect as soon as one runs.")
    for key, code in codes.items():
        where = f"to table {account.tables[key]}" if len(codes) > 1 else "in"
        print(f"To get back {where}, {name} types the link code {code} on the page, or runs:")
        print(f"  eights join --link {code}")
    print(f"A code works once, within {minutes}{'' if is_done else ' of the server starting'}.")


def _change(database: sqlite3.Connection, action: str, names: list[str]) -> tuple[str, list[int]]:
    """What to tell the user, and the numbers of the damaged matches."""
    if action == "rebuild":
        damaged = rebuilding.rebuild(database)
        count = players.count_in_standings(database)
        return f"The standings of {counted(count, 'player')} are rebuilt.", damaged
    player = players.chosen(database, names[0], is_merged=action == "split")
    before = players.name_of(database, player)
    if action == "split":
        damaged = rebuilding.split(database, player)
        return f"{players.name_of(database, player)} is a separate player again.", damaged
    if action == "merge":
        into = players.chosen(database, names[1])
        other = players.name_of(database, into)
        damaged = rebuilding.merge(database, player, into)
        return (
            f"{before} and {other} are now one player, shown as {players.name_of(database, into)}. "
            f"To undo this: eights players split {player}"
        ), damaged
    with database:
        database.execute("BEGIN IMMEDIATE")
        players.rename(database, player, names[1])
    return f"{before} is now shown as {players.name_of(database, player)}.", []
