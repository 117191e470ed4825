"""Solo play: a server of its own on loopback, which admits only this process.

`own_bots` is imported late: it loads the arena, which a game against house bots need not wait for.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import eights_terminal
from eights_cli.notices import tell
from eights_cli.offline_page import offline_page
from eights_cli.solo import saved_games
from eights_cli.solo.saved_games import ResumeFile, SoloBot, SoloPlayer
from eights_client.client import Client, connect_solo
from eights_protocol.errors import EightsError
from eights_protocol.game.rules import Rules
from eights_protocol.language import reader_language, tr, worded
from eights_protocol.messages.replies import TableInfo
from eights_protocol.messages.requests import BOT_LEVELS
from eights_protocol.text import printable
from eights_server.core import Config
from eights_server.net import event_loop
from eights_server.server import Server
from eights_terminal.preferences import remember_game
from eights_text.line import Line

if TYPE_CHECKING:
    from eights_cli.solo.own_bots import OwnBot


class NewGame(NamedTuple):
    name: str
    rules: Rules
    bots: list[str]
    pace: float | None
    seed: int | None


class _LocalServer:
    """The embedded server, and the clients that this process seats at it."""

    def __init__(self, stack: AsyncExitStack, port: int, password: str) -> None:
        self._stack = stack
        self._port = port
        self._password = password

    async def connect(self, name: str, token: str | None = None, *, person: bool) -> Client:
        client = await connect_solo(
            self._port,
            name=name,
            password=self._password,
            token=token,
            person=person,
            reads_results=person and eights_terminal.reads_results(),
            language=reader_language().tag if person else None,
        )
        return await self._stack.enter_async_context(client)

    def run_bot(self, client: Client, bot: "OwnBot") -> None:
        self._stack.callback(asyncio.create_task(bot.play(client)).cancel)


def play_new(data: Path, game: NewGame, *, plain: bool) -> None:
    with ExitStack() as running:
        bots = [spec if spec.lower() in BOT_LEVELS else _load(spec, running) for spec in game.bots]
        file = running.enter_context(closing(saved_games.new_game(data)))
        try:
            event_loop.run(_play_new(data, file, game, bots, plain=plain))
        finally:
            if file.identity is None:  # It never began.
                saved_games.remove(file)
    with suppress(EightsError):
        saved_games.tidy(data)


def resume(data: Path, folder: Path, pace: float | None, *, plain: bool) -> None:
    with closing(saved_games.claim(folder)) as file, ExitStack() as running:
        if (saved := file.identity) is None:
            raise EightsError(tr("that match has been finished or discarded meanwhile"))
        bots = []
        if saved.bots:
            from eights_cli.solo.own_bots import load_again

            bots = load_again(saved, folder, running)
        event_loop.run(_resume(data, folder, saved, bots, pace, plain=plain))
    with suppress(EightsError):
        saved_games.tidy(data)


def _load(spec: str, running: ExitStack) -> "OwnBot":
    from eights_cli.solo.own_bots import load

    return load(spec, running)


async def _play_new(
    data: Path, file: ResumeFile, game: NewGame, bots: list["str | OwnBot"], *, plain: bool
) -> None:
    folder = file.path.parent
    async with _start_server(data, folder, game.seed) as local:
        player = await local.connect(game.name, person=True)
        table = await player.create(game.rules, pace=game.pace, private=True)
        saved = SoloPlayer(player.token, name=game.name, is_seeded=game.seed is not None)
        levels: list[str] = []  # Of the house bots that are still to be seated.
        for own in bots:
            if isinstance(own, str):
                levels.append(own)
                continue
            await asyncio.gather(*map(player.add_bot, levels))
            levels.clear()
            client = await local.connect(own.name, person=False)
            await client.join(table.code)
            local.run_bot(client, own)
            saved.directory = bytes(Path.cwd())
            saved.bots.append(SoloBot(client.token, spec=own.spec))
        # Sent in order without waiting for each answer, these share one flush of the disk.
        await asyncio.gather(*map(player.add_bot, levels), player.start())
        file.save(saved)
        await _play(data, folder, player, plain=plain, is_seeded=saved.is_seeded)


async def _resume(
    data: Path,
    folder: Path,
    saved: SoloPlayer,
    bots: list["OwnBot"],
    pace: float | None,
    *,
    plain: bool,
) -> None:
    # No seed: the same one would deal the first hands again.
    async with _start_server(data, folder, seed=None) as local:
        player = await local.connect(saved.name, saved.token, person=True)
        if player.table is None:
            raise EightsError(
                tr("you have no seat in that match; `{=eights --discard}` removes it")
            )
        for own, seat in zip(bots, saved.bots, strict=True):
            client = await local.connect(own.name, seat.token, person=False)
            if client.table:
                local.run_bot(client, own)
        if pace is not None:
            await player.configure(pace=pace)
        if player.table.paused:  # Perhaps only for the guide, whose window was closed.
            await player.resume()
        await _play(data, folder, player, plain=plain, is_seeded=saved.is_seeded)


async def _play(data: Path, folder: Path, player: Client, *, plain: bool, is_seeded: bool) -> None:
    def remember() -> None:
        if player.table and eights_terminal.reads_results() and not is_seeded:
            _remember_table(data, player.table)

    def rating_news(table_code: str) -> list[Line]:
        from eights_cli.progress.rating_news import after_match  # Late, for a short start.

        remember()
        return after_match(data, table_code)

    saved_games.mark_played_last(folder)
    remember()  # Now too, since the window may be closed.
    await eights_terminal.run(
        player, plain=plain, solo=True, data=data, rating_news=rating_news, make_page=offline_page
    )
    remember()
    saved_games.mark_played_last(folder)  # Another game may have been played meanwhile.


def _remember_table(data: Path, table: TableInfo) -> None:
    """Not one with the user's own bots, since a bare `eights` should run no program unasked."""
    levels = tuple(player.bot for player in table.players if player.bot and not player.owned)
    if levels and len(levels) == len(table.players) - 1:
        with suppress(EightsError):  # It is not worth a failed game.
            remember_game(data, table.rules, levels)


@asynccontextmanager
async def _start_server(data: Path, folder: Path, seed: int | None) -> AsyncIterator[_LocalServer]:
    password = secrets.token_urlsafe()
    config = Config(password=password, encrypt=False, is_solo=True, seed=seed)
    server = Server(folder, "127.0.0.1", 0, config)
    server.store.on_match_end = partial(_store_in_history, data)
    async with server, AsyncExitStack() as stack:
        yield _LocalServer(stack, server.port, password)


def _store_in_history(data: Path) -> None:
    try:
        saved_games.tidy(data)
    except EightsError as error:
        news = tr("The match is kept, but it is not in the history yet: {problem}", problem=error)
        tell(printable(worded(news)))
