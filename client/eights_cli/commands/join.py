"""Sit down at a table on a server, or go back to the seat that you have there.

examples:
  eights join
  eights join 192.168.1.20 --table KQZT --name Ada
"""

import argparse
import asyncio
import sys
from contextlib import AsyncExitStack
from functools import partial

from eights_cli import arguments
from eights_cli.questions import ask_password, can_ask, pick
from eights_cli.saved_seats import Identity, SeatFile, claim_seat_file, servers_with_seats
from eights_client import terminal
from eights_client.address import Address
from eights_client.client import Client
from eights_client.errors import UnknownHost, WrongPassword
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.errors import EightsError

PASSWORD_TRIES = 3
PATIENCE = 24 * 60 * 60  # A person can quit when they tire of waiting for the server.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", nargs="?", metavar="HOST[:PORT]", help="default: look on the LAN")
    parser.add_argument("--table", metavar="CODE", help="default: the only open one, or a new one")
    parser.add_argument("--watch", action="store_true", help="look on, without taking a seat")
    arguments.add_player(parser)
    arguments.add_password(parser)
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    try:
        asyncio.run(_join(args))
    except UnknownHost as error:
        if args.host and args.host.isalpha() and len(args.host) in (4, 6):
            raise UnknownHost(f"{error}. For a table's code, use --table {args.host}") from None
        raise
    return 0


async def _join(args: argparse.Namespace) -> None:
    data = arguments.data_folder(args)
    if args.host:
        address = Address.parse(args.host)
    else:
        from eights_cli import discovery

        address = await discovery.choose_server(servers_with_seats(data))
    usual_name = arguments.login_name()
    async with AsyncExitStack() as stack:
        # Tokens are filed by the server's id, which only a first greeting tells.
        client, password = await _greet(address, args.name or usual_name, args.password)
        stack.push_async_callback(client.close)
        file = claim_seat_file(data, client.server_id, args.name, usual_name)
        stack.callback(file.release)
        if file.identity:
            await client.close()
            client = await _connect(address, file.identity.name, password, file.identity.token)
            stack.push_async_callback(client.close)
        elif args.name is None:
            print(f"You are {client.name}. To change that, type name and the new one.")
        if not args.host:
            client.locate = partial(discovery.locate, client.server_id)
        await _play(client, file, args)


async def _play(client: Client, file: SeatFile, args: argparse.Namespace) -> None:
    client.on_new_identity = lambda: file.save(Identity(client.name, client.token))
    client.on_new_identity()
    try:
        if args.table or args.watch:
            await _go_to(client, args.table, watch=args.watch)
        await terminal.run(client, plain=args.plain, solo=False)
    finally:
        # Without a link there is no telling whether a last request won a seat.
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


async def _greet(address: Address, name: str, password: str | None) -> tuple[Client, str | None]:
    for _ in range(PASSWORD_TRIES if can_ask() else 0):
        try:
            return await _connect(address, name, password), password
        except WrongPassword as refusal:
            print(f"{str(refusal).capitalize()}.", file=sys.stderr)
            password = ask_password()
    try:
        return await _connect(address, name, password), password
    except WrongPassword as refusal:
        if password:
            raise
        raise WrongPassword(refusal.code, f"{refusal}; give it with --password") from None


async def _connect(
    address: Address, name: str, password: str | None, token: str | None = None
) -> Client:
    return await Client.connect(
        address, name=name, password=password, token=token, person=True, patience=PATIENCE
    )
