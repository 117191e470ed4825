"""What the news and the commands both work on: the screen's state, and the user's moves."""

import asyncio
import math
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from msgspec import structs

from eights_client.client import Client
from eights_client.errors import BadServer, Barred, ConnectionLost, ConsentNeeded, Replaced
from eights_protocol.errors import EightsError
from eights_protocol.game.cards import DRAW, Move
from eights_protocol.game.events import Moved
from eights_protocol.game.record import Record
from eights_protocol.language import tr
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.score_history import joined_games
from eights_terminal.console.interface import CommandError, Console
from eights_terminal.local_game import LocalGame
from eights_terminal.preferences import remember
from eights_terminal.screen_state import ScreenState
from eights_text.line import Line
from eights_text.sentences import sentence

Job = Coroutine[object, None, None]
RatingNews = Callable[[str], list[Line]]  # For the match just ended at the table with that code.
IN_PRACTICE = tr("that is for a real game; type {=done} to leave this one")
WAIT_FOR_ADMISSION = tr("If you wait here, you are taken in as soon as the host admits you.")
SAVED = tr("The match is saved: `{=eights play --resume}` goes on with it.")
NOT_BEGUN = tr(
    "You have not moved yet. `{=eights play --resume}` opens this deal again, unless you start "
    "another match first."
)


class Detour(NamedTuple):
    """What the user leaves the table for."""

    command: str  # "guide", "replay" or "mistakes"
    match: int | None = None  # In the server's history. None is the last one.


