"""Runs the console, the news and the commands side by side until the user quits."""

import asyncio
import os
import sys
from typing import TextIO

from eights_client.client import Client
from eights_client.terminal.commands import dispatch
from eights_client.terminal.commands.lobby import find_seat
from eights_client.terminal.console import Console, Quit, TypedLine
from eights_client.terminal.screen_state import ScreenState
from eights_client.terminal.session import Session

# Seconds that a typed line waits for the one before it, which may be stuck on a dying link.
COMMAND_PATIENCE = 0.5


async def run(client: Client, *, plain: bool, solo: bool) -> None:
    """Play until the user quits. Raises EightsError if the server is lost or unseats us."""
    console = _open_console(plain=plain)
    try:
        async with asyncio.TaskGroup() as tasks:
            screen = ScreenState(solo=solo, scripted=not _is_terminal(sys.stdin))
            session = Session(client, console, tasks, screen)
            tasks.create_task(console.run())
            tasks.create_task(session.follow_news())
            await (_take_lines_from_script if screen.scripted else _take_lines_from_person)(session)
    except ExceptionGroup as ended:
        if not isinstance(cause := ended.exceptions[0], Quit):
            raise cause from cause.__cause__
    session.say_goodbye()


def draws_prompt(*, plain: bool) -> bool:
    """Whether `run` will use the live console, rather than plain lines."""
    can_draw = _is_terminal(sys.stdin) and _is_terminal(sys.stdout)
    return can_draw and not plain and os.environ.get("TERM") not in ("dumb", "unknown")


def _open_console(*, plain: bool) -> Console:
    # Each is imported late: plain lines have no use for prompt_toolkit, which is slow to load.
    if not draws_prompt(plain=plain):
        from eights_client.terminal.plain_console import PlainConsole

        return PlainConsole()
    from eights_client.terminal.live_console import LiveConsole

    return LiveConsole()


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


async def _take_lines_from_person(session: Session) -> None:
    """A person's line is judged by what they could see, so none waits for a later turn."""
    await asyncio.wait([session.start(find_seat(session))], timeout=COMMAND_PATIENCE)
    while typed := await session.console.read():
        command = session.start(dispatch.run_line(session, typed))
        await asyncio.wait([command], timeout=COMMAND_PATIENCE)
    raise Quit


async def _take_lines_from_script(session: Session) -> None:
    """A script cannot watch the screen, so each of its lines waits until it makes sense."""
    await session.attempt(find_seat(session))
    while True:
        typed = await session.console.read()
        text = typed.text if typed else "quit"
        await session.catch_up()
        if dispatch.waits_for_turn(session.screen, text):
            await session.wait_for_turn()
        await session.attempt(
            dispatch.run_line(session, TypedLine(text, session.screen, session.screen))
        )
