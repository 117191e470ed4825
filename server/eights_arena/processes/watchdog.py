"""Starts processes under the watch of watchdog_program.py, so that none of them outlives us."""

import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

from eights_arena.processes import watchdog_program
from eights_protocol.errors import EightsError

# Out of reach of Ctrl-C, and of any other signal that is sent to our whole group.
if sys.platform == "win32":
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART: dict[str, Any] = {"start_new_session": True}


class Watchdog:
    """Any thread may close it, even while another is using it."""

    def __init__(self) -> None:
        self._token = f"{os.getpid()}-{secrets.token_hex(8)}"
        self._counter = count()
        self._numbers: dict[int, int] = {}  # By process id.
        self._lock = threading.RLock()
        self._is_closed = False
        command = [sys.executable, "-P", watchdog_program.__file__, self._token]
        self._process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0, **_APART)

    def start(
        self,
        command: Sequence[str],
        directory: Path,
        environment: Mapping[str, str],
        max_bytes: int,
    ) -> Popen[bytes]:
        """Its three standard streams are unbuffered pipes. Raises OSError if it cannot start."""
        with self._lock:
            if self._is_closed or self._process.poll() is not None:
                raise EightsError("the process that watches the bots has ended")
            number = next(self._counter)
            process = Popen(
                command,
                cwd=directory,
                env={**environment, watchdog_program.MARKER: f"{self._token} {number}"},
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                bufsize=0,
                **_APART,
            )
            self._numbers[process.pid] = number
            self._tell(f"watch {number} {process.pid} {max_bytes}")
            return process

    def end(self, process: Popen[bytes]) -> bool:
        """End it and all that it started, and say whether they had passed their memory limit."""
        answer = b""
        with self._lock:
            if not self._is_closed and self._process.stdout:
                self._tell(f"end {self._numbers.pop(process.pid)}")
                answer = self._process.stdout.readline()
        with suppress(OSError, subprocess.TimeoutExpired):
            process.kill()  # In case the watchdog has been killed itself.
            process.wait(watchdog_program.TERM_SECONDS)
        return answer.decode().strip() == watchdog_program.TOO_LARGE

    def close(self) -> None:
        """Returns once every process has ended. A signal handler may call it again meanwhile."""
        with self._lock:
            self._is_closed = True
            for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                pipe.close()
            # Without a timeout, `wait` holds a lock on which that second call would hang.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(2 * watchdog_program.GIVE_UP_SECONDS)

    def _tell(self, command: str) -> None:
        with suppress(OSError):
            if self._process.stdin:
                self._process.stdin.write(f"{command}\n".encode())
