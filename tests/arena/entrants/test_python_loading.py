import subprocess
import sys
from functools import partial
from random import Random

import pytest

from eights_arena import Entrant, house, read_bot
from eights_client import BotFailed, EightsError, Rules
from eights_protocol.bot_interface import Callbacks
from eights_protocol.game.cards import shuffler
from eights_protocol.game.match import Match
from tests.arena.playing import play, play_apart
from tests.support.bots import load_bot, write

VIEW = Match(Rules(), 2, 0, shuffler(Random(1))).view(1)


def answer(bot):
    return Callbacks.of(bot).choose(VIEW)


def test_a_house_level_loads_in_any_letter_case():
    assert answer(load_bot("HARD")) in VIEW.legal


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
    assert "python_loading" not in failure.value.report
    assert "importlib" not in failure.value.report


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ("classy.py", "write classy.py:Bot"),
        ("reader.py", 'name it as "python reader.py"'),
        ("no.such:choose", "there is no module no.such"),
        ("mybot.py", r"no choose \(did you mean chose\?\); a bot begins `def choose\(view\):`"),
        ("mybot:number", "8 is not a bot"),
    ],
)
def test_what_is_no_bot_is_refused_with_advice(spec, advice):
    write("classy.py", "class Bot:\n    def choose(self, view): ...")
    write("reader.py", "import sys\nlines = sys.stdin")
    write("mybot.py", "number = 8\ndef chose(view): ...")
    with pytest.raises(EightsError, match=advice):
        load_bot(spec)


@pytest.mark.parametrize("apart", [False, True])
def test_a_bot_sees_no_arguments_as_it_loads_or_plays(apart, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["eights", "arena"])
    write(
        "mine.py",
        "from argparse import ArgumentParser\nArgumentParser().parse_args()\n"
        "def choose(view):\n    ArgumentParser().parse_args()\n    return view.legal[0]",
    )
    if apart:
        outcomes = play_apart("mine.py", "easy")
    else:
        _, outcomes = play(Entrant("mine", read_bot("mine.py")), house("easy"))
    assert [outcome.forfeit for outcome in outcomes] == [None, None]
    assert sys.argv == ["eights", "arena"]


TRAINER = """import pickle
class Model:
    best = -1
if __name__ == '__main__':
    pickle.dump(Model(), open('model', 'wb'))
"""
PLAYER = """import pickle
pickle.load(open('model', 'rb'))
choose = lambda view: view.legal[pickle.load(open('model', 'rb')).best]
"""


@pytest.mark.parametrize("start", [TRAINER, "from train import Model\n", "import train\n"])
def test_a_bot_loads_a_model_that_a_script_pickled(start):
    write("train.py", TRAINER)
    write("mine.py", start + PLAYER)
    subprocess.run([sys.executable, "-S", "train.py"], check=True)
    main = sys.modules["__main__"]
    _, outcomes = play(Entrant("mine", read_bot("mine.py")), house("easy"))
    outcomes += play_apart("mine.py", "easy") if start == TRAINER else []
    assert not any(outcome.forfeit for outcome in outcomes)
    assert sys.modules["__main__"] is main


def test_a_bot_that_lacks_the_class_of_its_model_is_told_so():
    write("mine.py", "import pickle\npickle.loads(b'c__main__\\nModel\\n.')")
    with pytest.raises(BotFailed) as failure:
        load_bot("mine.py")
    assert "Model" in failure.value.report.splitlines()[-1]
    assert "mine.py, which must define or import what a script pickled" in failure.value.report


def test_a_file_named_like_a_standard_module_does_not_replace_it():
    write("random.py", "import random\nchoose = lambda view: random.choice(view.legal)")
    assert answer(load_bot("random.py")) in VIEW.legal


@pytest.mark.parametrize("spec", ["counting.py", "counting:choose"])
def test_each_load_starts_afresh_and_so_do_the_modules_beside_it(spec):
    write("counter.py", "loads = 0")
    write("parts/inner.py", "loads = 0")
    write(
        "counting.py",
        "import counter\nfrom parts import inner\ncounter.loads += 1\ninner.loads += 1\n"
        "choose = lambda view: (counter.loads, inner.loads)",
    )
    assert [answer(load_bot(spec)), answer(load_bot(spec))] == [(1, 1), (1, 1)]


@pytest.mark.parametrize(
    "name",
    [
        "__import__('brain').Model.name",
        "importlib.import_module('brain').Model.name",
        "pickle.loads(b'cbrain\\nModel\\n.').name",
    ],
)
def test_bots_that_share_a_process_each_import_their_own_sibling_as_they_play(name):
    for folder in ("old", "new"):
        write(f"{folder}/brain.py", f"class Model:\n    name = {folder!r}")
        code = f"def choose(view):\n    assert {name} == {folder!r}\n    return view.legal[0]"
        write(f"{folder}/bot.py", f"import importlib, pickle\n{code}")
    report, _ = play(*(Entrant(bot, read_bot(bot)) for bot in ("old/bot.py", "new/bot.py")))
    assert [bot.first_failure for bot in report.bots] == [None, None]
