"""What tables write down, gathered in memory until the store commits it as one batch.

The structs here are a stored format: add fields with defaults, or write a migration.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from eights_protocol import limits
from eights_protocol.game.cards import Card, Move
from eights_protocol.game.record import HandRecord
from eights_protocol.game.rules import MAX_PLAYERS, Rules
from eights_protocol.game.sheet import Sheet


class Settings(Struct, frozen=True):
    rules: Rules
    pace: float = limits.DEFAULT_PACE
    turn_clock: float = 0
    seats: int = MAX_PLAYERS
    private: bool = False
    hints: bool = True


class StoredSeat(Struct):
    name: str
    owner: str | None  # The hash of a token.
    person: bool
    level: str
    left: bool


class StoredTable(Struct):
    code: str
    opened_from: str
    settings: Settings
    seats: list[StoredSeat]
    host: int | None
    host_inherited: bool
    matches: int
    match_id: int | None  # The latest match.
    waiting: bool  # That match is cleared away.
    seq: int


class MatchStart(Struct):
    code: str
    rules: Rules
    players: list[str]
    dealer: int


class MatchResult(Struct):
    players: list[str]  # At the end: seats can change hands.
    bots: list[str | None]
    winners: tuple[int, ...]
    totals: tuple[int, ...]
    hands: int  # Finished ones.
    stopped: bool


class HandStart(NamedTuple):
    id: int
    match_id: int
    number: int
    seq: int  # Of the update that dealt it.
    sheet: Sheet  # Before it, so that taking up a match replays only its last hand.
    deck: Sequence[Card]


class StoredMatch(NamedTuple):
    """A match as far as its last hand, which is all that play needs."""

    start: MatchStart
    stopped: bool
    hand_id: int
    hand_number: int
    seq: int
    sheet: Sheet
    hand: HandRecord


class Journal:
    def __init__(self, first_id: int) -> None:
        self.new_id = itertools.count(first_id).__next__
        self.clear()

    def clear(self) -> None:
        self.touched: set[int] = set()  # The tables that have written anything.
        self.tables: dict[int, StoredTable | None] = {}  # None closes one.
        self.matches: list[tuple[int, MatchStart]] = []
        self.hands: list[HandStart] = []
        self.reshuffles: list[tuple[Sequence[Card], int]] = []
        self.moves: list[tuple[Move, int]] = []
        self.finished_hands: list[int] = []
        self.results: list[tuple[MatchResult, int]] = []
