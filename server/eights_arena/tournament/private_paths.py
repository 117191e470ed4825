"""Takes the organiser's own paths out of what bots write, since the results are published."""

import re
import sys
from pathlib import Path
from urllib.parse import quote

from eights_arena.entrants.sources import Program, PythonCode
from eights_client.files import user_path, write_file

_SOURCE = Path(__file__).parents[3]  # In a checkout, it holds every package.
_FOLDERS = re.compile(r"""(?<![^\s"'])(?:~?/|[A-Za-z]:\\)\S*[/\\]""")
_PLAIN_IN_A_URL = "/:!$&'()*+,;=@"


def without_folders(text: str) -> str:
    """Leaves only the last part of any absolute path, in a name or in one of our own messages.

    >>> without_folders("node /home/ann/bo.mjs"), without_folders("ada/bot.py")
    ('node bo.mjs', 'ada/bot.py')
    """
    return _FOLDERS.sub("", text) or text


def without_paths(text: str, bot: object) -> str:
    """The bot's own files are named from its folder, and the organiser's others from "..."."""
    if not isinstance(bot, PythonCode | Program):
        return without_folders(text)
    others = user_path("~"), Path.cwd(), Path(sys.prefix), _SOURCE
    own = bot.directory, bot.directory.resolve()
    stand_ins = dict.fromkeys(others, ".../") | dict.fromkeys(own, "")
    for folder in sorted(stand_ins, key=lambda folder: -len(folder.parts)):
        if folder.name:
            as_url = quote(folder.as_posix(), _PLAIN_IN_A_URL, errors="replace")  # As Node.js does.
            written = f"{re.escape(str(folder))}|file:///?{re.escape(as_url)}"
            text = re.sub(rf"(?<![\w.])(?:{written})[/\\]", stand_ins[folder], text)
    return text


def clear_log_of_paths(log: Path, bot: object) -> None:
    """Raises OSError."""
    text = log.read_bytes().decode(errors="surrogateescape")
    if (cleared := without_paths(text, bot)) != text:
        write_file(log, cleared.encode(errors="surrogateescape"))
