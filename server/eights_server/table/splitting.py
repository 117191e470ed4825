"""Splits a crowd: who goes to a new table, and what happens at each of the two.

Only people go. The host, programs, house bots and whoever has or is due a seat in a running match
stay.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from eights_protocol.errors import Code, Refusal
from eights_protocol.game.rules import MIN_PLAYERS
from eights_protocol.language import tr
from eights_protocol.messages.replies import Left, Notice, TableState
from eights_protocol.table_settings import TableSettings
from eights_protocol.text import listed
from eights_server.storage.formats import StoredBarring
from eights_server.table.barring import Barring
from eights_server.table.line_up import playable_sizes
from eights_server.table.output import OutputBuilder
from eights_server.table.people import People
from eights_server.table.seating import Seat, Seating, Visitor


class Party(NamedTuple):
    """Those who go to a new table, with what they bring from the old one."""

    people: list[Visitor]  # The first will be the host.
    away: set[str]  # The keys of those who are not connected.
    barring: StoredBarring


class Splitting:
    def __init__(self, seating: Seating, people: People, out: OutputBuilder) -> None:
        self._seating = seating
        self._people = people
        self._out = out
        self._untold: dict[str, Notice] = {}  # By key, for those who were moved here while away.

    def is_crowded(self, settings: TableSettings) -> bool:
        """Whether more want to play than a match has seats."""
        return len(self._wanting_to_play()) > playable_sizes(settings)[-1]

    def half(self, state: TableState) -> list[Visitor]:
        """Who would go if the host named nobody. It is empty if too few could."""
        wanting = self._wanting_to_play()
        # The last to come go first, except that those who can hear of it go before the absent.
        people = self._present_first([each for each in reversed(wanting) if each.is_person])
        able = (each for each in people if not self._tie(each, state))
        going = set(islice(able, len(wanting) // 2))
        return [each for each in wanting if each in going] if len(going) >= MIN_PLAYERS else []

    def party(self, names: Sequence[str], state: TableState) -> Party:
        """It changes nothing, and may raise Refusal."""
        going = list(dict.fromkeys(self._named(name, state) for name in names)) or self.half(state)
        if not going:
            raise Refusal(Code.BAD_REQUEST, tr("too few people are free to go to a second table"))
        away = {each.key for each in going} - self._seating.connected().keys()
        return Party(self._present_first(going), away, self._people.barring.stored())

    def send_off(self, party: Party, code: str, state: TableState) -> None:
        for visitor in party.people:
            if visitor.key not in party.away:
                self._out.send(
                    visitor.key, Left("moved", tr("the host has split the table in two"))
                )
            self._people.stop_waiting(visitor.key)
            if seat := self._seating.seat_of(visitor.key):
                self._seating.seats.remove(seat)
        news = tr(
            "The crowd is now two tables. You stay here. At table {code}: {names}.",
            code=code,
            names=_names(party),
        )
        self._out.log(f"split, with {_names(party)} going to {code}")
        self._out.broadcast(Notice(news, important=state != "playing"))  # Play is not disturbed.

    def take_in(self, party: Party, code: str, settings: TableSettings, now: float) -> None:
        """At a table that is still empty."""
        seating = self._seating
        self._people.barring = Barring(party.barring)
        for visitor in party.people[: settings.seats]:
            seating.seats.append(seat := Seat.taken_by(visitor))
            if visitor.key in party.away:
                seat.occupant, seat.away_since = None, now
        for visitor in party.people[settings.seats :]:
            self._people.line.add(visitor)
            if visitor.key not in party.away:
                seating.spectators[visitor.key] = visitor
        news = tr(
            "The crowd is now two tables. You are at table {code}, and its host is {host}.",
            code=code,
            host=party.people[0].name,
        )
        self._untold = {each.key: Notice(news, important=True) for each in party.people}
        self._out.save_and_show()

    def make_playable(self, settings: TableSettings) -> None:
        """House bots make up too few for the rules, and the last of too many sit one out."""
        sizes = playable_sizes(settings)
        playing = [seat for seat in self._seating.seats if seat.intent != "sitting_out"]
        for _ in range(min(sizes[0] - len(playing), self._people.free_seats(settings.seats))):
            self._people.add_bot("normal")
        surplus = max(0, len(playing) - sizes[-1])
        guests = [s for s in reversed(playing) if s.owner and s is not self._seating.host]
        for seat in guests[:surplus]:
            assert seat.owner
            self._people.set_intent(seat.owner.key, "sitting_out")

    def tell_arrivals(self) -> None:
        """After each change of who is connected, once they have been shown the table."""
        for key in [key for key in self._untold if key in self._seating.connected()]:
            self._out.send(key, self._untold.pop(key))

    def _wanting_to_play(self) -> list[Visitor]:
        """Those in seats and then those in line, whether or not they are connected."""
        seats, line = self._seating.seats, self._people.line
        keys = [s.owner.key for s in seats if s.owner and s.intent != "sitting_out"]
        keys += [visitor.key for visitor in line.expected()]
        everyone = {visitor.key: visitor for visitor in self._people.everyone()}
        return [everyone[key] for key in keys]

    def _present_first(self, people: list[Visitor]) -> list[Visitor]:
        there = self._seating.keys_there
        return sorted(people, key=lambda visitor: visitor.key not in there)

    def _tie(self, visitor: Visitor, state: TableState) -> str:
        """What keeps a person at this table, if anything."""
        seat = self._seating.seat_of(visitor.key)
        if visitor.key == self._seating.host_key or (seat and seat is self._seating.host):
            return tr("{name} is the host, and stays at this table", name=visitor.name)
        if state != "playing":
            return ""
        if seat:
            return tr("{name} is playing this match", name=visitor.name)
        if any(visitor.key in (s.promised_to, s.heir) for s in self._seating.seats):
            return tr("{name} gets a seat here at the next deal", name=visitor.name)
        return ""

    def _named(self, name: str, state: TableState) -> Visitor:
        found = self._people.find(name)
        visitor = found.owner if isinstance(found, Seat) else found
        if not (visitor and visitor.is_person) or visitor.is_screen:
            raise Refusal(
                Code.BAD_REQUEST, tr("only people can be moved, and not {name}", name=found.name)
            )
        visitor = visitor._replace(name=found.name)
        if tie := self._tie(visitor, state):
            raise Refusal(Code.BAD_REQUEST, tie)
        return visitor


def _names(party: Party) -> str:
    return listed([visitor.name for visitor in party.people])
