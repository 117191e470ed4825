"""A console of plain lines at which a test types, for the loops that read their own input."""

import asyncio
import re
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

from eights_protocol.game.record.replay import Replayer
from eights_terminal.console.interface import TypedLine
from eights_terminal.practice import second_try, takeover
from eights_terminal.replay import viewer
from eights_terminal.replay.commands import step_through
from eights_terminal.replay.timeline import START, Timeline
from eights_terminal.replay.viewer import Viewer
from eights_terminal.screen_state import ScreenState
from tests.support.processes import WAIT
from tests.terminal.fake_session import FakeConsole


class Typist(FakeConsole):
    screen = None

    def __init__(self):
        super().__init__()
        self._lines = asyncio.Queue()
        self._heard = 0

    def show(self, screen):
        self.screen = screen

    async def read(self):
        return await self._lines.get()

    async def type(self, text, then=None):
        """Enter a line. With `then`, wait until that pattern is told, and return what was told."""
        self._heard = len(self.told)
        self._lines.put_nowait(TypedLine(text, self.screen, self.screen))
        return await self.hears(then) if then else None

    async def hears(self, pattern):
        """Since the last line was entered."""
        await self.until(lambda: re.search(pattern, "\n".join(self.told[self._heard :])))
        return "\n".join(self.told[self._heard :])

    async def until(self, is_so):
        for _ in range(int(WAIT * 1000)):
            if is_so():
                return
            await asyncio.sleep(0.001)
        pytest.fail("\n".join(self.told[-40:]))


def checked(record):
    replayer = Replayer(record)
    return Timeline(record, replayer, replayer.hands)


@contextmanager
def simple_bots(
    choose=lambda level, view, rng: view.legal[0],
    review=lambda record, hand, seat: pytest.fail("nothing was to be reviewed"),
    judge=lambda view, best, tried: pytest.fail("nothing was to be judged"),
):
    """The house bots and the coach are replaced, so that a test knows what they will say."""

    def advise(view, names, rng):
        return view.legal[0], "it comes first"

    with (
        patch.multiple(takeover, choose=choose, advise=advise, review_hand=review),
        patch.object(viewer, "review_hand", review),
        patch.object(second_try, "judge_against", judge),
    ):
        yield


@asynccontextmanager
async def replaying(record, *, seat=None, **bots):
    user = Typist()
    screen = ScreenState(plain=not user.is_live, preferences_folder=Path("data"))
    user.viewer = Viewer(checked(record), user, screen, START, seat=seat, pace=0)
    with simple_bots(**bots):
        async with asyncio.TaskGroup() as tasks:
            reading = tasks.create_task(step_through(user.viewer))
            await user.hears("Hand 1 of")
            yield user
            reading.cancel()
