"""The table: each input is one method, which changes the state and returns the Effects.

An input that raises Refusal has changed nothing.
"""

import logging
from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import NamedTuple, Self

from msgspec import structs

from eights_protocol.codec import encode
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.game.cards import Move
from eights_protocol.game.match import Match
from eights_protocol.messages import replies, requests
from eights_protocol.messages.replies import Left, Listing, Notice, TableState
from eights_protocol.table_settings import TableSettings
from eights_server import bots
from eights_server.storage.formats import StoredMatch, StoredTable
from eights_server.storage.journal import TableClosed, TableSaved
from eights_server.table.barring import Barring
from eights_server.table.dealer import Dealer
from eights_server.table.effects import Effects
from eights_server.table.host_input import (
    bot_level,
    changed_settings,
    check_player_count,
    check_version,
)
from eights_server.table.randomness import Randomness
from eights_server.table.seating import STAND_IN_LEVEL, Seat, Seating
from eights_server.table.timers import Timers
from eights_server.table.visitor import Visitor

log = logging.getLogger(__name__)


class Sources(NamedTuple):
    """What a table cannot make for itself."""

    randomness: Randomness
    new_id: Callable[[], int]  # For matches and hands.
    new_private_code: Callable[[], str]


class Table:
    def __init__(self, sources: Sources, stored: StoredTable, now: float) -> None:
        """It is paused until somebody joins or comes back."""
        self.code = stored.code
        self.settings = stored.settings
        self.opened_from = stored.opened_from
        self.is_closed = False
        self._sources = sources
        self._seating = Seating.restore(stored)
        self._barring = Barring(stored.barring)
        self._dealer = Dealer(self._seating, sources.randomness, sources.new_id)
        self._timers = Timers(now)
        self._bot_thinks_about: int | None = None  # A `seq`. One job at a time, so all get a turn.
        self._out, self._now = Effects(), now  # Of the input in hand.

    @classmethod
    def open(
        cls, sources: Sources, code: str, settings: TableSettings, network: str, now: float
    ) -> Self:
        empty = StoredTable(code, network, settings, [], None, False, 0, None, True, 0)
        return cls(sources, empty, now)

    @classmethod
    def restore(
        cls, sources: Sources, stored: StoredTable, match: StoredMatch | None, now: float
    ) -> Self:
        table = cls(sources, stored, now)
        table._dealer.restore(stored, match)
        table._timers.plan_for_absences(table._seating, is_playing=table.state == "playing")
        return table

    # What the lobby may ask.

    @property
    def state(self) -> TableState:
        if self._dealer.match is None:
            return "waiting"
        return "over" if self._dealer.match.over else "playing"

    @property
    def is_paused(self) -> bool:
        return self._timers.paused_since is not None

    @property
    def has_score_to_lose(self) -> bool:
        match = self._dealer.match
        if match is None or match.over:
            return False
        return match.hand_number > 1 or match.hand.over or any(match.sheet.totals)

    @property
    def has_person(self) -> bool:
        return any(seat.owner and seat.is_person for seat in self._seating.seats)

    @property
    def connected_keys(self) -> list[str]:
        return list(self._seating.connected())

    @property
    def owner_keys(self) -> list[str]:
        return self._seating.owners

    @property
    def remembered_keys(self) -> list[str]:
        """Of those without a seat whom the host has barred or admitted."""
        return self._barring.keys

    def listing(self) -> Listing:
        names, seats = tuple(seat.name for seat in self._seating.staying), self.settings.seats
        is_open = self.state != "playing" and len(names) < seats and not self.is_paused
        return Listing(self.code, self.state, self.settings.rules.preset, names, seats, is_open)

    def check_version(self, version: int) -> None:
        check_version(self.settings, version)

    def latest_match_id(self) -> int:
        if self._dealer.match_id is None:
            raise Refusal(Code.NO_MATCH, "no match has been played at this table")
        return self._dealer.match_id

    def hint_job(self, key: str) -> tuple[int, Callable[[], tuple[Move, str]]]:
        """The `seq` that a hint would be for, and the job that works it out."""
        match, seq = self._dealer.running_match(), self._dealer.seq
        if not self.settings.hints:
            raise Refusal(Code.NO_HINT, "the host has turned hints off")
        if match.hand.over or self._seating.seats[match.hand.turn].occupant != key:
            raise Refusal(Code.NOT_YOUR_TURN, "a hint is for your own turn")
        # Seeded by the position, so that asking twice gives the same advice.
        return seq, partial(bots.advise, match.view(match.hand.turn), Random(seq))

    # The inputs.

    def handle(self, visitor: Visitor, request: requests.Request, now: float) -> Effects:
        """`join` and `watch` from anyone, and any other request from someone who is here."""
        self._now = now
        match request:
            case requests.MakeMove():
                match = self._dealer.take_move(visitor.key, request.move, request.seq, self._out)
                self._after_update(match)
            case requests.Join():
                self._join(visitor)
            case requests.Watch():
                self._watch(visitor)
            case requests.Leave():
                self._dismiss(visitor.key, Left("left", f"you left table {self.code}"), "leaves")
            case requests.Say():
                connected, name = self._seating.connected(), self._seating.name_of(visitor.key)
                line = replies.Chat(name, connected[visitor.key], request.text)
                self._out.broadcast(connected, line)
            case requests.Rename():
                before = self._seating.name_of(visitor.key)
                self._seating.rename(visitor.key, request.name)
                self._changed(f"{before} is now called {self._seating.name_of(visitor.key)}")
            case _:
                self._obey_host(visitor, request)
        return self._effects()

    def ask_host(self, visitor: Visitor) -> Effects:
        """After a `join` or `watch` that was refused for want of the host's consent."""
        host = self._seating.host
        if name := self._barring.note_request(visitor):
            removed = self._barring.barred_from(visitor.network)
            news = f"{name} asks to come in, from the same address as {removed}, who was removed"
            self._show()
            if host and host.occupant:
                self._out.send(host.occupant, Notice(news))
        return self._effects()

    def reconnect(self, visitor: Visitor, now: float, *, quietly: bool = False) -> Effects:
        """Put someone back in the seat that they own, and tell them the table and the hand."""
        self._now, key = now, visitor.key
        if (seat := self._seating.seat_of(key)) and not seat.occupant:
            if seat.is_past_grace and self.state != "waiting":
                # First, since the moves that follow are told as the seat's own.
                self._out.send(key, Notice("A house bot played for you while you were away"))
            self._seating.note_return(seat, visitor)
            self._presence_changed(None if quietly else f"{seat.name} is back", but_not=key)
        else:
            self._show(key)
        self._dealer.catch_up(key, self._seating.connected()[key], self._out)
        return self._effects()

    def disconnect(self, key: str, now: float) -> Effects:
        """A seat is kept for its owner; a spectator is forgotten."""
        self._now = now
        if seat := self._seating.seat_of(key):
            self._seating.note_absence(seat, now)
            self._presence_changed(f"{seat.name} is away")
        else:
            self._presence_changed(f"{self._seating.remove_spectator(key)} stops watching")
        return self._effects()

    def wake(self, now: float) -> Effects:
        """Take at most one step that is due, so that no table can keep the others waiting."""
        self._now = now
        if now < self._timers.absence_due:
            if now >= self._next_wake():
                self._step(self._dealer.running_match())
        elif self.is_paused:
            self._close("nobody came back to it")
        else:
            for seat in self._seating.end_grace_periods(now):
                news = f"A house bot plays for {seat.name} until they are back"
                self._presence_changed(news if self.state == "playing" else None)
        return self._effects()

    def bot_chose(self, move: Move | None, now: float) -> Effects:
        """The result of a `bot_job`, or None if it failed."""
        self._now = now
        seq, self._bot_thinks_about = self._bot_thinks_about, None
        if seq == self._dealer.seq and not self.is_paused:
            match = self._dealer.running_match()
            self._play(match, move or self._quick_choice(match, STAND_IN_LEVEL))
        return self._effects()

    def restart_clocks(self, now: float) -> Effects:
        """For when the last update has reached the players late."""
        self._timers.restart(now)
        return self._effects()

    def close(self, why: str) -> Effects:
        self._close(why)
        return self._effects()

    # Arriving and leaving.

    def _join(self, visitor: Visitor) -> None:
        if self._seating.seat_of(visitor.key):
            self._show(visitor.key)
            return
        self.check_version(visitor.version)
        self._barring.check(visitor)
        self._check_room()
        self._barring.note_arrival(visitor)
        self._clear_match()
        self._changed(f"{self._seating.add_player(visitor).name} sits down", but_not=visitor.key)

    def _watch(self, visitor: Visitor) -> None:
        if visitor.key in self._seating.spectators:
            self._show(visitor.key)
            return
        self.check_version(visitor.version)
        self._barring.check(visitor)
        name = self._seating.add_spectator(visitor)
        if self._barring.note_arrival(visitor):
            self._save()
        self._presence_changed(f"{name} is watching", but_not=visitor.key)
        self._dealer.catch_up(visitor.key, None, self._out)

    def _dismiss(self, key: str, why: Left, verb: str) -> None:
        if key in self._seating.connected():
            self._out.send(key, why)
        if seat := self._seating.seat_of(key):
            self._vacate(seat, f"{seat.name} {verb}")
        else:
            self._presence_changed(f"{self._seating.remove_spectator(key)} stops watching")

    def _vacate(self, seat: Seat, news: str) -> None:
        """Take a seat from its owner or its house bot. During a match the seat itself stays."""
        seating = self._seating
        if self.state == "playing" and seating.owners == [seat.owner] and not seating.spectators:
            seating.note_absence(seat, self._now)
            self._dealer.stop(self._out)  # While the seat still bears its owner's name.
        if self.state == "playing":
            seating.hand_to_bot(seat)
            news += f"; the house bot {seat.name} takes the seat"
        else:
            seating.mark_left(seat)
            if self.state == "waiting":
                seating.drop_left()
        self._changed(news)

    def _check_room(self) -> None:
        if self.state == "playing":
            raise Refusal(Code.MATCH_IN_PROGRESS, f"a match is being played at {self.code}")
        if len(self._seating.staying) >= self.settings.seats:
            raise Refusal(Code.TABLE_FULL, f"all {self.settings.seats} seats are taken")

    def _close(self, why: str) -> None:
        if self.state == "playing":
            self._dealer.stop(self._out)
        self.is_closed = self._out.is_table_changed = True
        self._out.entries.append(TableClosed())
        left = Left("closed", f"table {self.code} closed, as {why}")
        self._out.broadcast(self._seating.connected(), left)
        log.info("%s: closed, as %s", self.code, why)

    # The host's requests.

    def _obey_host(self, visitor: Visitor, request: requests.Request) -> None:
        host = self._seating.host
        if host is None or host.owner != visitor.key:
            who = f", {host.name}," if host else ""
            raise Refusal(Code.NOT_HOST, f"only the host{who} can do that")
        match request:
            case requests.Configure():
                self._configure(changed_settings(self.settings, request, visitor.version))
            case requests.AddBot():
                level = bot_level(request.level)
                self._check_room()
                self._clear_match()
                self._changed(
                    f"{self._seating.add_bot(level).name}, a house bot ({level}), sits down"
                )
            case requests.Remove():
                self._remove(self._seating.find(request.name))
            case requests.Admit():
                for admitted in self._barring.admit(request.name):
                    self._out.send(admitted.key, replies.Admitted(self.code))
                    self._announce(f"{admitted.name} may come in")
                self._changed()
            case requests.Arrange():
                self._check_between_matches("change seats")
                self._seating.arrange(request.order)
                self._clear_match()
                self._changed()
            case requests.GiveSeat():
                self._dealer.running_match()
                seat, taker = self._seating.promise(request.seat, request.watcher)
                self._announce(f"The seat of {seat.name} goes to {taker.name} at the next deal")
            case requests.Start():
                self._start()
            case requests.Stop():
                self._after_update(self._dealer.stop(self._out))
            case _:
                raise Refusal(Code.BAD_REQUEST, "a table does not take that request")

    def _configure(self, settings: TableSettings) -> None:
        before = self.settings
        if settings == before:
            return
        if settings.seats < (taken := len(self._seating.staying)):
            raise Refusal(Code.BAD_REQUEST, f"{taken} seats are taken; remove someone first")
        if settings.rules != before.rules:
            self._check_between_matches("change the rules")
            self._clear_match()
            self._dismiss_older_clients(settings)
        self.settings = settings
        if settings.turn_clock != before.turn_clock:
            self._timers.restart(self._now)
        if before.private or not settings.private:
            self._changed()
            return
        self.code = self._sources.new_private_code()  # Anyone may have seen the listed one.
        self._changed(f"The table is now private, and its new code is {self.code}")
        # A client may take a new code for a new table, and forget the hand.
        for key, seat in self._seating.connected().items():
            self._dealer.catch_up(key, seat, self._out)

    def _dismiss_older_clients(self, settings: TableSettings) -> None:
        connected = self._seating.connected()
        for visitor in [v for v in self._seating.visitors() if v.key in connected]:
            try:
                check_version(settings, visitor.version)
            except Refusal as refusal:
                self._dismiss(visitor.key, Left("upgrade", refusal.message), "must upgrade to play")

    def _remove(self, who: Seat | Visitor) -> None:
        if who is self._seating.host:
            raise Refusal(Code.BAD_REQUEST, "you can't remove yourself; leave instead")
        if isinstance(who, Seat) and who.owner is None:
            self._check_between_matches("remove a house bot")
            self._vacate(who, f"{who.name} is removed by the host")
            return
        visitors = list(self._seating.visitors())
        removed = next(visitor for visitor in visitors if visitor.name == who.name)
        self._barring.bar(removed, visitors)
        why = Left("removed", f"the host removed you from table {self.code}")
        self._dismiss(removed.key, why, "is removed by the host")
        self._save()

    def _start(self) -> None:
        self._check_between_matches("start another")
        check_player_count(self.settings, len(self._seating.staying))
        was_played_out = self._dealer.match and not self._dealer.match.sheet.running
        self._clear_match()
        self._keep_promises()
        self._dealer.begin_match(self.code, self.settings.rules, self._out)
        self._changed()
        self._dealer.show_deal(self._out)
        self._after_update(self._dealer.running_match())
        if was_played_out:
            self._out.broadcasts = 0  # Bots may play match after match as fast as they can move.

    def _check_between_matches(self, deed: str) -> None:
        if self.state == "playing":
            raise Refusal(Code.MATCH_IN_PROGRESS, f"you can't {deed} during a match")

    def _clear_match(self) -> None:
        """Put a finished match away, so that seats and rules can change."""
        self._dealer.clear_match()
        self._seating.drop_left()

    # What the table does by itself.

    def _step(self, match: Match) -> None:
        if match.hand.over:
            self._keep_promises()
            self._dealer.deal_next_hand(self._out)
            self._after_update(match)
            return
        seat = self._seating.seats[match.hand.turn]
        if seat.bot is None and not self._timers.is_turn_overdue:
            self._timers.note_overdue()
            news = "out of time; a house bot plays this turn"
            self._announce(f"{seat.name} is {news}", but_not=seat.occupant)
            if seat.occupant:
                self._out.send(seat.occupant, Notice(f"You are {news}"))
        level = seat.bot or STAND_IN_LEVEL
        if level in bots.SLOW_LEVELS and len(match.hand.legal) > 1:
            rng = Random(self._sources.randomness.lots.getrandbits(64))
            self._out.bot_job = partial(bots.choose, level, match.view(match.hand.turn), rng)
            self._bot_thinks_about = self._dealer.seq
        else:
            self._play(match, self._quick_choice(match, level))

    def _quick_choice(self, match: Match, level: str) -> Move:
        return bots.choose(level, match.view(match.hand.turn), self._sources.randomness.lots)

    def _play(self, match: Match, move: Move) -> None:
        self._dealer.play(match, move, self._out)
        self._after_update(match)

    def _keep_promises(self) -> None:
        for seat_name, taker, is_here in self._seating.keep_promises():
            if is_here:
                news = f"{taker.name} takes over the seat of {seat_name}"
                self._changed(news, but_not=taker.key)
                self._out.send(taker.key, Notice(f"You take over the seat of {seat_name}"))
            else:
                self._announce(f"{taker.name} is gone, so {seat_name} keeps the seat")

    def _next_wake(self) -> float:
        match, due = self._dealer.match, self._timers.absence_due
        if match is None or match.winners:
            return due
        if self._bot_thinks_about is not None:
            return due
        return min(due, self._timers.step_due(match.hand, self._seating, self.settings))

    # Telling and storing.

    def _effects(self) -> Effects:
        effects, self._out = self._out, Effects()
        effects.wake_at = self._next_wake()
        return effects

    def _after_update(self, match: Match) -> None:
        self._timers.note_update(match.hand, self._now)
        if match.winners:
            self._show()

    def _changed(self, news: str | None = None, but_not: str | None = None) -> None:
        """Store and show a change to the seats or settings."""
        self._presence_changed(news, but_not)
        self._save()

    def _presence_changed(self, news: str | None, but_not: str | None = None) -> None:
        seating = self._seating
        if news:
            self._announce(news, but_not)
        if not seating.owners and not seating.spectators:
            self._close("everyone left")
            return
        if self._timers.note_attendance(seating.is_attended, self._now):
            # Whatever cut everyone off, the first one back must not set bots on the rest.
            seating.restart_grace_periods(self._now)
        if seating.settle_host():
            self._save()
            if seating.host and seating.is_host_inherited:
                self._announce(f"{seating.host.name} is now the host")
        self._timers.plan_for_absences(seating, is_playing=self.state == "playing")
        self._show()

    def _announce(self, text: str, but_not: str | None = None) -> None:
        log.info("%s: %s", self.code, text)
        self._out.broadcast((k for k in self._seating.connected() if k != but_not), Notice(text))

    def _show(self, only_to: str | None = None) -> None:
        """Send `table` to everyone, or to one client."""
        seating, out = self._seating, self._out
        info = replies.TableInfo(
            code=self.code,
            seat=None,
            players=tuple(seat.shown() for seat in seating.seats),
            host=seating.host_index,
            state=self.state,
            match=self._dealer.match_count,
            watchers=tuple(spectator.name for spectator in seating.spectators.values()),
            barred=self._barring.barred_names,
            asking=self._barring.asking_names,
            **structs.asdict(self.settings),
        )
        for_seat = cache(lambda seat: encode(structs.replace(info, seat=seat)))
        out.messages += [
            (key, for_seat(seat))
            for key, seat in seating.connected().items()
            if only_to in (None, key)
        ]
        if only_to is None:
            out.broadcasts += 1
            out.is_table_changed = True

    def _save(self) -> None:
        if self.is_closed:
            return
        stored = StoredTable(
            code=self.code,
            opened_from=self.opened_from,
            settings=self.settings,
            seats=[seat.stored() for seat in self._seating.seats],
            host=self._seating.host_index,
            host_inherited=self._seating.is_host_inherited,
            matches=self._dealer.match_count,
            match_id=self._dealer.match_id,
            waiting=self._dealer.match is None,
            seq=self._dealer.seq,
            barring=self._barring.stored(),
        )
        self._out.entries.append(TableSaved(stored))
