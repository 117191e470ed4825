import signal
import sys

import pytest

from tests.support.processes import EIGHTS, Running, eights

RAISING = """
from eights_client import play

def choose(view):
    return view.lgal[0]

if __name__ == "__main__":
    import sys
    play(choose, sys.argv[1], bots=["easy"])
"""

STUCK = """
import threading

def choose(view):
    print("thinking", flush=True)
    threading.Event().wait()
"""


def test_two_commands_meet_at_a_table_and_play_their_matches(served):
    common = [served.address, "--matches", 2]
    opening = ["--seats", 2, "--set", "target=none", "--name", "Ada"]
    with Running([*EIGHTS, "bot", "hard", *common, *opening]) as opener:
        code = opener.expect(r"--table (\w+)")[1]
        guest = eights("bot", "Easy", *common, "--table", code.lower())
        assert (opener.wait(), guest.returncode) == (0, 0)
    for output in (opener.output, guest.stdout):
        assert "playing classic, Ada, easy" in output
        assert "of 2 matches" in output


@pytest.mark.parametrize("as_script", [False, True], ids=["eights bot", "python"])
def test_an_author_sees_the_traceback_and_the_position(served, tmp_path, as_script):
    path = tmp_path / "raising.py"
    path.write_text(RAISING)
    command = [sys.executable, path] if as_script else [*EIGHTS, "bot", path, "--bots", "easy"]
    with Running([*command, served.address]) as bot:
        assert bot.wait() == 1
    assert bot.output.count("return view.lgal[0]") == 1
    assert "The position, for seat 0" in bot.output
    assert "asyncio" not in bot.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_stops_a_stuck_bot_and_frees_its_seat(served, tmp_path):
    path = tmp_path / "stuck.py"
    path.write_text(STUCK)
    with Running([*EIGHTS, "bot", path, served.address, "--seats", 2]) as stuck:
        code = stuck.expect(r"--table (\w+)")[1]
        with Running([*EIGHTS, "bot", "easy", served.address, "--table", code]) as other:
            stuck.expect("thinking")
            stuck.process.send_signal(signal.SIGINT)
            assert stuck.wait() == 130
            other.expect("Match 1:")
    assert "Traceback" not in stuck.output
