"""A seccomp filter, which refuses the system calls that reach past Landlock.

Landlock's rules for TCP miss Multipath TCP, Fast Open and a `listen` without `bind`, so no socket
can be made at all, but for a connected pair. Nor does Landlock guard a file's mode or times.
"""

import errno
import platform
import struct
import sys

# By machine: its column in _CALLS, and its AUDIT_ARCH.
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_CALLS = {
    # The network. An io_uring would make calls that no filter sees.
    "socket": (41, 198),
    "socketpair": (53, 199),
    "bind": (49, 200),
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
    "file_setattr": (469, 469),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    # Watching. A watch on any folder would give the names of the files that are used there.
    "inotify_add_watch": (254, 27),
    "fanotify_init": (300, 262),
    "syslog": (103, 116),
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
    # Leaving the session by which the watchdog knows a bot's children.
    "setsid": (112, 157),
    # Slowing a rival down.
    "fcntl": (72, 25),
    "setpriority": (141, 140),
    "ioprio_set": (251, 30),
    "prlimit64": (302, 261),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
}

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24  # In struct seccomp_data.
_X32_CALLS = 0x40000000
_AF_UNIX, _SOCK_STREAM, _F_SETLEASE = 1, 1, 1024
_STREAM_OR_SEQPACKET = 0b1011  # A mask that makes SOCK_STREAM of both, and drops their flags.


def _step(code: int, value: int, *, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, value)


_ALLOW, _REFUSE = _step(_RETURN, 0x7FFF0000), _step(_RETURN, 0x00050000 | errno.EPERM)


def _require(value: int) -> list[bytes]:
    return [_step(_IF_EQUAL, value, skip_if_so=1), _REFUSE]


# These calls are allowed if their arguments pass. The others in _CALLS never are.
_CHECKS = {
    # A pair of datagram sockets could send to any named socket, such as a local service's.
    "socketpair": [
        *(_step(_LOAD, _FIRST_ARGUMENT), *_require(_AF_UNIX)),
        *(_step(_LOAD, _SECOND_ARGUMENT), _step(_AND, _STREAM_OR_SEQPACKET)),
        *_require(_SOCK_STREAM),
    ],
    # A lease on an installed module would make a rival's import of it wait.
    "fcntl": [
        _step(_LOAD, _SECOND_ARGUMENT),
        _step(_IF_EQUAL, _F_SETLEASE, skip_if_not=1),
        _REFUSE,
    ],
} | {
    # Process 0 is the caller.
    name: [_step(_LOAD, _FIRST_ARGUMENT), *_require(0)]
    for name in _CALLS
    if name.startswith(("prlimit", "sched_"))
}


def filter_program() -> bytes:
    """Classic BPF, or nothing on a machine whose calls are not listed here."""
    if platform.machine() not in _MACHINES or sys.maxsize < 2**32:
        return b""
    column, architecture = _MACHINES[platform.machine()]
    # A 32-bit program has other numbers for the same calls.
    steps = [_step(_LOAD, _ARCHITECTURE), *_require(architecture)]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32_CALLS, skip_if_not=1), _REFUSE]
    for name, numbers in _CALLS.items():
        if number := numbers[column]:
            verdict = [*_CHECKS[name], _ALLOW] if name in _CHECKS else [_REFUSE]
            steps += [_step(_IF_EQUAL, number, skip_if_not=len(verdict)), *verdict]
    return b"".join([*steps, _ALLOW])
