"""Plays one match between bots. Its outcome depends only on the schedule and its place there."""

import asyncio
import inspect
import random
from bdb import BdbQuit
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from time import perf_counter
from traceback import walk_tb
from typing import NamedTuple

from eights_arena.entrants import Entrant, HouseBot
from eights_arena.schedule import Schedule, ScheduledMatch
from eights_protocol.bot_interface import BOT_ERRORS, BotFailed, Callbacks, Result, checked_move
from eights_protocol.game.cards import Card, shuffler
from eights_protocol.game.events import HandOver
from eights_protocol.game.match import Match
from eights_protocol.game.record import RECORD_FORMAT, HandRecord, Record
from eights_protocol.game.view import View


class Forfeit(NamedTuple):
    entrant: int
    report: str


@dataclass(frozen=True)
class Outcome:
    """Every tuple but `winners` is by seat."""

    scheduled: ScheduledMatch
    winners: tuple[int, ...]
    hands: int
    hands_won: tuple[int, ...]
    points: tuple[int, ...]  # Each hand's once, however many Hollywood games it entered.
    moves: tuple[int, ...]
    seconds: tuple[float, ...]  # Spent in `choose`.
    forfeit: Forfeit | None
    record: Record | None


def play_match(schedule: Schedule, scheduled: ScheduledMatch) -> Outcome:
    # Apart from the decks' seed, so the generator that bots can read tells nothing of the cards.
    random.seed(f"{schedule.seed} bots {scheduled.number}")
    with closing(asyncio.Runner()) as runner:  # Makes a loop only if a bot is async.
        return _MatchRunner(schedule, scheduled, runner).play()


def _make(entrant: Entrant) -> Callbacks:
    before = random.getstate()
    try:
        bot = entrant.make()
    except BotFailed as failure:
        _end_run_if_debugger_quit(failure)
        raise
    if not isinstance(bot, HouseBot):
        # A `random.seed(42)` at the top of a file would give every match and seat the same luck.
        random.setstate(before)
    return Callbacks.of(bot)


def _end_run_if_debugger_quit(failure: BotFailed) -> None:
    cause = failure.__cause__
    # From Python 3.14, pdb quits by calling sys.exit, just as a failing bot might.
    is_pdb_exit = isinstance(cause, SystemExit) and any(
        frame.f_globals.get("__name__") == "pdb" for frame, _ in walk_tb(cause.__traceback__)
    )
    if is_pdb_exit or isinstance(cause, BdbQuit):
        raise BdbQuit from None


