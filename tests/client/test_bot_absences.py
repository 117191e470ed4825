"""Bots at tables where someone is away, in line or paused, and bots that are started again."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from eights_client import Client, Progress, Rules, play_async, play_seat, scripting
from eights_protocol import limits
from eights_server.core import Config
from eights_server.server import Server
from tests.support.bots import first
from tests.support.clients import next_news, play_out


@pytest.fixture
async def connect(server):
    async with AsyncExitStack() as stack:

        async def connected(name, **options):
            client = await Client.connect(server.address, name=name, **options)
            return await stack.enter_async_context(client)

        yield connected


class Run:
    """`play_async` in the background."""

    def __init__(self, address, bot=first, **options):
        self._lines = asyncio.Queue()
        self.task = asyncio.create_task(
            play_async(bot, address, say=self._lines.put_nowait, **options)
        )

    async def said(self, words):
        async with asyncio.timeout(20):
            while words not in (line := await self._lines.get()):
                pass
        return line

    async def code(self):
        return (await self.said("--table")).split()[-1]

    async def kill(self):
        """End it without a goodbye."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(scripting, "leave_quietly", lambda _: asyncio.sleep(0))
            self.task.cancel()
            await asyncio.wait([self.task])


async def never(view):
    await asyncio.Event().wait()


async def test_a_bot_in_line_waits_and_counts_only_the_match_that_it_plays(connect):
    host, late = await connect("Host"), await connect("Late")
    await host.create("deckhand", pace=0)
    await host.add_bot("easy")
    await host.start()
    await late.join(host.table.code, wait=True)
    _, [result] = await asyncio.gather(play_seat(host, first, matches=2), play_seat(late, first))
    assert (len(result.players), result.players[result.seat]) == (3, "Late")


async def test_a_move_refused_during_a_pause_is_made_after_it(connect):
    host, guest = await connect("Host"), await connect("Guest")
    await guest.join((await host.create("deckhand", pace=0)).code)
    await host.start()
    move, refused = guest.move, asyncio.Event()

    async def move_too_late(*arguments):
        del guest.move
        await host.pause()
        try:
            await move(*arguments)
        finally:
            refused.set()

    guest.move = move_too_late
    both = asyncio.gather(play_seat(host, first), play_seat(guest, first))
    await refused.wait()
    await host.resume()
    assert [len(results) for results in await both] == [1, 1]


async def test_a_full_table_waits_for_a_player_who_is_away_for_a_moment(server, connect):
    opener = Run(server.address, seats=3, rules="deckhand")
    code, away, other = await opener.code(), await connect("Away"), await connect("Other")
    await away.join(code)
    await away.close()
    await opener.said("waiting for Away to come back")
    await other.join(code)
    await other.tables()
    back = await connect("Away", token=away.token)
    await asyncio.gather(play_seat(back, first), play_seat(other, first))
    assert (await opener.task)[0].players[1:] == ("Away", "Other")


async def test_after_a_restart_a_rematch_waits_for_the_slowest_to_return(tmp_path):
    async with AsyncExitStack() as stack:
        async with Server(tmp_path, "127.0.0.1", 0, Config()) as server:
            address = f"127.0.0.1:{server.port}"
            opener = Run(address, seats=3, bots=["easy"], rules="deckhand", pace=0.02, matches=2)
            slow = await stack.enter_async_context(await Client.connect(address, name="Slow"))
            await slow.join(await opener.code())
            await play_out(slow)
            await slow.close()
        await stack.enter_async_context(Server(tmp_path, "127.0.0.1", server.port, Config()))
        await opener.said("Reconnected")
        await asyncio.sleep(0.2)  # Past the time that it gives people to read a result.
        async with await Client.connect(address, name="Slow", token=slow.token) as back:
            await play_seat(back, first, unattended=True)
        assert [len(result.players) for result in await opener.task] == [3, 3]


async def test_matches_go_on_without_a_bot_that_stays_away(server, monkeypatch):
    monkeypatch.setattr(limits, "GRACE_PERIOD", 0.05)
    opener = Run(server.address, seats=3, bots=["easy"], rules="deckhand", matches=5)
    guest = Run(server.address, never, table=await opener.code())
    await guest.said("playing")
    await guest.kill()
    assert [len(result.players) for result in await opener.task] == [3, 2, 2, 2, 2]


