"""Sit down at a table on a server, or go back to the seat that you have there.

examples:
  eights join
  eights join 192.168.1.20/3f9a1c0e5b7d2a4c6e8f0b1d
  eights join 192.168.1.20 --table KQZT --name Ada
"""

import argparse
import asyncio
import sys
from contextlib import closing
from functools import partial

from eights_cli import arguments, server_choice
from eights_cli.questions import ask_password, can_ask, pick
from eights_cli.saved_seats import SeatFile, claim_seat_file
from eights_client import terminal
from eights_client.address import Address
from eights_client.client import Client
from eights_client.errors import KeyChanged, UnknownHost, WrongPassword
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.errors import EightsError

PASSWORD_TRIES = 3
PATIENCE = 24 * 60 * 60  # A person can quit when they tire of waiting for the server.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    server_choice.add_arguments(parser)
    parser.add_argument("--table", metavar="CODE", help="default: the only open one, or a new one")
    parser.add_argument("--watch", action="store_true", help="look on, without taking a seat")
    arguments.add_player(parser)
    arguments.add_password(parser)
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    try:
        asyncio.run(_join(args))
    except UnknownHost as error:
        if args.address and args.address.isalpha() and len(args.address) in (4, 6):
            raise UnknownHost(f"{error}. For a table's code, use --table {args.address}") from None
        raise
    return 0


async def _join(args: argparse.Namespace) -> None:
    data = arguments.data_folder(args)
    address = await server_choice.chosen_address(args, data)
    while True:
        # Questions come before the connection that plays, which has only seconds to say hello.
        key = await server_choice.trusted_key(address, data, args.accept_key)
        with closing(claim_seat_file(data, key, args.name, arguments.login_name())) as file:
            client = await _resume(address.with_fingerprint(key.fingerprint), file, args)
            if not args.address:
                from eights_cli.discovery import locate

                client.locate = partial(locate, key)
            try:
                async with client:
                    return await _play(client, file, args)
            except KeyChanged as change:
                if not _can_ask_after_playing(args):
                    raise EightsError(
                        f"{change.warning}. Your seat is kept; run `eights join` again to decide"
                    ) from None
                # The next round asks about the key, and takes up the same player's seat.
                address, args.name = client.address.with_fingerprint(None), client.name


def _can_ask_after_playing(args: argparse.Namespace) -> bool:
    """Plain lines are read by a thread that cannot be stopped, and would take the answer."""
    return can_ask() and terminal.draws_prompt(plain=args.plain)


async def _resume(address: Address, file: SeatFile, args: argparse.Namespace) -> Client:
    if file.seat:
        return await _connect(address, file.seat.name, str(file.seat.tied_token), args)
    client = await _connect(address, args.name or arguments.login_name(), None, args)
    if args.name is None:
        print(f"You are {client.name}. To change that, type name and the new one.")
    return client


async def _play(client: Client, file: SeatFile, args: argparse.Namespace) -> None:
    client.on_new_identity = lambda: file.save(client.name, client.token)
    client.on_new_identity()
    try:
        if args.table or args.watch:
            await _go_to(client, args.table, watch=args.watch)
        await terminal.run(client, plain=args.plain, solo=False)
    finally:
        # Without a connection there is no telling whether a last request won a seat.
        is_seatless = client.connected and (client.table is None or client.table.seat is None)
        may_come_back = client.last_departure and client.last_departure.reason == "failed"
        if is_seatless and not may_come_back:
            file.forget()


async def _go_to(client: Client, code: str | None, *, watch: bool) -> None:
    if client.table:
        if watch or client.table.code != (code or "").strip().upper():
            print(f"You still have a seat at {client.table.code}. To move, first type leave.")
        return
    code = code or await _only_table(client)
    try:
        await (client.watch(code) if watch else client.join(code))
    except Refusal as refusal:
        if watch or refusal.code not in (Code.MATCH_IN_PROGRESS, Code.TABLE_FULL):
            raise
        print(f"You can't sit down ({refusal}), so you are watching.")
        await client.watch(code)


async def _only_table(client: Client) -> str:
    tables = {
        f"{table.code} ({', '.join(table.players)})": table for table in await client.tables()
    }
    if not tables:
        raise EightsError("there is no table to watch yet")
    if len(tables) == 1:
        return next(iter(tables.values())).code
    return tables[pick("Which table?", list(tables), otherwise="name one with --table")].code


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
                person=True,
                patience=PATIENCE,
                data=args.data,
            )
        except WrongPassword as refusal:
            if not tries_left:
                advice = "" if args.password else "; give it with --password"
                raise WrongPassword(refusal.code, f"{refusal}{advice}") from None
            print(f"{str(refusal).capitalize()}.", file=sys.stderr)
            args.password, tries_left = ask_password(), tries_left - 1
