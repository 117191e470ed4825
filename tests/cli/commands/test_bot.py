import asyncio
import signal
import sys

import pytest

from eights_cli.main import main
from tests.support.bots import program, write
from tests.support.processes import EIGHTS, Running, eights

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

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


@pytest.mark.slow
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


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_stuck_bot_and_frees_its_seat(served, tmp_path, stop):
    path = tmp_path / "stuck.py"
    path.write_text(STUCK)
    with Running([*EIGHTS, "bot", path, served.address, "--seats", 2]) as stuck:
        code = stuck.expect(r"--table (\w+)")[1]
        with Running([*EIGHTS, "bot", "easy", served.address, "--table", code]) as other:
            stuck.expect("thinking")
            stuck.process.send_signal(stop)
            assert stuck.wait() == 128 + stop
            served.expect("stuck leaves")
            other.expect("Match 1:")
    assert "Traceback" not in stuck.output


@posix_only
@pytest.mark.slow
def test_ctrl_c_ends_endless_matches_with_a_tally(served):
    endless = ["--bots", "easy", "--matches", "endless"]
    with Running([*EIGHTS, "bot", "easy", served.address, *endless]) as bot:
        bot.expect("Match 2:")
        bot.process.send_signal(signal.SIGINT)
        assert bot.wait() == 130
    won, played = bot.output.count(": won"), bot.output.count("Match ")
    assert f"Won {won} of {played} matches." in bot.output


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--pace 1", "--pace is for a table that the bot opens; add --seats or --bots"),
        ("--table ABCD --bots easy", "join a table with --table"),
        ("--seats 2 --turn-clock 0.5", "--turn-clock takes 1 to 3600 seconds"),
    ],
)
async def test_advice_on_the_command_line_names_flags(server, words, advice, capsys):
    assert await asyncio.to_thread(main, ["bot", "easy", server.address, *words.split()]) == 1
    assert advice in capsys.readouterr().err


def test_a_program_plays_at_a_table_from_its_seats_messages(served):
    bot = program("fox.py", "print(message['type'], file=sys.stderr)")
    done = eights(
        "bot", bot, served.address, "--bots", "easy", "--rules", "deckhand", "--matches", 2
    )
    assert (done.returncode, set(done.stderr.split())) == (0, {"update"})
    assert "fox" in done.stdout
    assert "of 2 matches" in done.stdout


def test_a_python_bot_hears_its_hooks_and_remembers_its_matches_at_a_table(served):
    write(
        "keen.py",
        "events = []\nchoose = lambda view: view.legal[0]\n"
        "on_event = lambda event, view: events.append(type(event).__name__)\n"
        "on_result = lambda result: print(events.count('Dealt'), events[-1])",
    )
    words = "--bots", "easy", "--rules", "deckhand", "--matches", 2
    printed = eights("bot", "keen.py", served.address, *words).stdout.splitlines()
    assert [line for line in printed if "Over" in line] == ["1 MatchOver", "2 MatchOver"]


def test_a_bot_that_hangs_at_a_table_is_named_with_its_position(served):
    write("stuck.py", STUCK)
    done = eights("bot", "stuck.py", served.address, "--bots", "easy", "--move-time", 0.2)
    assert done.returncode == 1
    assert "stuck took more than 0.2 s for a move\nThe position" in done.stderr
