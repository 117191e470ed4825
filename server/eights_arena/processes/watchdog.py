"""Starts processes under the watch of watchdog_program.py, so that none of them outlives us."""

import os
import secrets
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

from eights_arena.confinement.scratch import confined_start
from eights_arena.entrants import Confinement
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
        confinement: Confinement | None = None,
    ) -> Popen[bytes]:
        """Its three standard streams are unbuffered pipes. Raises OSError if it cannot start."""
        with self._lock, ExitStack() as stack:
            if self._is_closed or self._process.poll() is not None:
                raise EightsError("the process that watches the bots has ended")
            number = next(self._counter)
            options: dict[str, Any] = {"args": command, "cwd": directory, "env": dict(environment)}
            try:
                if confinement:
                    scratch = self._folder_for(number)
                    start = confined_start(scratch, confinement, command, directory, environment)
                    options = stack.enter_context(start)
                options["env"][watchdog_program.MARKER] = f"{self._token} {number}"
                process = Popen(
                    stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0, **options, **_APART
                )
            except OSError:
                self._end(number)
                raise
            except subprocess.SubprocessError:
                self._end(number)
                raise OSError(0, "this system refused to confine it") from None
            self._numbers[process.pid] = number
            self._tell(f"watch {number} {process.pid} {max_bytes}")
            return process

    def end(self, process: Popen[bytes]) -> bool:
        """End it and all that it started, and say whether they had passed their memory limit."""
        with self._lock:
            answer = self._end(self._numbers.pop(process.pid))
        with suppress(OSError, subprocess.TimeoutExpired):
            process.kill()  # In case the watchdog has been killed itself.
            process.wait(watchdog_program.TERM_SECONDS)
        return answer.decode().strip() == watchdog_program.TOO_LARGE

    def new_folder(self) -> Path:
        """An empty folder, which is removed when the watchdog closes."""
        with self._lock:
            return self._folder_for(next(self._counter))

    def close(self) -> None:
        """Returns once every process has ended. A signal handler may call it again meanwhile."""
        with self._lock:
            self._is_closed = True
            for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                pipe.close()
            # Without a timeout, `wait` holds a lock on which that second call would hang.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(2 * watchdog_program.GIVE_UP_SECONDS)

    def _folder_for(self, number: int) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="eights-")).resolve()
        self._tell(f"keep {number} {bytes(folder).hex()}")
        return folder

    def _end(self, number: int) -> bytes:
        if self._is_closed or not self._process.stdout:
            return b""
        self._tell(f"end {number}")
        return bytes(self._process.stdout.readline())

    def _tell(self, command: str) -> None:
        with suppress(OSError):
            if self._process.stdin:
                self._process.stdin.write(f"{command}\n".encode())
