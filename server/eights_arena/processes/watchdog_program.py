"""The watchdog: a process that watches bots' memory, and ends them with all that they started.

It is a process so that it can do that after its owner has been killed outright, which it learns
from the end of its input. It polls, because that works on every system: Windows has no resource
limits, macOS ignores those on memory, and Node.js and Java reserve far more than they use.

It reads three commands. `watch NUMBER PID BYTES` announces a bot, and `keep NUMBER HEX` the path of
its folder. `end NUMBER` ends that bot, removes its folder, and is answered with a line. This file
runs as a script, and so imports nothing of the project.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from queue import Empty, SimpleQueue

import psutil

# Set to "TOKEN NUMBER" for each bot. It gives away a child that has left its parent and session.
MARKER = "EIGHTS_BOT_PROCESS"
TOO_LARGE = "too large"  # The answer to `end` for a bot that passed its limit.

POLL_SECONDS = 0.1  # A bot that fills memory flat out passes its limit by some 200 MiB.
TERM_SECONDS = 0.3  # Before SIGKILL. `sudo` and `docker run` pass on only a signal that they catch.
GIVE_UP_SECONDS = 3  # Another user's process may be out of reach.


@dataclass(eq=False)
class _Family:
    """A bot's process and its descendants."""

    members: dict[int, psutil.Process] = field(default_factory=dict)
    max_bytes: float = inf
    is_too_large: bool = False
    folder: str = ""

    def living(self) -> list[psutil.Process]:
        found = []
        for member in self.members.values():
            with suppress(psutil.Error):
                if member.is_running() and member.status() != psutil.STATUS_ZOMBIE:
                    found.append(member)
        return found

    def bytes_used(self) -> int:
        total = 0
        for pid, member in list(self.members.items()):
            try:
                total += member.memory_info().rss
            except psutil.NoSuchProcess:
                del self.members[pid]
            except psutil.AccessDenied:
                pass
        return total

    def remove_folder(self) -> None:
        try:
            if self.folder:
                shutil.rmtree(self.folder)
        except (OSError, RecursionError):  # A bot can make folders too deep, or unreadable.
            with suppress(OSError):
                for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
                    subprocess.run([*command, self.folder], capture_output=True)


class _Watchdog:
    def __init__(self, token: str) -> None:
        self._token = token
        self._families: dict[str, _Family] = defaultdict(_Family)
        self._seen: set[int] = set()
        self._owners_start = 0.0
        with suppress(psutil.Error):
            self._owners_start = psutil.Process(int(token.partition("-")[0])).create_time()

    def obey(self, command: str, number: str, *words: str) -> None:
        family = self._families[number]
        if command == "watch":
            pid, family.max_bytes = map(int, words)
            with suppress(psutil.Error):
                family.members[pid] = psutil.Process(pid)
        elif command == "keep":
            family.folder = os.fsdecode(bytes.fromhex(words[0]))
        else:
            self._end([family])
            family.remove_folder()
            del self._families[number]
            os.write(1, f"{TOO_LARGE if family.is_too_large else ''}\n".encode())

    def check_memory(self) -> None:
        self._find_new_members()
        for family in list(self._families.values()):
            if family.bytes_used() > family.max_bytes:
                family.is_too_large = True
                self._end([family], timeout=0)

    def end_all(self) -> None:
        self._seen.clear()  # The owner may have died before it could announce its last bot.
        self._end(self._families.values())
        for family in self._families.values():
            family.remove_folder()

    def _end(self, families: Collection[_Family], timeout: float = TERM_SECONDS) -> None:
        began, asked = time.monotonic(), set[int]()
        while (waited := time.monotonic() - began) < GIVE_UP_SECONDS:
            self._find_new_members()
            if not (living := [member for family in families for member in family.living()]):
                return
            for member in living:
                with suppress(psutil.Error, OSError):
                    if waited >= timeout:
                        _kill_group(member)
                    elif member.pid not in asked:
                        asked.add(member.pid)
                        member.terminate()
            time.sleep(0.002 + waited / 10)

    def _find_new_members(self) -> None:
        pids = set(psutil.pids())
        for pid in sorted(pids - self._seen):
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.create_time() >= self._owners_start and (family := self._of(process)):
                    family.members[pid] = process
        self._seen = pids

    def _of(self, process: psutil.Process) -> _Family | None:
        relatives = [process.ppid()]
        if sys.platform != "win32":
            relatives.append(os.getsid(process.pid))
        for family in self._families.values():
            if not family.members.keys().isdisjoint(relatives):
                return family
        token, _, number = process.environ().get(MARKER, "").partition(" ")
        return self._families[number] if token == self._token else None


def _kill_group(member: psutil.Process) -> None:
    """A bot has a session of its own, so its groups hold nobody else. No fork outruns this."""
    if sys.platform == "win32":
        member.kill()
    else:
        os.killpg(os.getpgid(member.pid), signal.SIGKILL)


def _read_commands(commands: SimpleQueue[str]) -> None:
    with suppress(OSError), open(0, closefd=False) as lines:
        for line in lines:
            commands.put(line)
    commands.put("")


def main(token: str) -> None:
    watchdog, commands = _Watchdog(token), SimpleQueue[str]()
    threading.Thread(target=_read_commands, args=[commands], daemon=True).start()
    next_check = 0.0
    try:
        while True:
            if time.monotonic() >= next_check:
                watchdog.check_memory()
                next_check = time.monotonic() + POLL_SECONDS
            with suppress(Empty):
                if not (line := commands.get(timeout=max(0, next_check - time.monotonic()))):
                    return
                watchdog.obey(*line.split())
    except OSError:
        pass  # The owner died before it read an answer.
    finally:
        watchdog.end_all()


if __name__ == "__main__":
    main(sys.argv[1])
