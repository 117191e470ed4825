"""Takes each input to a table's people, its match or both, and returns the Output.

An input that raises Refusal has changed nothing.
"""

from collections.abc import Callable, Iterable
from math import inf

from eights_bots import Advice
from eights_protocol.errors import Code, Refusal
from eights_protocol.game.cards import Move
from eights_protocol.language import tr
from eights_protocol.messages import requests
from eights_protocol.messages.replies import Left, Listing, TableState
from eights_protocol.table_settings import TableSettings
from eights_server.storage.formats import StoredMatch, StoredTable
from eights_server.storage.journal import TableClosed, TableSaved
from eights_server.table import request_checks as checks
from eights_server.table.absences import Absences
from eights_server.table.chat import TableChat
from eights_server.table.claims import Claims
from eights_server.table.hosting import Hosting
from eights_server.table.match_flow import MatchFlow
from eights_server.table.output import Output, OutputBuilder
from eights_server.table.people import People
from eights_server.table.placement import Placement
from eights_server.table.randomness import Randomness
from eights_server.table.seat_changes import SeatChanges
from eights_server.table.seating import Seating, Visitor
from eights_server.table.snapshots import Snapshots
from eights_server.table.splitting import Party, Splitting


class Table:
    def __init__(
        self, randomness: Randomness, stored: StoredTable, match: StoredMatch | None, now: float
    ) -> None:
        """A table as it was stored. It is unattended until somebody joins or comes back."""
        self.code = stored.code
        self.opened_from = stored.opened_from
        self.is_closed = False
        self._new_private_code = randomness.new_private_code
        self._seating = seating = Seating(stored)
        self._out = OutputBuilder(seating)
        self._people = People(stored, seating, self._out)
        self._absences = Absences(seating, self._people, self._out, now)
        self._hosting = Hosting(seating, self._people, self._out)
        self._seat_changes = SeatChanges(seating, self._people, self._out)
        self._claims = Claims(seating, self._people, self._out)
        self._flow = MatchFlow(stored, match, seating, self._out, randomness, now)
        self._placement = Placement(seating, self._people, self._seat_changes, self._flow)
        self._chat = TableChat(seating, self._out)
        self._splitting = Splitting(seating, self._people, self._out)
        self._snapshots = Snapshots(
            seating, self._people, self._claims, self._hosting, self._flow, self._splitting
        )
        self._hosting.follow_desertion(now, is_play_going_on=False)
        self._absence_due = self._next_absence_deadline()

    # What the lobby may ask.

    @property
    def settings(self) -> TableSettings:
        return self._flow.settings

    @property
    def state(self) -> TableState:
        return self._flow.state

    @property
    def is_attended(self) -> bool:
        return self._absences.unattended_since is None

    @property
    def has_score_to_lose(self) -> bool:
        return self._flow.has_score

    @property
    def has_person(self) -> bool:
        return self._people.has_person

    @property
    def connected_keys(self) -> list[str]:
        return list(self._seating.connected())

    @property
    def awaited_keys(self) -> list[str]:
        """The keys with a seat or a place in line, who are put back here when they connect."""
        return self._seating.owners + self._people.line.keys

    @property
    def absent_people(self) -> list[Visitor]:
        return self._claims.absent_people()

    def claimant(self, judge: str, name: str) -> str:
        return self._claims.claimant(judge, name)

    def has_seat_for(self, key: str) -> bool:
        return self._seating.seat_of(key) is not None

    def is_host(self, key: str) -> bool:
        return bool(self._seating.host and self._seating.host.occupant == key)

    def listing(self) -> Listing:
        return self._snapshots.listing(self.code, is_attended=self.is_attended)

    def latest_match_id(self) -> int:
        if (match_id := self._flow.dealer.match_id) is None:
            raise Refusal(Code.NO_MATCH, tr("no match has been played at this table"))
        return match_id

    def seat_to_review(self, key: str, request: requests.AskReview) -> checks.SeatInHand:
        latest = self._flow.dealer.latest_finished
        return checks.seat_to_review(latest, key, request, self._seating.seats)

    def hint_job(self, key: str) -> tuple[int, Callable[[], Advice]]:
        """The `seq` that a hint would be for, and the job that works it out."""
        return self._flow.hint_job(key)

    def party_to_move(self, key: str, request: requests.Split) -> Party:
        checks.as_host(self._seating.host, key)
        return self._splitting.party(request.names, self.state)

    # The inputs.

    def handle(self, visitor: Visitor, request: requests.Request, now: float) -> Output:
        """`join` and `watch` from anyone, and any other request from someone who is here."""
        key = visitor.key
        match request:
            case requests.MakeMove():
                self._flow.take_move(key, request.move, request.seq, now)
            case requests.Join() | requests.Watch():
                self._enter(visitor, request, now)
            case requests.Leave():
                self._placement.leave(self.code, key, now)
            case requests.Say():
                self._chat.say(key, self._people.name_of(key), request.text)
            case requests.Rename():
                self._people.rename(visitor._replace(name=request.name))
            case requests.Ready() | requests.SitOut():
                is_ready = isinstance(request, requests.Ready)
                self._people.set_intent(key, "ready" if is_ready else "sitting_out")
            case requests.Resume() if self.has_seat_for(key):
                self._flow.resume(now)
                self._publish_changes(now)
                self._ask_players_again(now)
            case requests.StandIn() if self.has_seat_for(key):
                self._absences.ask_for_stand_in(request.name, self.state)
            case requests.TakeOver():
                self._take_over(key, now)
            case requests.GoOn():
                self._flow.end_reading([seat] if (seat := self._seating.seat_of(key)) else [])
            case _:
                self._obey_host(visitor, request, now)
        return self._finish(now)

    def note_hint(self, now: float) -> Output:
        self._flow.dealer.note_hint()
        return self._finish(now)

    def ask_host(self, visitor: Visitor, now: float) -> Output:
        """After a `join` or `watch` that was refused for want of the host's consent."""
        self._people.ask_host(visitor)
        return self._finish(now)

    def reconnect(self, visitor: Visitor, now: float, *, quietly: bool = False) -> Output:
        """Put an awaited visitor back in their place, and tell them the table and the hand."""
        if visitor.key in self._seating.connected():
            self._absences.note_silence(visitor.key, False, self.state, now)
            self._publish_changes(now)
            self._send_table([visitor.key], now)
        else:
            self._absences.come_back(visitor, self.state, quietly=quietly)
            if seat := self._seating.seat_of(visitor.key):
                self._flow.show_result_to(seat)
            self._publish_changes(now)
        self._flow.catch_up([visitor.key], now)
        return self._finish(now)

    def disconnect(self, key: str, now: float) -> Output:
        self._absences.disconnect(key, now)
        return self._finish(now)

    def note_silence(self, key: str, is_silent: bool, now: float) -> Output:
        """Someone has missed a heartbeat, or has been heard from again."""
        self._absences.note_silence(key, is_silent, self.state, now)
        return self._finish(now)

    def show_again(self, key: str, now: float) -> Output:
        self._send_table([key], now)
        return self._finish(now)

    def note_claim(self, visitor: Visitor, now: float) -> Output:
        self._claims.note_claim(visitor)
        return self._finish(now)

    def recognise(self, visitor: Visitor, former_keys: list[str], now: float) -> Output:
        """Their claim has been confirmed, so the places of those keys pass to them."""
        self._claims.recognise(visitor, former_keys)
        return self._finish(now)

    def wake(self, now: float) -> Output:
        """Take at most one step that is due, so that no table can keep the others waiting."""
        if now >= self._absence_due:
            if self.is_attended or now < self._absences.next_deadline(self.state):
                self._absences.end_waits(self.state, now)
                self._hosting.end_wait(now)
            else:
                self._close(
                    tr("table {code} closed, as nobody came back to it", code=self.code), now
                )
        elif self.is_attended and now >= self._flow.next_step_at():
            if self._flow.is_between_hands:
                self._deal_next_hand(now)
            elif (seat := self._flow.seat_on_turn).is_awaited:
                self._absences.bring_stand_in(seat)
            else:
                self._flow.move_for_house(now)
        return self._finish(now)

    def bot_chose(self, move: Move | None, now: float) -> Output:
        """The result of a `bot_job`, or None if it failed."""
        self._flow.take_bot_move(move, now, is_attended=self.is_attended)
        return self._finish(now)

    def restart_clocks(self, now: float) -> Output:
        """A slow disk or a restart held the last update back, so the turn begins again."""
        self._flow.timers.restart(now)
        if self._flow.time_left(now) is not None:
            self._out.show()
        return self._finish(now)

    def send_off(self, party: Party, code: str, now: float) -> Output:
        """The first half of a split. The new table, which has that code, must `take_in` next."""
        self._splitting.send_off(party, code, self.state)
        if self.state != "playing":
            self._placement.clear_match()
            self._placement.seat_those_in_line(self.code)
            self._splitting.make_playable(self.settings)
        return self._finish(now)

    def take_in(self, party: Party, now: float) -> Output:
        self._splitting.take_in(party, self.code, self.settings, now)
        self._splitting.make_playable(self.settings)
        return self._finish(now)

    def evict(self, now: float) -> Output:
        self._close(tr("table {code} closed, as the server needed the room", code=self.code), now)
        return self._finish(now)

    # What involves both the people and the match.

    def _enter(self, visitor: Visitor, request: requests.Join | requests.Watch, now: float) -> None:
        key, is_join = visitor.key, isinstance(request, requests.Join)
        is_here = key in self._seating.connected()
        if self.has_seat_for(key) or (is_here and not is_join):
            self._send_table([key], now)
            return
        self._people.barring.check(visitor)
        refusal = self._placement.why_no_seat(self.code, key)
        if is_join and not refusal:
            self._placement.sit(visitor)
        elif isinstance(request, requests.Join) and refusal and not request.wait:
            raise refusal
        else:
            self._people.watch(visitor, in_line=is_join)
            self._publish_changes(now)
            if not is_here:
                self._flow.catch_up([key], now)

    def _obey_host(self, visitor: Visitor, request: requests.Request, now: float) -> None:
        people, placement, flow = self._people, self._placement, self._flow
        host = checks.as_host(self._seating.host, visitor.key)
        match request:
            case requests.Configure():
                self._configure(checks.changed_settings(self.settings, request), now)
            case requests.AddBot():
                placement.add_bot(self.code, request.level)
            case requests.Remove():
                placement.remove(self.code, request.name, now)
            case requests.Admit():
                people.admit(request.name, self.code)
            case requests.TurnAway():
                people.turn_away(request.name)
            case requests.Arrange():
                placement.arrange(request.order)
            case requests.GiveSeat():
                placement.give_seat(request.seat, request.watcher)
            case requests.MakeHost():
                self._hosting.hand_over(people.find_player(request.name))
            case requests.Start():
                self._start(now, with_away=request.with_away)
            case requests.Stop():
                flow.stop("stop", host.name, now)
            case requests.LastHand(cancel=True):
                flow.cancel_last_hand(host.name)
            case requests.LastHand():
                flow.call_last_hand(host.name)
            case requests.Pause():
                flow.pause(now)
            case _:
                raise Refusal(Code.BAD_REQUEST, "a table does not take that request")

    def _configure(self, settings: TableSettings, now: float) -> None:
        before = self.settings
        if settings == before:
            return
        if settings.seats < (taken := len(self._seating.staying)):
            raise Refusal(
                Code.BAD_REQUEST,
                tr(
                    "{count} seat is taken; remove someone first",
                    "{count} seats are taken; remove someone first",
                    count=taken,
                ),
            )
        if settings.rules != before.rules:
            if self.state == "playing":
                raise Refusal(
                    Code.MATCH_IN_PROGRESS, tr("you can't change the rules during a match")
                )
            self._placement.clear_match()
        self._flow.settings = settings
        self._out.save_and_show()
        if settings.turn_clock != before.turn_clock:
            self._flow.timers.restart_turn_clock(now)
        if settings.private and not before.private:
            self.code = self._new_private_code()  # Anyone may have seen the listed one.
            self._out.announce(
                tr("The table is now private, and its new code is {code}", code=self.code)
            )
            self._catch_everyone_up(now)  # A client may take a new code for a new table.

    def _start(self, now: float, *, with_away: bool) -> None:
        line_up = self._snapshots.line_up(with_away=with_away)
        if with_away and not (line_up.refusal or line_up.absent):
            line_up = self._snapshots.line_up()  # It adds nobody, so the seats stay as shown.
        if line_up.refusal:
            raise line_up.refusal
        self._out.pending.is_rematch = self._flow.was_played_out
        self._seat_changes.take_places(line_up)
        self._flow.begin(self.code, now)
        self._publish_changes(now)
        self._flow.deal(now)

    def _take_over(self, key: str, now: float) -> None:
        self._hosting.check_take_over(key)
        if self.state == "playing":
            self._flow.stop("abandoned", None, now)
            self._publish_changes(now)
        if not self.has_seat_for(key):
            self._placement.clear_match()
            self._seat_changes.seat_at_once(key, self.settings.seats)

    def _deal_next_hand(self, now: float) -> None:
        self._flow.end_reading(self._seating.seats)
        for former_key, key in self._claims.pass_seats(self.state):
            self._flow.credits.note_new_device(former_key, key)
        for index in self._seat_changes.keep_promises():
            self._flow.note_takeover(index)
        # Either a promised seat was not taken, or 2.0.0 stored the table so.
        if self._flow.is_left_to_house_bots:
            if self._seating.owners:  # A new device must hear of its seat before it gets its cards.
                self._publish_changes(now)
            self._flow.stop("house_bots", None, now)
            return
        self._publish_changes(now)
        self._flow.deal(now)

    def _catch_everyone_up(self, now: float) -> None:
        self._publish_changes(now)
        self._flow.catch_up(self._seating.connected(), now)
        self._out.pending.broadcasts += 1

    def _ask_players_again(self, now: float) -> None:
        """After a pause, in which a bot's move may have been refused."""
        self._flow.catch_up((seat.occupant for seat in self._seating.seats if seat.occupant), now)
        self._out.pending.broadcasts += 1

    def _close(self, news: str, now: float) -> None:
        if self.state == "playing":
            self._flow.stop("abandoned", None, now)
        self._out.broadcast(Left("closed", news))
        self._out.log(news)
        self._out.pending.entries.append(TableClosed())
        self.is_closed = self._out.pending.is_table_changed = True

    # What follows every change.

    def _finish(self, now: float) -> Output:
        out = self._out
        if out.must_show or out.must_save:
            self._publish_changes(now)
        output, out.pending = out.pending, Output()
        step_at = self._flow.next_step_at() if self._absences.unattended_since is None else inf
        output.wake_at = min(step_at, self._absence_due)
        return output

    def _publish_changes(self, now: float) -> None:
        out, seating = self._out, self._seating
        if not (self.is_closed or seating.owners or seating.spectators or self.has_person):
            self._close(tr("table {code} closed, as everyone left", code=self.code), now)
        if out.must_show and not self.is_closed:
            heirs = [] if self.state == "playing" else self._claims.pass_seats(self.state)
            self._placement.seat_those_in_line(self.code)
            if self._absences.follow_attendance(now):
                self._flow.timers.restart(now)
            self._claims.follow_heirs()
            # A script would never end a pause, nor can someone whose seat comes with the next deal.
            is_left_paused = self._hosting.settle() or seating.are_only_heirs_there
            if ends_pause := is_left_paused and self._flow.timers.is_paused:
                self._flow.resume(now)
            is_running = self.state == "playing" and not self._flow.timers.is_paused
            self._hosting.follow_desertion(now, is_play_going_on=is_running and self.is_attended)
            self._absence_due = self._next_absence_deadline()
            self._send_table(seating.connected(), now)
            self._flow.catch_up((key for _, key in heirs), now)
            self._chat.tell_arrivals()
            self._splitting.tell_arrivals()
            out.pending.broadcasts += 1
            out.pending.is_table_changed = True
            if ends_pause:
                self._ask_players_again(now)
        if out.must_save and not self.is_closed:
            stored = self._snapshots.stored(self.code, self.opened_from)
            out.pending.entries.append(TableSaved(stored))
        out.must_show = out.must_save = False

    def _send_table(self, keys: Iterable[str], now: float) -> None:
        self._out.pending.messages += self._snapshots.table_messages(self.code, keys, now)

    def _next_absence_deadline(self) -> float:
        return min(self._absences.next_deadline(self.state), self._hosting.deserted_at)
