"""Sit down at a table on a server, or go back to the seat that you have there.

examples:
  eights join
  eights join 192.168.1.20/3f9a1c0e5b7d2a4c6e8f0b1d
  eights join 192.168.1.20 --table KQZT --name Ada
  eights join --link KQZTMWHB
"""

import argparse
import asyncio
import sys
from collections.abc import Sequence
from functools import partial

import eights_terminal
from eights_cli import arguments
from eights_cli.arguments import usual_name
from eights_cli.joining import server_choice
from eights_cli.joining.saved_players import PlayerFile, claim_player_file
from eights_cli.notices import say
from eights_cli.offline_page import offline_page
from eights_cli.questions import ask_password, can_ask, pick
from eights_client.address import Address
from eights_client.client import Client
from eights_client.errors import (
    Barred,
    ConsentNeeded,
    KeyChanged,
    SignedOut,
    UnknownHost,
    WrongPassword,
)
from eights_client.table_choice import tables_for
from eights_protocol.errors import EightsError
from eights_protocol.language import reader_language, tr
from eights_protocol.messages.replies import Listing
from eights_text.sentences import sentence

PASSWORD_TRIES = 3
RECONNECT_TIMEOUT = 24 * 60 * 60  # A person can quit when they tire of waiting for the server.


class _SeveralTables(Exception):
    """Ends the connection, which would fall silent while a person chooses what to watch."""

    def __init__(self, tables: Sequence[Listing]) -> None:
        self.codes = {f"{table.code} ({', '.join(table.players)})": table.code for table in tables}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    server_choice.add_arguments(parser)
    parser.add_argument("--table", metavar="CODE", help="default: the only one, or a new one")
    parser.add_argument("--watch", action="store_true", help="look on, without taking a seat")
    parser.add_argument(
        "--link", metavar="CODE", help="be the player who typed `link` on another device"
    )
    arguments.add_player(parser)
    arguments.add_password(parser)
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    eights_terminal.choose_language(arguments.data_folder(args))
    try:
        asyncio.run(_join(args))
    except UnknownHost as error:
        if args.address and args.address.isalpha() and len(args.address) in (4, 6):
            raise UnknownHost(
                tr(
                    "{problem}. For a table's code, use {=--table} {code}",
                    problem=error,
                    code=args.address,
                )
            ) from None
        raise
    except SignedOut as error:
        raise EightsError(
            tr("{problem}. Join again, with {=--link} CODE if you have one", problem=error)
        ) from None
    return 0


async def _join(args: argparse.Namespace) -> None:
    data = arguments.data_folder(args)
    address = await server_choice.chosen_address(args, data)
    had_seat = False
    while True:
        # Questions come before the connection that plays, which has only seconds to say hello.
        key = await server_choice.trusted_key(address, data, args.accept_key)
        file = PlayerFile(data, key) if args.link else claim_player_file(data, key, args.name)
        with file.in_use():
            client = await _resume(address.with_fingerprint(key.fingerprint), file, args)
            had_seat |= bool(file.player and file.player.is_seated)
            if _was_chosen_for_a_lost_seat(client, file):
                file.note_no_seat()
                args.name = client.name
                await client.close()
                continue
            if had_seat and not client.table:
                say(tr("Your earlier table is no longer there, or no longer keeps your seat."))
            if not args.address:
                from eights_cli.joining.discovery import locate  # zeroconf is slow to import.

                client.locate = partial(locate, key)
            try:
                async with client:
                    return await _play(client, file, args)
            except _SeveralTables as several:
                chosen = pick(
                    tr("Which table?"),
                    list(several.codes),
                    otherwise=tr("name one with {=--table}"),
                )
                args.table, args.name, args.link = several.codes[chosen], client.name, None
            except KeyChanged as change:
                if not _can_ask_after_playing(args):
                    raise EightsError(
                        tr(
                            "{problem}. Your seat is kept; run `{=eights join}` again to decide",
                            problem=change.warning,
                        )
                    ) from None
                # The next round asks about the key, and takes up the same player's seat.
                address, args.name = client.address.with_fingerprint(None), client.name
                args.link = None


