import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from eights_arena.confinement import landlock
from eights_arena.confinement.installed import installed_paths
from eights_arena.confinement.seccomp import filter_program
from eights_arena.entrants import Confinement
from eights_arena.processes.watchdog import Watchdog
from tests.support.bots import NEEDS_LANDLOCK, write

pytestmark = NEEDS_LANDLOCK

TRIES = """import asyncio, ctypes, fcntl, json, os, resource, socket, sqlite3, subprocess, sys
from socket import AF_INET, SOCK_DGRAM, SOCK_STREAM
c, done = ctypes.CDLL(None), []
for name, code in json.loads(sys.argv[1]).items():
    try:
        exec(code)
        done.append(name)
    except (OSError, KeyError, AssertionError):
        pass
print(json.dumps(done))
"""


def succeeding(tries, abi=None):
    """The names of those that raise no error in a confined process."""
    write("ada/bot.py", TRIES)
    own = Path("ada").absolute()
    confinement = Confinement(abi or landlock.abi_version(), installed_paths([], print), (own,))
    command = [sys.executable, "bot.py", json.dumps(tries)]
    with closing(Watchdog()) as watchdog:
        output, errors = watchdog.start(command, own, os.environ, 10**9, confinement).communicate()
    assert not errors
    return json.loads(output)


@pytest.mark.parametrize("abi", [1, None])
def test_it_has_a_copy_of_its_own_files_and_nothing_of_the_organisers(abi, monkeypatch):
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    write("marks.csv", "secret")
    write("ada/weights.json", "1")
    write("ada/model.bin", "x" * 2_000_000)
    marks = str(Path("marks.csv").absolute())
    Path("ada/link").symlink_to(marks)
    allowed = {
        "read": "open('weights.json').read(), open('model.bin').read()",
        "write": "open('weights.json', 'w'), open(os.path.dirname(__file__) + '/log', 'w')",
        "scratch": "[open(os.environ[name] + '/x', 'w') for name in ('HOME', 'TMPDIR')]",
        "itself": "open('/proc/self/status'), resource.getrlimit(resource.RLIMIT_CPU)",
        "asyncio": "asyncio.run(asyncio.to_thread(int))",
        "child": "subprocess.run(['true'], check=True)",
        "database": "sqlite3.connect('notes.db').execute('create table notes (text)')",
    }
    refused = {
        "other's": f"open({marks!r})",
        "by a link": "open('link')",
        "by a hard link": f"os.link({marks!r}, 'hard')",
        "append": f"open({marks!r}, 'a')",
        "remove": f"os.remove({marks!r})",
        "list": f"os.listdir({str(Path.cwd())!r})",
        "original": "open('model.bin', 'a')",
        "other scratch": "os.listdir(os.environ['TMPDIR'] + '/..')",
        "shared memory": "os.listdir('/dev/shm')",
        "command line": f"open('/proc/{os.getpid()}/cmdline')",
        "variable": "os.environ['TEACHERS_TOKEN']",
    }
    assert succeeding(allowed | refused, abi) == list(allowed)
    assert Path("ada/weights.json").read_text() == "1"
    assert not Path("ada/log").exists()


@pytest.mark.skipif(not filter_program(), reason="needs a filter for this processor")
@pytest.mark.parametrize("abi", [1, None])
def test_what_landlock_misses_is_refused_too(abi):
    write("marks.csv", "secret")
    marks = str(Path("marks.csv").absolute())
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as service,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        address = listener.getsockname()
        service.bind("service")
        named = str(Path("service").absolute())
        tries = {
            "tcp": f"socket.socket().connect({address})",
            "multipath": f"socket.socket(AF_INET, SOCK_STREAM, 262).connect({address})",
            "fast open": f"socket.socket().sendto(b'x', socket.MSG_FASTOPEN, {address})",
            "a socket to listen on": "socket.socket()",
            "udp": "socket.socket(AF_INET, SOCK_DGRAM)",
            "service": f"socket.socketpair(type=SOCK_DGRAM)[0].sendto(b'x', {named!r})",
            "a name for a pair": "socket.socketpair()[0].bind('name')",
            "times": f"os.utime({marks!r}, (0, 0))",
            "watch": "assert c.inotify_add_watch(c.inotify_init(), b'.', 1) > 0",
            "lease": "fcntl.fcntl(open('bot.py'), fcntl.F_SETLEASE, fcntl.F_RDLCK)",
            "session": "subprocess.run(['true'], start_new_session=True)",
            "chmod": f"os.chmod({marks!r}, 0)",
            "chown": f"os.chown({marks!r}, os.getuid(), -1)",
            "attribute": f"os.setxattr({marks!r}, 'user.x', b'')",
            "truncate": f"os.truncate({marks!r}, 0)",
            "limit": f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
            "nice": f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 19)",
            "cores": f"os.sched_setaffinity({other.pid}, os.sched_getaffinity(0))",
        }
        assert succeeding(tries, abi) == []


@pytest.mark.parametrize("abi", [2, 5, 6, 9, 10])
def test_signals_are_stopped_from_the_version_that_can_and_named_before(abi):
    if abi > landlock.abi_version():
        pytest.skip("needs a newer kernel")
    can_signal = succeeding({"signal": f"os.kill({os.getpid()}, 0)"}, abi) == ["signal"]
    assert can_signal == any("signal" in gap for gap in landlock.gaps(abi)) == (abi < 6)


def test_root_keeps_none_of_its_powers_but_over_permissions():
    code = "assert int(open('/proc/self/status').read().split('CapPrm:')[1].split()[0], 16) <= 2"
    assert succeeding({"powers": code}) == ["powers"]


def test_a_process_that_cannot_be_confined_is_not_run(monkeypatch):
    monkeypatch.setattr(landlock, "filter_program", lambda: b"no filter")
    with pytest.raises(OSError, match="refused to confine it"):
        succeeding({"run": f"open({str(Path('ran').absolute())!r}, 'w')"})
    assert not Path("ran").exists()
