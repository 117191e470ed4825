"""Catches what a bot in this process prints or logs, which would otherwise tear the board."""

import io
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout

from eights_client.terminal.console import Line


@contextmanager
def catching_stray_output(print_lines: Callable[..., None]) -> Iterator[None]:
    stray = _StrayOutput(print_lines)
    with ExitStack() as stack:
        # A handler made earlier holds the real stream, which redirecting does not reach.
        for handler in logging.root.handlers:
            if isinstance(handler, logging.StreamHandler) and handler.stream in (
                sys.stdout,
                sys.stderr,
            ):
                stack.callback(handler.setStream, handler.setStream(stray))
        stack.enter_context(redirect_stdout(stray))
        stack.enter_context(redirect_stderr(stray))
        yield


class _StrayOutput(io.StringIO):
    """Stands in for stdout and stderr, and passes whole lines on. Any thread may write."""

    def __init__(self, print_lines: Callable[..., None]) -> None:
        super().__init__()
        self._print_lines = print_lines
        self._unfinished = ""

    def write(self, text: str) -> int:
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        self._print_lines(*map(Line, lines))
        return len(text)
