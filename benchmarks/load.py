"""Throughput, latency and memory of `eights serve` at four-seat `classic` tables."""

import argparse
import json
import tempfile
from pathlib import Path

from harness import THINK_SECONDS, Served, Table, play_for, run, serve


async def measure(served: Served, count: int, seconds: float) -> dict[str, object]:
    empty = served.resident_mib()
    tables = [await Table().open(served.port, {}) for _ in range(count)]
    seated = served.resident_mib()
    await play_for(served, tables, seconds)  # To warm up.
    return {
        "tables": count,
        "saturated": await play_for(served, tables, seconds),
        "paced": await play_for(served, tables, seconds, min(THINK_SECONDS, seconds / 4)),
        "rss_mib": [empty, seated, served.resident_mib()],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=250)
    parser.add_argument("--seconds", type=float, default=5, help="for each phase")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder)) as served:
        print(json.dumps(run(measure(served, args.tables, args.seconds))))
