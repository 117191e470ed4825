"""What tables write down, gathered in memory until the store commits it as one batch."""

import itertools
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from eights_protocol.game.cards import Card, Move
from eights_protocol.game.score_sheet import Sheet
from eights_server.storage.formats import MatchResult, MatchStart, StoredTable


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


class Moved(Struct, gc=False):
    hand_id: int
    move: Move


class StockRefilled(Struct):
    hand_id: int
    cards: Sequence[Card]


class HandFinished(Struct):
    hand_id: int


class MatchEnded(Struct):
    match_id: int
    result: MatchResult


Milestone = (
    TableSaved | TableClosed | MatchBegun | HandDealt | StockRefilled | HandFinished | MatchEnded
)
Entry = Moved | Milestone


class Journal:
    def __init__(self, first_id: int) -> None:
        self.new_id = itertools.count(first_id).__next__
        self.entries: defaultdict[int, list[Entry]] = defaultdict(list)  # By table id.
