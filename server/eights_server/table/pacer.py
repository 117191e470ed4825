"""What a table does by itself: the next deal, house bots' moves, the turn clock, and hints."""

from collections.abc import Callable
from functools import partial
from math import inf
from random import Random
from typing import TYPE_CHECKING

from eights_protocol.error_codes import Code, Refusal
from eights_protocol.game.cards import Move
from eights_protocol.game.match import Match
from eights_protocol.messages.replies import Hint, Notice
from eights_protocol.messages.requests import RequestId
from eights_server import bots
from eights_server.net.session import Session
from eights_server.table.house import Thought
from eights_server.table.seating import STAND_IN_LEVEL

if TYPE_CHECKING:
    from eights_server.table.table import Table

# Multiples of the table's pace.
BETWEEN_HANDS = 5  # Time to read the sheet.
AFTER_A_DRAW = 0.25  # A run of draws reads as one turn.

LONGEST_ALARM = 2.0  # An alarm is never taken back, so distant ones would pile up.
OWNERLESS_PACE = 0.01  # House bots with only spectators would otherwise spin a core.


class Pacer:
    """Keeps one alarm a table. A deadline that moves later leaves the alarm to ring for nothing,
    so a move costs no timer."""

    __slots__ = ("_alarm", "_due", "_overdue", "_table", "_thinking", "_turn_began", "_updated")

    def __init__(self, table: "Table") -> None:
        self._table = table
        self._due = self._alarm = inf
        self._thinking = False  # One job a table, so no table can crowd the others out.
        self.restart_clocks()

    def restart_clocks(self) -> None:
        self._updated = self._turn_began = self._table.house.clock()
        self._overdue = False

    def after_update(self) -> None:
        table = self._table
        match = table.dealer.match
        assert match
        self._updated = table.house.clock()
        if not match.hand.drawn_this_turn:
            self._turn_began, self._overdue = self._updated, False
        if match.winners:
            table.show()
        self.plan()

    def plan(self) -> None:
        self._due = self._next_step_time()
        if self._due < self._alarm:
            alarm = min(self._due, self._table.house.clock() + LONGEST_ALARM)
            if alarm < self._alarm:
                self._alarm = alarm
                self._table.registry.wake_at(self._table.id, alarm)

    def wake(self, alarm: float) -> None:
        if alarm != self._alarm:
            return  # An earlier alarm has taken its place.
        self._alarm = inf
        if self._due <= self._table.house.clock():
            self._step(self._table.dealer.running_match())
        self.plan()

    def hint(self, session: Session, request: RequestId) -> None:
        """Answer `request` once the strongest house bot has thought."""
        table = self._table
        match, seq = table.dealer.running_match(), table.dealer.seq
        if not table.settings.hints:
            raise Refusal(Code.NO_HINT, "the host has turned hints off")
        if match.hand.over or table.seating.seats[match.hand.turn].session is not session:
            raise Refusal(Code.NOT_YOUR_TURN, "a hint is for your own turn")
        if self._thinking:
            raise Refusal(Code.NO_HINT, "the house bot is still thinking; ask again in a moment")

        def answer(advice: tuple[Move, str] | None) -> None:
            if advice:
                table.house.post.send(session, Hint(seq, *advice))
            refusal = None if advice else Refusal(Code.NO_HINT, "the house bot found no hint")
            table.house.post.answer(session, request, refusal)

        # Seeded by the position, so that asking twice gives the same advice.
        self._think(partial(bots.advise, match.view(match.hand.turn), Random(seq)), answer)

    def _next_step_time(self) -> float:
        table = self._table
        match, settings = table.dealer.match, table.settings
        if match is None or match.winners or table.paused or table.closed:
            return inf
        hand = match.hand
        if not hand.legal:
            return self._updated + BETWEEN_HANDS * settings.pace
        level = table.seating.seats[hand.turn].bot
        if level or self._overdue:
            if self._thinking and level in bots.SLOW_LEVELS:
                return inf
            pace = settings.pace or (0 if table.seating.has_owners else OWNERLESS_PACE)
            return self._updated + pace * (AFTER_A_DRAW if hand.drawn_this_turn else 1)
        return self._turn_began + settings.turn_clock if settings.turn_clock else inf

    def _step(self, match: Match) -> None:
        table = self._table
        if match.hand.over:
            table.keep_promises()
            match.deal()
            table.dealer.open_hand()
            self.after_update()
            return
        seat = table.seating.seats[match.hand.turn]
        if seat.bot is None and not self._overdue:
            self._overdue = True
            news = "out of time; a house bot plays this turn"
            table.dealer.announce(f"{seat.name} is {news}", but_not=seat.session)
            if seat.session:
                table.house.post.send(seat.session, Notice(f"You are {news}"))
        level, view = seat.bot or STAND_IN_LEVEL, match.view(match.hand.turn)
        if level in bots.SLOW_LEVELS and len(view.legal) > 1:
            rng = Random(table.house.lots.getrandbits(64))
            play = partial(self._play_thought, match, table.dealer.seq)
            self._think(partial(bots.choose, level, view, rng), play)
        else:
            self._play(match, bots.choose(level, view, table.house.lots))

    def _play_thought(self, match: Match, seq: int, move: Move | None) -> None:
        table = self._table
        if table.closed or table.paused or table.dealer.seq != seq:
            return
        view = match.view(match.hand.turn)
        self._play(match, move or bots.choose(STAND_IN_LEVEL, view, table.house.lots))

    def _play(self, match: Match, move: Move) -> None:
        self._table.dealer.play(match, move)
        self.after_update()

    def _think(self, job: Callable[[], Thought], then: Callable[[Thought | None], None]) -> None:
        table = self._table

        def finish(thought: Thought | None) -> None:
            self._thinking = False
            then(thought)
            self.plan()

        self._thinking = True
        table.house.think(job, lambda t: table.registry.guarded(table.id, partial(finish, t)))
