"""List finished matches and standings, or export records. A running server is not disturbed.

examples:
  eights history
  eights history --export 12 > match.json
  eights history --export-all records
"""

import argparse
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Literal

from eights_cli import arguments
from eights_cli.user_files import user_path
from eights_client.text.standings_in_words import standings_lines
from eights_protocol.errors import EightsError
from eights_protocol.game.errors import BadRecord
from eights_protocol.game.replay import Replayer
from eights_protocol.safe_text import printable
from eights_server.storage.database import StorageError, storage_errors
from eights_server.storage.history import DamagedMatch, FinishedMatch, History
from eights_server.storage.standings import Period

Columns = Sequence[tuple[Literal["left", "right"], int]]  # Side and width, for all but the last.

ROWS_AT_ONCE = 200  # rich lays a table out in memory, so a long list is printed as several.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = arguments.whole_number(1, sys.maxsize)
    parser.add_argument(
        "--last", type=count, default=20, metavar="N", help="how many to list (default: 20)"
    )
    export = parser.add_mutually_exclusive_group()
    export.add_argument("--export", type=count, metavar="NUMBER", help="print one match's record")
    export.add_argument(
        "--export-all", type=user_path, metavar="DIR", help="write every record there"
    )
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    data = arguments.data_folder(args)
    with storage_errors(data):
        if args.data and not data.is_dir():
            raise EightsError(f"{data}: there is no such folder")
    with closing(History(data)) as history:
        problems = _Problems()
        for error in history.problems:
            problems.report(error)
        if args.export:
            _export(history, args.export, problems)
        elif not history.last_number:
            if not problems.count:
                print(f"No finished matches in {data}.")
        elif args.export_all:
            _export_all(history, args.export_all, problems)
        else:
            _print_matches(history, args.last, problems)
            _print_standings(history, args.last)
    return 1 if problems.count else 0


class _Problems:
    """What cannot be read is named, and the rest goes on."""

    count = 0

    def report(self, error: StorageError) -> None:
        sys.stdout.flush()
        print(f"eights: {printable(str(error))}", file=sys.stderr)
        self.count += 1


def _matches(
    history: History, first: int, problems: _Problems
) -> Iterator[tuple[int, FinishedMatch]]:
    for number in range(first, history.last_number + 1):
        try:
            yield number, history.match(number)
        except DamagedMatch as error:
            problems.report(error)


def _checked_record(
    history: History, number: int, match: FinishedMatch, problems: _Problems
) -> bytes:
    """A record that does not replay is named and still given, since part of it may be of use."""
    record = history.record(number)
    try:
        replayer = Replayer(record)
        deque(replayer.hands, maxlen=0)
        if tuple(replayer.sheet.totals) != match.result.totals:
            raise BadRecord("its hands do not add up to its result")
    except BadRecord as error:
        problems.report(DamagedMatch(history.path, number, error))
    return record.to_json() + b"\n"


def _export(history: History, number: int, problems: _Problems) -> None:
    if number > history.last_number:
        raise EightsError(f"there is no match {number}; the history holds {history.last_number}")
    sys.stdout.buffer.write(_checked_record(history, number, history.match(number), problems))


def _export_all(history: History, folder: Path, problems: _Problems) -> None:
    written = 0
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number, match in _matches(history, 1, problems):
            # Named by time and table, so that no export overwrites another match's.
            code = "".join(filter(str.isalnum, match.start.code))
            name = f"{match.finished_at:%Y-%m-%d-%H%M%S}-{code}-{match.id}.json"
            try:
                (folder / name).write_bytes(_checked_record(history, number, match, problems))
                written += 1
            except DamagedMatch as error:
                problems.report(error)
    except OSError as error:
        raise EightsError(f"{error.filename or folder}: {error.strerror}") from None
    print(f"Records written to {folder}: {written}.")


def _print_matches(history: History, most: int, problems: _Problems) -> None:
    total = history.last_number
    print(f"Matches (the last {most} of {total})" if total > most else "Matches")
    rows = (_match_row(*found) for found in _matches(history, max(1, total - most + 1), problems))
    number_width = max(4, len(str(total)))
    _print_rows(rows, [("right", number_width), ("left", 16), ("left", 6), ("left", 9)])


def _match_row(number: int, match: FinishedMatch) -> Sequence[str]:
    result = match.result
    winners = " and ".join(result.players[seat] for seat in result.winners)
    totals = zip(result.players, result.totals, strict=True)
    scores = ", ".join(f"{name} {total}" for name, total in totals)
    return (
        str(number),
        f"{match.finished_at:%Y-%m-%d %H:%M}",
        "solo" if match.is_solo else match.start.code,
        match.start.rules.preset,
        f"{winners} won{', stopped early' if result.stopped else ''} ({scores})",
    )


def _print_standings(history: History, most: int) -> None:
    print()
    for line in standings_lines(history.select(Period()).standings(most)):
        print(line.text)


def _print_rows(rows: Iterable[Sequence[str]], columns: Columns) -> None:
    if sys.stdout.isatty():
        _print_wrapped(rows, columns)
        return
    # Nothing wraps in a pipe, and rich takes 0.5 ms a row (benchmarks/large_data.py).
    line = "".join(f"{{:{'>' if side == 'right' else '<'}{width}}}  " for side, width in columns)
    for *first, last in rows:
        print(line.format(*map(printable, first)) + printable(last))


def _print_wrapped(rows: Iterable[Sequence[str]], columns: Columns) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    console = Console(color_system=None)
    rows = iter(rows)
    while some := list(islice(rows, ROWS_AT_ONCE)):
        table = Table.grid(
            *(Column(justify=side, width=width, no_wrap=True) for side, width in columns),
            Column(overflow="fold"),
            padding=(0, 2, 0, 0),
        )
        for row in some:
            table.add_row(*(Text(printable(cell)) for cell in row))  # So [red] is not markup.
        with console.capture() as drawn:
            console.print(table)
        print("\n".join(line.rstrip() for line in drawn.get().splitlines()))
