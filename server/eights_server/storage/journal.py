"""What tables write down, gathered in memory until the store commits it as one batch."""

import itertools
from collections.abc import Sequence

from msgspec import Struct

from eights_protocol.game.cards import Card, Move
from eights_protocol.game.record import Mover
from eights_protocol.game.rules import Rules
from eights_protocol.game.score_sheet import Sheet
from eights_server.storage.formats import (
    MatchResult,
    MatchStart,
    StoredClaim,
    StoredDevice,
    StoredTable,
)


class TableSaved(Struct):
    table: StoredTable


class TableClosed(Struct):
    pass


class MatchBegun(Struct):
    match_id: int
    start: MatchStart


class HandDealt(Struct):
    hand_id: int
    match_id: int
    number: int
    seq: int  # Of the update that dealt it.
    sheet: Sheet  # Before it, so that taking up a match replays only its last hand.
    deck: Sequence[Card]
    moves_before: tuple[int, ...]  # By seat.


class Moved(Struct, gc=False):
    hand_id: int
    move: Move


class MoverChanged(Struct):
    hand_id: int
    mover: Mover


class StockRefilled(Struct):
    hand_id: int
    cards: Sequence[Card]


class HandFinished(Struct):
    hand_id: int


class MatchEnded(Struct):
    match_id: int
    result: MatchResult


# The rest are written under NO_TABLE.


class DeviceSaved(Struct):
    device: StoredDevice


class OrderCarriedOut(Struct):
    order_id: int


class PlayerRenamed(Struct):
    """For the standings."""

    key: str
    name: str


class PlayersMerged(Struct):
    """The names are for a key that has no row in the standings yet."""

    key: str
    name: str
    into_key: str
    into_name: str


class ClaimSaved(Struct):
    claim: StoredClaim


class RulesChosen(Struct):
    key: str
    table_code: str
    is_person: bool
    rules: Rules


class RulesKept(Struct):
    key: str
    player: str
    network: str
    name: str
    rules: Rules | None  # None forgets them.


Entry = (
    Moved
    | MoverChanged
    | StockRefilled
    | HandDealt
    | HandFinished
    | MatchBegun
    | MatchEnded
    | TableSaved
    | TableClosed
    | DeviceSaved
    | OrderCarriedOut
    | PlayerRenamed
    | PlayersMerged
    | ClaimSaved
    | RulesChosen
    | RulesKept
)
Batch = dict[int, list[Entry]]  # By table id.
NO_TABLE = 0  # The id for entries that are about players.


class Journal:
    """Batches are numbered from 1, and are committed one at a time and in order."""

    def __init__(self, first_id: int) -> None:
        self.new_id = itertools.count(first_id).__next__
        self.open: Batch = {}
        self.open_number = 1
        self.stored_number = 0  # Batches up to this one are stored, or have been given up.

    def write(self, table_id: int, entries: list[Entry]) -> int:
        """Returns the number of the batch that takes them."""
        if table_id in self.open:
            self.open[table_id] += entries
        else:
            self.open[table_id] = entries
        return self.open_number

    def close_batch(self) -> Batch:
        batch, self.open = self.open, {}
        self.open_number += 1
        return batch

    def settle_closed_batches(self) -> None:
        self.stored_number = self.open_number - 1
