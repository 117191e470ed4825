import asyncio
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from eights_client import Client, play_async, play_seat
from eights_client.cli.bot_loading import load_bot
from tests.support.processes import eights

EXAMPLES = Path(__file__).parents[2] / "examples"
EVERYTHING_ON = {"specials": True, "free_draw": True, "partners": True, "decks": 2, "target": None}


@pytest.mark.parametrize("rules", [{"preset": "deckhand"}, EVERYTHING_ON], ids=["plain", "odd"])
async def test_the_python_examples_play_each_other_on_a_server(server, rules, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    bots = [load_bot(str(path)) for path in sorted(EXAMPLES.glob("*.py"))]
    async with await Client.connect(server.address, name="Host") as host:
        table = await host.create(rules, seats=len(bots) + 1, pace=0)
        results = await asyncio.gather(
            play_seat(host, load_bot("easy"), matches=1, start_when_full=True),
            *(play_async(bot, server.address, table=table.code) for bot in bots),
        )
    assert sorted(result.seat for [result] in results) == [0, 1, 2, 3]
    assert not any(result.stopped for [result] in results)


def test_one_file_runs_unchanged_alone_at_a_table_in_the_arena_and_in_solo_play(served):
    path = EXAMPLES / "minimal.py"
    alone = subprocess.run([sys.executable, path, served.address], capture_output=True, text=True)
    assert "Match 1:" in alone.stdout
    assert "Match 1:" in eights("bot", path, served.address, "--bots", "easy").stdout
    assert "2 matches" in eights("arena", path, "easy", "--matches", 2, "--jobs", 0).stdout
    solo = eights("play", "--bots", path, "--pace", 0)
    assert (solo.returncode, solo.stderr) == (0, "")
    assert "minimal" in solo.stdout


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("npm"), reason="needs Node.js and npm")
async def test_the_node_bot_plays_at_its_own_table_and_at_one_that_it_joins(server, tmp_path):
    for name in ("bot.mjs", "package.json"):
        shutil.copy(EXAMPLES / name, tmp_path)
    install = [shutil.which("npm"), "install", "--no-audit", "--no-fund", "--no-update-notifier"]
    subprocess.run(install, cwd=tmp_path, check=True)

    async def node(*table):
        command = ["node", "bot.mjs", *server.address.split(":"), *table]
        done = await asyncio.to_thread(
            subprocess.run, command, cwd=tmp_path, capture_output=True, text=True, timeout=60
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    assert await node() in ("won", "lost")
    async with await Client.connect(server.address, name="Host") as host:
        table = await host.create("hollywood", seats=2, pace=0)
        [result], verdict = await asyncio.gather(
            play_seat(host, load_bot("easy"), matches=1, start_when_full=True), node(table.code)
        )
    assert verdict == ("won" if 1 in result.winners else "lost")
