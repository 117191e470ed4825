"""Latency at a table of people while `expert` bots think flat out at ten others."""

import argparse
import asyncio
import json
import tempfile
from pathlib import Path

from harness import Served, Table, play_for, run, serve

PEOPLE_THINK_SECONDS = 0.02  # Quicker than people, to gather enough moves for a 99th percentile.


async def measure(served: Served, count: int, seconds: float) -> dict[str, object]:
    experts = [await Table().open(served.port, {}, ("expert",) * 3) for _ in range(count)]
    people = await Table().open(served.port, {})
    before = sum(table.bot_moves for table in experts)
    figures, _ = await asyncio.gather(
        play_for(served, [people], seconds, PEOPLE_THINK_SECONDS),
        play_for(served, experts, seconds),
    )
    return {
        "expert_tables": count,
        "expert_moves": sum(table.bot_moves for table in experts) - before,
        **{name: figures[name] for name in ("moves", "p50_ms", "p99_ms")},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=10, help="with three experts each")
    parser.add_argument("--seconds", type=float, default=20)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder)) as served:
        print(json.dumps(run(measure(served, args.tables, args.seconds))))
