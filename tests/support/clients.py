"""Small steps with the client library."""

from eights_client import Client


async def next_news(client, kind, wanted=lambda _: True):
    async for news in client:
        if isinstance(news, kind) and wanted(news):
            return news
    raise AssertionError(f"the news ended without {kind}")


async def play_out(client):
    """Make the first legal move until the match is over."""
    async for news in client:
        if news is client.progress and news.legal:
            await client.move(news.legal[0], news.seq)
        if client.table.state == "over":
            return


async def visit(address, times):
    for _ in range(times):
        async with await Client.connect(address, name="Ada") as client:
            await client.create({"preset": "deckhand", "hand_size": 2}, pace=0, turn_clock=3600)
            await client.add_bot("normal")
            await client.start()
            await play_out(client)
            await client.leave()
