"""Arriving, being named and leaving, each with what the table is told of it.

It knows nothing of cards. Where a match matters, the table says what state it is in.
"""

from collections import Counter

from eights_protocol import limits
from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.messages.replies import Admitted, Intent, Left, Notice, TableState
from eights_protocol.names import appearance, distinct_name, level_name, seats_called
from eights_server.storage.formats import StoredTable
from eights_server.table.barring import Barring
from eights_server.table.output import OutputBuilder
from eights_server.table.seating import Seat, Seating, Visitor
from eights_server.table.waiting_line import WaitingLine

BOT_NAMES = ("West", "North", "East", "South", "Clover", "Pip", "Trey", "Deuce")


class People:
    def __init__(self, stored: StoredTable, seating: Seating, out: OutputBuilder) -> None:
        self.barring = Barring(stored.barring)
        self.line = WaitingLine(stored.line)
        self._gone: tuple[Visitor, ...] = ()  # Recent spectators, who can still be barred.
        self._seating = seating
        self._out = out

    @property
    def has_person(self) -> bool:
        """In a seat or in line, whether or not they are there."""
        seats, waiting = self._seating.seats, self.line.visitors()
        return any(s.is_person for s in seats) or any(each.is_person for each in waiting)

    def everyone(self) -> list[Visitor]:
        """The seats' owners, the spectators and those in line, under their names here."""
        owners = [s.owner._replace(name=s.name) for s in self._seating.seats if s.owner]
        spectators = self._seating.spectators
        waiting_away = [waiter for waiter in self.line.visitors() if waiter.key not in spectators]
        return [*owners, *spectators.values(), *waiting_away]

    def wanting_seats(self) -> list[Visitor]:
        """Those in line who could be dealt in now."""
        return self.line.wanting_seats(self._seating.answering_spectators)

    def find(self, name: str) -> Seat | Visitor:
        """The seat of that name, or someone without a seat."""
        owners = self._seating.owners
        unseated = [visitor for visitor in self.everyone() if visitor.key not in owners]
        candidates: list[Seat | Visitor] = [*self._seating.staying, *unseated]
        if not (found := seats_called([each.name for each in candidates], name)):
            raise Refusal(
                Code.BAD_REQUEST, tr("nobody here is called {name}", name=repr(name[:40]))
            )
        return candidates[found[0]]

    def find_player(self, name: str) -> Seat:
        seat = self.find(name)
        if not (isinstance(seat, Seat) and seat.owner):
            raise Refusal(Code.BAD_REQUEST, tr("{name} is not a seated player", name=seat.name))
        return seat

    # Arriving.

    def free_seats(self, seats: int) -> int:
        """How many of that many seats are neither taken nor kept for those in line."""
        return max(0, seats - len(self._seating.staying) - len(self.wanting_seats()))

    def why_no_seat(self, seats: int, key: str | None) -> Refusal | None:
        """Why a table of that many seats has none for `key`, or for a house bot if that is None."""
        empty = seats - len(self._seating.staying)
        if empty <= 0:
            return Refusal(
                Code.TABLE_FULL,
                tr("the {count} seat is taken", "all {count} seats are taken", count=seats),
            )
        kept_for = [visitor.key for visitor in self.wanting_seats()[:empty]]
        if not self.free_seats(seats) and key not in kept_for:
            return Refusal(Code.TABLE_FULL, tr("the free seats are kept for those in line"))
        return None

    def sit(self, visitor: Visitor) -> None:
        if visitor.key not in self._seating.spectators:
            # A seated player may later go into the line, which must have room for them.
            self._make_room(visitor, limits.MAX_WATCHERS + 1)
        name = self._free_name(visitor)
        self.stop_waiting(visitor.key)
        self._seating.seats.append(Seat.taken_by(visitor._replace(name=name)))
        self._out.announce(tr("{name} sits down", name=name), about=visitor.key)

    def watch(self, visitor: Visitor, *, in_line: bool) -> None:
        key, spectators = visitor.key, self._seating.spectators
        if key not in spectators:
            self._make_room(visitor, limits.MAX_WATCHERS)
            spectators[key] = visitor._replace(name=self._free_name(visitor))
        name = spectators[key].name
        self._out.show()
        if not in_line:
            self._out.announce(tr("{name} is watching", name=name), about=key)
            return
        self.line.add(spectators[key])
        if ahead := self.line.keys.index(key):
            news = tr(
                "{name} is watching, and is number {number} in line for a seat",
                name=name,
                number=ahead + 1,
            )
        else:
            # Translators: The line is the queue of those who wait for a seat.
            news = tr("{name} is watching, and is next in line for a seat", name=name)
        self._out.announce(news, about=key)
        self._out.save_and_show()

    def add_bot(self, level: str) -> None:
        name = self._free_bot_name()
        self._seating.seats.append(Seat(name, level=level))
        # Translators: A house bot is a computer player. {level} is its strength, such as "easy".
        news = tr("{name}, a house bot ({level}), sits down", name=name, level=level_name(level))
        self._out.announce(news)
        self._out.save_and_show()

    def ask_host(self, visitor: Visitor) -> None:
        host = self._seating.host
        if name := self.barring.note_request(visitor):
            removed = self.barring.barred_from(visitor.network)
            news = tr(
                "{name} asks to come in, from the same address as {removed}, who was removed",
                name=name,
                removed=removed,
            )
            if host and host.occupant:
                self._out.send(host.occupant, Notice(news))
            self._out.show()

    def admit(self, name: str, table_code: str) -> None:
        for admitted in self.barring.admit(name):
            self._out.send(admitted.key, Admitted(table_code))
            self._out.announce(tr("{name} may come in", name=admitted.name))
        self._out.save_and_show()

    def turn_away(self, name: str) -> None:
        refused = self.barring.turn_away(name)
        self._out.send(refused.key, Notice(tr("The host has not let you in."), important=True))
        self._out.announce(tr("{name} is not let in", name=refused.name))
        self._out.show()

    # Being there.

    def rename(self, visitor: Visitor) -> None:
        key, spectators = visitor.key, self._seating.spectators
        before, name = self.name_of(key), self._free_name(visitor)
        if seat := self._seating.seat_of(key):
            seat.name = name
        else:
            spectators[key] = spectators[key]._replace(name=name)
            self.line.rename(key, name)
        self._out.announce(tr("{old_name} is now called {name}", old_name=before, name=name))
        self._out.save_and_show()

    def set_intent(self, key: str, intent: Intent) -> None:
        """A spectator who gives an intent gets in line."""
        if seat := self._seating.seat_of(key):
            seat.intent = intent
        else:
            self.line.add(self._seating.spectators[key], is_sitting_out=intent == "sitting_out")
        name = self.name_of(key)
        news = (
            tr("{name} is ready", name=name)
            if intent == "ready"
            else tr("{name} sits the next match out", name=name)
        )
        self._out.announce(news)
        self._out.save_and_show()

    # Going.

    def send_away(self, key: str, why: Left) -> None:
        """They hear nothing more. If they have a seat, `vacate` must follow."""
        if key in self._seating.connected():
            self._out.send(key, why)
        if seat := self._seating.seat_of(key):
            seat.occupant = None
            return
        name = self.name_of(key)
        self.drop_spectator(key)
        self._out.announce(tr("{name} stops watching", name=name))
        self._out.show()
        if self.line.name_of(key):
            self.line.remove(key)
            self._out.save()

    def vacate(self, seat: Seat, state: TableState, *, is_removed: bool) -> None:
        """Take a seat from its owner or its house bot. During a match the seat itself stays."""
        name = seat.name
        news = (
            tr("{name} is removed by the host", name=name)
            if is_removed
            else tr("{name} leaves", name=name)
        )
        seat.vacate()
        if state == "waiting":
            self._seating.seats.remove(seat)
        elif state == "over" or seat.is_out:
            seat.has_left = True
        else:
            seat.name = bot = self._free_bot_name()
            if is_removed:
                news = tr(
                    "{name} is removed by the host; the house bot {bot} takes the seat",
                    name=name,
                    bot=bot,
                )
            else:
                news = tr("{name} leaves; the house bot {bot} takes the seat", name=name, bot=bot)
        self._out.announce(news)
        self._out.save_and_show()

    def bar(self, key: str) -> None:
        everyone = self.everyone()
        self.barring.bar(next(visitor for visitor in everyone if visitor.key == key), everyone)
        self._out.save_and_show()

    def bar_if_gone(self, name: str) -> str | None:
        """Bar a spectator who has already left, and give their key, if `name` means one."""
        here = {visitor.key for visitor in self.everyone()}
        gone = [v for v in self._gone if v.key not in here and not self.barring.is_barred(v.key)]
        found = seats_called([visitor.name for visitor in gone], name)
        if not found or seats_called(self._names(), name):
            return None
        self.barring.bar(gone[found[0]], self.everyone())
        self._out.announce(tr("{name} is kept out by the host", name=gone[found[0]].name))
        self._out.save_and_show()
        return gone[found[0]].key

    def drop_spectator(self, key: str) -> None:
        self._seating.silent_spectators.discard(key)
        if spectator := self._seating.spectators.pop(key, None):
            self._gone = (spectator, *self._gone)[: limits.MAX_ASKING]

    def stop_waiting(self, key: str) -> None:
        """For someone who is being given a seat."""
        self._seating.spectators.pop(key, None)
        self._seating.silent_spectators.discard(key)
        self.line.remove(key)
        self._out.save_and_show()

    def _make_room(self, newcomer: Visitor, most_unseated: int) -> None:
        """Drop those in line who are away, and then spectators from the most crowded address."""
        spectators = self._seating.spectators
        while len(spectators.keys() | self.line.keys) >= most_unseated:
            if self.line.drop_first_away(spectators):
                self._out.save_and_show()
                continue
            counts = Counter(spectator.network for spectator in spectators.values())
            [(network, most)] = counts.most_common(1)
            if most <= counts[newcomer.network] + 1:
                raise Refusal(
                    Code.TABLE_FULL,
                    tr(
                        "{count} person is already watching",
                        "{count} people are already watching",
                        count=limits.MAX_WATCHERS,
                    ),
                )
            newest = next(v for v in reversed(spectators.values()) if v.network == network)
            self.send_away(newest.key, Left("full", tr("another spectator needed your place")))

    def name_of(self, key: str) -> str:
        return next(visitor.name for visitor in self.everyone() if visitor.key == key)

    def _names(self, but_not: str = "") -> list[str]:
        bots = [seat.name for seat in self._seating.staying if not seat.owner]
        return bots + [visitor.name for visitor in self.everyone() if visitor.key != but_not]

    def _free_name(self, visitor: Visitor) -> str:
        return distinct_name(visitor.name, self._names(but_not=visitor.key))

    def _free_bot_name(self) -> str:
        taken = set(map(appearance, self._names()))
        name = next((name for name in BOT_NAMES if appearance(name) not in taken), "Bot")
        return distinct_name(name, self._names())
