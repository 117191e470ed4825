import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import pytest

from eights_cli.bot_loading import bot_name, load_bot
from eights_client import BotFailed, EightsError, Rules
from eights_protocol.bot_interface import Callbacks
from eights_protocol.game.cards import shuffler
from eights_protocol.game.match import Match
from tests.support.bots import write

VIEW = Match(Rules(), 2, 0, shuffler(Random(1))).view(1)
COUNTING = """
import counter
from parts import inner

calls = 0

def choose(view):
    global calls
    calls += 1
    counter.calls += 1
    inner.calls += 1
    return calls, counter.calls, inner.calls
"""


def answer(bot):
    return Callbacks.of(bot).choose(VIEW)


def test_a_house_level_loads_in_any_letter_case():
    assert answer(load_bot("HARD")) in VIEW.legal


@pytest.mark.parametrize("spec", ["counting.py", "counting:choose"])
def test_two_bots_from_one_file_share_no_state_nor_that_of_its_siblings(spec):
    write("counting.py", COUNTING)
    write("counter.py", "calls = 0")
    write("parts/inner.py", "calls = 0")
    one, other = load_bot(spec), load_bot(spec)
    assert [answer(one), answer(one), answer(other)] == [(1, 1, 1), (2, 2, 2), (1, 1, 1)]


def two_versions(code, brain="brain.py"):
    for folder in ("old", "new"):
        write(f"{folder}/bot.py", code)
        write(f"{folder}/{brain}", f"NAME = {folder!r}\nclass Model:\n    name = NAME")


@pytest.mark.parametrize(
    "code",
    [
        "from brain import NAME\nchoose = lambda view: NAME",
        "def choose(view):\n    import brain\n    return brain.NAME",
        "from importlib import import_module\nchoose = lambda view: import_module('brain').NAME",
        "import pickle\nchoose = lambda view: pickle.loads(b'cbrain\\nModel\\n.').name",
    ],
    ids=["at the top", "in choose", "by name", "by pickle"],
)
def test_bots_in_two_folders_each_import_their_own_sibling(code):
    two_versions(code)
    bots = [load_bot(f"{folder}/bot.py") for folder in ("old", "new", "old")]
    assert list(map(answer, bots * 2)) == ["old", "new", "old"] * 2


def test_a_bot_imports_its_own_sibling_while_another_runs_on_another_thread():
    two_versions("from thinker import choose")
    for folder in ("old", "new"):
        write(
            f"{folder}/thinker.py",
            "def choose(both):\n    both.wait()\n    import brain\n    return brain.NAME",
        )
    bots, both = [load_bot("old/bot.py"), load_bot("new/bot.py")], threading.Barrier(2, timeout=30)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda bot: bot.choose(both), bots)) == ["old", "new"]


def test_a_bot_does_not_get_a_sibling_that_only_another_has():
    two_versions("import brain\nchoose = print")
    Path("new/brain.py").unlink()
    load_bot("old/bot.py")
    with pytest.raises(BotFailed, match="ModuleNotFoundError"):
        load_bot("new/bot.py")


