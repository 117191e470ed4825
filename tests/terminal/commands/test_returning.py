from dataclasses import replace

from eights_protocol.game.rules import Rules
from eights_terminal.preferences import last_game, remember_game
from tests.terminal.commands.test_evening import evening, go_away  # noqa: F401
from tests.terminal.fake_session import fake_session


async def test_a_host_on_a_new_device_gets_her_name_and_her_rules_back(evening):  # noqa: F811
    async with evening() as arrive:
        old = await arrive("Ann")
        for line in ("set pesten", "keep Oma's rules", "set hollywood", "leave"):
            await old.type(line)
        await go_away(old)
        ann, bo = await arrive("ann"), await arrive("Bo")
        await ann.hears("Are you Ann, who has played here before. Type yes or no.")
        await ann.type("Yes")
        await bo.hears("Type confirm ann, or deny ann.")
        await bo.type("confirm")
        await ann.hears("Your last rules were hollywood. Type use for them.")
        await ann.type("use")
        assert ann.screen.rules.preset == "hollywood"
        await ann.type("use oma's rules")
        assert ann.screen.rules.preset == "pesten"
        await ann.type("forget oma's rules")
        assert (await ann.client.kept_rules()).named == ()


async def test_solo_play_keeps_rules_on_the_device(tmp_path):
    async with fake_session("7H", solo=True) as user:
        assert "set save FILE" in await user.type("keep mine")
        user.session.show(replace(user.screen, preferences_folder=tmp_path))
        await user.type("keep mine")
        assert "mine" in await user.type("keep")
        assert "set already" in await user.type("use MINE")
        await user.type("forget mine")
        assert "no earlier rules" in await user.type("use")
        assert user.requests == []


def test_remembering_a_game_leaves_kept_rules_alone_even_if_they_are_damaged(tmp_path):
    (kept := tmp_path / "kept_rules.json").write_text('{"named": [')
    remember_game(tmp_path, Rules(), ("hard",))
    assert last_game(tmp_path).levels == ("hard",)
    assert kept.read_text() == '{"named": ['