async def test_a_deserted_seat_that_stops_the_matches_is_freed_for_another(server, monkeypatch):
    monkeypatch.setattr(limits, "GRACE_PERIOD", 0.05)
    opener = Run(server.address, seats=2, rules="deckhand", matches=2)
    guest = Run(server.address, never, table=await opener.code())
    await guest.said("playing")
    await guest.kill()
    await opener.said("waiting for 1 more")
    await asyncio.sleep(0.2)
    assert len(await play_async(first, server.address)) == 1
    assert len(await opener.task) == 2


async def test_a_table_that_a_bot_opens_gives_no_hints(server, connect):
    opener = Run(server.address, seats=2)
    assert not (await (await connect("Watcher")).watch(await opener.code())).hints
    await opener.kill()


async def test_a_remembered_bot_that_was_killed_takes_up_its_seat(server, connect):
    host = await connect("Host")
    options = {"table": (await host.create("deckhand", pace=0)).code, "remember": True}
    killed = Run(server.address, never, **options)
    await killed.said("waiting")
    await host.start()
    await killed.kill()
    [result], _ = await asyncio.gather(
        play_async(first, server.address, **options), play_seat(host, first)
    )
    assert result.seat == 1


async def test_a_match_that_ended_before_the_run_is_not_one_of_its_matches(server, connect):
    host = await connect("Host")
    options = {"table": (await host.create("deckhand", pace=0)).code, "remember": True}
    killed = Run(server.address, never, **options)
    await killed.said("waiting")
    await host.start()
    await killed.kill()
    await host.stop()
    again = Run(server.address, **options)
    await again.said("an earlier run")
    await next_news(host, Progress, lambda news: news is host.progress)
    await host.start()
    await play_seat(host, first)
    assert not (await again.task)[0].stopped


async def test_a_remembered_bot_with_other_options_leaves_its_old_table(server, connect):
    killed = Run(server.address, seats=4, remember=True)
    await killed.code()
    await killed.kill()
    await play_async(first, server.address, bots=["easy"], rules="deckhand", remember=True)
    assert not await (await connect("Ada")).tables()


async def test_a_remembered_bots_options_are_stored_without_the_defaults(server, data):
    rules = Rules(target=None, card_values={"J": 20})
    await play_async(first, server.address, bots=["easy"], rules=rules, pace=0, remember=True)
    [file] = data.glob("bot_tokens/*.json")
    assert json.loads(file.read_text())["table_options"] == (
        '{"bots":["easy"],"pace":0,"rules":{"card_values":{"J":20},"target":null}}'
    )


async def test_a_remembered_bot_with_the_same_options_keeps_its_table(server):
    options = {"seats": 4, "rules": "deckhand", "remember": True}
    killed = Run(server.address, **options)
    await killed.code()
    await killed.kill()
    again = Run(server.address, **options)
    await again.said("an earlier run")
    await again.kill()


async def test_remembered_namesakes_at_once_are_several_players_and_stay_the_same(server, data):
    tokens = []
    for _ in range(2):
        options = {"name": "Twin", "remember": True}
        opener = Run(server.address, seats=2, rules="deckhand", **options)
        await play_async(first, server.address, table=await opener.code(), **options)
        assert (await opener.task)[0].players == ("Twin", "Twin (2)")
        tokens.append({path.read_text().split('"')[3] for path in data.glob("bot_tokens/*.json")})
    assert tokens[0] == tokens[1]
    assert len(tokens[0]) == 2


async def test_a_bot_plays_where_it_cannot_be_remembered(server, tmp_path):
    (tmp_path / "file").touch()
    run = Run(server.address, bots=["easy"], rules="deckhand", remember=True, data="file/data")
    await run.said("cannot be written")
    assert len(await run.task) == 1


async def test_a_rematch_at_a_table_with_free_seats_waits_for_whoever_has_just_dropped(connect):
    host, guest = await connect("Host"), await connect("Guest")
    await guest.join((await host.create("deckhand", pace=0.01)).code)
    await host.add_bot("easy")
    await host.start()
    await host.stop()
    await guest.close()
    while host.table.players[1].present:
        await host.tables()
    playing = asyncio.create_task(play_seat(host, first, matches=2))
    await asyncio.sleep(0.2)  # Past the time that it gives people to read a result.
    await play_seat(await connect("Guest", token=guest.token), first, unattended=True)
    assert [len(result.players) for result in await playing] == [3, 3]