@pytest.mark.parametrize(
    "importing",
    [
        "sys.path.insert(0, lib)\nimport wits",
        "sys.path.append(lib)\nimport wits",
        "sys.path.insert(0, lib)\nimport wits\nsys.path.remove(lib)",
        "sys.path.insert(0, lib)\nimportlib.import_module('wits')",
    ],
)
def test_namesakes_that_two_bots_put_on_the_path_are_refused(importing, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    code = f"import importlib, sys\nlib = __file__[:-6] + 'lib'\n{importing}\nchoose = id"
    two_versions(code, brain="lib/wits.py")
    load_bot("old/bot.py")
    with pytest.raises(EightsError) as refusal:
        load_bot("new/bot.py")
    del sys.modules["wits"]
    assert "`import wits` could mean" in getattr(refusal.value, "report", str(refusal.value))


def test_a_file_named_like_a_standard_module_does_not_replace_it():
    write("random.py", "import random\nchoose = lambda view: random.choice(view.legal)")
    assert answer(load_bot("random.py")) in VIEW.legal


@pytest.mark.parametrize("spec", ["team.players:Stubborn", "team/players.py:Stubborn"])
def test_a_class_is_made_into_a_bot(spec):
    write(
        "team/players.py",
        "from __future__ import annotations\nfrom dataclasses import dataclass\n"
        "@dataclass\nclass Stubborn:\n    move: str = 'draw'\n"
        "    def choose(self, view):\n        return self.move\n",
    )
    assert answer(load_bot(spec)) == "draw"


def test_hooks_are_found_beside_choose_in_its_module_or_on_its_object():
    write("plain.py", "def choose(view): ...\ndef on_result(result): return 'module'")
    write(
        "method.py",
        "class Bot:\n    def choose(self, view): ...\n"
        "    def on_result(self, result): return 'object'\nchoose = Bot().choose",
    )
    plain, method = (Callbacks.of(load_bot(spec)) for spec in ("plain.py", "method.py"))
    assert (plain.on_result(None), method.on_result(None)) == ("module", "object")
    assert plain.on_event is method.on_event is None


@pytest.mark.parametrize(
    ("spec", "code"),
    [
        ("hooked.py", "from functools import partial\nchoose = partial(max, key=str)"),
        ("hooked.py", "from other import pick as choose"),
        ("hooked.py:pick", "def pick(view): ..."),
    ],
)
def test_a_files_hooks_are_found_however_its_bot_was_made(spec, code):
    write("other.py", "def pick(view): ...\ndef on_result(result): return 'other'")
    write("hooked.py", f"{code}\ndef on_result(result): return 'hooked'")
    assert Callbacks.of(load_bot(spec)).on_result(None) == "hooked"


def test_a_scripts_hooks_are_found_beside_the_bot_that_it_plays(monkeypatch):
    choose, script = partial(max, key=str), sys.modules["__main__"]
    monkeypatch.setattr(script, "on_result", print, raising=False)
    assert Callbacks.of(choose).on_result is None
    monkeypatch.setattr(script, "choose", choose, raising=False)
    assert Callbacks.of(choose).on_result is print


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("x = 1\n1 / 0", 'bad.py", line 2, in <module>'),
        ("def choose(view)\n    pass", "SyntaxError"),
        ("import nowhere", "No module named 'nowhere'"),
        ("raise SystemExit", "SystemExit"),
        ("from eights_client import play\nplay(print)", 'under `if __name__ == "__main__":`'),
    ],
)
def test_a_file_that_fails_to_import_shows_its_authors_traceback(code, told):
    write("bad.py", code)
    with pytest.raises(BotFailed) as failure:
        load_bot("bad.py")
    assert told in failure.value.report
    assert "bot_loading" not in failure.value.report
    assert "importlib" not in failure.value.report


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ("hrad", "did you mean hard?"),
        ("mybot", "did you mean mybot.py?"),
        ("missing.py", "there is no file missing.py"),
        ("~nobodyx/b.py", "there is no file ~nobodyx/b.py"),
        ("classy.py", "write classy.py:Bot"),
        ("no.such:choose", "there is no module no.such"),
        (".:choose", "there is no module"),
        ("mybot.py", r"no choose \(did you mean chose\?\); a bot begins `def choose\(view\):`"),
        ("mybot:number", "8 is not a bot"),
    ],
)
def test_what_is_no_bot_is_refused_with_advice(spec, advice):
    write("classy.py", "class Bot:\n    def choose(self, view): ...")
    write("mybot.py", "number = 8\ndef chose(view): ...")
    with pytest.raises(EightsError, match=advice):
        load_bot(spec)


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("Hard", "hard"),
        ("bots/sly.py", "sly"),
        ("team.sly:choose", "sly"),
        ("team:Fox", "Fox"),
        ("x" * 50 + ".py", "x" * 32),
    ],
)
def test_a_bot_is_named_after_what_was_typed(spec, name):
    assert bot_name(spec) == name
