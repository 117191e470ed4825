import sys
from functools import partial
from random import Random

import pytest

from eights_cli.bot_loading import bot_name, load_bot
from eights_client import BotFailed, EightsError, Rules
from eights_protocol.bot_interface import Callbacks
from eights_protocol.game.cards import shuffler
from eights_protocol.game.match import Match
from tests.support.bots import write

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
