"""What a sentence calls each seat."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from eights_protocol.game.rules import Rules
from eights_protocol.language import cache_by_language, join, tr, worded
from eights_protocol.messages.replies import TableInfo
from eights_protocol.names import appearance
from eights_protocol.text import listed

# Translators: The reader, as a label in a list, on a seat or above a column.
YOU = tr("You", context="label")


def is_partner(table: TableInfo, seat: int) -> bool:
    """Whether that seat scores together with the reader's."""
    return table.seat != seat and table.seat in table.rules.side(seat)


class PlayerNames:
    """The players as the reader sees them. A spectator or the reader of a record has no seat.

    >>> names = PlayerNames(["Ann", "Bo", "Cy"], Rules(), own_seat=1)
    >>> names.of_all([0, 1]), names.of_others([0, 1])
    ('You and Ann', 'Ann')
    """

    def __init__(self, players: Sequence[str], rules: Rules, own_seat: int | None = None) -> None:
        self.rules = rules
        self.own_seat = own_seat
        self.seats = range(len(players))
        self._names = _names(tuple(players), own_seat)

    @classmethod
    def at(cls, table: TableInfo) -> Self:
        return cls([player.name for player in table.players], table.rules, table.seat)

    @cached_property
    def sides(self) -> list[tuple[int, ...]]:
        """The seats that score together. Before a match, a partner's seat may still be empty."""
        sides = {self.rules.side(seat) for seat in self.seats}
        return [tuple(seat for seat in side if seat in self.seats) for side in sorted(sides)]

    def of(self, seat: int) -> str:
        """A label. A sentence about the reader is a message of its own."""
        return self._names[seat]

    def of_all(self, seats: Sequence[int]) -> str:
        if len(seats) == 1:
            return self.of(seats[0])
        return listed(map(self.of, sorted(seats, key=lambda seat: seat != self.own_seat)))

    def beside(self, seats: Sequence[int], figure: int) -> str:
        """An item of a list of scores or of cards held: "Ann 4"."""
        return join(" ", [self.of_all(seats), figure])

    def of_others(self, seats: Sequence[int]) -> str:
        """Those of `seats` who are not the reader."""
        return self.of_all([seat for seat in seats if seat != self.own_seat])


@cache_by_language(1024)  # Each sentence asks anew, and each name is compared with every other.
def _names(players: tuple[str, ...], own_seat: int | None) -> tuple[str, ...]:
    return tuple(_name(players, seat, own_seat) for seat in range(len(players)))


def _name(players: Sequence[str], seat: int, own_seat: int | None) -> str:
    """Only the reader is ever plain "You", and players who look alike are told apart by seat."""
    if seat == own_seat:
        return YOU
    name = players[seat]
    looks = appearance(name)
    if looks == appearance(worded(YOU)):
        name = f'"{name}"'
    elif sum(appearance(other) == looks for other in players) == 1:
        return name
    return tr("{name} (seat {number})", name=name, number=seat + 1)
