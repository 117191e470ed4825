"""Checks the filter for every machine, whichever this one is."""

import ctypes
import ctypes.util
import struct

import pytest

from eights_arena.confinement import seccomp

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
I386, ARM = 0x40000003, 0x40000028


@pytest.fixture(params=ARCHITECTURES)
def machine(request, monkeypatch):
    monkeypatch.setattr(seccomp.platform, "machine", lambda: request.param)
    return request.param


def number_of(name, machine):
    return seccomp._CALLS[name][list(ARCHITECTURES).index(machine)]


def allows(architecture, number, first=0, second=0):
    """Run the filter as the kernel would."""
    data = struct.pack("<II3Q", number, architecture, 0, first, second)
    steps, held, skip = struct.iter_unpack("HBBI", seccomp.filter_program()), 0, 0
    for code, if_so, if_not, value in steps:
        if skip:
            skip -= 1
        elif code == 0x06:
            return {0x7FFF0000: True, 0x00050001: False}[value]
        elif code == 0x20:
            [held] = struct.unpack_from("<I", data, value)
        elif code == 0x54:
            held &= value
        else:
            skip = if_so if {0x15: held == value, 0x35: held >= value}[code] else if_not
    raise AssertionError("it ran past its end")


def test_each_number_is_the_one_that_libseccomp_knows(machine):
    if not (library := ctypes.util.find_library("seccomp")):
        pytest.skip("needs libseccomp")
    look_up = ctypes.CDLL(library).seccomp_syscall_resolve_name_arch
    for name, numbers in seccomp._CALLS.items():
        known = look_up(ctypes.c_uint32(ARCHITECTURES[machine]), name.encode())
        if known == -1:  # It is newer than the library, and so is the same everywhere.
            assert numbers[0] == numbers[1] > 423
        else:
            assert number_of(name, machine) == (known if known >= 0 else None), name


def test_only_the_listed_calls_are_refused(machine):
    refused = {n for n in range(500) if not allows(ARCHITECTURES[machine], n, 2, 1024)}
    assert refused == {number_of(name, machine) for name in seccomp._CALLS} - {None}


def test_calls_under_other_numbers_are_all_refused(machine):
    assert not allows(I386, 3)
    assert not allows(ARM, 3)
    assert not allows(ARCHITECTURES[machine], 0x40000000 | 41)


def test_some_calls_are_judged_by_their_arguments(machine):
    def passes(name, *arguments):
        return allows(ARCHITECTURES[machine], number_of(name, machine), *arguments)

    close_on_exec = 0o2000000
    assert [kind for kind in range(11) if passes("socketpair", 1, kind | close_on_exec)] == [1, 5]
    assert not passes("socketpair", 30, 1)
    assert passes("fcntl", 3, 1030)
    assert not passes("fcntl", 3, 1 << 32 | 1024)  # The kernel ignores the upper half.
    assert passes("prlimit64", 0)
    assert passes("sched_setaffinity", 0)
