"""Which matches are played, and who sits where.

A deal is one sequence of decks, a deck for each hand. Every table plays every deal once in each
rotation of its seats, so all bots there get the same cards and luck largely cancels. Each table has
decks of its own, since a bot needs another process each time that it meets the same ones.
"""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import combinations
from random import Random
from typing import NamedTuple

from eights_arena.entrants import Entrant, Limits
from eights_protocol.errors import EightsError
from eights_protocol.game.rules import MAX_PLAYERS, MIN_PLAYERS, PARTNER_PLAYERS, Rules

DEFAULT_MATCHES = 1_000
ENDLESS_HANDS = 30  # An endless match has no host here to stop it.

Lineup = tuple[int, ...]  # By seat, the index of its entrant.


class ScheduledMatch(NamedTuple):
    number: int  # Counted from 1 through the whole run.
    deal: int
    lineup: Lineup

    @property
    def table(self) -> tuple[int, ...]:
        """Its entrants, in whatever order they sit."""
        return tuple(sorted(set(self.lineup)))


def new_seed() -> int:
    """53 bits are too many for a bot to search, and are still exact as a number in JSON."""
    return secrets.randbits(53)


def derived_seed(*parts: object) -> int:
    """A seed from which `parts`, such as the seed of the run, cannot be worked out."""
    return int.from_bytes(sha256(ascii(parts).encode()).digest()[:7])


@dataclass(frozen=True)
class Schedule:
    """`matches` is rounded up to whole deals; `total_matches` is how many are played."""

    entrants: tuple[Entrant, ...]
    rules: Rules = field(default_factory=Rules)
    matches: int = DEFAULT_MATCHES
    seed: int = 0
    seats: int | None = None  # By default one for each entrant.
    keep_records: bool = False
    limits: Limits = field(default_factory=Limits)
    draw_partners: bool = False  # Four bots then change partners from deal to deal.

    def __post_init__(self) -> None:
        if len(self.entrants) < MIN_PLAYERS:
            raise EightsError("the arena needs at least two bots; add one, such as normal")
        if self.matches < 1:
            raise EightsError("the arena needs at least one match")
        self.rules.check_new(self.players)

    @property
    def players(self) -> int:
        if self.seats is not None:
            return self.seats
        if self.rules.partners:
            return PARTNER_PLAYERS
        return len(self.entrants) if len(self.entrants) <= MAX_PLAYERS else MIN_PLAYERS

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The entrants' names, numbered by position where two are alike."""
        given = [entrant.name for entrant in self.entrants]
        return tuple(
            name if given.count(name) == 1 else f"{name} #{position}"
            for position, name in enumerate(given, 1)
        )

    @property
    def hand_limit(self) -> int | None:
        return ENDLESS_HANDS if self.rules.is_endless else None

    @cached_property
    def matches_per_deal(self) -> int:
        return sum(1 for _ in self._lineups(deal=0))

    @property
    def deals(self) -> int:
        return -(-self.matches // self.matches_per_deal)

    @property
    def total_matches(self) -> int:
        return self.deals * self.matches_per_deal

    def decks(self, scheduled: ScheduledMatch) -> str:
        """The seed of a match's cards, which no bot may learn."""
        table = scheduled.table
        is_only_table = len(table) == len(self.entrants)
        return f"{self.seed} deal {scheduled.deal}{'' if is_only_table else f' table {table}'}"

    def scheduled_matches(self, deals: Iterable[int] | None = None) -> Iterator[ScheduledMatch]:
        for deal in range(self.deals) if deals is None else deals:
            for number, lineup in enumerate(self._lineups(deal), deal * self.matches_per_deal + 1):
                yield ScheduledMatch(number, deal, lineup)

    def batches(self, deals: Iterable[int]) -> list[list[ScheduledMatch]]:
        """The matches of `deals`, in one batch for each place in the rotation.

        No batch has the same decks twice, so one process of each bot can play all of it.
        """
        matches, places = list(self.scheduled_matches(deals)), self.matches_per_deal
        return [matches[place::places] for place in range(places)]

    def _lineups(self, deal: int) -> Iterator[Lineup]:
        order = list(range(len(self.entrants)))
        if self.draw_partners or not self.rules.partners:
            # It matters whom one plays after, and rotation alone would never change that.
            Random(f"{self.seed} seating {deal}").shuffle(order)
        # Unless four bots are named for four seats, each is its own partner.
        in_pairs = self.rules.partners and len(order) != PARTNER_PLAYERS
        size = 2 if in_pairs else min(len(order), self.players)
        for table in combinations(order, size):
            # Bots that are fewer than the seats take them in turn, each starting once.
            fillings = (
                tuple(table[(first + seat) % size] for seat in range(self.players))
                for first in range(size)
            )
            yield from dict.fromkeys(
                filled[turn:] + filled[:turn] for filled in fillings for turn in range(self.players)
            )
