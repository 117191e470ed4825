"""Solo play: a server of its own on loopback, which admits only this process.

Each game has its own folder, so any number run at once, also beside `eights serve`.
"""

import asyncio
import logging
import secrets
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from eights_cli.arguments import SOLO_FOLDER
from eights_cli.private_files import make_private_folder, read_private, write_private
from eights_cli.user_files import user_path
from eights_client import terminal
from eights_client.address import Address
from eights_client.bot_runner import Unseated, leave_quietly, play_seat
from eights_client.client import Client, connect_solo
from eights_protocol.bot_interface import Bot, BotFailed
from eights_protocol.errors import EightsError
from eights_protocol.game.rules import Rules
from eights_protocol.messages.requests import BOT_LEVELS
from eights_server.core import Config
from eights_server.server import Server
from eights_server.storage.store import FolderInUse

LOOPBACK = "127.0.0.1"
RESUME_FILE = "resume.json"  # There for as long as the game has a match to go on with.


class NewGame(NamedTuple):
    name: str
    rules: Rules
    bots: list[str]
    pace: float | None
    seed: int | None


class SavedBot(Struct):
    spec: str
    token: str


class SavedGame(Struct):
    name: str
    token: str
    bots: list[SavedBot]  # The user's own; the server keeps the house bots.


class _OwnBot(NamedTuple):
    spec: str  # Good from any working directory, if it names a file.
    name: str
    bot: Bot


class _Room:
    """The embedded server, and the clients that this process seats at it."""

    def __init__(self, stack: AsyncExitStack, address: Address, password: str) -> None:
        self._stack = stack
        self._address = address
        self._password = password

    async def connect(self, name: str, token: str | None = None, *, person: bool) -> Client:
        client = await connect_solo(
            self._address.port, name=name, password=self._password, token=token, person=person
        )
        return await self._stack.enter_async_context(client)

    def run_bot(self, client: Client, bot: Bot) -> None:
        self._stack.callback(asyncio.create_task(_play_seat(client, bot)).cancel)


def play_new(data: Path, game: NewGame, *, plain: bool) -> None:
    # Loaded before the loop starts, as every other command does: a bot's file may run its own.
    bots = [spec if spec.lower() in BOT_LEVELS else _load(spec) for spec in game.bots]
    asyncio.run(_play_new(data, game, bots, plain=plain))


async def _play_new(data: Path, game: NewGame, bots: list[str | _OwnBot], *, plain: bool) -> None:
    games = make_private_folder(data, SOLO_FOLDER)
    folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M%S}-", dir=games))
    async with AsyncExitStack() as stack:
        try:
            room = await stack.enter_async_context(_open_room(folder, game.seed))
            player = await room.connect(game.name, person=True)
            table = await player.create(game.rules, pace=game.pace, private=True)
            saved = SavedGame(game.name, player.token, [])
            for own in bots:
                if isinstance(own, str):
                    await player.add_bot(own)
                    continue
                client = await room.connect(own.name, person=False)
                await client.join(table.code)
                room.run_bot(client, own.bot)
                saved.bots.append(SavedBot(own.spec, client.token))
            await player.start()
            write_private(folder / RESUME_FILE, saved)
        except EightsError:
            await stack.aclose()
            shutil.rmtree(folder)  # Nothing was played in it.
            raise
        await _play(folder, player, plain=plain)


def resume(data: Path, pace: float | None, *, plain: bool) -> None:
    """Go on with the unfinished match that was played last, and is not open elsewhere."""
    files = data.glob(f"{SOLO_FOLDER}/*/{RESUME_FILE}")
    problem = "there is no solo match to resume; `eights` starts one"
    for file in sorted(files, key=lambda file: file.stat().st_mtime_ns, reverse=True):
        saved = read_private(file, SavedGame)
        if saved is None:
            raise EightsError(f"{file}: it is damaged; remove it to resume an earlier match")
        bots = [_load_again(bot.spec) for bot in saved.bots]
        try:
            if asyncio.run(_resume(file, saved, bots, pace, plain=plain)):
                return
        except FolderInUse:
            problem = "your solo match is open in another terminal"
    raise EightsError(problem)


async def _resume(
    file: Path, saved: SavedGame, bots: list[_OwnBot], pace: float | None, *, plain: bool
) -> bool:
    # No seed: the same one would deal the first hands again.
    async with _open_room(file.parent, seed=None) as room:
        player = await room.connect(saved.name, saved.token, person=True)
        if player.table is None:
            return False
        file.touch()
        for own, seat in zip(bots, saved.bots, strict=True):
            client = await room.connect(own.name, seat.token, person=False)
            if client.table:
                room.run_bot(client, own.bot)
        if pace is not None:
            await player.configure(pace=pace)
        await _play(file.parent, player, plain=plain)
    return True


async def _play(folder: Path, player: Client, *, plain: bool) -> None:
    await terminal.run(player, plain=plain, solo=True)
    if player.table and player.table.state != "playing":
        (folder / RESUME_FILE).unlink()


@asynccontextmanager
async def _open_room(folder: Path, seed: int | None) -> AsyncIterator[_Room]:
    logging.getLogger("eights_server").setLevel(logging.WARNING)  # Whatever a bot configures.
    password = secrets.token_urlsafe()
    server = Server(folder, LOOPBACK, 0, Config(password=password, encrypt=False, seed=seed))
    async with server, AsyncExitStack() as stack:
        yield _Room(stack, Address(LOOPBACK, server.port), password)


def _load(spec: str) -> _OwnBot:
    from eights_cli.bot_loading import bot_name, load_bot

    lasting = str(user_path(spec).absolute()) if ".py" in spec else spec
    bot = load_bot(spec)
    return _OwnBot(lasting, bot_name(spec), bot)


def _load_again(spec: str) -> _OwnBot:
    try:
        return _load(spec)
    except BotFailed:
        raise
    except EightsError as error:
        raise EightsError(f"the saved match needs its bot, but {error}; put it back") from None


async def _play_seat(client: Client, bot: Bot) -> None:
    try:
        await play_seat(client, bot, matches=None)
    except Unseated:
        pass
    except EightsError as error:
        print(error.report if isinstance(error, BotFailed) else error, file=sys.stderr)
        await leave_quietly(client)  # So that a house bot plays the seat.
