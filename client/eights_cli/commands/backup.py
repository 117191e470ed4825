"""Copy the server's tables, its key and all finished matches, solo ones too, into one new file.

A running server is not disturbed. Keep the file private: it holds the server's key and the cards
of running hands. To restore it, stop the server and put it in the data folder as eights.db.

examples:
  eights backup eights-backup.db
  eights backup --data /var/lib/eights eights-backup.db
"""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from eights_cli import arguments
from eights_cli.notices import complain
from eights_cli.signals import sigterm_as_ctrl_c
from eights_cli.solo.saved_games import game_folders
from eights_client.files import draft_of, user_path
from eights_protocol.errors import EightsError
from eights_server.storage.database import FILE_NAME, StorageError, storage_errors
from eights_server.storage.history import back_up
from eights_server.storage.solo_games import SOLO_FOLDER, unfinished_match
from eights_text.sentences import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=user_path, metavar="FILE", help="it must not exist yet")
    arguments.add_data(parser)


def run(args: argparse.Namespace) -> int:
    data = arguments.data_folder(args)
    with storage_errors(data):
        if not ((data / FILE_NAME).exists() or (data / SOLO_FOLDER).exists()):
            raise EightsError(f"{data}: there are no games there; name the folder with --data")
    if os.path.lexists(args.file):
        raise EightsError(f"{args.file}: it exists already; name a new file for the backup")
    with (
        sigterm_as_ctrl_c(),  # So that the draft is removed.
        storage_errors(args.file),
        draft_of(args.file, private=True, overwrite=False) as draft,
    ):
        backup = back_up(data, draft)
    print(
        f"Backed up to {args.file}: {counted(backup.tables, 'table')} and "
        f"{backup.matches} finished {'match' if backup.matches == 1 else 'matches'}."
    )
    if _has_unfinished_solo_match(data):
        print(f"Unfinished solo matches are not in it. They are in {data / SOLO_FOLDER}.")
    for problem in backup.problems:
        complain(f"left out of the backup: {problem}")
    return 1 if backup.problems else 0


def _has_unfinished_solo_match(data: Path) -> bool:
    for folder in game_folders(data):
        with suppress(StorageError):
            if unfinished_match(folder):
                return True
    return False
