"""Plays one match between bots. Its outcome depends only on the schedule and its place there.

House bots are called directly. Any other bot is given only its seat's messages.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from time import perf_counter
from typing import NamedTuple

from eights_arena.house_bots import HouseBot
from eights_arena.matches.schedule import Schedule, ScheduledMatch
from eights_arena.matches.seat_channel import SeatChannel, SeatedBot
from eights_protocol.bot_interface import BotFailed
from eights_protocol.game.cards import Card, Move, Shuffler, shuffler
from eights_protocol.game.events import HandOver, MatchOver
from eights_protocol.game.match import Match
from eights_protocol.game.record import RECORD_FORMAT, Forfeit, HandRecord, Record
from eights_protocol.game.view import View

MAX_REASON_LENGTH = 200


class ForfeitReport(NamedTuple):
    entrant: int
    seat: int
    reason: str  # One line, as in "it raised KeyError".
    report: str  # All that its author needs.


@dataclass(frozen=True)
class Outcome:
    """Every tuple but `winners` is by seat."""

    scheduled: ScheduledMatch
    winners: tuple[int, ...]
    hands: int
    hands_won: tuple[int, ...]
    hands_dealt: tuple[int, ...]  # Fewer than `hands` for a seat that was knocked out.
    points: tuple[int, ...]  # Each hand's once, however many Hollywood games it entered.
    totals: tuple[int, ...]  # As the score sheet ended.
    moves: tuple[int, ...]
    seconds: tuple[float, ...]  # Spent waiting for those moves.
    forfeit: ForfeitReport | None
    record: Record | None


def reason_for(name: str, failure: BotFailed) -> str:
    return f"it {failure.summary.removeprefix(f'{name} ')}"[:MAX_REASON_LENGTH]


class _Failure(NamedTuple):
    moves_made: int
    seat: int
    error: BotFailed


class MatchRunner:
    def __init__(self, schedule: Schedule, scheduled: ScheduledMatch) -> None:
        self._schedule = schedule
        self._scheduled = scheduled
        self._names = [schedule.names[entrant] for entrant in scheduled.lineup]
        self._game = _SeededMatch(schedule, scheduled)
        self._house_bots: dict[int, Callable[[View], Move]] = {}
        self._channels: dict[int, SeatChannel] = {}
        self._listeners: list[SeatChannel] = []  # Those that get an update for every move.
        self._failure: _Failure | None = None  # The earliest in the match.
        self._seconds = [0.0] * schedule.players

    def play(self, seat_bot: Callable[[int], SeatedBot]) -> Outcome:
        """`seat_bot` loads the user's bot that has a seat."""
        self._seat_everyone(seat_bot)
        game, match = self._game, self._game.match
        while not (self._failure or match.winners):
            for listener in self._listeners:
                listener.add_update()
            if match.hand.legal:
                self._play_move(match.hand.turn)
            elif game.hands == self._schedule.hand_limit:
                match.stop()
            else:
                game.deal()
        self._catch_up()
        failure_in_play = self._failure
        self._tell_the_end()
        if failure_in_play:
            self._go_back(failure_in_play.moves_made)
        return self._outcome()

    def _seat_everyone(self, seat_bot: Callable[[int], SeatedBot]) -> None:
        seeds = Random(f"{self._schedule.seed} bots {self._scheduled.number}")
        for seat, entrant in enumerate(self._scheduled.lineup):
            if isinstance(source := self._schedule.entrants[entrant].bot, HouseBot):
                self._house_bots[seat] = partial(source, rng=Random(seeds.getrandbits(64)))
                continue
            try:
                bot = seat_bot(seat)
            except BotFailed as error:
                self._failure = _Failure(0, seat, error)
                return
            self._channels[seat] = SeatChannel(self._names[seat], bot, seat, self._game.match)
        self._listeners = [one for one in self._channels.values() if one.bot.hears_events]

    def _play_move(self, seat: int) -> None:
        game = self._game
        if house_bot := self._house_bots.get(seat):
            legal, began = game.match.hand.legal, perf_counter()
            # Building a view takes a simple level longer than choosing from it.
            move = legal[0] if len(legal) == 1 else house_bot(game.match.view(seat))
            self._seconds[seat] += perf_counter() - began
            game.play(move)
            return
        channel = self._channels[seat]
        try:
            move = channel.choose(len(game.history))
        except BotFailed as error:
            self._blame(channel, error)
        else:
            channel.drawn = game.play(move)

    def _catch_up(self) -> None:
        for channel in self._channels.values():
            try:
                channel.catch_up()
            except BotFailed as error:
                self._blame(channel, error)
            self._seconds[channel.seat] = channel.seconds

    def _tell_the_end(self) -> None:
        match = self._game.match
        if self._failure:
            if not match.over:
                match.stop()
            match.hand.events[-1] = MatchOver(self._winners(), True, match.sheet)
        for channel in self._channels.values():
            try:
                channel.finish(len(self._game.history))
            except BotFailed as error:
                self._blame(channel, error)

    def _blame(self, channel: SeatChannel, error: BotFailed) -> None:
        channel.bot.discard()
        if self._failure is None or channel.last_asked < self._failure.moves_made:
            self._failure = _Failure(channel.last_asked, channel.seat, error)

    def _go_back(self, moves_made: int) -> None:
        """Go back to the turn at which a bot failed, which a late answer may show only later."""
        moves = self._game.history[:moves_made]
        self._game = game = _SeededMatch(self._schedule, self._scheduled)
        for move in moves:
            game.play(move)
            if game.match.hand.over:
                game.deal()

    def _winners(self) -> tuple[int, ...]:
        """After a forfeit, the sides without that bot share the match."""
        if self._failure is None:
            return self._game.match.winners
        lineup, side = self._scheduled.lineup, self._schedule.rules.side
        return tuple(
            seat
            for seat in range(len(lineup))
            if all(lineup[member] != lineup[self._failure.seat] for member in side(seat))
        )

    def _outcome(self) -> Outcome:
        game, forfeit = self._game, None
        if self._failure:
            _, seat, error = self._failure
            if seat in self._channels and (view := game.match.view(seat)).legal:
                error = error.at(view)
            reason = reason_for(self._names[seat], error)
            forfeit = ForfeitReport(self._scheduled.lineup[seat], seat, reason, error.report)
        out_after = game.match.sheet.out_after or (0,) * game.match.players
        return Outcome(
            scheduled=self._scheduled,
            winners=self._winners(),
            hands=game.hands,
            hands_won=game.match.sheet.hands_won,
            hands_dealt=tuple(hand or game.hands for hand in out_after),
            points=tuple(game.points),
            totals=game.match.sheet.totals,
            moves=tuple(game.moves),
            seconds=tuple(self._seconds),
            forfeit=forfeit,
            record=self._record(forfeit) if self._schedule.keep_records else None,
        )

    def _record(self, forfeit: ForfeitReport | None) -> Record:
        match = self._game.match
        return Record(
            format=RECORD_FORMAT,
            rules=self._schedule.rules.as_options(),
            players=self._names,
            dealer=match.first_dealer,
            hands=self._game.hand_records(),
            stopped=match.over and bool(match.sheet.running),
            forfeit=forfeit and Forfeit(forfeit.seat, forfeit.reason),
        )


