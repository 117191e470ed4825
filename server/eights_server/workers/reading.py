"""The jobs that read the database in a worker. Each returns its reply's frame, or a refusal."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from eights_protocol import limits
from eights_protocol.errors import Code, Refusal
from eights_protocol.game.record import Record
from eights_protocol.language import tr
from eights_protocol.messages.codec import Translatable, encode
from eights_protocol.messages.replies import PastMatches, RecordPage, Reply, Standings
from eights_protocol.messages.requests import AskPastMatches, AskRecord, AskStandings
from eights_protocol.messages.score_history import score_history
from eights_server.storage import archive, past_matches
from eights_server.storage.database import open_for_reading, storage_errors
from eights_server.storage.standings import players
from eights_server.storage.standings.queries import Period, Selection
from eights_server.storage.standings.totals import numbered_match


def record_page(path: Path, match_id: int, request: AskRecord) -> bytes | Refusal:
    def read(database: sqlite3.Connection) -> Reply:
        hands = archive.finished_hands(database, match_id)
        return _page(request.page, hands, partial(archive.record, database, match_id))

    return _answer(path, read)


def match_scores(path: Path, match_id: int) -> bytes | Refusal:
    def read(database: sqlite3.Connection) -> Reply:
        sheet_at_deal = partial(archive.sheet_at_deal, database, match_id)
        return score_history(archive.deals(database, match_id), sheet_at_deal)

    return _answer(path, read)


def from_history(
    path: Path, key: str, request: AskStandings | AskPastMatches | AskRecord
) -> bytes | Refusal:
    def read(database: sqlite3.Connection) -> Reply:
        match request:
            case AskStandings():
                return _standings(database, key, request)
            case AskPastMatches():
                return past_matches.listing(database, key, request.before, time.time())
            case AskRecord():
                return _past_page(database, key, request.match or 0, request.page)

    return _answer(path, read)


def _answer(path: Path, read: Callable[[sqlite3.Connection], Reply]) -> bytes | Refusal:
    with storage_errors(path), closing(open_for_reading(path)) as database:
        database.execute("BEGIN")  # So that all of the answer is of one moment.
        try:
            reply = read(database)
        except players.BadPlayer as error:
            return Refusal(Code.BAD_REQUEST, str(error))
        except Refusal as refusal:
            return refusal
    # Only the list has words, and a translatable frame carries its whole reply along.
    return Translatable.of(reply) if isinstance(reply, PastMatches) else encode(reply)


def _page(page: int, hands: int, read_hands: Callable[[int, int], Record]) -> RecordPage:
    size = limits.RECORD_PAGE_HANDS
    pages = max(1, -(-hands // size))
    if page > pages:
        raise Refusal(Code.BAD_REQUEST, f"the record's last page is {pages}")
    return RecordPage(read_hands((page - 1) * size + 1, page * size), page, pages)


def _past_page(database: sqlite3.Connection, key: str, number: int, page: int) -> RecordPage:
    match = numbered_match(database, number) if past_matches.is_own(database, key, number) else None
    if match is None:
        raise Refusal(
            Code.NO_MATCH, tr("you have no finished match with the number {number}", number=number)
        )
    return _page(page, match.result.hands, partial(archive.numbered_record, database, number))


def _standings(database: sqlite3.Connection, key: str, request: AskStandings) -> Standings:
    period = Period.evening_at(time.time()) if request.tonight else Period()
    asker = players.with_key(database, key)
    ids = [players.named(database, name) for name in request.versus or ()]
    if len(ids) == 1:
        if asker is None:
            raise players.BadPlayer(tr("no match has counted for you yet"))
        ids.insert(0, asker)
    return Selection(database, period, ids).standings(limits.MAX_STANDINGS_ROWS, asker)