class _RecordingShuffler:
    """Seeds each hand afresh, so a reshuffle in one rotation cannot change its later decks."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self.hands: list[HandRecord] = []
        self.begin_hand()

    def begin_hand(self) -> None:
        self.hands.append(HandRecord(deck=[], moves=[]))
        self._shuffle = shuffler(random.Random(f"{self._seed} hand {len(self.hands)}"))

    def shuffle(self, cards: Sequence[Card]) -> Sequence[Card]:
        shuffled, hand = self._shuffle(cards), self.hands[-1]
        if hand.deck:
            hand.reshuffles.append(list(map(str, shuffled)))
        else:
            hand.deck = list(map(str, shuffled))
        return shuffled


class _MatchRunner:
    def __init__(
        self, schedule: Schedule, scheduled: ScheduledMatch, runner: asyncio.Runner
    ) -> None:
        self._schedule = schedule
        self._scheduled = scheduled
        self._runner = runner
        self._names = tuple(schedule.names[entrant] for entrant in scheduled.lineup)
        self._bots = [_make(schedule.entrants[entrant]) for entrant in scheduled.lineup]
        self._listeners = [(s, bot.on_event) for s, bot in enumerate(self._bots) if bot.on_event]
        self._shuffler = _RecordingShuffler(f"{schedule.seed} deal {scheduled.deal}")
        players = schedule.players
        self._match = Match(
            schedule.rules, players, scheduled.deal % players, self._shuffler.shuffle
        )
        self._events_told = 0
        self._acting = 0  # The seat whose code ran last, and so the one to blame.
        self._forfeit: Forfeit | None = None
        self._hands = 0
        self._points = [0] * players
        self._moves = [0] * players
        self._seconds = [0.0] * players

    def play(self) -> Outcome:
        try:
            self._tell_events()
            while not self._match.over:
                self._advance()
                self._tell_events()
        except BotFailed as failure:
            self._blame(failure)
        self._tell_results()
        return Outcome(
            scheduled=self._scheduled,
            winners=self._winners(),
            hands=self._hands,
            hands_won=self._match.sheet.hands_won,
            points=tuple(self._points),
            moves=tuple(self._moves),
            seconds=tuple(self._seconds),
            forfeit=self._forfeit,
            record=self._record() if self._schedule.keep_records else None,
        )

    def _advance(self) -> None:
        if not self._match.hand.over:
            self._play_move(self._match.hand.turn)
        elif self._hands == self._schedule.hand_limit:
            self._match.stop()
        else:
            self._shuffler.begin_hand()
            self._match.deal()
            self._events_told = 0

    def _play_move(self, seat: int) -> None:
        hand, view = self._match.hand, self._match.view(seat)
        began = perf_counter()
        answer = self._call(view, self._bots[seat].choose, view)
        self._seconds[seat] += perf_counter() - began
        self._moves[seat] += 1
        move = checked_move(self._names[seat], answer, view)
        self._match.play(move)
        self._shuffler.hands[-1].moves.append(str(move))
        if hand.over:
            scored = next(event for event in reversed(hand.events) if isinstance(event, HandOver))
            self._points = [sum(pair) for pair in zip(self._points, scored.points, strict=True)]
            self._hands += 1

    def _tell_events(self) -> None:
        events = self._match.hand.events
        for seat, on_event in self._listeners:
            view = self._match.view(seat)
            for event in events[self._events_told :]:
                self._call(view, on_event, event, view)
        self._events_told = len(events)

    def _tell_results(self) -> None:
        winners, stopped = self._winners(), bool(self._match.sheet.running)
        for seat, bot in enumerate(self._bots):
            if bot.on_result:
                result = Result(seat, self._names, winners, self._match.sheet, stopped)
                try:
                    self._call(self._match.view(seat), bot.on_result, result)
                except BotFailed as failure:
                    self._blame(failure)

    def _call(self, view: View, function: Callable[..., object], *arguments: object) -> object:
        self._acting = view.seat
        try:
            answer = function(*arguments)
            if not isinstance(answer, str) and inspect.isawaitable(answer):
                return self._runner.run(_awaited(answer))
        except (*BOT_ERRORS, asyncio.CancelledError) as error:
            raise BotFailed.raised(self._names[view.seat], error, view) from error
        return answer

    def _blame(self, failure: BotFailed) -> None:
        _end_run_if_debugger_quit(failure)
        self._forfeit = self._forfeit or Forfeit(
            self._scheduled.lineup[self._acting], failure.report
        )

    def _winners(self) -> tuple[int, ...]:
        """After a forfeit, the sides without that bot share the match."""
        if self._forfeit is None:
            return self._match.winners
        lineup, side = self._scheduled.lineup, self._schedule.rules.side
        return tuple(
            seat
            for seat in range(len(lineup))
            if all(lineup[member] != self._forfeit.entrant for member in side(seat))
        )

    def _record(self) -> Record:
        """A forfeited match stays unfinished, at the position in which the bot failed."""
        return Record(
            format=RECORD_FORMAT,
            rules=self._schedule.rules.as_options(),
            players=list(self._names),
            dealer=self._match.first_dealer,
            hands=self._shuffler.hands,
            stopped=self._match.over and bool(self._match.sheet.running),
        )


async def _awaited(answer: Awaitable[object]) -> object:
    return await answer
