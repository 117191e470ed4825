"""Reads the match that `FILE|NUMBER` names on a command line."""

import argparse
from contextlib import closing
from pathlib import Path

from eights_cli import arguments
from eights_client.user_files import read_bytes
from eights_protocol.game.errors import BadRecord
from eights_protocol.game.record import Record, read_record

MAX_RECORD_BYTES = 64 * 1024 * 1024  # A hand takes about 1 KB, so this is some 60,000 of them.
MATCH_HELP = (
    f"a match record of up to {MAX_RECORD_BYTES >> 20} MiB, or a match's number in `eights history`"
)


def load_match(path: Path, args: argparse.Namespace) -> tuple[str, Record]:
    """What to call a record, and the record, whose moves are not yet checked.

    A file may have a number for its name. `args` says which data folder has the history.
    """
    if str(path).isdecimal() and len(str(path)) < 20 and not path.is_file():
        from eights_server.storage.history import History  # Late, since a file needs no database.

        with closing(History(arguments.existing_data_folder(args))) as history:
            number = int(str(path))
            if history.problems and number > history.last_number:
                raise history.problems[-1]
            return f"match {number}", history.record(number)
    try:
        return str(path), read_record(read_bytes(path, MAX_RECORD_BYTES))
    except BadRecord as error:
        raise BadRecord(f"{path}: {error}") from None
