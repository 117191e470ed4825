"""The link between a match and the user's bot in one of its seats.

Waking another process costs more than a simple bot's move, so a bot is woken as seldom as can be.
Its updates wait for its turn. A hosted bot's updates also wait while it has only one legal move,
which is two turns in three. It is asked for those moves later, in order, and must still give them.
Without that, simple bots need 1.7 times the CPU.
"""

import asyncio
import random
from bdb import BdbQuit
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import perf_counter

from msgspec import Struct

from eights_arena.entrants.python_loading import BotLoader, is_debugger_exit
from eights_arena.entrants.sources import PythonCode
from eights_arena.processes.bot_process import BotProcess, ProcessFailed, TimedOut
from eights_protocol.bot_interface import Bot, BotFailed, Callbacks, PythonBot, checked_move
from eights_protocol.game.cards import Card, Move
from eights_protocol.game.match import Match
from eights_protocol.messages.progress import Progress, advance
from eights_protocol.messages.replies import TableInfo, Update
from eights_protocol.messages.updates import UpdateFeed


class SeatChannel:
    def __init__(self, name: str, bot: "SeatedBot", seat: int, match: Match) -> None:
        self.bot = bot
        self.seat = seat
        self.drawn: Sequence[Card] = ()  # For its next update.
        self.seconds = 0.0
        self.last_asked = 0  # How many moves had been made at the last turn that it was asked.
        self._name = name
        self._match = match
        self._updates: list[Update] = []
        self._forced: list[tuple[int, Move]] = []  # Played for it, each after that many moves.
        self._feed = UpdateFeed()

    def add_update(self) -> None:
        """Queue whatever has happened in this hand since the last update."""
        hand, seat = self._match.hand, self.seat
        if self._feed.has_news(hand):
            self._updates += self._feed.take(hand, [seat], seat, self.drawn)
            self.drawn = ()

    def choose(self, moves_made: int) -> Move:
        """Its move now. A BotFailed may be about an earlier turn, which `last_asked` gives."""
        self.add_update()
        legal = self._match.hand.legal
        if len(legal) == 1 and self.bot.can_answer_late:
            self._forced.append((moves_made, legal[0]))
            return legal[0]
        self.last_asked = moves_made
        began, is_timed = perf_counter(), not self.bot.is_starting
        answers = self._ask(more=1)
        self.last_asked = moves_made
        answer = next(answers)
        self.seconds += is_timed * (perf_counter() - began)
        if answer in legal:
            return Move(answer)
        return checked_move(self._name, answer, self._match.view(self.seat))

    def catch_up(self) -> None:
        """Ask for the forced moves that it has still to give."""
        if self._forced:
            began = perf_counter()
            self._ask(more=0)
            self.seconds += perf_counter() - began

    def finish(self, moves_made: int) -> None:
        self.last_asked = moves_made
        self.add_update()
        self.bot.finish(self._updates)

    def _ask(self, more: int) -> Iterator[str]:
        """Checks the answers that are known beforehand, and leaves `more` to be read."""
        updates, forced, self._updates, self._forced = self._updates, self._forced, [], []
        if forced:
            self.last_asked = forced[0][0]
        answers = self.bot.ask(updates, len(forced) + more)
        for self.last_asked, move in forced:
            if next(answers) != move:
                raise BotFailed.because(self._name, f"did not play {move}, its only legal move")
        return answers


class InOwnProcess:
    """A bot in the process that `take` gives, which has not seen this match's cards."""

    def __init__(self, take: Callable[..., BotProcess], table: TableInfo, seed: int) -> None:
        self._take = take
        self._process = take()
        self._process.load(seed)
        # If it does not, one update may stand for all that happened since its last turn.
        self.hears_events = self._process.hears_events
        self.can_answer_late = self._process.is_hosted  # It may be sent more before it answers.
        self.is_starting = self._process.start_seconds is None  # Its first move is then not timed.
        self._table: TableInfo | None = table  # Until it has been sent.

    def ask(self, updates: Sequence[Update], questions: int) -> Iterator[str]:
        """Its answer to each of the updates that have legal moves."""
        messages: Sequence[Struct] = updates
        if self._table:
            messages, self._table = [self._table, *updates], None
            was_starting, self.is_starting = self.is_starting, False
            if not (self._process.is_hosted or was_starting):
                if move := self._try_used_program(messages, updates[-1].legal):
                    return iter([move])
                self._process.stop()
                self._process = self._take(new=True)
        return self._process.ask(messages, questions)

    def finish(self, updates: Sequence[Update]) -> None:
        """The last of `updates` ends the match."""
        if not self._process.is_stopped:
            self._process.send([self._table, *updates] if self._table else updates)
            self._process.flush()

    def discard(self) -> None:
        """After a forfeit, a program needs a new process. A hosted bot is loaded again anyway."""
        if not self._process.is_hosted:
            self._process.stop()

    def _try_used_program(self, messages: Sequence[Struct], legal: Sequence[Move]) -> Move | None:
        """None if it exited or printed after its last match, which must not cost it this one."""
        try:
            move = Move(next(self._process.ask(messages, 1)))
        except TimedOut:
            raise
        except ProcessFailed:
            return None
        return move if move in legal else None


class InThisProcess:
    """The same for a debugger. The bot has its own modules and `random`, but no limits."""

    is_starting = can_answer_late = False

    def __init__(
        self, name: str, bot: PythonCode | Callable[[], Bot], table: TableInfo, seed: int
    ) -> None:
        self._loader: AbstractContextManager[None] = nullcontext()
        self._random_state = random.Random(seed).getstate()
        if isinstance(bot, PythonCode):
            self._loader = loader = BotLoader(bot)
            with self._running():
                callbacks = loader.load(name)
        else:
            with self._running():
                callbacks = Callbacks.of(bot())
        self._random_state = random.Random(seed + 1).getstate()  # As python_host.py seeds it.
        self._runner = asyncio.Runner()  # It makes a loop only if the bot is async.
        self._bot = PythonBot(name, callbacks, self._runner.run)
        self._table = table
        self._progress: Progress | None = None
        self.hears_events = self._bot.hears_events

    def ask(self, updates: Sequence[Update], questions: int) -> Iterator[str]:
        moves = []
        with self._running():
            for update in updates:
                self._progress = advance(self._progress, self._table, update)
                moves.append(self._bot.answer(self._progress))
        yield from filter(None, moves)

    def finish(self, updates: Sequence[Update]) -> None:
        try:
            list(self.ask(updates, 0))
        finally:
            self._runner.close()

    def discard(self) -> None:
        pass

    @contextmanager
    def _running(self) -> Iterator[None]:
        callers_state = random.getstate()
        random.setstate(self._random_state)
        try:
            with self._loader:
                yield
        except BotFailed as failure:
            if is_debugger_exit(failure):
                raise BdbQuit from None
            raise
        finally:
            self._random_state = random.getstate()
            random.setstate(callers_state)


SeatedBot = InOwnProcess | InThisProcess  # Their `ask` and `finish` may raise BotFailed.
