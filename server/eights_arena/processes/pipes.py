"""A child's standard streams, read and written so that the child cannot make us wait."""

import os
import select
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue
from typing import IO, Protocol

READ_BYTES = 64 * 1024

Stream = IO[bytes]  # Unbuffered.
Sink = Callable[[bytes], None]


class Pipes(Protocol):
    @property
    def backlog(self) -> int:
        """How many of the bytes written are still waiting for room in the pipe."""

    def write(self, data: bytes) -> None:
        """It never waits. What a child has refused by closing its input is dropped."""

    def read(self, seconds: float) -> bytes | None:
        """Some standard output, b"" at its end, or None if anything else happened first."""

    def close_input(self) -> None: ...

    def close(self) -> None:
        """Pass on what is left of standard error. The child should have ended."""


class ThreadedPipes:
    """For Windows, which cannot poll a pipe. Each thread closes its own stream."""

    def __init__(self, stdin: Stream, stdout: Stream, stderr: Stream, on_error: Sink) -> None:
        self._on_error = on_error
        self._given = self._written = 0
        self._is_closed = False
        self._to_write: SimpleQueue[bytes | None] = SimpleQueue()
        self._received: Queue[tuple[bool, bytes]] = Queue(maxsize=16)  # True for standard error.
        self._open_outputs = 2
        threading.Thread(target=self._keep_writing, args=[stdin], daemon=True).start()
        for given in (stdout, False), (stderr, True):
            threading.Thread(target=self._keep_reading, args=given, daemon=True).start()

    @property
    def backlog(self) -> int:
        return self._given - self._written

    def write(self, data: bytes) -> None:
        self._given += len(data)
        self._to_write.put(data)

    def read(self, seconds: float) -> bytes | None:
        try:
            is_error, data = self._received.get(timeout=seconds)
        except Empty:
            return None
        self._open_outputs -= not data
        if is_error and data:
            self._on_error(data)
        return None if is_error else data

    def close_input(self) -> None:
        self._to_write.put(None)

    def close(self) -> None:
        self.close_input()
        for _ in range(self._received.maxsize + 2):  # A child that lives on could write for ever.
            if self._open_outputs:
                self.read(0.05)
        self._is_closed = True

    def _keep_writing(self, stream: Stream) -> None:
        with suppress(OSError), stream:
            while data := self._to_write.get():
                while data:
                    count = stream.write(data)
                    data, self._written = data[count:], self._written + count

    def _keep_reading(self, stream: Stream, is_error: bool) -> None:
        with stream:
            while data := stream.read(READ_BYTES):
                if not self._pass_on(is_error, data):
                    return
        self._pass_on(is_error, b"")

    def _pass_on(self, is_error: bool, data: bytes) -> bool:
        while not self._is_closed:
            with suppress(Full):
                self._received.put((is_error, data), timeout=0.2)
                return True
        return False


if sys.platform == "win32":
    open_pipes: Callable[[Stream, Stream, Stream, Sink], Pipes] = ThreadedPipes
else:

    class PolledPipes:
        """A move costs three system calls, and wakes no other thread."""

        def __init__(self, stdin: Stream, stdout: Stream, stderr: Stream, on_error: Sink) -> None:
            self._streams = stdin, stdout, stderr
            self._in, self._out, self._error = (stream.fileno() for stream in self._streams)
            self._on_error = on_error
            self._unsent = b""
            self._poll = select.poll()
            self._poll.register(self._out, select.POLLIN)
            self._poll.register(self._error, select.POLLIN)
            os.set_blocking(self._in, False)

        @property
        def backlog(self) -> int:
            return len(self._unsent)

        def write(self, data: bytes) -> None:
            unsent = self._unsent + data
            try:
                self._keep(unsent[os.write(self._in, unsent) :])
            except BlockingIOError:
                self._keep(unsent)
            except BrokenPipeError:
                self._keep(b"")

        def read(self, seconds: float) -> bytes | None:
            output = None
            for descriptor, _ in self._poll.poll(seconds * 1_000):
                if descriptor == self._out:
                    output = os.read(descriptor, READ_BYTES)
                elif descriptor == self._in:
                    self.write(b"")
                elif data := os.read(descriptor, READ_BYTES):
                    self._on_error(data)
                else:
                    self._poll.unregister(descriptor)
            return output

        def close_input(self) -> None:
            self._keep(b"")
            self._streams[0].close()

        def close(self) -> None:
            self.close_input()
            self.read(0)  # One read empties a pipe.
            for stream in self._streams:
                stream.close()

        def _keep(self, unsent: bytes) -> None:
            if unsent:
                self._poll.register(self._in, select.POLLOUT)
            elif self._unsent:
                self._poll.unregister(self._in)
            self._unsent = unsent

    open_pipes: Callable[[Stream, Stream, Stream, Sink], Pipes] = PolledPipes
