"""Seconds and memory for `eights history` and `eights replay` over very large data."""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from harness import EIGHTS

RELEASED = Path(__file__).parents[1] / "tests/fixtures/1.0.0/data/eights.db"


def measure(*arguments: object) -> dict[str, float]:
    began = time.perf_counter()
    process = subprocess.Popen([*EIGHTS, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"eights {arguments[0]} failed")
    return {
        "seconds": round(time.perf_counter() - began, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mib": round(usage.ru_maxrss / 1024),
    }


def fill(folder: Path, matches: int, players: int) -> None:
    """A 1.0.0 database with copies of its finished match, but not of the hands: none is listed."""
    shutil.copy(RELEASED, folder)
    with closing(sqlite3.connect(folder / "eights.db")) as database, database:
        database.execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
            "INSERT INTO matches SELECT 1000 + i, start, replace(result, 'Ada', 'Ada' || (i % ?)), "
            "finished_at + i FROM n, matches WHERE result IS NOT NULL",
            (matches - 1, players),
        )


def measure_history(folder: Path, matches: int, players: int) -> dict[str, object]:
    fill(folder, matches, players)
    return {
        "matches": matches,
        "first_run_after_upgrade": measure("history", "--data", folder),
        "last_20": measure("history", "--data", folder),
        "last_10000": measure("history", "--data", folder, "--last", 10_000),
        "export": measure("history", "--data", folder, "--export", 1),
    }


def measure_replay(file: Path, mib: int) -> dict[str, object]:
    """The same four hands again and again, one for each dealer, in an endless Hollywood match."""
    record = json.loads((RELEASED.parents[1] / "record.json").read_bytes())
    hands = json.dumps(record.pop("hands")[:4], separators=",:")[1:-1]
    record["rules"]["games"] = None
    with file.open("w") as written:
        written.write(f'{json.dumps(record)[:-1]}, "hands": [{hands}')
        written.writelines(f",{hands}" for _ in range(mib * 2**20 // len(hands)))
        written.write("]}")
    return {
        "record_mib": mib,
        "text": measure("replay", file),
        "json": measure("replay", "--json", file),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["history", "replay"])
    parser.add_argument("--matches", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--mib", type=int, default=60)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if args.command == "history":
            print(json.dumps(measure_history(Path(name), args.matches, args.players)))
        else:
            print(json.dumps(measure_replay(Path(name, "record.json"), args.mib)))
