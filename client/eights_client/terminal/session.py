"""Keeps the scene in step with the news, tells what happens, and makes the moves."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace

from eights_client.client import Client
from eights_client.errors import BadServer, ConnectionLost, Replaced
from eights_client.match_progress import Progress
from eights_client.reconnecting import Disconnected, News, Reconnected
from eights_client.terminal import tabletalk
from eights_client.terminal.console import BLANK, Console, Line, Quit
from eights_client.terminal.narration import Narrator, match_result
from eights_client.terminal.scene import Scene
from eights_client.terminal.situation import describe_hand, own_cards
from eights_client.text.english import counted, sentence
from eights_protocol.errors import EightsError
from eights_protocol.game.cards import DRAW, PASS, Move
from eights_protocol.game.events import Dealt, Drew, HandOver, MatchOver
from eights_protocol.game.options import rules_title
from eights_protocol.messages.replies import Chat, Error, Left, Notice, TableInfo
from eights_protocol.safe_text import printable

Action = Coroutine[object, None, None]


class Session:
    def __init__(
        self, client: Client, console: Console, tasks: asyncio.TaskGroup, *, solo: bool
    ) -> None:
        self.client = client
        self.console = console
        self.scene = Scene(solo=solo)
        self.rings = True
        self.last_line = ""
        self._tasks = tasks
        self._narrator = Narrator()
        self._changed = asyncio.Event()
        self._answered: tuple[str, int] | None = None  # The moment for which a move is on its way.
        self._keeps_drawing = False
        self._step_told = ""
        self._error_told: tuple[Error, tuple[str, int] | None] | None = None
        self._is_catching_up = False  # The next update is of a turn that began a while ago.
        self._is_setting_up = solo  # How a solo table was laid is no news to its only player.
        console.show(self.scene)

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.console.show(scene)
        self._changed.set()

    def start(self, action: Action) -> asyncio.Task[None]:
        task = self._tasks.create_task(self.attempt(action))
        # Quitting may cancel the task unbegun, and Python would warn of the unawaited action.
        task.add_done_callback(lambda _: action.close())
        return task

    async def attempt(self, action: Action) -> None:
        """Carry out `action`, and tell the user if it is refused."""
        try:
            await action
        except (Replaced, BadServer):
            raise
        except ConnectionLost:
            self.console.tell(Line("The link broke, so that may not have arrived.", "problem"))
        except EightsError as error:
            self.console.tell(Line(sentence(printable(str(error))), "problem"))

    @property
    def can_move(self) -> bool:
        return bool(self.scene.legal) and self.scene.moment != self._answered

    def move(self, move: Move, *, keep_drawing: bool = False) -> Action:
        """Answer the scene now shown. From this call on, that scene takes no second move."""
        self._answered, self._keeps_drawing = self.scene.moment, keep_drawing
        self.show(replace(self.scene, picking=None))
        return self._send(move, self.scene)

    async def _send(self, move: Move, scene: Scene) -> None:
        try:
            await self.client.move(move, scene.progress.seq if scene.progress else 0)
        except EightsError:
            if self._answered == scene.moment:
                self._answered, self._keeps_drawing = None, False
                self._changed.set()
            raise

    async def catch_up(self) -> None:
        """Wait until what the client already knows has been told, and a run of draws is done."""
        await self._until(lambda: not self._keeps_drawing)
        await self._until(lambda: self.scene.table is self.client.table)
        await self._until(lambda: self.scene.progress is self.client.progress)

    async def wait_for_turn(self) -> None:
        """Wait until the user has a move to make, or no turn can come without their doing."""

        def is_due() -> bool:
            scene = self.scene
            if scene.table is None or scene.seat is None:
                return True
            if scene.table.state == "waiting":
                return scene.is_host
            return not scene.awaits_result or (self.can_move and scene.connected)

        await self._until(is_due)

    async def _until(self, is_so: Callable[[], bool]) -> None:
        while not is_so():
            self._changed.clear()
            await self._changed.wait()

    def say_goodbye(self) -> None:
        table = self.scene.table
        if table is None or table.seat is None:
            return
        if not self.scene.solo:
            kept = f"Your seat at table {table.code} is kept: the same `eights join` returns to it."
            self.console.tell(Line(kept))
        elif self.scene.is_playing:
            self.console.tell(Line("The match is saved: `eights play --resume` goes on with it."))

    async def follow_news(self) -> None:
        async for news in self.client:
            self._take(news)
            if isinstance(news, Progress | TableInfo | Left):
                self._tell_next_step()
        raise Quit

    def _take(self, news: News) -> None:
        match news:
            case Progress():
                self._take_progress(news)
            case TableInfo():
                self._take_table(news)
            case Chat():
                self.console.tell(tabletalk.chat_line(self.scene, news))
            case Notice() if not self._is_setting_up:
                self.console.tell(Line(news.text, "notice"))
            # A server that cannot store says so at each retry.
            case Error() if self._error_told != (news, self.scene.moment):
                self._error_told = news, self.scene.moment
                self.console.tell(Line(sentence(news.message), "problem"))
            case Left():
                self._keeps_drawing = False
                self.show(replace(self.scene, table=None, progress=None, picking=None))
                self.console.tell(Line(sentence(news.message), "notice"))
                if self.scene.solo:
                    raise Quit
            case Disconnected():
                self.show(replace(self.scene, connected=False))
                lost = f"Disconnected: {printable(news.reason)}. Trying to reconnect..."
                self.console.tell(Line(lost, "problem"))
            case Reconnected():
                self._is_catching_up = self.scene.is_playing
                self.show(replace(self.scene, connected=True))
                self.console.tell(Line("Reconnected.", "notice"))

    def _take_table(self, table: TableInfo) -> None:
        before = self.scene.table
        scene = replace(self.scene, table=table)
        if before and before.turn_clock != table.turn_clock:
            scene = replace(scene, turn_began=time.monotonic())
        is_same_match = before and (before.code, before.match) == (table.code, table.match)
        if not is_same_match or table.state == "waiting":
            scene = replace(scene, progress=None, picking=None)
            self._keeps_drawing = False
        self.show(scene)
        if self._is_setting_up:
            return
        if before is None or before.code != table.code:
            self._is_catching_up = scene.is_playing
            role = "watch" if table.seat is None else "sit at"
            self.console.tell(Line(f"You {role} table {table.code}.", "strong"))
            self._tell_unless_shown(*tabletalk.describe_table(scene, table))
        else:
            self.console.tell(*tabletalk.table_changes(scene, before, table))
            if self._is_catching_up and table.host is not None and table.host != before.host:
                self.console.tell(Line(f"{scene.does([table.host], 'are')} now the host."))

    def _take_progress(self, progress: Progress) -> None:
        was = self.scene
        scene = replace(was, progress=progress)
        has_moved = scene.moment != was.moment
        last = progress.events[-1] if progress.events else None
        is_same_turn = isinstance(last, Drew) and last.seat == progress.position.turn
        if has_moved:
            began = was.turn_began if is_same_turn else time.monotonic()
            began = None if self._is_catching_up else began
            scene = replace(scene, picking=None, turn_began=began)
            self._answered = None
            self._keeps_drawing &= is_same_turn and progress.legal == (DRAW,)
        self._is_catching_up = False
        self.show(scene)
        if was.progress is None:
            self._introduce_match(progress)
        self._tell_missed_hands(was.progress, progress)
        self._narrate(progress)
        if not self.can_move:
            if scene.hand and isinstance(last, Dealt):
                self._tell_unless_shown(own_cards(scene))
            return
        if self._keeps_drawing:
            self.start(self.move(DRAW, keep_drawing=True))
        elif progress.legal == (PASS,) and has_moved:
            self.start(self.move(PASS))
        else:
            self._tell_unless_shown(*describe_hand(scene, progress))
            if self.rings and not (is_same_turn and was.legal):
                self.console.ring()

    def _introduce_match(self, progress: Progress) -> None:
        self._is_setting_up = False
        self._narrator = Narrator()
        scene = self.scene
        others = [side for side in scene.sides if scene.seat not in side]
        if scene.seat is None:
            is_duel = len(others) == 2
            who = (
                " against ".join(map(scene.names, others)) if is_duel else scene.names(scene.seats)
            )
        else:
            own = [scene.seat] if scene.partner is None else [scene.seat, scene.partner]
            who = f"{scene.names(own)} against {scene.names(s for side in others for s in side)}"
        self.console.tell(
            BLANK,
            Line(f"Crazy Eights, {rules_title(progress.table.rules)}: {who}.", "strong"),
            Line("Type help for the commands, or rules for how to play."),
        )
        if clock := progress.table.turn_clock:
            self.console.tell(
                Line(f"A house bot plays any turn that takes over {clock:g} seconds.")
            )

    def _tell_missed_hands(self, before: Progress | None, progress: Progress) -> None:
        """Whoever arrives or returns in a later hand gets the sheet that they did not see."""
        was_scored = before is not None and before.position.turn is None
        seen = before.hand_number - (not was_scored) if before else 0
        missed = progress.hand_number - 1 - seen
        if missed > 0:
            self.console.tell(Line(f"You missed the end of {counted(missed, 'hand')}.", "notice"))
            if progress.position.turn is not None:  # Else the sheet follows this hand's result.
                self.console.tell_scores(self.scene)

    def _narrate(self, progress: Progress) -> None:
        scene, tell = self.scene, self.console.tell
        tell(*self._narrator.narrate(scene, progress, keeps_drawing=self._keeps_drawing))
        if any(isinstance(event, HandOver | MatchOver) for event in progress.events):
            self.console.tell_scores(scene)
        if progress.events and isinstance(end := progress.events[-1], MatchOver):
            tell(match_result(scene, end))

    def _tell_next_step(self) -> None:
        step = (
            ""
            if self._is_setting_up or self.scene.awaits_result
            else tabletalk.next_step(self.scene)
        )
        if step and step != self._step_told:
            self._tell_unless_shown(Line(step))
        self._step_told = step

    def _tell_unless_shown(self, *lines: Line) -> None:
        if not self.console.is_live:
            self.console.tell(*lines)
