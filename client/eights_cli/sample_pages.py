"""Saves a tournament's sample matches in the page's viewer, since the arena cannot import it."""

from collections import deque
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from pathlib import Path

from msgspec import json, structs

from eights_arena.matches.referee import Referee
from eights_arena.matches.workers import MatchWorkers, Task
from eights_arena.tournament.presentation import Presentation, SamplePage, SamplePages
from eights_arena.tournament.results import PAGE_FILE, Results, record_path
from eights_cli.notices import progress_bar
from eights_cli.past_matches.loading import MAX_RECORD_BYTES
from eights_client.files import read_bytes, write_file
from eights_protocol.errors import EightsError
from eights_protocol.game.record import Record, read_record
from eights_protocol.game.record.replay import Replayer
from eights_web.saved_replay import Showing, saved_replay
from eights_web.views.replay import Replay, check_length

MOVES_BEFORE_A_FORFEIT = 4  # Its page starts there, since the forfeit is what there is to see.


def save_sample_pages(
    folder: Path,
    results: Results,
    shown: Presentation,
    workers: MatchWorkers,
    tell: Callable[[str], object],
) -> SamplePages:
    """Each goes beside its record, unless it is there already. Raises OSError."""
    pages: SamplePages = {}
    missing: dict[tuple[Path, bytes], Task[str]] = {}
    for name, kind in ((bot.name, kind) for bot in results.bots for kind in bot.samples):
        source = folder / record_path(name, kind)
        try:
            record = read_record(read_bytes(source, MAX_RECORD_BYTES))
            check_length(len(record.hands))
            side = _side_of(name, record)
        except EightsError as error:
            tell(f"The page leaves out a {kind} of {name}: {error}")
            continue
        players = [shown.names.get(player, player) for player in record.players]
        record = structs.replace(record, players=players)
        # A whole match is too long for a class, so it starts at the last deal.
        start = -(MOVES_BEFORE_A_FORFEIT if record.forfeit else len(record.hands[-1].moves))
        made_from = record, side, Showing(shown.title, f"../{PAGE_FILE}", start)
        stamp = f"<!-- {sha256(json.encode(made_from)).hexdigest()} -->\n".encode()
        path = source.with_suffix(".html")
        if not (path.is_file() and path.read_bytes().endswith(stamp)):
            missing[path, stamp] = partial(_page, *made_from)
        rivals = [player for player in dict.fromkeys(players) if player != players[side]]
        pages[name, kind] = SamplePage(path.relative_to(folder).as_posix(), rivals)
    with progress_bar("sample matches", len(missing), shown=bool(missing)) as advance:
        for (path, stamp), page in zip(missing, workers.results(missing.values()), strict=True):
            write_file(path, page.encode() + stamp)
            advance()
    return pages


def _side_of(name: str, record: Record) -> int:
    """Of an entry's seats, the one that forfeited or won. It checks the record's moves."""
    replayer = Replayer(record)
    deque(replayer.hands, maxlen=0)
    decisive = [record.forfeit.seat] if record.forfeit else replayer.winners
    seats = range(len(record.players))
    return max(seats, key=lambda seat: (record.players[seat] == name, seat in decisive))


def _page(record: Record, side: int, showing: Showing, _: Referee) -> str:
    """The other seats' sides are left out, since each would take as long again."""
    return saved_replay(Replay(record, only_side=side), side, showing=showing)
