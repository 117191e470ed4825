"""A match from its start to its end: people's moves, house bots' moves, pauses and the next deal.

It reads the seating, and of the seats it changes only who is out or still reading a result.
"""

from collections.abc import Callable, Iterable
from functools import partial
from math import inf
from random import Random

import eights_bots
from eights_bots import Advice
from eights_protocol.errors import Code, Refusal
from eights_protocol.game.cards import Move
from eights_protocol.game.events import MatchOver
from eights_protocol.game.match import Match
from eights_protocol.game.record import Role
from eights_protocol.language import tr
from eights_protocol.messages.replies import TableState
from eights_server.storage.formats import EarlyEnd, ResultNote, StoredMatch, StoredTable
from eights_server.table.credits import Credits, Departure
from eights_server.table.dealer import Dealer
from eights_server.table.output import OutputBuilder
from eights_server.table.randomness import Randomness
from eights_server.table.result_notes import note_in_words, result_notes
from eights_server.table.seating import STAND_IN_LEVEL, Seat, Seating
from eights_server.table.timers import Timers

FALLBACK_LEVEL = "normal"  # For a move whose worker failed: the strongest that is always quick.


class MatchFlow:
    def __init__(
        self,
        stored: StoredTable,
        match: StoredMatch | None,
        seating: Seating,
        out: OutputBuilder,
        randomness: Randomness,
        now: float,
    ) -> None:
        self.settings = stored.settings
        self.credits = Credits()
        self.dealer = Dealer(stored, match, seating, out, randomness, self.credits.first_name)
        self._seating = seating
        self._out = out
        self._lots = randomness.lots
        self.last_hand_caller = stored.last_hand_caller
        self.result_notes = stored.result_notes
        self.timers = Timers(now, is_paused=stored.is_paused)
        if stored.stints is None:
            self.credits.begin(seating.seats)
        else:
            is_in_hand = self.state == "playing" and not self.is_between_hands
            self.credits.restore(stored.stints, self.dealer.house_moves if is_in_hand else ())
        # The `seq` of the move being worked out. One job for each table shares the workers fairly.
        self._bot_thinks_about: int | None = None
        for index in self._seats_out():
            seating.seats[index].is_out = True

    @property
    def state(self) -> TableState:
        if self.dealer.match is None:
            return "waiting"
        return "over" if self.dealer.match.over else "playing"

    @property
    def is_between_hands(self) -> bool:
        return self.state == "playing" and self.dealer.running_match().hand.over

    @property
    def seat_on_turn(self) -> Seat:
        return self._seating.seats[self.dealer.running_match().hand.turn]

    @property
    def is_left_to_house_bots(self) -> bool:
        return all(s.is_out or not (s.owner or s.promised_to) for s in self._seating.seats)

    def next_step_at(self) -> float:
        match = self.dealer.match
        if match is None or match.winners or self._bot_thinks_about is not None:
            return inf
        return self.timers.step_due(match.hand, self._seating, self.settings)

    @property
    def has_score(self) -> bool:
        return self.state == "playing" and self.dealer.running_match().has_score

    @property
    def was_played_out(self) -> bool:
        return bool(self.dealer.match and not self.dealer.match.sheet.running)

    def time_left(self, now: float) -> float | None:
        """Seconds until a house bot plays this turn for its player, or None if no clock runs."""
        if not ((match := self.dealer.match) and match.hand.legal):
            return None
        seat, clock = self._seating.seats[match.hand.turn], self.settings.turn_clock
        if seat.is_there and not clock:
            return None
        if self.timers.is_turn_overdue or seat.bot or not self._seating.is_attended:
            return None
        return self.timers.time_left(seat, clock, now)

    def catch_up(self, keys: Iterable[str], now: float) -> None:
        for key in keys:
            self.dealer.catch_up(key, self.time_left(now))

    def hint_job(self, key: str) -> tuple[int, Callable[[], Advice]]:
        if not self.settings.hints:
            raise Refusal(Code.NO_HINT, tr("the host has turned hints off"))
        match, seq = self.dealer.running_match(), self.dealer.seq
        if match.hand.over or self._seating.seats[match.hand.turn].occupant != key:
            raise Refusal(Code.NOT_YOUR_TURN, tr("a hint is for your own turn"))
        names = [seat.name for seat in self._seating.seats]
        # Seeded by the position, so that asking twice gives the same advice.
        return seq, partial(eights_bots.advise, match.view(match.hand.turn), names, Random(seq))

    def begin(self, code: str, now: float) -> None:
        """`deal` must follow, once the table has said that a match is on."""
        self.dealer.begin_match(code, self.settings.rules)
        self.end_reading(self._seating.seats)
        self.credits.begin(self._seating.seats)
        self.timers, self.last_hand_caller, self.result_notes = Timers(now), None, ()
        self._out.save_and_show()

    def deal(self, now: float) -> None:
        match = self.dealer.deal()
        self.timers.note_update(match.hand, now)
        self.dealer.send_update(match, self.time_left(now))

    def take_move(self, key: str, text: str, seq: int, now: float) -> None:
        """Make a client's move, or refuse it with nothing changed."""
        if key in self._seating.spectators:
            raise Refusal(Code.NOT_SEATED, tr("you are watching, not playing"))
        if seq != self.dealer.seq:  # Before all else, so that any resent move is told the same.
            raise Refusal(Code.STALE_MOVE, tr("the game has moved on since you chose that move"))
        match = self.dealer.running_match()
        if not match.hand.legal:
            raise Refusal(Code.NOT_YOUR_TURN, tr("the hand is over; wait for the next deal"))
        if (on_turn := self._seating.seats[match.hand.turn]).occupant != key:
            raise Refusal(
                Code.NOT_YOUR_TURN, tr("it is {name}'s turn, not yours", name=on_turn.name)
            )
        if self.timers.is_paused:
            raise Refusal(Code.NOT_YOUR_TURN, tr("the host has paused the match"))
        self._make_move(match, text, "player", now)

    def move_for_house(self, now: float) -> None:
        """For the house bot on turn, or for a player whose clock has run out."""
        match = self.dealer.running_match()
        seat = self._seating.seats[match.hand.turn]
        if seat.bot is None and not self.timers.is_turn_overdue:
            self.timers.is_turn_overdue = True
            self._out.announce(
                tr("{name} is out of time; a house bot plays this turn", name=seat.name),
                seat.occupant,
                tr("You are out of time; a house bot plays this turn"),
            )
        level, view = seat.bot or STAND_IN_LEVEL, match.view(match.hand.turn)
        if eights_bots.is_quick(level, view):
            self._play_for_house(match, eights_bots.choose(level, view, self._lots), now)
        else:
            # `hard` draws no lots, so where it thinks makes no difference to a seeded game.
            rng = Random(0 if level == "hard" else self._lots.getrandbits(64))
            self._out.pending.bot_job = partial(eights_bots.choose, level, view, rng)
            self._bot_thinks_about = self.dealer.seq

    def take_bot_move(self, move: Move | None, now: float, *, is_attended: bool) -> None:
        seq, self._bot_thinks_about = self._bot_thinks_about, None
        if seq != self.dealer.seq or not is_attended or self.timers.is_paused:
            return
        match = self.dealer.running_match()
        turn = match.hand.turn
        if self._seating.seats[turn].bot or self.timers.is_turn_overdue:  # Its owner may be back.
            move = move or eights_bots.choose(FALLBACK_LEVEL, match.view(turn), self._lots)
            self._play_for_house(match, move, now)

    def pause(self, now: float) -> None:
        self.dealer.running_match()
        if self.timers.is_paused:
            raise Refusal(Code.BAD_REQUEST, tr("the match is paused already"))
        self.timers.pause(now)
        self._out.announce(tr("The host has paused the match"))
        self._out.save_and_show()

    def resume(self, now: float) -> None:
        if not self.timers.is_paused:
            raise Refusal(Code.BAD_REQUEST, tr("the match is not paused"))
        self.timers.resume(now)
        self._out.announce(tr("The match goes on"))
        self._out.save_and_show()

    def call_last_hand(self, caller: str) -> None:
        """Between hands it means the next one, since `stop` ends a match at once."""
        self.dealer.running_match()
        if self.last_hand_caller is not None:
            # Translators: "Last hand" is the host's word that this deal is the match's last.
            raise Refusal(Code.BAD_REQUEST, tr("last hand has been called already"))
        self.last_hand_caller = caller
        self._note_who_is_out()
        if self.is_between_hands:
            self._out.announce(
                tr("{name} calls last hand: the match ends after one more hand", name=caller)
            )
        else:
            self._out.announce(
                tr("{name} calls last hand: the match ends when this hand does", name=caller)
            )
        self._out.save_and_show()

    def cancel_last_hand(self, caller: str) -> None:
        self.dealer.running_match()
        if self.last_hand_caller is None:
            raise Refusal(Code.BAD_REQUEST, tr("last hand has not been called"))
        if self._has_final_places and any(seat.has_left for seat in self._seating.seats):
            raise Refusal(
                Code.BAD_REQUEST, tr("someone has gone out and left, so this hand is the last")
            )
        self.last_hand_caller = None
        self._note_who_is_out()
        self._out.announce(
            tr("{name} takes back the call of last hand, so the match goes on", name=caller)
        )
        self._out.save_and_show()

    def clear(self) -> None:
        """Forget a finished match."""
        self.dealer.match, self.last_hand_caller, self.result_notes = None, None, ()

    def show_result_to(self, seat: Seat) -> None:
        """Mark this seat as reading the result, if its client will say when it has finished.

        Between hands, the next deal waits for readers. After a match, the host's client does.
        """
        is_reader = seat.is_there and not seat.is_out and seat.owner and seat.owner.reads_results
        is_guest_after_match = self.state == "over" and seat is not self._seating.host
        if is_reader and self.settings.pace and (self.is_between_hands or is_guest_after_match):
            seat.is_reading = True
            self._out.show()

    def end_reading(self, seats: list[Seat]) -> None:
        for seat in seats:
            if seat.is_reading:
                seat.is_reading = False
                self._out.show()

    def stop(self, reason: EarlyEnd, by: str | None, now: float) -> None:
        """End the match as the score stands. `by` is the name that the history gives."""
        match = self.dealer.running_match()
        self.end_reading(self._seating.seats)
        if self.dealer.stop():
            self.credits.note_scored_hand(self.dealer.house_moves, is_finished=False)
        self._end(match, now, reason, by)

    def note_takeover(self, index: int) -> None:
        self.credits.note_takeover(index, self._seating.seats[index], self.dealer.scored_moves)

    def note_removal(self, key: str) -> None:
        if self.state == "playing":
            self.credits.note_removal(key)

    def note_departure(self, seat: Seat, how: Departure, now: float) -> None:
        """Call this while the seat still has its owner. House bots never play on alone."""
        if self.state != "playing":
            return
        others = [each for each in self._seating.seats if each.owner and each is not seat]
        if self._has_final_places and not others:
            seat.has_stand_in = True
            self._play_hand_out(now)  # A stop would not score the places that have been taken.
            return
        self.credits.note_departure(seat, how)
        if not self._has_final_places and all(each.is_out for each in others):
            if how == "left":
                self.stop("left", seat.name, now)
            else:
                self.stop("house_bots", None, now)

    @property
    def _has_final_places(self) -> bool:
        """Whether someone has taken a place in a running hand that is the match's last."""
        match = self.dealer.match
        if not (match and match.rules.plays_for_places and match.hand.out and match.hand.legal):
            return False
        return self.last_hand_caller is not None or match.hand_number == match.rules.most_hands

    def _seats_out(self) -> tuple[int, ...]:
        if self.state != "playing":
            return ()
        match = self.dealer.running_match()
        return match.hand.out if self._has_final_places else match.sheet.knocked_out()

    def _note_who_is_out(self) -> None:
        out = self._seats_out()
        for index, seat in enumerate(self._seating.seats):
            if seat.is_out != (index in out):
                seat.is_out = index in out
                self._out.show()
            if seat.is_out and seat.promised_to:
                seat.promised_to = None
                self._out.announce(
                    tr("{name} is out, so nobody takes that seat over", name=seat.name)
                )
                self._out.save_and_show()

    def _play_hand_out(self, now: float) -> None:
        match = self.dealer.running_match()
        while match.hand.legal:
            move = eights_bots.choose(FALLBACK_LEVEL, match.view(match.hand.turn), self._lots)
            self._play_for_house(match, move, now)

    def _play_for_house(self, match: Match, move: Move, now: float) -> None:
        index = match.hand.turn
        seat = self._seating.seats[index]
        role: Role = "bot" if seat.owner is None else "stand_in" if seat.has_stand_in else "clock"
        self._make_move(match, move, role, now)

    def _make_move(self, match: Match, text: str, role: Role, now: float) -> None:
        mover = match.hand.turn
        drawn = self.dealer.play(match, text, self._seating.seats[mover].name, role)
        self.timers.note_update(match.hand, now)
        self.dealer.send_update(match, self.time_left(now), mover, drawn)
        if not match.hand.legal:
            self._end_hand(match, now)
        elif match.hand.out:
            self._note_who_is_out()

    def _end_hand(self, match: Match, now: float) -> None:
        before = self.credits.stints
        self.credits.note_scored_hand(self.dealer.house_moves, is_finished=True)
        if self.credits.stints != before:
            self._out.save()
        self._note_who_is_out()
        if match.winners:
            self._end(match, now)
        elif self.last_hand_caller is not None:
            self.stop("last_hand", self.last_hand_caller, now)
        elif self.is_left_to_house_bots:
            self.stop("house_bots", None, now)
        for seat in self._seating.seats:
            self.show_result_to(seat)

    def _end(
        self, match: Match, now: float, reason: EarlyEnd | None = None, by: str | None = None
    ) -> None:
        seats, end = self._seating.seats, match.hand.events[-1]
        assert isinstance(end, MatchOver)
        winners = match.winners if end.has_result and reason != "abandoned" else ()
        credits, withheld = self.credits.settle(winners, seats, self.dealer.scored_moves)
        # A score that stands is its player's, and not that of the house bot that just sat down.
        left = {s.seat: s.name for s in self.credits.leavers if not seats[s.seat].owner}
        names = [left.get(index, seat.name) for index, seat in enumerate(seats)]
        self.dealer.enter_result(names, winners, credits, withheld, reason, by)
        if reason != "last_hand" and self.last_hand_caller is not None:
            self.last_hand_caller = None
            self._out.save()
        self._note_who_is_out()
        self.result_notes = tuple(result_notes(winners, seats, credits, withheld))
        if reason == "house_bots":
            self.result_notes += (ResultNote("house_bots"),)
        for note in self.result_notes:
            self._out.announce(note_in_words(note))
            self._out.save()
        if self.timers.is_paused:
            self.timers.resume(now)
            self._out.save()
        self._out.show()
