"""Seconds from starting `eights serve` after a `kill -9` until it serves its live tables again."""

import argparse
import json
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from harness import Served, Table, play_for, run, serve


async def fill(served: Served, count: int) -> None:
    tables = [await Table().open(served.port, {}) for _ in range(count)]
    await play_for(served, tables, count / 1000)  # Some 20 moves into each table's hand.
    while not tables[0].finished_matches:
        await tables[0].move()


def copy_finished_match(folder: Path, copies: int) -> None:
    """Playing so many would take long, and the copies' rows are just like real ones."""
    with closing(sqlite3.connect(folder / "eights.db")) as database, database:
        run_sql = database.execute
        [[model]] = run_sql("SELECT min(id) FROM matches WHERE result IS NOT NULL")
        for _ in range(copies):
            copy = run_sql(
                "INSERT INTO matches SELECT NULL, start, result, finished_at FROM matches "
                "WHERE id = ?",
                (model,),
            ).lastrowid
            run_sql(
                "INSERT INTO history (match_id, finished_at) "
                "SELECT id, finished_at FROM matches WHERE id = ?",
                (copy,),
            )
            run_sql(
                "INSERT INTO hands SELECT NULL, ?, number, seq, sheet, deck, reshuffles, moves, "
                "finished, movers, moves_before FROM hands WHERE match_id = ?",
                (copy, model),
            )


def time_restart(folder: Path, tables: int) -> dict[str, float]:
    samples = []
    for _ in range(3):
        began = time.perf_counter()
        with serve(folder, crash=True):
            samples.append(time.perf_counter() - began)
        if f"come back: {tables}." not in (folder / "log.txt").read_text():
            raise SystemExit("not every table was restored")
    with closing(sqlite3.connect(folder / "eights.db")) as database:
        [[finished]] = database.execute("SELECT count(*) FROM matches WHERE result IS NOT NULL")
    return {
        "finished_matches": finished,
        "database_mib": round((folder / "eights.db").stat().st_size / 2**20),
        "seconds": round(statistics.median(samples), 2),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=2500)
    parser.add_argument("--finished", type=int, default=100_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with serve(folder, crash=True) as served:
            run(fill(served, args.tables))
        few = time_restart(folder, args.tables)
        copy_finished_match(folder, args.finished)
        print(json.dumps({"tables": args.tables, "runs": [few, time_restart(folder, args.tables)]}))
