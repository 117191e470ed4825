import json
import sys
from pathlib import Path
from zipfile import ZIP_BZIP2, ZipFile, ZipInfo

import pytest

from eights_arena.tournament import zip_entries
from eights_arena.tournament.entry_discovery import find_entries
from eights_arena.tournament.zip_entries import read_entry, unpacked
from eights_cli.main import main
from eights_protocol.errors import EightsError
from tests.support.bots import write, write_zip

FILES = {"mybot.py": "choose = lambda view: view.legal[0]", "test_mybot.py": "", "w.json": "1"}


@pytest.mark.parametrize("wrapping", ["", "dan/", "Dan's bot\\final\\"])
def test_a_zip_file_plays_however_it_was_packed(wrapping, capsys):
    files = {wrapping + name: text for name, text in FILES.items()}
    write_zip("dan.ZIP", {**files, "__MACOSX/dan/._mybot.py": "", ".DS_Store": ""})
    assert main(["arena", "dan.ZIP", "random", "--matches", "2", "--jobs", "0", "--json"]) == 0
    dan, _ = json.loads(capsys.readouterr().out)["bots"]
    assert (dan["name"], dan["matches"], dan["forfeits"]) == ("dan.ZIP", 2, 0)


def test_it_has_the_version_of_the_folder_that_it_holds_and_is_unpacked_elsewhere():
    write_zip("in/dan.zip", FILES)
    for name, text in FILES.items():
        write(f"in/cy/{name}", text)
    entries = find_entries(["in", "in/dan.zip"], Path("out"), print)
    assert [entry.version for entry in entries] == [entries[0].version] * 3
    assert not entries[1].bot.directory.is_relative_to(Path.cwd())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permission")
def test_a_program_can_be_run_although_the_zip_file_lost_its_permission():
    write_zip("dan.zip", {"bot": "#!/bin/sh"})
    assert read_entry("dan.zip").command[0].endswith("/bot")


def test_no_name_or_link_leads_outside_its_folder():
    link = ZipInfo("link")
    link.external_attr = 0o120777 << 16
    write_zip("dan.zip", {"../up": "", "..\\back": "", f"{Path.cwd()}/far": "", link: "/"})
    folder = unpacked(Path("dan.zip"))
    inside = {path.name for path in folder.rglob("*") if path.is_file() and not path.is_symlink()}
    assert inside == {"up", "back", "far", "link"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (dict.fromkeys("abc", ""), "at most 2 files and 1 MiB"),
        ({"a": "x" * 600_000, "b": "x" * 600_000}, "at most 2 files and 1 MiB"),
        ({"a/" * 40 + "bot.py": ""}, "nested more than 32 deep"),
        ({"essay.pdf": ""}, "needs a file called bot"),
    ],
)
def test_one_that_is_past_a_limit_or_holds_no_bot_is_refused(files, cause, monkeypatch):
    monkeypatch.setattr(zip_entries, "MAX_FILES", 2)
    monkeypatch.setattr(zip_entries, "MAX_MIB", 1)
    write_zip("dan.zip", files)
    with pytest.raises(EightsError, match=f"dan.zip cannot be run: .*{cause}"):
        read_entry("dan.zip")


def test_one_that_cannot_be_unpacked_safely_says_why():
    with ZipFile("odd.zip", "w", ZIP_BZIP2) as odd, ZipFile("locked.zip", "w") as locked:
        odd.writestr("bot.py", "")
        locked.writestr("bot.py", "")
        locked.getinfo("bot.py").flag_bits |= 1
    for name, cause in ("odd.zip", "unusual way"), ("locked.zip", "has a password"):
        with pytest.raises(EightsError, match=cause):
            read_entry(name)
