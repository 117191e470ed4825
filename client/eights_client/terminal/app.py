"""Runs the console, the news and the commands side by side until the user quits."""

import asyncio
import os
import sys
from pathlib import Path
from typing import TextIO

from eights_client.client import Client
from eights_client.terminal.commands import dispatch, lobby
from eights_client.terminal.console import Console, Quit, TypedLine
from eights_client.terminal.news import NewsFollower
from eights_client.terminal.preferences import Preferences, load_preferences
from eights_client.terminal.screen_state import ScreenState
from eights_client.terminal.session import WAIT_FOR_ADMISSION, Action, Session
from eights_protocol.start_up import loading_for_good

# Seconds that a typed line waits for the one before it, which may be stuck on a dying link.
COMMAND_PATIENCE = 0.5


async def run(
    client: Client,
    *,
    plain: bool,
    solo: bool,
    data: Path | None = None,
    find_seat: bool = True,
    watch: bool = False,
) -> None:
    """Play until the user quits. Raises EightsError if the server is lost or unseats us.

    A person's preferences are kept in the folder `data`. Without `find_seat`, the user waits in
    the lobby for a host to admit them, and then joins or, with `watch`, watches.
    """
    console, scripted = _open_console(plain=plain), not _is_terminal(sys.stdin)
    folder = None if scripted else data
    preferences = load_preferences(folder) if folder else Preferences()
    screen = ScreenState(solo, scripted, plain=not console.is_live, preferences=preferences)
    try:
        async with asyncio.TaskGroup() as tasks:
            session = Session(client, console, tasks, screen)
            session.preferences_folder = folder
            tasks.create_task(console.run())
            tasks.create_task(NewsFollower(session).run())
            arrival = lobby.find_seat(session) if find_seat else _await_admission(session, watch)
            await (_take_lines_from_script if scripted else _take_lines_from_person)(
                session, arrival
            )
    except ExceptionGroup as ended:
        if not isinstance(cause := ended.exceptions[0], Quit):
            raise cause from cause.__cause__
    session.say_goodbye()


def reads_results() -> bool:
    """Whether a person will be there to say when a hand's result has been read."""
    return _is_terminal(sys.stdin) and _is_terminal(sys.stdout)


async def _await_admission(session: Session, watch: bool) -> None:
    session.awaited_entry = "watch" if watch else "join"
    session.console.tell(WAIT_FOR_ADMISSION)


def draws_prompt(*, plain: bool) -> bool:
    """Whether `run` will use the live console, rather than plain lines."""
    can_draw = _is_terminal(sys.stdin) and _is_terminal(sys.stdout)
    return can_draw and not plain and os.environ.get("TERM") not in ("dumb", "unknown")


def _open_console(*, plain: bool) -> Console:
    # Each is imported late: plain lines have no use for prompt_toolkit, which is slow to load.
    if not draws_prompt(plain=plain):
        from eights_client.terminal.plain_console import PlainConsole

        return PlainConsole()
    with loading_for_good():
        from eights_client.terminal.live.live_console import LiveConsole

        return LiveConsole()


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


async def _take_lines_from_person(session: Session, arrival: Action) -> None:
    """A person's line is judged by what they could see, so none waits for a later turn."""
    await asyncio.wait([session.start(arrival)], timeout=COMMAND_PATIENCE)
    while typed := await session.console.read():
        command = session.start(dispatch.run_line(session, typed))
        await asyncio.wait([command], timeout=COMMAND_PATIENCE)
    raise Quit


async def _take_lines_from_script(session: Session, arrival: Action) -> None:
    """A script cannot watch the screen, so each of its lines waits until it makes sense."""
    await session.attempt(arrival)
    while True:
        typed = await session.console.read()
        text = typed.text if typed else "quit"
        await session.catch_up()
        if dispatch.waits_for_turn(session.screen, text):
            await session.wait_for_turn()
        await session.attempt(
            dispatch.run_line(session, TypedLine(text, session.screen, session.screen))
        )
