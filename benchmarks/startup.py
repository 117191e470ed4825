"""`eights` to its first prompt in a pseudo-terminal, against importing prompt_toolkit alone."""

import argparse
import json
import os
import pty
import statistics
import subprocess
import sys
import tempfile
import time

from harness import EIGHTS


def seconds_until(command: list[str], sign: bytes) -> float:
    ours, theirs = pty.openpty()
    with tempfile.TemporaryDirectory() as data:
        environment = os.environ | {"EIGHTS_DATA": data, "TERM": "xterm"}
        began = time.perf_counter()
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as process:
            os.close(theirs)
            shown = b""
            while sign not in shown:
                shown += os.read(ours, 65536)
            spent = time.perf_counter() - began
            process.kill()
    os.close(ours)
    return spent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    bare = [sys.executable, "-c", "import prompt_toolkit; print('>', flush=True)"]
    pairs = [
        (seconds_until(EIGHTS, b">"), seconds_until(bare, b">"))
        for _ in range(parser.parse_args().runs)
    ]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    figures = {"eights_ms": round(1000 * ours), "prompt_toolkit_ms": round(1000 * theirs)}
    print(json.dumps(figures | {"ratio": round(ours / theirs, 2)}))
