import sys
from pathlib import Path

from eights_arena.entrants.sources import Program
from eights_arena.tournament.private_paths import clear_log_of_paths, without_paths


def test_a_log_loses_the_organisers_folders_and_nothing_else():
    folder = Path("class 9b é/ada").absolute()
    lines = {
        f"{folder / 'bot.py'}:2: UserWarning": "bot.py:2: UserWarning",
        f"at {(folder / 'bot.mjs').as_uri()}:1:7": "at bot.mjs:1:7",
        f'File "{Path(sys.prefix, "numpy.py")}"': 'File ".../numpy.py"',
        f"no {Path('notes.txt').absolute()}": "no .../notes.txt",
        "7H/8S http://example.test/ada/": "7H/8S http://example.test/ada/",
    }
    log = Path("ada.log")
    log.write_bytes("\n".join(lines).encode() + b"\xff")
    clear_log_of_paths(log, Program(("node", "bot.mjs"), folder))
    assert log.read_bytes() == "\n".join(lines.values()).encode() + b"\xff"


def test_a_path_is_found_in_an_error_which_escapes_it():
    folder = Path("Jo\\Doe/ada").absolute()  # On Windows every path has backslashes.
    error = FileNotFoundError(2, "No such file", str(folder / "w.json"))
    text = without_paths(str(error), Program(("bot",), folder))
    assert text == "[Errno 2] No such file: 'w.json'"
