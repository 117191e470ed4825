"""Tables and matches as they are kept on disk.

These structs are a stored format: add fields with defaults, or write a migration.
"""

from typing import NamedTuple

from msgspec import Struct

from eights_protocol.game.record import HandRecord
from eights_protocol.game.rules import Rules
from eights_protocol.game.score_sheet import Sheet
from eights_protocol.table_settings import TableSettings


class StoredSeat(Struct):
    name: str
    owner: str | None  # The hash of a token.
    person: bool
    level: str
    left: bool
    network: str = ""  # The owner's latest.


class StoredVisitor(Struct, frozen=True):
    key: str
    name: str
    network: str


class StoredBarring(Struct, frozen=True, omit_defaults=True):
    barred: tuple[StoredVisitor, ...] = ()
    admitted: tuple[str, ...] = ()  # Keys.
    invited: tuple[StoredVisitor, ...] = ()


class StoredTable(Struct):
    code: str
    opened_from: str
    settings: TableSettings
    seats: list[StoredSeat]
    host: int | None
    host_inherited: bool
    matches: int
    match_id: int | None  # The latest match.
    waiting: bool  # That match is cleared away.
    seq: int
    barring: StoredBarring = StoredBarring()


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


class StoredMatch(NamedTuple):
    """A match as far as its last hand, which is all that play needs."""

    start: MatchStart
    stopped: bool
    hand_id: int
    hand_number: int
    seq: int
    sheet: Sheet
    hand: HandRecord
