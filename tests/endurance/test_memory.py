"""The resident memory of a real server process."""

import asyncio
import socket

import psutil
import pytest

from eights_client import Client, Notice
from tests.support.clients import next_news, play_out, visit
from tests.support.rig import packed

pytestmark = pytest.mark.slow

MIB = 2**20


def resident(served):
    return psutil.Process(served.process.pid).memory_info().rss


@pytest.mark.timeout(1200)  # Each visit has a TLS handshake and several flushes.
async def test_memory_stays_flat_over_ten_thousand_visits(served):
    async def visits(count):
        await asyncio.gather(*(visit(served.address, count // 20) for _ in range(20)))
        return resident(served)

    warm = await visits(4_000)  # Until SQLite's page cache is full.
    after = await visits(10_000)
    print(f"{warm / MIB:.1f} MiB, and {after / MIB:.1f} MiB after 10,000 more visits")
    assert after - warm < 2 * MIB  # 200 bytes a visit; the allocator alone moves it a little.


async def test_memory_stays_flat_under_clients_that_never_read(served):
    async with await Client.connect(served.address, name="Ada") as ada:
        table = await ada.create({"preset": "hollywood", "games": None}, pace=0)
        await ada.add_bot("normal")
        await ada.start()
        playing = asyncio.create_task(play_out(ada))
        readings = [resident(served)]
        for _ in range(4):
            async with await Client.connect(served.address, name="Witness") as witness:
                await witness.watch(table.code)
                with socket.create_connection(("127.0.0.1", served.port)) as deaf:
                    deaf.sendall(packed(type="hello", versions=[1], name="Deaf"))
                    deaf.sendall(packed(type="watch", code=table.code))
                    await next_news(witness, Notice, lambda n: n.text == "Deaf stops watching")
            readings.append(resident(served))
        assert not playing.done()
        playing.cancel()
    print("MiB before, and after each was cut off:", [round(r / MIB, 1) for r in readings])
    assert readings[-1] - readings[0] < 8 * MIB  # SQLite's cache fills meanwhile.
