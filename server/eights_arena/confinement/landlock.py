"""Confines a new process with Landlock, which needs neither root nor anything installed.

A ruleset names the rights that it handles, and denies each except beneath the paths that grant it.
The numbers are those of the kernel's linux/landlock.h.
"""

import ctypes
import os
import stat
import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial

from eights_arena.confinement.seccomp import filter_program

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_SET_SECCOMP, _SET_NO_NEW_PRIVS, _SECCOMP_FILTER = 22, 38, 2
_CAPABILITY_VERSION, _CAP_DAC_OVERRIDE = 0x20080522, 1 << 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_READ = _EXECUTE | _READ_FILE | _READ_DIR

# How many rights there are over files, ports and other processes, from each version of the ABI on.
_RIGHTS = {
    1: (13, 0, 0),
    2: (14, 0, 0),  # Moving a file to another folder.
    3: (15, 0, 0),  # Truncating.
    4: (15, 2, 0),  # TCP.
    5: (16, 2, 0),  # Controlling devices.
    6: (16, 2, 2),  # Signals and abstract sockets.
    9: (17, 2, 2),  # Named sockets.
    10: (17, 4, 2),  # UDP.
}


def abi_version() -> int:
    """It is 0 where there is no Landlock."""
    if sys.platform == "linux":
        with suppress(OSError):
            # Some distributions' kernels claim a version whose rights they lack.
            for abi in range(_call("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION), 0, -1):
                with suppress(OSError):
                    os.close(_new_ruleset(abi))
                    return abi
    return 0


def gaps(abi: int) -> list[str]:
    """What an entry can do on this machine, although it could not on the newest."""
    unfiltered = not filter_program()
    possible = {
        "empty files": abi < 3,
        "signal or kill your other processes": abi < 6,
        "use the network, or have a local service run a program unconfined": unfiltered,
        "change the permissions of your files and the limits of your processes": unfiltered,
    }
    return [gap for gap, is_open in possible.items() if is_open]


@contextmanager
def restriction(abi: int, readable: Iterable[str], scratch: str) -> Iterator[Callable[[], None]]:
    """A function for the child to call between fork and exec. Either may raise OSError."""
    ruleset = _new_ruleset(abi)
    try:
        _grant(ruleset, scratch, _all_rights(abi)[0])
        _grant(ruleset, os.devnull, _READ_FILE | _WRITE_FILE)
        for path in readable:
            with suppress(OSError):  # It is then denied.
                _grant(ruleset, path, _READ)
        yield partial(_restrict_self, ruleset, filter_program())
    finally:
        os.close(ruleset)


def _all_rights(abi: int) -> list[int]:
    return [(1 << count) - 1 for count in _RIGHTS[max(known for known in _RIGHTS if known <= abi)]]


def _new_ruleset(abi: int) -> int:
    attributes = struct.pack("3Q", *_all_rights(abi))
    return _call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)


def _restrict_self(ruleset: int, program: bytes) -> None:
    with suppress(OSError):
        _grant(ruleset, "/proc/self", _READ)
    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _drop_capabilities()
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    if program:
        code = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
        _call("prctl", _SET_SECCOMP, _SECCOMP_FILTER, header, 0, 0)


def _drop_capabilities() -> None:
    """Root keeps only its way past permissions, since its Python may be in another's home."""
    header, sets = struct.pack("Ii", _CAPABILITY_VERSION, 0), ctypes.create_string_buffer(24)
    _call("capget", header, sets)
    kept = struct.unpack_from("I", sets)[0] & _CAP_DAC_OVERRIDE
    _call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def _grant(ruleset: int, path: str, rights: int) -> None:
    if sys.platform == "linux":
        file = os.open(path, os.O_PATH)
        try:
            if not stat.S_ISDIR(os.fstat(file).st_mode):
                rights &= ~_READ_DIR
            _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, file), 0)
        finally:
            os.close(file)


def _call(function: str, *arguments: object) -> int:
    words = (ctypes.c_long(one) if isinstance(one, int) else one for one in arguments)
    if (result := int(getattr(_libc(), function)(*words))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
