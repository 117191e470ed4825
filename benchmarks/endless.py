"""Server CPU for a move late in an endless Hollywood match, against one at its start."""

import argparse
import asyncio
import json
import tempfile
from pathlib import Path

from harness import Served, Table, run, serve

RULES = {"preset": "hollywood", "games": None}


async def play_to(served: Served, tables: list[Table], hand: int) -> float:
    """Microseconds of server CPU a move, until every table has finished `hand`."""

    async def play(table: Table) -> int:
        moves = 0
        while table.hand_number <= hand:
            await table.move()
            moves += 1
        return moves

    before = served.cpu_seconds()
    moves = sum(await asyncio.gather(*map(play, tables)))
    return round(1e6 * (served.cpu_seconds() - before) / max(moves, 1), 1)


async def measure(served: Served, count: int, late: int, span: int) -> dict[str, object]:
    tables = [await Table().open(served.port, RULES) for _ in range(count)]
    first = await play_to(served, tables, span)
    await play_to(served, tables, late - 1)
    last = await play_to(served, tables, late - 1 + span)
    return {"tables": count, "hands": span, "first_us": first, f"from_hand_{late}_us": last}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--hand", type=int, default=1000, help="where the late sample begins")
    parser.add_argument("--span", type=int, default=50, help="hands in each sample")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder)) as served:
        print(json.dumps(run(measure(served, args.tables, args.hand, args.span))))