def _was_chosen_for_a_lost_seat(client: Client, file: PlayerFile) -> bool:
    """Whether the saved player has lost their seat, and a namesake here may have one."""
    has_lost_seat = file.player and file.player.is_seated and not client.table
    return bool(has_lost_seat) and any(other.is_called(client.name) for other in file.others())


def _can_ask_after_playing(args: argparse.Namespace) -> bool:
    """With plain lines it cannot: the thread that reads them would take the answer."""
    return can_ask() and eights_terminal.draws_prompt(plain=args.plain)


async def _resume(address: Address, file: PlayerFile, args: argparse.Namespace) -> Client:
    if file.player:
        client = await _connect(address, file.player.name, str(file.player.tied_token), args)
        if args.name is None:
            say(
                tr(
                    "You are {name}. Anyone else on this device joins with {=--name}.",
                    name=client.name,
                )
            )
        return client
    name = args.name or usual_name(arguments.data_folder(args))
    client = await _connect(address, name, None, args)
    if args.link:
        say(tr("This device is now {name}.", name=client.name))
        # A namesake is most likely this player, with a token that has been signed out.
        others = (player.name for player in file.others() if not player.is_called(client.name))
        for other in dict.fromkeys(others):
            say(
                tr(
                    "{name}, who played here before, keeps a separate seat and standings.",
                    name=other,
                )
            )
    elif args.name is None:
        say(tr("You are {name}. To change that, type {=name} and the new one.", name=client.name))
    return client


async def _play(client: Client, file: PlayerFile, args: argparse.Namespace) -> None:
    def save() -> None:
        file.save(client.name, client.token, is_linked=client.token == client.linked_token)

    client.on_new_identity = save
    save()
    try:
        if args.link and args.name and args.name != client.name:
            await client.rename(args.name)
        is_kept_out = False
        try:
            if args.table or args.watch:
                await _go_to(client, args.table, watch=args.watch)
        except (Barred, ConsentNeeded) as refusal:
            print(sentence(str(refusal)))
            is_kept_out = True
        await eights_terminal.run(
            client,
            make_page=offline_page,
            plain=args.plain,
            solo=False,
            data=arguments.data_folder(args),
            find_seat=not is_kept_out,
            watch=args.watch,
        )
    finally:
        # Without a connection there is no telling whether a last request won a seat.
        is_seatless = client.connected and (client.table is None or client.table.seat is None)
        may_come_back = client.last_departure and client.last_departure.reason == "failed"
        if is_seatless and not may_come_back:
            file.note_no_seat()


async def _go_to(client: Client, code: str | None, *, watch: bool) -> None:
    here = client.table
    is_there = here and here.code == (code or "").strip().upper()
    if here and here.seat is not None:
        if watch or not is_there:
            say(
                tr(
                    "You still have a seat at {code}. To move, type {=join} or {=watch}, "
                    "and a code.",
                    code=here.code,
                )
            )
    elif watch:
        if here and (is_there or not code):
            code = here.code
            await client.leave()  # The place in line, which would lead to a seat.
        await client.watch(code or await _only_table(client))
    elif code and not is_there:
        await client.join(code, wait=True)


async def _only_table(client: Client) -> str:
    tables = tables_for("spectator", await client.tables())
    if not tables:
        raise EightsError(tr("there is no table to watch yet"))
    if len(tables) > 1:
        raise _SeveralTables(tables)
    return tables[0].code


async def _connect(
    address: Address, name: str, token: str | None, args: argparse.Namespace
) -> Client:
    """A password that has to be asked for is kept in `args`."""
    tries_left = PASSWORD_TRIES if can_ask() else 0
    while True:
        try:
            return await Client.connect(
                address,
                name=name,
                password=args.password,
                token=token,
                link=args.link,
                person=True,
                reads_results=eights_terminal.reads_results(),
                language=reader_language().tag,
                reconnect_timeout=RECONNECT_TIMEOUT,
                data=args.data,
            )
        except WrongPassword as refusal:
            if not tries_left:
                if args.password:
                    raise
                problem = tr("{problem}; give it with {=--password}", problem=refusal)
                raise WrongPassword(refusal.code, problem) from None
            print(sentence(refusal), file=sys.stderr)
            args.password, tries_left = ask_password(), tries_left - 1