class _DealtHand(NamedTuple):
    first_move: int
    shuffle: Shuffler
    shuffles: list[Sequence[Card]]  # The deck, and then each reshuffle.


class _SeededMatch:
    """The cards of one scheduled match, with the counts and the record of what is played."""

    def __init__(self, schedule: Schedule, scheduled: ScheduledMatch) -> None:
        players = schedule.players
        self.history: list[Move] = []
        self.hands = 0  # Finished ones.
        self.points = [0] * players
        self.moves = [0] * players
        self._seed = schedule.decks(scheduled)
        self._dealt: list[_DealtHand] = []
        self._begin_hand()
        self.match = Match(schedule.rules, players, scheduled.deal % players, self._shuffle)

    def deal(self) -> None:
        self._begin_hand()
        self.match.deal()

    def play(self, move: Move) -> Sequence[Card]:
        hand = self.match.hand
        self.moves[hand.turn] += 1
        self.history.append(move)
        drawn = self.match.play(move)
        if not hand.legal:
            scored = next(event for event in reversed(hand.events) if isinstance(event, HandOver))
            self.points = [sum(pair) for pair in zip(self.points, scored.points, strict=True)]
            self.hands += 1
        return drawn

    def hand_records(self) -> list[HandRecord]:
        records, ends = [], [hand.first_move for hand in self._dealt[1:]]
        for hand, end in zip(self._dealt, [*ends, len(self.history)], strict=True):
            deck, *reshuffles = (list(map(str, cards)) for cards in hand.shuffles)
            moves = list(map(str, self.history[hand.first_move : end]))
            records.append(HandRecord(deck=deck, reshuffles=reshuffles, moves=moves))
        return records

    def _begin_hand(self) -> None:
        """Seeds each hand afresh, so a reshuffle in one rotation cannot change its later decks."""
        shuffle = shuffler(Random(f"{self._seed} hand {len(self._dealt) + 1}"))
        self._dealt.append(_DealtHand(len(self.history), shuffle, []))

    def _shuffle(self, cards: Sequence[Card]) -> Sequence[Card]:
        hand = self._dealt[-1]
        hand.shuffles.append(hand.shuffle(cards))
        return hand.shuffles[-1]
