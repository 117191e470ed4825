"""`hint`, `record` and `standings`: too slow for the event loop, so workers answer them."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from eights_protocol import limits
from eights_protocol.codec import encode
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.game.cards import Move
from eights_protocol.messages.replies import Hint, RecordPage
from eights_protocol.messages.requests import AskRecord, AskStandings, RequestId
from eights_server.job_pool import RunJob
from eights_server.lobby.directory import Directory, OpenTable
from eights_server.net.outbox import Outbox, answer_frame
from eights_server.net.session import Session
from eights_server.storage import players
from eights_server.storage.archive import Archive
from eights_server.storage.database import open_for_reading
from eights_server.storage.standings import Period, Selection


class Hints:
    """One at a time for each table, so that no table can crowd the others out."""

    def __init__(self, directory: Directory, outbox: Outbox, run_job: RunJob) -> None:
        self._directory = directory
        self._outbox = outbox
        self._run_job = run_job
        self._busy_tables: set[int] = set()

    def ask(self, entry: OpenTable, session: Session, request: RequestId) -> None:
        seq, job = entry.table.hint_job(session.key)
        if entry.id in self._busy_tables:
            raise Refusal(Code.NO_HINT, "the house bot is still thinking; ask again in a moment")

        def answer(advice: tuple[Move, str] | None) -> None:
            self._busy_tables.remove(entry.id)
            # A table that was loaded again may not hold the cards that the hint is about.
            if advice and self._directory.by_id.get(entry.id) is entry:
                self._outbox.send(session, Hint(seq, *advice))
                self._outbox.answer(session, request)
            else:
                refusal = Refusal(Code.NO_HINT, "the house bot found no hint")
                self._outbox.answer(session, request, refusal)

        self._busy_tables.add(entry.id)
        self._run_job(job, answer)


class Records:
    """Reads records and standings.

    One read at a time for each address, so that no address can crowd the others out. Each is read
    when its turn to be sent comes, by which time the asker's table is stored.
    """

    def __init__(self, database: Path, outbox: Outbox, run_job: RunJob) -> None:
        self._database = database.absolute()
        self._outbox = outbox
        self._run_job = run_job
        self._queues: dict[str, deque[Callable[[], None]]] = {}  # The first is being read.

    def ask(self, entry: OpenTable, session: Session, request: AskRecord) -> None:
        job = partial(_read_page, self._database, entry.table.latest_match_id(), request)
        self._read(session, request.id, job, "that record")

    def ask_standings(self, session: Session, request: AskStandings) -> None:
        job = partial(_read_standings, self._database, session.key, request)
        self._read(session, request.id, job, "the standings")

    def _read(
        self, session: Session, request: RequestId, job: Callable[[], bytes], what: str
    ) -> None:
        network = session.network

        def enqueue(send: Callable[[bytes], None]) -> None:
            queue = self._queues.setdefault(network, deque())
            queue.append(partial(self._run_job, job, partial(finish, send)))
            if len(queue) == 1:
                queue[0]()

        def finish(send: Callable[[bytes], None], frames: bytes | None) -> None:
            failure = Refusal(Code.STORAGE_FAILED, f"the server cannot read {what}")
            send(frames or answer_frame(request, failure))
            queue = self._queues[network]
            queue.popleft()
            if queue:
                queue[0]()
            else:
                del self._queues[network]

        self._outbox.defer(session, enqueue)


def _read_page(path: Path, match_id: int, request: AskRecord) -> bytes:
    """The frames that answer `request`."""
    size, page = limits.RECORD_PAGE_HANDS, request.page
    with closing(open_for_reading(path)) as database:
        archive = Archive(database, path)
        pages = max(1, -(-archive.finished_hands(match_id) // size))
        if page > pages:
            refusal = Refusal(Code.BAD_REQUEST, f"the record's last page is {pages}")
            return bytes(answer_frame(request.id, refusal))
        record = archive.record(match_id, (page - 1) * size + 1, page * size)
    return encode(RecordPage(record, page, pages)) + answer_frame(request.id)


def _read_standings(path: Path, key: str, request: AskStandings) -> bytes:
    """The frames that answer `request`."""
    period = Period.evening_at(time.time()) if request.tonight else Period()
    with closing(open_for_reading(path)) as database:
        database.execute("BEGIN")  # So that the rows and the count of matches agree.
        asker = players.with_key(database, key)
        try:
            ids = [players.named(database, name) for name in request.versus or ()]
            if len(ids) == 1:
                if asker is None:
                    raise players.BadPlayer("no match has counted for you yet")
                ids.insert(0, asker)
            selection = Selection(database, period, (ids[0], ids[1]) if ids else None)
        except players.BadPlayer as error:
            return bytes(answer_frame(request.id, Refusal(Code.BAD_REQUEST, str(error))))
        standings = selection.standings(limits.MAX_STANDINGS_ROWS, asker)
    return encode(standings) + answer_frame(request.id)
