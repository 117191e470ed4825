"""Where a bot's standard error goes."""

import codecs
import sys
from contextlib import suppress
from pathlib import Path

MAX_LOG_BYTES = 1024 * 1024  # Of a file. The start of a long log says as much as the rest.
_CUT = b"\n[The log is full. The rest was left out.]\n"


class BotLog:
    """A file that several processes may add to, or else one of our own standard streams."""

    def __init__(self, file: Path | None = None, *, to_stdout: bool = False) -> None:
        self._file = file
        self._to_stdout = to_stdout
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._is_muted = False

    def write(self, output: bytes) -> None:
        if self._is_muted:
            return
        with suppress(OSError):  # A bot does not forfeit because its log cannot be kept.
            if self._file:
                self._add_to_file(self._file, output)
            else:
                stream = sys.stdout if self._to_stdout else sys.stderr
                print(self._decode(output), end="", file=stream, flush=True)

    def mute(self, why: str) -> None:
        self.write(f"\n[{why}]\n".encode())
        self._is_muted = True

    def _add_to_file(self, path: Path, output: bytes) -> None:
        with path.open("ab") as file:
            room = MAX_LOG_BYTES - file.tell()
            self._is_muted = len(output) > room
            if room >= 0:
                file.write(output[:room] + _CUT if self._is_muted else output)
