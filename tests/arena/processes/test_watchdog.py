import subprocess
import sys

import pytest

CLOSED_TWICE = """
import signal
from eights_arena.processes.watchdog import Watchdog

watchdog = Watchdog()
bot = watchdog.start(["sh", "-c", "trap '' TERM; echo; exec sleep 20"], ".", {}, 10**9)
bot.stdout.readline()
signal.signal(signal.SIGALRM, lambda *_: watchdog.close())
signal.setitimer(signal.ITIMER_REAL, 0.1)
watchdog.close()
print(bot.wait(5))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_second_signal_while_it_ends_the_bots_does_not_hang_it():
    done = subprocess.run([sys.executable, "-c", CLOSED_TWICE], capture_output=True, timeout=20)
    assert done.stdout == b"-9\n"
