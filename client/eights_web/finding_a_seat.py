"""Where a page goes when it connects, so that a guest has nothing to choose."""

import asyncio

from eights_client.client import Client
from eights_web.page_messages import Enter


async def find_place(client: Client, enter: Enter, turn: asyncio.Lock) -> None:
    """Raises the server's Refusal. Whoever holds `turn` may be about to open a table."""
    if client.table:
        return
    if enter.table and enter.finds_seat and not enter.is_screen:
        await client.join(enter.table, wait=True)
    elif enter.table:
        await client.watch(enter.table)
    elif enter.finds_seat and not enter.is_screen:
        async with turn:
            await _sit_down(client)


async def _sit_down(client: Client) -> None:
    """At the only table that has people, or a new one. Among several, the guest chooses."""
    attended = [listing for listing in await client.tables() if listing.open or listing.people]
    if not attended:
        await client.create()
    elif len(attended) == 1:
        await client.join(attended[0].code, wait=True)
