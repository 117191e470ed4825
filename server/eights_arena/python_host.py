"""Makes a program of a Python bot: `python -m eights_arena.python_host mybot.py`.

The arena starts one for each Python bot, and sends it the messages of bot_process.py as well.
It also works as a plain program, as in a container: it then loads the bot at each new match, and
exits if the bot fails.
"""

import asyncio
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cache
from random import seed  # By name, since a bot may replace what is in the module.
from typing import BinaryIO

from msgspec.json import Decoder, encode

from eights_arena.entrants.python_loading import BotLoader, is_debugger_exit
from eights_arena.entrants.sources import PythonCode, read_bot
from eights_arena.processes.bot_process import Done, Failed, Flush, Load
from eights_protocol.bot_interface import BotFailed, PythonBot
from eights_protocol.errors import EightsError
from eights_protocol.game.cards import read_notation
from eights_protocol.messages.progress import Progress, advance
from eights_protocol.messages.replies import TableInfo, Update

MAX_REPORT_LENGTH = 16_000  # Characters, so that the answer stays within the limit for a line.
DEBUGGER_ADVICE = "started the debugger, which needs `eights arena --jobs 0`"
INPUT_ADVICE = "called input(), but nobody types to a bot; it must choose from view.legal"

# Without the cache, a simple bot's process spends a quarter of its time on reading cards.
_decode = Decoder(Update | TableInfo | Load | Flush, dec_hook=cache(read_notation)).decode


class _Host:
    def __init__(self, code: PythonCode, write: Callable[[bytes], object]) -> None:
        self._code = code
        self._write = write
        self._name = code.source
        self._loaded = ExitStack()
        self._bot: PythonBot | None = None
        self._failure: BotFailed | None = None  # Kept until a line is to be answered.
        self._is_told_to_load = False
        self._table: TableInfo | None = None
        self._progress: Progress | None = None
        self._modules_frozen = 0

    def serve(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            message = _decode(line)
            try:
                answer = self._take(message)
            except BotFailed as failure:
                if not self._is_told_to_load:
                    raise
                answer, self._failure = None, self._failure or failure
            if message.legal if isinstance(message, Update) else isinstance(message, Load | Flush):
                self._write(self._answer(answer) + b"\n")

    def _take(self, message: Update | TableInfo | Load | Flush) -> str | None:
        if isinstance(message, Update) and self._bot and self._table:
            self._progress = advance(self._progress, self._table, message)
            return self._bot.answer(self._progress)
        if isinstance(message, Load):
            self._name, self._is_told_to_load = message.name, True
            self._load(message.seed)
        elif isinstance(message, TableInfo):
            if self._table is None or message.match != self._table.match:
                self._progress = None
                if not self._is_told_to_load:
                    self._load(None)
            self._table = message
        return None

    def _load(self, random_seed: int | None) -> None:
        self._bot = self._progress = None
        self._loaded.close()
        self._free_last_copy()
        loader = BotLoader(self._code)
        self._loaded.enter_context(loader)
        runner = asyncio.Runner()  # It makes a loop only if the bot is async.
        self._loaded.callback(runner.close)
        seed(random_seed)
        self._bot = PythonBot(self._name, loader.load(self._name), runner.run)
        if random_seed is not None:
            seed(random_seed + 1)  # Or a `random.seed(42)` in the file would make matches alike.

    def _free_last_copy(self) -> None:
        """Only the collector frees a module, and old copies would add up to the memory limit."""
        gc.collect()
        if len(sys.modules) != self._modules_frozen:
            # What is left stays imported. Collecting it again at each match would halve the speed.
            self._modules_frozen = len(sys.modules)
            gc.freeze()

    def _answer(self, move: str | None) -> bytes:
        if move:
            return move.encode()
        failure, self._failure = self._failure, None
        if failure is None:
            return encode(Done(bool(self._bot and self._bot.hears_events)))
        if is_debugger_exit(failure):
            failure = BotFailed.because(self._name, DEBUGGER_ADVICE)
        elif "\nEOFError: EOF when reading a line" in failure.report:
            failure = BotFailed.because(self._name, INPUT_ADVICE)
        return encode(Failed(_sendable(failure.summary), _sendable(failure.report)))


def _sendable(text: str) -> str:
    half = MAX_REPORT_LENGTH // 2
    short = f"{text[:half]} ... {text[-half:]}" if len(text) > MAX_REPORT_LENGTH else text
    return short.encode(errors="replace").decode()  # JSON cannot carry a lone surrogate.


def _take_standard_streams() -> tuple[BinaryIO, io.FileIO]:
    """From now on the bot reads nothing, and prints to standard error however it prints."""
    streams = os.fdopen(os.dup(0), "rb"), io.FileIO(os.dup(1), "w")
    with io.FileIO(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="replace", write_through=True)
    sys.stdout = sys.stderr
    return streams


def main() -> None:
    try:
        code = read_bot(sys.argv[1]) if len(sys.argv) == 2 else None
        if not isinstance(code, PythonCode):
            raise EightsError("name one Python bot: a file.py or a module:name")
        messages, answers = _take_standard_streams()
        with messages, answers:
            _Host(code, answers.write).serve(messages)
    except EightsError as error:
        sys.exit(error.report if isinstance(error, BotFailed) else str(error))


if __name__ == "__main__":
    main()
