import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from eights_cli.bot_loading import load_bot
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
