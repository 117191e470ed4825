from dataclasses import replace

import pytest

from eights_protocol.language import reader_language, tr, worded
from eights_terminal import app
from eights_terminal.language import terminal_language
from eights_terminal.preferences import load_preferences, remember
from tests.support.made_up_language import TAG, untranslated_in_terminal
from tests.support.processes import eights
from tests.terminal.fake_session import fake_session


@pytest.mark.parametrize(
    ("variables", "in_terminal", "in_pipe"),
    [
        ({"LANG": "de_DE.UTF-8"}, "de", "en"),
        ({"LANG": "de_DE", "LC_MESSAGES": "fr_BE@euro"}, "fr", "en"),
        ({"LC_MESSAGES": "fr_FR", "LC_ALL": "C"}, "en", "en"),
        ({"LC_ALL": "es_MX", "LANGUAGE": "sk:cs:de"}, "cs", "cs"),
        ({"LANG": "nl_NL", "LANGUAGE": ""}, "nl", "en"),
        ({"LANG": "nl_NL", "LANGUAGE": "en_GB:de"}, "en", "en"),
    ],
)
def test_the_variables_are_read_as_gettext_does(monkeypatch, variables, in_terminal, in_pipe):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert terminal_language("auto", is_pipe=False).tag == in_terminal
    assert terminal_language("auto", is_pipe=True).tag == in_pipe


@pytest.mark.parametrize(("is_terminal", "tag"), [(True, "fr"), (False, "nl")])
def test_the_remembered_language_wins_except_in_a_pipe(monkeypatch, data, is_terminal, tag):
    monkeypatch.setenv("LANGUAGE", "nl")
    monkeypatch.setattr(app, "reads_results", lambda: is_terminal)
    remember(data, "language", "fr")
    app.choose_language(data)
    assert reader_language().tag == tag


async def test_the_command_takes_a_tag_or_a_name_and_is_remembered(data):
    async with fake_session("7H") as user:
        user.session.show(replace(user.screen, preferences_folder=data))
        for typed in ("CS", "cestina", "Čeština", "czech", "cs_CZ.UTF-8"):
            assert "Čeština" in await user.type(f"language {typed}")
            assert load_preferences(data).language == reader_language().tag == "cs"
            assert await user.type("language auto") == "Language: English."
        assert "de (Deutsch)" in await user.type("language klingon")
        assert load_preferences(data).language == "auto"


def test_solo_plays_own_server_follows_a_change_at_once(made_up):
    typed = f"language {TAG}\nhint\nlanguage en\nhint\n"
    told = eights("--seed", 1, "--set", "hand_size=1", "--pace", 0, typed=typed).stdout
    reason = tr("you have nothing to play")
    assert told.index(worded(reason, made_up)) < told.index(reason)


def test_commands_and_cards_are_no_sign_of_english():
    assert untranslated_in_terminal("hint 7H, language auto") == []
    assert untranslated_in_terminal("Your hand: 7♥") == ["Your hand: 7♥"]
