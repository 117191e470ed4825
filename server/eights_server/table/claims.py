"""People who say that they are a known player, and the places that pass to them once confirmed.

A place in line passes at once. A seat passes between matches or at the next deal, unless its owner
is back by then, and a house bot finishes the running hand.
"""

from collections.abc import Container

from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.messages.replies import Claim, Left, TableState
from eights_protocol.names import seats_called
from eights_server.table.output import OutputBuilder
from eights_server.table.people import People
from eights_server.table.request_checks import as_host
from eights_server.table.seating import Seat, Seating, Visitor


class Claims:
    def __init__(self, seating: Seating, people: People, out: OutputBuilder) -> None:
        self._seating = seating
        self._people = people
        self._out = out

    def absent_people(self) -> list[Visitor]:
        """Those whose places could pass to a new device, unless one is here for them already."""
        seats, there = self._seating.seats, self._seating.keys_there
        settled = there | {s.owner.key for s in seats if s.owner and s.heir in there}
        return [v for v in self._people.everyone() if v.is_person and v.key not in settled]

    def shown(self) -> tuple[Claim, ...]:
        return tuple(
            Claim(v.name, v.claims_to_be, judge.name if (judge := self._judge(v)) else None)
            for v in self._claimants()
        )

    def note_claim(self, visitor: Visitor) -> None:
        key, spectators = visitor.key, self._seating.spectators
        if (seat := self._seating.seat_of(key)) and seat.owner:
            seat.owner = seat.owner._replace(claims_to_be=visitor.claims_to_be)
        else:
            spectators[key] = spectators[key]._replace(claims_to_be=visitor.claims_to_be)
        self._out.show()

    def claimant(self, judge: str, name: str) -> str:
        """The key of the one so named. Raises Refusal unless `judge` may answer their claim."""
        claimants = self._claimants()
        if not (found := seats_called([each.name for each in claimants], name)):
            raise Refusal(
                Code.BAD_REQUEST,
                tr("nobody called {name} waits to be confirmed", name=repr(name[:40])),
            )
        asker = claimants[found[0]]
        if host := self._judge(asker):
            as_host(host, judge)
        people = {each.key for each in self._people.everyone() if each.is_person}
        has_place = self._seating.seat_of(judge) or self._people.line.name_of(judge)
        if judge == asker.key or judge not in people or not has_place:
            problem = tr("that takes another person, who has a seat here or a place in line")
            raise Refusal(Code.BAD_REQUEST, problem)
        return asker.key

    def recognise(self, visitor: Visitor, former_keys: Container[str]) -> None:
        key, line = visitor.key, self._people.line
        self.note_claim(visitor)
        before = self._people.name_of(key)
        for former in [v.key for v in self.absent_people() if v.key in former_keys]:
            if seat := self._seating.seat_of(former):
                seat.heir = key
                if key in self._seating.spectators and not line.name_of(key):
                    line.add(self._seating.spectators[key])  # It outlasts a lost link.
            else:
                if key in self._seating.spectators:
                    line.take_place(self._seating.spectators[key], former)
                line.remove(former)
                self._hand_over(former, key)
        self._out.announce(
            tr("{old_name} is recognised, on a new device", old_name=before), about=key
        )
        self._drop_number(visitor)
        self._out.save_and_show()

    def follow_heirs(self) -> None:
        """During a match nobody waits for a seat whose heir is here."""
        connected = self._seating.connected()
        for seat in self._seating.seats:
            if seat.heir and (seat.is_there or not seat.owner):
                seat.heir = None
                self._out.save()
            elif seat.heir in connected:
                seat.has_stand_in = True

    def pass_seats(self, state: TableState) -> list[tuple[str, str]]:
        """At a deal or between matches. Returns each former key with the one that has its seat."""
        passed = []
        for seat in [seat for seat in self._seating.seats if seat.heir and not seat.is_there]:
            own, heir = self._seating.seat_of(seat.heir), seat.heir
            if not (seat.owner and heir and heir in self._seating.connected()):
                continue
            if own and state == "playing":  # Nobody plays two seats of one match.
                continue
            former = seat.owner.key
            self._hand_over(former, heir)
            if own:
                self._give_up(seat, own, state)
            else:
                seat.note_return(self._seating.spectators[heir])
                seat.name = _plainer(seat.name, self._seating.spectators[heir].name)
                self._people.stop_waiting(heir)
                self._out.announce(
                    tr("{name} is back", name=seat.name), heir, tr("You have your seat again")
                )
                passed.append((former, heir))
            seat.heir = None
            self._out.save_and_show()
        return passed

    def _give_up(self, former: Seat, own: Seat, state: TableState) -> None:
        """Of two seats the heir keeps their own, under the name and in the place of the former."""
        seats, own.name = self._seating.seats, _plainer(former.name, own.name)
        if self._seating.host is former:
            self._seating.host = own
        former.vacate()
        if state == "over":  # The result is still shown by seat.
            former.has_left = True
        else:
            seats.remove(own)
            seats[seats.index(former)] = own

    def _hand_over(self, former: str, heir: str) -> None:
        """The host's role goes with the place, and a device that has fallen silent is let go."""
        if self._seating.host_key == former:
            self._seating.host_key = heir
        if former in self._seating.connected():
            self._out.send(former, Left("gone", tr("your place has passed to your new device")))
            self._people.drop_spectator(former)

    def _drop_number(self, visitor: Visitor) -> None:
        """If a seat still has the name, it comes with that seat."""
        is_heir = any(seat.heir == visitor.key for seat in self._seating.seats)
        if not is_heir and self._people.name_of(visitor.key) != visitor.name:
            self._people.rename(visitor)

    def _claimants(self) -> list[Visitor]:
        claiming = (each for each in self._people.everyone() if each.claims_to_be)
        return [each for each in claiming if each.key in self._seating.connected()]

    def _judge(self, asker: Visitor) -> Seat | None:
        """The host, unless the host asks, is away or is a script. Then it is any other person."""
        host = self._seating.host
        is_able = host and host.is_there and host.is_person and host.occupant != asker.key
        return host if is_able else None


def _plainer(first: str, second: str) -> str:
    """Of one player's two names at a table, the one without a number."""
    return min(first, second, key=len)
