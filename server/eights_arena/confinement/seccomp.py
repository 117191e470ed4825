"""A seccomp filter, which refuses the system calls that reach past Landlock.

Landlock's rules for TCP miss Multipath TCP, Fast Open and a `listen` without `bind`, so no socket
can be made at all, but for a connected pair. Nor does Landlock guard a file's permissions.
"""

import errno
import platform
import struct
import sys
from functools import cache

# By machine: its column in the tables below, and its AUDIT_ARCH.
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_REFUSED = {
    # The network. A ring makes calls that no filter sees.
    "socket": (41, 198),
    "io_uring_setup": (425, 425),
    # Others' files. An extended attribute can hold permissions.
    "truncate": (76, 45),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
    # What all of a user's processes share.
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Slowing a rival down.
    "setpriority": (141, 140),
    "ioprio_set": (251, 30),
}
# The first argument of each is a process, and must be 0, which means the caller.
_ONLY_FOR_ITSELF = {
    "prlimit64": (302, 261),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
}

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16  # Offsets in struct seccomp_data.
_X32_CALLS = 0x40000000


@cache
def filter_program() -> bytes:
    """Classic BPF, or nothing on a machine whose calls are not listed here."""
    if platform.machine() not in _MACHINES or sys.maxsize < 2**32:
        return b""
    column, architecture = _MACHINES[platform.machine()]
    allow, refuse = _step(_RETURN, 0x7FFF0000), _step(_RETURN, 0x00050000 | errno.EPERM)
    # A 32-bit program has other numbers for the same calls.
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, skip_if_so=1), refuse]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32_CALLS, skip_if_not=1), refuse]
    for numbers in _REFUSED.values():
        if number := numbers[column]:
            steps += [_step(_IF_EQUAL, number, skip_if_not=1), refuse]
    for pair in _ONLY_FOR_ITSELF.values():
        steps += [_step(_IF_EQUAL, pair[column], skip_if_not=4), _step(_LOAD, _FIRST_ARGUMENT)]
        steps += [_step(_IF_EQUAL, 0, skip_if_so=1), refuse, allow]
    return b"".join([*steps, allow])


def _step(code: int, value: int, *, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, value)
