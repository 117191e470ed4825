import sys
from pathlib import Path

import pytest

from eights_arena.confinement.installed import installed_paths
from tests.support.bots import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")


def readable(names, *private):
    granted = installed_paths(map(Path, private), print)
    paths = {name: Path(name).resolve() for name in names}
    return [name for name, path in paths.items() if any(map(path.is_relative_to, granted))]


def test_an_interpreter_brings_its_libraries_but_not_what_lies_among_them(monkeypatch):
    needed = ["nvm/bin/node", "nvm/lib/libnode.so", "nvm/lib/class/other/x"]
    private = ["nvm/lib/class/in/ada.py", "nvm/lib/home/marks", "nvm/share/marks", "nvm/bin/mine"]
    for name in needed + private:
        write(name, "")
    Path("nvm/bin/node").chmod(0o700)
    Path("nvm/lib/class/link").symlink_to(Path("nvm/share").absolute())
    monkeypatch.setenv("PATH", str(Path("nvm/bin").absolute()))
    monkeypatch.setenv("HOME", str(Path("nvm/lib/home").absolute()))
    assert readable(needed + private, "nvm/lib/class/in") == needed


def test_a_venv_made_in_the_contests_folder_does_not_open_that_folder(monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(Path.cwd()))
    assert readable(["lib/numpy", "pyvenv.cfg", "marks.csv", "in"]) == ["lib/numpy", "pyvenv.cfg"]


def test_a_search_path_that_holds_private_files_is_left_out_with_a_word(monkeypatch, capsys):
    monkeypatch.setenv("PYTHONPATH", "kit:class:.")
    assert readable(["kit/x.py", "class/x.py", "marks.csv"], "class/in") == ["kit/x.py"]
    assert capsys.readouterr().out.count("Entries cannot load code from") == 2
