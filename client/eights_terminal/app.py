"""Runs the console, the news and the commands side by side until the user quits."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from eights_client.client import Client
from eights_protocol.game.record import Record
from eights_protocol.language import reader_language, set_process_language
from eights_terminal.commands import lobby
from eights_terminal.commands.dispatch import carry_out, take_lines, tasks_until
from eights_terminal.console.interface import Console, Quit
from eights_terminal.console.plain import PlainConsole
from eights_terminal.language import terminal_language
from eights_terminal.news import NewsFollower
from eights_terminal.preferences import Preferences, load_preferences
from eights_terminal.screen_state import ScreenState
from eights_terminal.session import WAIT_FOR_ADMISSION, RatingNews, Session
from eights_text.line import Line


async def run(
    client: Client,
    *,
    plain: bool,
    solo: bool,
    data: Path | None = None,
    find_seat: bool = True,
    watch: bool = False,
    rating_news: RatingNews | None = None,
    make_page: Callable[[Record], str] | None = None,
) -> None:
    """Play until the user quits. Raises EightsError if the server is lost or unseats us.

    A person's preferences are kept in the folder `data`. Without `find_seat`, the user waits in
    the lobby for a host to admit them, and then joins or, with `watch`, watches. `make_page`
    turns a match into the offline viewer, for `save`.
    """
    async with open_console(plain=plain) as (console, tasks):
        screen = first_screen(console, data, solo=solo)
        session = Session(client, console, tasks, screen)
        session.make_page = make_page
        session.rating_news = None if screen.scripted else rating_news
        session.owes_guide_offer = reads_results() and not screen.preferences.guide_offered
        tasks.create_task(NewsFollower(session).run())
        if not find_seat:
            session.awaited_entry = "watch" if watch else "join"
            console.tell(Line(WAIT_FOR_ADMISSION))
        elif not solo:
            await carry_out(session, lobby.find_seat(session))
        await take_lines_and_detours(session)
    session.say_goodbye()


@asynccontextmanager
async def open_console(*, plain: bool) -> AsyncIterator[tuple[Console, asyncio.TaskGroup]]:
    """A running console, and the group of tasks that end with it when the user quits."""
    if draws_prompt(plain=plain):
        # Imported late: plain lines have no use for prompt_toolkit, which is slow to load.
        from eights_terminal.live.console import LiveConsole

        console: Console = LiveConsole()
    else:
        console = PlainConsole()
    async with tasks_until(Quit) as tasks:
        tasks.create_task(console.run())
        yield console, tasks


def first_screen(console: Console, data: Path | None, *, solo: bool = False) -> ScreenState:
    """With a person's preferences from the folder `data`. A script has the defaults."""
    screen = ScreenState(solo, scripted=not _is_terminal(sys.stdin), plain=not console.is_live)
    if screen.scripted or data is None:
        return screen
    return replace(screen, preferences=load_preferences(data), preferences_folder=data)


def choose_language(data: Path) -> None:
    """A command that players read calls this first. Any other stays English."""
    preferences = load_preferences(data) if reads_results() else Preferences()
    set_process_language(terminal_language(preferences.language, is_pipe=not reads_results()))


def reads_results() -> bool:
    """Whether a person will be there to say when a hand's result has been read."""
    return _is_terminal(sys.stdin) and _is_terminal(sys.stdout)


async def take_lines_and_detours(session: Session) -> None:
    """The guide and a replay read their own lines. They are loaded late, for a short start."""
    while True:
        await take_lines(session)
        detour, session.detour, before = session.detour, None, reader_language()
        assert detour
        if detour.command == "guide":
            from eights_terminal.practice.guide import take_guide

            await take_guide(session)
        else:
            from eights_terminal.replay.at_table import watch_again

            await session.attempt(watch_again(session, detour))
        if reader_language() is not before:
            session.start(session.client.set_language(reader_language().tag))


def draws_prompt(*, plain: bool) -> bool:
    """Whether `run` will use the live console, rather than plain lines."""
    return reads_results() and not plain and os.environ.get("TERM") not in ("dumb", "unknown")


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()
