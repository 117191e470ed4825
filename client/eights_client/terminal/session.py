"""Keeps the screen in step with the news, tells what happens, and makes the moves."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace

from eights_client.client import Client
from eights_client.errors import BadServer, ConnectionLost, Replaced
from eights_client.match_progress import Progress
from eights_client.reconnecting import Disconnected, News, Reconnected
from eights_client.terminal import instructions
from eights_client.terminal.console import Console, Quit
from eights_client.terminal.person_input import possible_gifts
from eights_client.terminal.screen_state import ScreenState
from eights_client.text import table_in_words
from eights_client.text.english import sentence
from eights_client.text.line import BLANK, Line
from eights_client.text.live_narration import LiveNarrator, missed_hands
from eights_client.text.position_in_words import own_cards
from eights_client.text.results_in_words import match_result
from eights_client.text.rules_in_words import explain_turn_clock
from eights_protocol.errors import EightsError
from eights_protocol.game.cards import DRAW, PASS, Move
from eights_protocol.game.events import Dealt, Drew, HandOver, MatchOver, MissedCall
from eights_protocol.game.options import missing_cards
from eights_protocol.messages.replies import Chat, Error, Left, Notice, TableInfo
from eights_protocol.safe_text import printable

Action = Coroutine[object, None, None]


class Session:
    def __init__(
        self, client: Client, console: Console, tasks: asyncio.TaskGroup, screen: ScreenState
    ) -> None:
        self.client = client
        self.console = console
        self.screen = screen
        self.rings = True
        self.last_line = ""
        self._tasks = tasks
        self._narrator = LiveNarrator()
        self._changed = asyncio.Event()
        self._answered: tuple[str, int] | None = None  # The update that a move is answering.
        self._keeps_drawing = False
        self._rest_of_set: tuple[Move, ...] = ()
        self._step_told = ""
        self._error_told: tuple[Error, tuple[str, int] | None] | None = None
        self._is_catching_up = False  # The next update is of a turn that began a while ago.
        self._is_setting_up = screen.solo  # How a solo table was laid is no news to its player.
        console.show(self.screen)

    def show(self, screen: ScreenState) -> None:
        self.screen = screen
        self.console.show(screen)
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
            self.console.tell(Line("The link broke, so that may not have arrived.", tone="problem"))
        except EightsError as error:
            self.console.tell(Line(sentence(printable(str(error))), tone="problem"))

    @property
    def can_move(self) -> bool:
        return bool(self.screen.legal) and self.screen.update_id != self._answered

    def move(self, move: Move, *rest_of_set: Move, keep_drawing: bool = False) -> Action:
        """Answer the update now shown. From this call on, that update takes no second move."""
        self._answered, self._keeps_drawing = self.screen.update_id, keep_drawing
        self._rest_of_set = rest_of_set
        self.show(replace(self.screen, awaiting_suit=None))
        return self._send(move, self.screen)

    async def _send(self, move: Move, screen: ScreenState) -> None:
        try:
            await self.client.move(move, screen.progress.seq if screen.progress else 0)
        except EightsError:
            if self._answered == screen.update_id:
                self._answered = None
                self._stop_moving()
                self._changed.set()
            raise

    def _stop_moving(self) -> None:
        self._keeps_drawing, self._rest_of_set = False, ()

    async def catch_up(self) -> None:
        """Wait until what the client already knows has been told, and a run of moves is done."""
        await self._until(lambda: not (self._keeps_drawing or self._rest_of_set))
        await self._until(lambda: self.screen.table is self.client.table)
        await self._until(lambda: self.screen.progress is self.client.progress)

    async def wait_for_turn(self) -> None:
        """Wait until the user has a move to make, or no turn can come without their doing."""

        def is_due() -> bool:
            screen = self.screen
            if screen.table is None or screen.seat is None:
                return True
            if screen.table.state == "waiting":
                return screen.is_host
            return not screen.awaits_result or (self.can_move and screen.connected)

        await self._until(is_due)

    async def _until(self, is_so: Callable[[], bool]) -> None:
        while not is_so():
            self._changed.clear()
            await self._changed.wait()

    def say_goodbye(self) -> None:
        table = self.screen.table
        if table is None or table.seat is None:
            return
        if not self.screen.solo:
            kept = f"Your seat at table {table.code} is kept: the same `eights join` returns to it."
            self.console.tell(Line(kept))
        elif self.screen.is_playing:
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
                self.console.tell(table_in_words.describe_chat(self.screen.table, news))
            case Notice() if not self._is_setting_up:
                self.console.tell(Line(news.text, tone="notice"))
            # A server that cannot store says so at each retry.
            case Error() if self._error_told != (news, self.screen.update_id):
                self._error_told = news, self.screen.update_id
                self.console.tell(Line(sentence(news.message), tone="problem"))
            case Left():
                self._stop_moving()
                self.show(replace(self.screen, table=None, progress=None, awaiting_suit=None))
                self.console.tell(Line(sentence(news.message), tone="notice"))
                if self.screen.solo:
                    raise Quit
            case Disconnected():
                self.show(replace(self.screen, connected=False))
                lost = f"Disconnected: {printable(news.reason)}. Trying to reconnect..."
                self.console.tell(Line(lost, tone="problem"))
            case Reconnected():
                self._is_catching_up = self.screen.is_playing
                self.show(replace(self.screen, connected=True))
                self.console.tell(Line("Reconnected.", tone="notice"))

    def _take_table(self, table: TableInfo) -> None:
        before = self.screen.table
        screen = replace(self.screen, table=table)
        if before and before.turn_clock != table.turn_clock:
            screen = replace(screen, turn_began=time.monotonic())
        is_same_match = before and (before.code, before.match) == (table.code, table.match)
        if not is_same_match or table.state == "waiting":
            screen = replace(screen, progress=None, awaiting_suit=None)
            self._stop_moving()
        self.show(screen)
        if self._is_setting_up:
            return
        if before is None or before.code != table.code:
            self._is_catching_up = screen.is_playing
            self.console.tell(table_in_words.describe_arrival(table))
            self._tell_unless_shown(*table_in_words.describe_table(table, solo=screen.solo))
            self.console.tell(*table_in_words.describe_house_rules(table))
        else:
            self._tell_changes(before, table)
        if screen.is_host and (before is None or before.rules != table.rules):
            remarks = missing_cards(table.rules)
            self.console.tell(*(Line(f"Note: {text}.", tone="problem") for text in remarks))

    def _tell_changes(self, before: TableInfo, table: TableInfo) -> None:
        tell = self.console.tell
        tell(*table_in_words.describe_changes(before, table))
        if self._is_catching_up and table.host is not None and table.host != before.host:
            tell(table_in_words.describe_new_host(table, table.host))
        if self.screen.is_host and self.screen.is_playing:
            gift = next(possible_gifts(table), None)
            if gift and not any(possible_gifts(before)):
                tell(Line(f"To seat a spectator, type give {gift}"))

    def _take_progress(self, progress: Progress) -> None:
        was = self.screen
        screen = replace(was, progress=progress)
        has_moved = screen.update_id != was.update_id
        last = progress.events[-1] if progress.events else None
        is_same_turn = isinstance(last, Drew) and last.seat == progress.position.turn
        if has_moved:
            began = was.turn_began if is_same_turn else time.monotonic()
            began = None if self._is_catching_up else began
            screen = replace(screen, awaiting_suit=None, turn_began=began)
            self._answered = None
            self._keeps_drawing &= is_same_turn and progress.legal == (DRAW,)
            if not (progress.position.in_set and set(self._rest_of_set[:1]) <= set(progress.legal)):
                self._rest_of_set = ()
        self._is_catching_up = False
        self.show(screen)
        if was.progress is None:
            self._introduce_match(progress)
        self._tell_missed_hands(was.progress, progress)
        self._narrate(progress)
        if not self.can_move:
            if screen.hand and isinstance(last, Dealt):
                self._tell_unless_shown(own_cards(screen.hand))
            return
        if self._rest_of_set:
            self.start(self.move(*self._rest_of_set))
        elif self._keeps_drawing:
            self.start(self.move(DRAW, keep_drawing=True))
        elif progress.legal == (PASS,) and has_moved:
            self.start(self.move(PASS))
        else:
            self._tell_unless_shown(*instructions.position_and_choices(screen, progress))
            if self.rings and not (was.legal and (is_same_turn or progress.position.in_set)):
                self.console.ring()

    def _introduce_match(self, progress: Progress) -> None:
        self._narrator, tell = LiveNarrator(), self.console.tell
        tell(BLANK, table_in_words.match_heading(self.screen.names))
        if self._is_setting_up:
            tell(*table_in_words.describe_house_rules(progress.table))
        self._is_setting_up = False
        if self.screen.seat is not None:
            tell(*map(Line, instructions.how_to_type(progress.table.rules)))
        tell(Line("Type help for the commands, or rules for how to play."))
        if clock := progress.table.turn_clock:
            self.console.tell(Line(explain_turn_clock(clock)))

    def _tell_missed_hands(self, before: Progress | None, progress: Progress) -> None:
        """Whoever arrives or returns in a later hand gets the sheet that they did not see."""
        if missed := missed_hands(before, progress):
            self.console.tell(missed)
            if progress.position.turn is not None:  # Else the sheet follows this hand's result.
                self.console.tell_scores(self.screen)

    def _narrate(self, progress: Progress) -> None:
        screen, tell = self.screen, self.console.tell
        lines = self._narrator.narrate(
            screen.names, progress, order=screen.order, keeps_drawing=self._keeps_drawing
        )
        tell(*lines)
        if any(isinstance(e, MissedCall) and e.seat == screen.seat for e in progress.events):
            tell(Line(instructions.how_to_call(), tone="notice"))
        if any(isinstance(event, HandOver | MatchOver) for event in progress.events):
            self.console.tell_scores(screen)
        if progress.events and isinstance(end := progress.events[-1], MatchOver):
            tell(match_result(screen.names, end))

    def _tell_next_step(self) -> None:
        step = (
            ""
            if self._is_setting_up or self.screen.awaits_result
            else instructions.between_matches(self.screen)
        )
        if step and step != self._step_told:
            self._tell_unless_shown(Line(step))
        self._step_told = step

    def _tell_unless_shown(self, *lines: Line) -> None:
        if not self.console.is_live:
            self.console.tell(*lines)
