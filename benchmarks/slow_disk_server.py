"""Runs `eights` with every commit slowed: slow_disk_server.py MILLISECONDS serve ..."""

import sys
import time

from eights_cli.main import main
from eights_server.storage.journal import Batch
from eights_server.storage.store import Store

commit = Store.commit


def slow_commit(store: Store, batch: Batch) -> None:
    commit(store, batch)
    time.sleep(float(sys.argv[1]) / 1000)  # Like a flush, it lets the other threads run.


if __name__ == "__main__":
    Store.commit = slow_commit
    sys.exit(main(sys.argv[2:]))
