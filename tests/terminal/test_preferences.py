from dataclasses import replace

import pytest

from eights_terminal.preferences import FILE_NAME, Preferences, load_preferences, remember
from tests.terminal.fake_session import fake_session


@pytest.mark.parametrize("content", [b"", b"\xff", b'{"sort": "size"}', b'{"a":' + b"[" * 9000])
def test_a_damaged_file_gives_the_defaults(tmp_path, content):
    (tmp_path / FILE_NAME).write_bytes(content)
    assert load_preferences(tmp_path) == Preferences()


def test_one_terminals_change_keeps_anothers(tmp_path):
    remember(tmp_path, "sort", "rank")
    remember(tmp_path, "bell", "off")
    assert load_preferences(tmp_path) == Preferences(sort="rank", bell="off")


async def test_a_change_that_cannot_be_stored_holds_for_now_and_says_so(tmp_path):
    (tmp_path / "a file").touch()
    async with fake_session("7H") as user:
        user.session.show(replace(user.screen, preferences_folder=tmp_path / "a file"))
        assert "cannot be remembered" in await user.type("set bell off")
    assert user.screen.preferences.bell == "off"
