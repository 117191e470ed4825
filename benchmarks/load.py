"""Throughput, latency and memory of `eights serve` at four-seat `classic` tables."""

import argparse
import asyncio
import json
import tempfile
from pathlib import Path

from harness import THINK_SECONDS, Served, Table, ping_p99_ms, play_for, run, serve


async def measure(served: Served, count: int, seconds: float, tls: bool) -> dict[str, object]:
    empty = served.resident_mib()
    tables = [await Table().open(served.port, {}, tls=tls) for _ in range(count)]
    seated = served.resident_mib()
    await play_for(served, tables, seconds)  # To warm up.
    saturated = await play_for(served, tables, seconds)
    paced, ping_p99 = await asyncio.gather(
        play_for(served, tables, seconds, min(THINK_SECONDS, seconds / 4)),
        ping_p99_ms(served.port, seconds),
    )
    return {
        "tables": count,
        "saturated": saturated,
        "paced": paced | {"ping_p99_ms": ping_p99},
        "rss_mib": [empty, seated, served.resident_mib()],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=250)
    parser.add_argument("--seconds", type=float, default=5, help="for each phase")
    parser.add_argument("--tls", action="store_true", help="encrypt, as our clients do")
    parser.add_argument("--flush-ms", type=float, default=0, help="add this to every commit")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder), flush_ms=args.flush_ms) as served,
    ):
        print(json.dumps(run(measure(served, args.tables, args.seconds, args.tls))))
