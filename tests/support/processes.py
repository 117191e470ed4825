"""Real `eights` processes."""

import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import psutil

EIGHTS = [sys.executable, "-m", "eights_cli"]
WAIT = 30


def eights(*arguments, typed="", **options):
    """Run a command to its end."""
    return subprocess.run(
        [*EIGHTS, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
        **options,
    )


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def lose_key(data):
    """Leave a stopped server's folder as restoring a backup from 1.0.0 does."""
    with closing(sqlite3.connect(data / "eights.db")) as database, database:
        database.execute("UPDATE server SET key = NULL")


class Running:
    """A process whose output can be waited for."""

    def __init__(self, command, **options):
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )
        self.output = ""
        self._has_ended = False
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def expect(self, pattern, timeout=WAIT):
        with self._changed:
            self._changed.wait_for(
                lambda: self._has_ended or re.search(pattern, self.output), timeout
            )
            found = re.search(pattern, self.output)
        assert found, f"no {pattern!r} in:\n{self.output[-4000:]}"
        return found

    def type(self, line):
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()

    def wait(self, timeout=WAIT):
        status = self.process.wait(timeout)
        self._reader.join(WAIT)
        return status

    def kill(self):
        self.process.kill()
        self.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def _read(self):
        for line in self.process.stdout:
            with self._changed:
                self.output += line
                self._changed.notify_all()
        with self._changed:
            self._has_ended = True
            self._changed.notify_all()


class Served(Running):
    """`eights serve` on loopback."""

    def __init__(self, data, *arguments, port=0, host="127.0.0.1", **options):
        command = [*EIGHTS, "serve", "--host", host, "--port", port, "--data", data, *arguments]
        super().__init__(command, **options)
        self.data = data
        self.port = int(self.expect(r"serving on port (\d+)")[1])
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        self.fingerprint = self.expect(r"eights join \S+/(\w+)")[1]