class Session:
    def __init__(
        self,
        game: Client | LocalGame,
        console: Console,
        tasks: asyncio.TaskGroup,
        screen: ScreenState,
    ) -> None:
        self.game = game
        self.console = console
        self.screen = screen
        self.rating_news: RatingNews | None = None  # Only a person in solo play has a rating.
        self.knows_hint_is_unrated = False
        self.awaited_entry: Literal["join", "watch"] | None = None
        self.last_line = ""
        self.was_warned = False  # The last line needs to be typed again.
        self.match_ended_at = -math.inf  # By the monotonic clock.
        self.keeps_drawing = False
        self.is_setting_up = screen.solo  # How a solo table is laid is no news.
        self.is_reviewing = False
        self.owes_guide_offer = False
        self.detour: Detour | None = None  # It is to read the next lines.
        self.make_page: Callable[[Record], str] | None = None  # The page's viewer, as one file.
        self._tasks = tasks
        self._changed = asyncio.Event()
        self._answered: tuple[str, int] | None = None  # The update that a move is answering.
        self._rest_of_set: tuple[Move, ...] = ()
        console.show(self.screen)

    @property
    def client(self) -> Client:
        """The game, for what only a server can do."""
        if isinstance(self.game, LocalGame):
            raise CommandError(IN_PRACTICE)
        return self.game

    def show(self, screen: ScreenState) -> None:
        self.screen = screen
        self.console.show(screen)
        self._changed.set()

    def start(self, job: Job) -> asyncio.Task[None]:
        task = self._tasks.create_task(self.attempt(job))
        # Quitting may cancel the task unbegun, and Python would warn of the unawaited job.
        task.add_done_callback(lambda _: job.close())
        return task

    async def attempt(self, job: Job) -> None:
        """Carry out `job`, and tell the user if it is refused."""
        try:
            await job
        except (Replaced, BadServer):
            raise
        except ConnectionLost:
            self.console.tell(
                Line(tr("The link broke, so that may not have arrived."), tone="problem")
            )
        except EightsError as error:
            self.console.tell(Line(sentence(error), tone="problem"))

    async def with_earlier_games(self, progress: Progress) -> Progress:
        """A Hollywood sheet lets its oldest games go, but the server still has them."""
        sheet = progress.scores
        if sheet.games[0].number == 1 or not self.screen.connected or self.screen.practice:
            return progress
        games = joined_games((await self.client.score_history()).games, sheet.games)
        return structs.replace(progress, scores=structs.replace(sheet, games=games))

    @property
    def can_move(self) -> bool:
        return bool(self.screen.legal) and self.screen.update_id != self._answered

    @property
    def is_move_unanswered(self) -> bool:
        return self._answered is not None

    def move(self, move: Move, *rest_of_set: Move, keep_drawing: bool = False) -> Job:
        """Answer the update now shown. From this call on, that update takes no second move."""
        self._answered, self.keeps_drawing = self.screen.update_id, keep_drawing
        self._rest_of_set = rest_of_set
        self.show(replace(self.screen, awaiting_suit=None))
        return self._send(move, self.screen)

    async def _send(self, move: Move, screen: ScreenState) -> None:
        try:
            await self.game.move(move, screen.progress.seq if screen.progress else 0)
        except EightsError:
            if self._answered == screen.update_id:
                self.take_move_back()
            raise

    def take_move_back(self) -> None:
        """The move was not made, so its update takes another."""
        self._answered = None
        self.stop_moving()
        self._changed.set()

    def note_move(self, progress: Progress, *, is_same_turn: bool) -> None:
        """A run of draws, or a set, goes on only while the new update still allows it."""
        self._answered = None
        self.keeps_drawing &= is_same_turn and progress.legal == (DRAW,)
        # After a lost link, a house bot may have ended the set and be in a later turn.
        is_in_set = progress.position.in_set and len(progress.events) == 1
        if not (is_in_set and set(self._rest_of_set[:1]) <= set(progress.legal)):
            self._rest_of_set = ()

    def go_on_moving(self) -> bool:
        """Make the next move of a run that the user has begun, if there is one."""
        if self._rest_of_set:
            self.start(self.move(*self._rest_of_set))
        elif self.keeps_drawing:
            self.start(self.move(DRAW, keep_drawing=True))
        else:
            return False
        return True

    def stop_moving(self) -> None:
        self.keeps_drawing, self._rest_of_set = False, ()

    async def catch_up(self) -> None:
        """Wait until what the client already knows has been told, and a run of moves is done."""
        await self.until(lambda: not (self.keeps_drawing or self._rest_of_set))
        await self.until(lambda: self.screen.table is self.game.table)
        await self.until(lambda: self.screen.progress is self.game.progress)

    async def wait_for_turn(self) -> None:
        """Wait until the user has a move to make, or no turn can come without their doing."""

        def is_due() -> bool:
            screen = self.screen
            if screen.table is None or screen.seat is None or screen.is_reading:
                return True
            if screen.table.state == "waiting" or screen.is_paused:
                return screen.is_host
            return not screen.awaits_result or (self.can_move and screen.connected)

        await self.until(is_due)

    async def until(self, is_so: Callable[[], bool]) -> None:
        while not is_so():
            self._changed.clear()
            await self._changed.wait()

    def note_guide_offered(self) -> None:
        if self.owes_guide_offer and (folder := self.screen.preferences_folder):
            with suppress(OSError):  # It is then offered again, which is no harm.
                remember(folder, "guide_offered", True)
        self.owes_guide_offer = False

    def say_goodbye(self) -> None:
        table = self.screen.table
        if table is None or (table.seat is None and table.place is None):
            return
        if not self.screen.solo:
            if table.seat is None:
                kept = tr(
                    "Your place in line at table {code} is kept: the same "
                    "`{=eights join}` returns to it.",
                    code=table.code,
                )
            else:
                kept = tr(
                    "Your seat at table {code} is kept: the same `{=eights join}` returns to it.",
                    code=table.code,
                )
            self.console.tell(Line(kept))
        elif self.screen.is_playing:
            progress = self.screen.progress
            self.console.tell(Line(SAVED if progress and _has_moved(progress) else NOT_BEGUN))

    async def enter(self, code: str, *, watch: bool = False) -> None:
        """Go to a table. If its host must agree first, the news of that makes a second try."""
        try:
            if watch:
                await self.client.watch(code, leave=True)
            else:
                await self.client.join(code, wait=True, leave=True)
        except (Barred, ConsentNeeded) as refusal:
            if self.screen.table:
                raise
            self.awaited_entry = "watch" if watch else "join"
            self.console.tell(Line(sentence(refusal), tone="problem"), Line(WAIT_FOR_ADMISSION))


def _has_moved(progress: Progress) -> bool:
    moves = (event for event in progress.history if isinstance(event, Moved))
    return progress.hand_number > 1 or any(move.seat == progress.table.seat for move in moves)
