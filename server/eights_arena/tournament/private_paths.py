"""Takes the organiser's own paths out of what bots write, since the results are published."""

import os
import re
import sys
from pathlib import Path
from urllib.parse import quote

from eights_arena.entrants.sources import Program, PythonCode
from eights_arena.tournament.entry_versions import code_named
from eights_client.files import user_path, write_file

_SOURCE = Path(__file__).parents[3]  # In a checkout, it holds every package.
_PLAIN_IN_A_URL = "/:!$&'()*+,;=@"


def without_paths(text: str, bot: object) -> str:
    """The bot's own files are named from its folder, and the organiser's others from "..."."""
    others = user_path("~"), Path.cwd(), Path(sys.prefix), _SOURCE
    own = _own_folders(bot) if isinstance(bot, PythonCode | Program) else []
    stand_ins = dict.fromkeys(others, ".../") | dict.fromkeys(own, "")
    for folder in sorted(stand_ins, key=lambda folder: -len(folder.parts)):
        if folder.name:
            in_error = repr(str(folder))[1:-1]  # With its backslashes doubled.
            as_url = quote(folder.as_posix(), _PLAIN_IN_A_URL, errors="replace")  # As Node.js does.
            written = f"{re.escape(str(folder))}|{re.escape(in_error)}|file:///?{re.escape(as_url)}"
            text = re.sub(rf"(?<![\w.])(?:{written})(?:/|\\+)", stand_ins[folder], text)
    return text


def _own_folders(bot: PythonCode | Program) -> list[Path]:
    homes = [Path(os.path.normpath(file.parent)) for file in code_named(bot)]
    own = [bot.directory, *homes, *(folder.resolve() for folder in (bot.directory, *homes))]
    for home in homes:  # A confined copy is named from a folder that holds its directory too.
        if not home.is_relative_to(bot.directory):
            own += map(home.relative_to, filter(home.is_relative_to, bot.directory.parents))
    return own


def clear_log_of_paths(log: Path, bot: object) -> None:
    """Raises OSError."""
    text = log.read_bytes().decode(errors="surrogateescape")
    if (cleared := without_paths(text, bot)) != text:
        write_file(log, cleared.encode(errors="surrogateescape"))
