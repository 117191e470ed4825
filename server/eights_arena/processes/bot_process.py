"""One process of a user's bot: messages go in as lines of JSON, and moves come out.

This is how the arena, `eights bot` and solo play all call a user's bot. Nothing that the process
sends is trusted, and no wait for it is endless.

Python and JavaScript code runs in a host of ours, which is also sent Load and Flush. Each of those,
and each update with legal moves, gets exactly one line in answer: a Done, a move, or else a Failed.
Only moves begin without a brace.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from subprocess import TimeoutExpired
from time import monotonic
from typing import NoReturn

import psutil
from msgspec import DecodeError, Struct
from msgspec.json import Decoder, Encoder

from eights_arena.confinement.scratch import without_scratch
from eights_arena.entrants import Confinement, Limits
from eights_arena.entrants.sources import JavaScriptCode, Program, PythonCode
from eights_arena.javascript import HOST_ARGUMENTS
from eights_arena.javascript.views import ViewFeed
from eights_arena.processes.bot_log import BotLog
from eights_arena.processes.pipes import Pipes
from eights_arena.processes.watchdog import Watchdog
from eights_protocol.bot_interface import BotFailed, checked_move
from eights_protocol.errors import UnreadableMove
from eights_protocol.game.cards import Move
from eights_protocol.text import printable, printable_lines

MIB = 1024 * 1024
MAX_LINE_BYTES = 256 * 1024  # A move is a few bytes, but a host's traceback comes this way.
MAX_BACKLOG_BYTES = 4 * MIB  # Of messages that it has not read: ten times the longest hand.
LAST_WORDS_BYTES = 2_000  # Of its standard error, shown with the news of its death.
QUIT_SECONDS = 2  # From the end of its input, for saving its files.
CHECK_SECONDS = 0.2  # Between checks of a silent process. On Windows, Ctrl-C waits this long.

_OUTPUT_ADVICE = (
    "Standard output is only for moves, such as 7C, 8H:S or draw, without quotes. "
    "Print anything else to standard error, as console.error does."
)
_EXIT_ADVICE = (
    "A program must read its input until that ends. "
    "A JavaScript file may instead have `export function choose(view)`, if it never uses stdin."
)


class Load(Struct, frozen=True, tag="load"):
    """Load the bot afresh."""

    name: str
    seed: int | None  # For the global `random`, or for `Math.random`.


class Flush(Struct, frozen=True, tag="flush"):
    """Answer once the hooks have heard everything so far."""


class Done(Struct, frozen=True, tag="done"):
    hears_events: bool


class Failed(Struct, frozen=True, tag="failed"):
    summary: str
    report: str


_encode_lines = Encoder(enc_hook=str.__str__).encode_lines  # Cards and moves are kinds of str.
_decode_answer = Decoder(Done | Failed).decode


class ProcessFailed(BotFailed):
    """The process had to be ended."""


class TimedOut(ProcessFailed):
    pass


class BotProcess:
    """Any method may raise BotFailed. After a ProcessFailed the process is gone."""

    def __init__(
        self,
        name: str,
        bot: PythonCode | Program,
        limits: Limits,
        watchdog: Watchdog,
        log: BotLog,
        confinement: Confinement | None = None,
    ) -> None:
        self.name = name
        self.is_hosted = isinstance(bot, PythonCode | JavaScriptCode)
        self.hears_events = True  # If not, it need only be told of its own turns.
        self.start_seconds: float | None = None  # Known once it has first answered.
        self.awaited_since: float | None = None
        self.is_stopped = False
        self._views = ViewFeed() if isinstance(bot, JavaScriptCode) else None
        self._limits = limits
        self._watchdog = watchdog
        self._log = log
        self._shorten: Callable[[bytes], bytes] = without_scratch if confinement else bytes
        self._output = self._last_words = b""
        self._printed = self._unanswered = 0
        self._started_at = monotonic()
        try:
            self._process = process = watchdog.start(
                _command(bot), bot.directory, _environment(), limits.memory_mib * MIB, confinement
            )
        except OSError as error:
            raise ProcessFailed.because(name, f"cannot be started: {error.strerror}") from None
        assert process.stdin and process.stdout and process.stderr
        self._pipes = Pipes(process.stdin, process.stdout, process.stderr, self._print)

    @property
    def is_running(self) -> bool:
        return not self.is_stopped and self._process.poll() is None

    def bytes_used(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).memory_info().rss
        return 0

    def load(self, seed: int | None) -> None:
        """Have the host load its bot afresh. A program has no such step."""
        if self.is_hosted:
            self.send([Load(self.name, seed)])
            self._take_answer(self._read_line(self._limits.start_seconds, "to load"))

    def allow_more_output(self) -> None:
        self._printed = 0

    def send(self, messages: Iterable[Struct]) -> None:
        if self._views:
            messages = self._views.translate(messages, hears_events=self.hears_events)
        self._pipes.write(_encode_lines(messages))
        if len(self._pipes.unsent) > MAX_BACKLOG_BYTES and not self.is_hosted:  # It is timed.
            self._fail("does not read its input")

    def ask(self, messages: Iterable[Struct], questions: int) -> Iterator[str]:
        """An answer, which may be anything, for each message that has legal moves."""
        if self._views:
            self._views.asked.clear()  # A failure leaves some behind.
        self.send(messages)
        self._unanswered = questions
        while self._unanswered:
            self._unanswered -= 1
            yield self._read_move()

    def flush(self) -> None:
        """Wait for a hosted bot's hooks. A program is not waited for, since it does not answer."""
        if self.is_hosted:
            self.send([Flush()])
            while self._unanswered:  # It has failed, and these lines say nothing more.
                self._unanswered -= 1
                self._read_line(self._limits.move_seconds, "in its hooks")
            self._take_answer(self._read_line(self._limits.move_seconds, "in its hooks"))
        else:
            self._receive(0)

    def _wait_for_exit(self, deadline: float) -> None:
        while self.is_running and monotonic() < deadline:
            if self._pipes.read(0.005) == b"":
                with suppress(TimeoutExpired):
                    self._process.wait(0.005)

    def stop(self) -> bool:
        """End it now, and say whether it had passed the memory limit."""
        if self.is_stopped:
            return False
        self.is_stopped, self.awaited_since = True, None
        was_too_large = self._watchdog.end(self._process)
        self._pipes.close()
        return was_too_large

    def _read_move(self) -> str:
        seconds = self._limits.move_seconds
        if self.start_seconds is None:  # Nothing shows when a program has finished starting.
            line = self._read_line(self._limits.start_seconds + seconds, "to start and move")
        else:
            line = self._read_line(seconds, "for a move")
        if self.is_hosted and line.startswith(b"{"):
            self._take_answer(line)
        text = line.decode(errors="replace").strip()
        if self._views:
            return checked_move(self.name, text, self._views.asked.popleft())
        if not self.is_hosted:
            try:
                Move(text)
            except UnreadableMove:
                self.stop()
                details = f"It printed {text[:200]!r}. {_OUTPUT_ADVICE}"
                raise ProcessFailed.because(
                    self.name, "printed a line that is no move", details
                ) from None
        return text

    def _take_answer(self, line: bytes) -> None:
        try:
            answer = _decode_answer(self._shorten(line))
        except (DecodeError, UnicodeDecodeError, RecursionError):
            self._fail("wrote into the pipe that carries its moves")
        if isinstance(answer, Failed):
            raise BotFailed(printable(answer.summary), printable_lines(answer.report))
        self.hears_events = answer.hears_events

    def _read_line(self, seconds: float, doing: str) -> bytes:
        if b"\n" not in self._output:
            self._wait_for_line(seconds, doing)
        line, _, self._output = self._output.partition(b"\n")
        return line

    def _wait_for_line(self, seconds: float, doing: str) -> None:
        self.awaited_since = began = monotonic()
        left = seconds
        while True:
            has_ended = self._receive(min(left, CHECK_SECONDS))
            if b"\n" in self._output:
                break
            # A child of its own may be holding the pipe open.
            if has_ended or (self._process.poll() is not None and self._has_no_more_to_say()):
                self._fail_as_ended()
            if (left := max(0, began + seconds - monotonic())) == 0 and b"\n" not in self._output:
                self._fail(f"took more than {seconds:g} s {doing}", TimedOut)
        self.awaited_since = None
        if self.start_seconds is None:
            self.start_seconds = monotonic() - self._started_at

    def _has_no_more_to_say(self) -> bool:
        self._receive(CHECK_SECONDS)
        return b"\n" not in self._output

    def _receive(self, seconds: float) -> bool:
        """Whether its output has ended."""
        if received := self._pipes.read(seconds):
            self._output += received
            if len(self._output) > MAX_LINE_BYTES:
                self._fail("flooded its standard output, which is only for moves")
        if self._printed > self._limits.output_mib * MIB:
            self._log.mute(f"{self.name} printed too much, so its output is no longer shown.")
            self._fail(f"printed more than {self._limits.output_mib} MiB")
        return received == b""

    def _print(self, output: bytes) -> None:
        self._printed += len(output)
        output = self._shorten(output)
        self._last_words = (self._last_words + output)[-LAST_WORDS_BYTES:]
        self._log.write(output)

    def _fail_as_ended(self) -> NoReturn:
        self._wait_for_exit(monotonic() + CHECK_SECONDS)
        what = _describe_ending(self._process.poll())
        if self.stop():
            self._fail(f"used more than {self._limits.memory_mib:,} MiB of memory")
        words = printable_lines(self._last_words.decode(errors="replace")).strip("\n")
        details = words and f"Its last output:\n{words}"
        if self._process.returncode == 0 and self.start_seconds is None and not self.is_hosted:
            what, details = f"{what} before its first move", f"{_EXIT_ADVICE}\n{details}".strip()
        raise ProcessFailed.because(self.name, what, details)

    def _fail(self, what: str, kind: type[ProcessFailed] = ProcessFailed) -> NoReturn:
        self.stop()
        is_stuck_program = kind is TimedOut and not self.is_hosted
        advice = "A program must end its move with a newline, and flush it." * is_stuck_program
        raise kind.because(self.name, what, advice)


def end_gently(processes: Sequence[BotProcess]) -> None:
    """Close their input, give them all QUIT_SECONDS to quit, and then end them."""
    for process in processes:
        process._pipes.close_input()
    deadline = monotonic() + QUIT_SECONDS
    for process in processes:
        process._wait_for_exit(deadline)
        process.stop()


def _command(bot: PythonCode | Program) -> tuple[str, ...]:
    if isinstance(bot, JavaScriptCode):
        node, file = bot.command
        return node, *HOST_ARGUMENTS, str(bot.directory / file)
    if isinstance(bot, Program):
        return bot.command
    # Without -P, a select.py in the bot's folder would replace Python's own.
    return sys.executable, "-P", "-m", "eights_arena.python_host", f"{bot.source}:{bot.attribute}"


def _environment() -> dict[str, str]:
    # Cards are strings, so the order in which a bot reads a set of them depends on the hash seed.
    environment = {**os.environ, "PYTHONHASHSEED": "0"}
    environment.pop("EIGHTS_PASSWORD", None)
    if folders := environment.get("PYTHONPATH"):  # The bot may run in another directory.
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders.split(os.pathsep)))
    return environment


def _describe_ending(status: int | None) -> str:
    if status is None:
        return "closed its standard output"
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
