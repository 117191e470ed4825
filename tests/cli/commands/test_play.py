import json
import re

import psutil
import pytest

from eights_client.client import connect_solo
from eights_client.errors import WrongPassword
from tests.support.bots import program, write
from tests.support.processes import EIGHTS, Running, eights

SOLO = ("play", "--seed", 1, "--pace", 0)


def last_hand(output):
    return re.findall(r"Your hand: .*", output)[-1]


def test_a_seed_gives_the_same_game():
    first, second = (eights(*SOLO, typed="1\nhand\n").stdout for _ in range(2))
    assert "You play" in first
    assert first == second


def test_resume_goes_on_after_a_kill():
    with Running([*EIGHTS, *SOLO]) as before:
        before.type("1")
        before.expect(r"(?s)You play.*Your turn")
    assert last_hand(eights("play", "--resume").stdout) == last_hand(before.output)


def test_resume_seats_the_users_own_bot_again_from_another_folder(tmp_path):
    bot = "def choose(view):\n    print('pondering')\n    return view.legal[0]\n"
    (tmp_path / "mine.py").write_text(bot)
    eights(*SOLO, "--bots", "mine.py", "--set", "free_draw=on", cwd=tmp_path)
    assert "pondering" in eights("play", "--resume", typed="1\nhand\n").stdout


def test_bots_are_named_by_their_folders_and_resume_says_when_one_is_missing(tmp_path):
    for version in ("v1", "v2"):
        (tmp_path / version).mkdir()
        (tmp_path / version / "bot.py").write_text("def choose(view):\n    return view.legal[0]\n")
    assert "against v1 and v2" in eights(*SOLO, "--bots", "v1/bot.py,v2/bot.py").stdout
    (tmp_path / "v2/bot.py").unlink()
    assert "the saved match needs its bot" in eights("play", "--resume").stderr


def test_a_bot_that_raises_is_shown_to_its_author_and_the_table_plays_on(tmp_path):
    (tmp_path / "broken.py").write_text("def choose(view):\n    return 1 / 0\n")
    result = eights(*SOLO, "--bots", tmp_path / "broken.py", typed="1\nhand\n")
    assert "ZeroDivisionError" in result.stderr
    assert "broken leaves; the house bot" in result.stdout


def test_a_bot_that_does_not_load_is_shown_with_its_line(tmp_path):
    (tmp_path / "typo.py").write_text("\ndef choose(view)\n")
    result = eights("--bots", tmp_path / "typo.py")
    assert (result.returncode, "line 2" in result.stderr) == (1, True)


def test_a_finished_match_is_not_resumed():
    eights(*SOLO, typed="stop\n")
    result = eights("play", "--resume")
    assert (result.returncode, "no solo match" in result.stderr) == (1, True)


async def test_the_embedded_server_admits_nobody_else():
    with Running([*EIGHTS, *SOLO]) as solo:
        solo.expect("Your turn")
        sockets = psutil.Process(solo.process.pid).net_connections()
        [listening] = [socket.laddr for socket in sockets if socket.status == psutil.CONN_LISTEN]
        assert listening.ip == "127.0.0.1"
        with pytest.raises(WrongPassword):
            await connect_solo(listening.port, name="Eve", password="a guess")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--bots", "hrad"], "did you mean hard"),
        (["--bots", "easy", "--set", "partners=on"], "exactly four"),
        (["--set", "hand_size=30"], "with 4 players"),
        (["--name", "x" * 99], "32 characters"),
        (["--resume", "--seed", "1"], "leave those out"),
    ],
)
def test_a_game_that_cannot_start_says_why_and_leaves_nothing(data, arguments, cause):
    result = eights(*arguments)
    assert (result.returncode, cause in result.stderr) == (1, True)
    assert not list(data.glob("solo/*"))


PONDERING = "def choose(view):\n    print('pondering')\n    return view.legal[0]\n"


@pytest.mark.parametrize("spec", ["mybots.pyramid:choose", "mybots/pyramid.py:choose"])
def test_resume_finds_a_bot_and_its_files_where_the_game_was_started(tmp_path, spec):
    (tmp_path / "work/mybots").mkdir(parents=True)
    (tmp_path / "work/weights").touch()
    (tmp_path / "work/mybots/pyramid.py").write_text("open('weights').close()\n" + PONDERING)
    eights(*SOLO, "--bots", spec, "--set", "free_draw=on", cwd=tmp_path / "work")
    assert "pondering" in eights("play", "--resume", "--data", "data", typed="1\nhand\n").stdout


def test_resume_finds_a_module_that_the_first_release_saved_as_a_path(tmp_path, data):
    (tmp_path / "work/mybots").mkdir(parents=True)
    (tmp_path / "work/mybots/pyramid.py").write_text(PONDERING)
    spec = "mybots.pyramid:choose"
    eights(*SOLO, "--bots", spec, "--set", "free_draw=on", cwd=tmp_path / "work")
    [file] = data.glob("solo/*/resume.json")
    saved = json.loads(file.read_bytes())
    del saved["directory"]
    saved["bots"][0]["spec"] = str(tmp_path / "work" / spec)
    file.write_text(json.dumps(saved))
    assert "pondering" in eights("play", "--resume", typed="1\nhand\n").stdout


@pytest.mark.parametrize("content", [b"", b'{"name": "\xff", "token": "", "bots": []}', b"[]"])
def test_a_damaged_resume_file_is_named(data, content):
    (data / "solo/game").mkdir(parents=True)
    (data / "solo/game/resume.json").write_bytes(content)
    assert "resume.json: it is damaged" in eights("play", "--resume").stderr


def test_games_that_are_quit_leave_only_the_last_behind(data):
    outputs = [eights("--seed", seed, "--pace", 0, typed="hand\n").stdout for seed in (1, 2)]
    assert len(list(data.glob("solo/*"))) == 1
    assert last_hand(eights("play", "--resume").stdout) == last_hand(outputs[-1])


def test_a_running_game_outlasts_other_games_and_is_not_resumed_twice(data):
    with Running([*EIGHTS, *SOLO]) as running:
        running.expect("Your turn")
        eights(*SOLO, typed="stop\n")
        assert "open in another terminal" in eights("play", "--resume").stderr
        assert len(list(data.glob("solo/*"))) == 1


def test_a_program_plays_in_solo_play_and_again_after_resuming_elsewhere(tmp_path):
    bot = program("fox.py", "print('pondering', file=sys.stderr, flush=True)")
    eights(*SOLO, "--bots", bot, "--set", "free_draw=on", cwd=tmp_path)
    write("elsewhere/empty", "")
    assert "pondering" in eights("play", "--resume", typed="1\nhand\n", cwd="elsewhere").stderr
