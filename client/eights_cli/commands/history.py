"""List finished matches and standings, or export records. A running server is not disturbed.

examples:
  eights history
  eights history --export 12 > match.json
  eights history --export-all records
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from eights_cli import arguments
from eights_protocol.errors import EightsError
from eights_protocol.safe_text import printable
from eights_server.storage.archive import Archive, FinishedMatch
from eights_server.storage.database import FILE_NAME, StorageError, open_for_reading


class Entry(NamedTuple):
    match: FinishedMatch
    path: Path
    is_solo: bool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = arguments.whole_number(1, sys.maxsize)
    parser.add_argument(
        "--last", type=count, default=20, metavar="N", help="how many to list (default: 20)"
    )
    export = parser.add_mutually_exclusive_group()
    export.add_argument("--export", type=count, metavar="NUMBER", help="print one match's record")
    export.add_argument("--export-all", type=Path, metavar="DIR", help="write every record there")
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    data = arguments.data_folder(args)
    if args.data and not data.is_dir():
        raise EightsError(f"{data}: there is no such folder")
    entries, is_whole = _read_entries(data)
    if args.export:
        if args.export > len(entries):
            raise EightsError(f"there is no match {args.export}; the history holds {len(entries)}")
        sys.stdout.buffer.write(_record(entries[args.export - 1]))
    elif not entries:
        print(f"No finished matches in {data}.")
    elif args.export_all:
        _export_all(entries, args.export_all)
    else:
        _print_matches(entries, args.last)
        _print_standings(entries, args.last)
    return 0 if is_whole else 1


def _read_entries(data: Path) -> tuple[list[Entry], bool]:
    """Oldest first, so that a match keeps its number; and whether every file could be read."""
    entries, is_whole = [], True
    for path in (*data.glob(FILE_NAME), *data.glob(f"{arguments.SOLO_FOLDER}/*/{FILE_NAME}")):
        try:
            with _archive(path) as archive:
                entries += [Entry(m, path, path.parent != data) for m in archive.finished_matches()]
        except StorageError as error:
            print(f"eights: {printable(str(error))}", file=sys.stderr)
            is_whole = False
    return sorted(entries, key=lambda entry: entry.match.finished_at), is_whole


@contextmanager
def _archive(path: Path) -> Iterator[Archive]:
    with closing(open_for_reading(path)) as database:
        yield Archive(database, path)


def _record(entry: Entry) -> bytes:
    with _archive(entry.path) as archive:
        return archive.record(entry.match.id).to_json() + b"\n"


def _export_all(entries: list[Entry], folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for entry in entries:
            # Named by time and table, so that no export overwrites another match's.
            match = entry.match
            name = f"{match.finished_at:%Y-%m-%d-%H%M%S}-{match.start.code}-{match.id}.json"
            (folder / name).write_bytes(_record(entry))
    except OSError as error:
        raise EightsError(f"{error.filename or folder}: {error.strerror}") from None
    print(f"Records written to {folder}: {len(entries)}.")


def _print_matches(entries: list[Entry], most: int) -> None:
    print(f"Matches (the last {most} of {len(entries)})" if len(entries) > most else "Matches")
    for number, (match, _, is_solo) in list(enumerate(entries, 1))[-most:]:
        result = match.result
        winners = " and ".join(result.players[seat] for seat in result.winners)
        totals = zip(result.players, result.totals, strict=True)
        outcome = f"{winners} won{', stopped early' if result.stopped else ''}"
        scores = ", ".join(f"{name} {total}" for name, total in totals)
        print(
            f"{number:>4}  {match.finished_at:%Y-%m-%d %H:%M}  "
            f"{'solo' if is_solo else match.start.code:6} {match.start.rules.preset:9}  "
            + printable(f"{outcome} ({scores})")
        )


def _print_standings(entries: list[Entry], most: int) -> None:
    played: Counter[str] = Counter()
    won: Counter[str] = Counter()
    for entry in entries:
        result = entry.match.result
        for seat, (name, level) in enumerate(zip(result.players, result.bots, strict=True)):
            player = f"house bots ({level})" if level else name
            played[player] += 1
            won[player] += seat in result.winners
    ranked = sorted(played, key=lambda player: (-won[player], played[player], player))
    print(
        f"\nStandings (the first {most} of {len(ranked)})" if len(ranked) > most else "\nStandings"
    )
    print("   won  played  share  player")
    for player in ranked[:most]:
        share = won[player] / played[player]
        print(f"{won[player]:>6}{played[player]:>8}{share:>7.0%}  {printable(player)}")
