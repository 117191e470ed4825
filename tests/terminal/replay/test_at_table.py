"""`replay`, `mistakes`, `save`, `matches` and `new`, typed at a table."""

import asyncio
from contextlib import asynccontextmanager, suppress

from eights_cli.offline_page import offline_page
from eights_client import Client
from eights_client.errors import MoveRefused
from eights_protocol.game.record import read_record
from eights_protocol.language import set_process_language
from tests.support.made_up_language import untranslated_in_terminal
from tests.terminal.practice.test_guide import newcomer


async def play_out(client):
    while client.table.state == "playing" or client.progress.position.turn is not None:
        if client.progress and client.progress.legal:
            with suppress(MoveRefused):  # The terminal makes a forced pass by itself.
                await client.move(client.progress.legal[0], client.progress.seq)
        await asyncio.sleep(0.001)


@asynccontextmanager
async def after_a_match(server):
    async with (
        await Client.connect(server.address, name="Bo", person=True) as host,
        await Client.connect(server.address, name="Ada", person=True) as client,
    ):
        await host.create({"hands": 1, "hand_size": 2}, pace=0)
        async with newcomer(client) as user:
            user.session.make_page = offline_page
            await user.type("replay", then="not finished a match here yet")
            await host.start()
            await user.until(lambda: user.screen.progress)
            await asyncio.gather(play_out(host), play_out(client))
            await user.hears("Type replay to see it again, mistakes .* save")
            yield host, user


async def test_a_guest_replays_and_is_called_back_by_the_next_deal(server):
    async with after_a_match(server) as (host, user):
        await user.type("replay", then="Hand 1 of 1, .* from Ada's side")
        await user.type("quit", then="back at your table")
        await user.type("replay", then="Hand 1 of 1")
        await user.type("mistakes", then="The coach is looking")
        await host.chat("again?")
        await user.hears("Bo: again")
        await host.start()
        await user.hears(r"You are dealt in[\s\S]*You against Bo")
        assert (user.screen.replay, len(user.screen.hand)) == (None, 2)
        await user.type("replay", then="others would have to wait")


async def test_mistakes_lead_straight_back_to_the_table(server, monkeypatch):
    monkeypatch.setattr("eights_terminal.replay.viewer.is_lesson", lambda mistake: False)
    monkeypatch.setattr("eights_bots.coach.effort.FIRST_ROUND_STEPS", 200)
    monkeypatch.setattr("eights_bots.coach.hand_review.MOST_PLAYOUTS", 2)
    async with after_a_match(server) as (_, user):
        told = await user.type("mistakes", then=r"no clear mistake[\s\S]*back at your table")
        assert "replay" not in told


async def test_an_earlier_match_is_saved_during_the_next_and_no_file_is_lost(
    server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    async with after_a_match(server) as (host, user):
        finished = await host.record()
        await user.type("save", then="saved as .*-1.json")
        await host.start()
        await user.until(lambda: user.screen.is_playing)
        await user.type("save", then="saved as .*-2.json")
        assert [read_record(each.read_bytes()) for each in tmp_path.glob("eights-*.json")] == [
            finished
        ] * 2
        await user.type("matches", then="1.* won, .*Bo and Ada")
        await user.type("save 2", then="not one of your finished matches")
        (page := tmp_path / "ours.html").write_text("mine")
        await user.type("save 1 ours.html", then="already")
        assert page.read_text() == "mine"
        await user.type("yes", then="opens in a browser")
        assert '"reels":{"all/1/0":"' in page.read_text("utf-8")


async def test_new_changes_what_is_named_and_a_refusal_changes_nothing(server):
    async with await Client.connect(server.address, name="Ada", person=True) as client:
        await client.create(pace=0)
        await client.add_bot()
        await client.start()
        async with newcomer(client, solo=True) as user:
            await user.type("new hard", then="type stop")
            for line, preset, levels in [
                ("new black jack against 2 hard", "black-jack", ["hard", "hard"]),
                ("new Easy, random", "black-jack", ["easy", "random"]),
                ("new hollywood", "hollywood", ["easy", "random"]),
            ]:
                await client.stop()
                before = client.table
                await user.type("new partners on vs easy", then="exactly four players")
                await user.type("new against hart", then="did you mean hard")
                await user.type("new pace 9999 vs easy", then="pace")
                assert client.table == before
                assert "removed" not in await user.type(line, then="Hand 1")
                assert client.table.rules.preset == preset
                assert [each.bot for each in client.table.players[1:]] == levels


async def test_on_a_server_new_with_opponents_says_how_to_seat_them(server):
    async with after_a_match(server) as (_, user):
        for line in "new against hard", "new 2 easy", "new hollywood vs expert":
            await user.type(line, then="the host seats a bot, as in add hard")
        await user.type("new hollywood", then="Friends sit down here")


async def test_they_are_translated(server, made_up, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with after_a_match(server) as (_, user):
        set_process_language(made_up)
        lines = {"matches": "Bo", "undo": "replay", "save x": "json", "replay": "Ada"}
        told = [await user.type(line, then=word) for line, word in lines.items()]
    text = "\n".join(told).replace(str(tmp_path / "x.json"), "")
    assert not untranslated_in_terminal(text, "Ada", "Bo", "eights", "Crazy Eights")
