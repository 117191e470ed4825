"""Keeps the garbage collector out of a program's start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_for_good() -> Iterator[None]:
    """For imports, whose objects last until the program ends.

    Searching them for garbage took a tenth of the time that benchmarks/startup.py measures.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
