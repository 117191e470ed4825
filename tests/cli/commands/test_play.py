import json
import re
from contextlib import closing

import psutil
import pytest

from eights_cli.commands import play
from eights_cli.main import main
from eights_cli.solo.saved_games import (
    RESUME_FILE,
    SoloPlayer,
    claim,
    game_folders,
    mark_played_last,
)
from eights_client.client import connect_solo
from eights_client.data_folder import save
from eights_client.errors import WrongPassword
from eights_protocol.game.rules import PRESETS
from eights_terminal.preferences import LastGame, last_game, remember_game
from tests.support.bots import program, write
from tests.support.processes import EIGHTS, Running, eights
from tests.support.stored_games import finish_match, query, serving
from tests.terminal.pseudo_terminal import Terminal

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


def test_bots_are_named_by_their_folders_and_resume_says_when_one_is_missing(tmp_path, capsys):
    for version in ("v1", "v2"):
        (tmp_path / version).mkdir()
        (tmp_path / version / "bot.py").write_text("def choose(view):\n    return view.legal[0]\n")
    assert "against v1 and v2" in eights(*SOLO, "--bots", "v1/bot.py,v2/bot.py").stdout
    (tmp_path / "v2/bot.py").unlink()
    assert (main(["--resume"]), "match needs its bot" in capsys.readouterr().err) == (1, True)


def test_a_bot_that_raises_is_shown_to_its_author_and_the_table_plays_on(tmp_path):
    (tmp_path / "broken.py").write_text("def choose(view):\n    return 1 / 0\n")
    result = eights(*SOLO, "--bots", tmp_path / "broken.py", typed="1\nhand\n")
    assert "ZeroDivisionError" in result.stderr
    assert "broken leaves; the house bot" in result.stdout


def test_a_bot_that_does_not_load_is_shown_with_its_line(tmp_path):
    (tmp_path / "typo.py").write_text("\ndef choose(view)\n")
    result = eights("--bots", tmp_path / "typo.py")
    assert (result.returncode, "line 2" in result.stderr) == (1, True)


def test_a_finished_match_is_not_resumed(capsys):
    eights(*SOLO, typed="stop\n")
    assert (main(["--resume"]), "no solo match" in capsys.readouterr().err) == (1, True)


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
def test_a_game_that_cannot_start_says_why_and_leaves_nothing(data, arguments, cause, capsys):
    assert main(arguments) == 1
    assert cause in capsys.readouterr().err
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
def test_a_damaged_resume_file_is_named(data, content, capsys):
    (data / "solo/game").mkdir(parents=True)
    (data / "solo/game/resume.json").write_bytes(content)
    assert main(["--resume"]) == 1
    assert "resume.json: it is damaged" in capsys.readouterr().err


def test_games_that_are_quit_before_a_move_leave_only_the_last_behind(data):
    outputs = [eights("--seed", seed, "--pace", 0, typed="hand\n").stdout for seed in (1, 2)]
    assert len(list(data.glob("solo/*"))) == 1
    assert last_hand(eights("play", "--resume").stdout) == last_hand(outputs[-1])


def test_a_match_with_a_move_outlasts_a_new_game_which_mentions_it():
    pesten = eights(*SOLO, "--rules", "pesten", typed="1\ndraw\nhand\n")
    bare = eights(*SOLO)
    assert re.match("A match is waiting: pesten .*\n.*--resume", bare.stderr)
    assert last_hand(eights("--resume", typed="hand\nstop\n").stdout) == last_hand(bare.stdout)
    assert last_hand(eights("--resume").stdout) == last_hand(pesten.stdout)


@pytest.fixture
def two_waiting(data):
    for preset in "pesten", "hollywood":
        with serving(data / "solo" / preset) as rig:
            peers = rig.gather("Ada", "Bob", rules={"preset": preset})
            rig.play(peers, until=lambda: False, moves=1)
        save(data / "solo" / preset / RESUME_FILE, SoloPlayer(peers[0].token, name="Ada"))
        mark_played_last(data / "solo" / preset)


@pytest.fixture
def answers(monkeypatch):
    """What a person at a terminal is to type."""
    lines = []
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: lines.pop(0))
    return lines


def test_a_person_chooses_which_match_to_resume(two_waiting, answers, monkeypatch, capsys):
    resumed = []
    monkeypatch.setattr(play, "resume", lambda _, folder, *a, **k: resumed.append(folder.name))
    answers += "3", "2"
    assert main(["--resume"]) == 0
    assert re.search(r"1  hollywood against Bob, .*\n +2  pesten", capsys.readouterr().out)
    assert resumed == ["pesten"]


def test_a_person_chooses_and_confirms_what_to_discard(two_waiting, answers, data):
    for answer, left in ("no", ["hollywood", "pesten"]), ("yes", ["hollywood"]):
        answers += "2", answer
        assert main(["--discard"]) == 0
        assert [folder.name for folder in game_folders(data)] == left


def test_a_script_discards_the_latest_and_never_another_in_its_place(two_waiting, data):
    with closing(claim(data / "solo/hollywood")):
        assert main(["--discard"]) == 1
    assert main(["--discard"]) == 0
    assert [folder.name for folder in game_folders(data)] == ["pesten"]


def test_a_match_is_in_the_history_as_it_ends_even_beside_a_server(data):
    with serving(data) as rig, Running([*EIGHTS, *SOLO, "--rules", "deckhand"]) as solo:
        finish_match(rig, "Ada", "Bob")
        for line in ("1", "hearts", "draw", "pass") * 40:
            solo.type(line)
        solo.expect("wins? the match")
        assert query(data, "SELECT solo_game NOT NULL FROM history") == [(0,), (1,)]


def test_a_running_game_outlasts_other_games_and_is_not_resumed_twice(data, capsys):
    with Running([*EIGHTS, *SOLO]) as running:
        running.expect("Your turn")
        eights(*SOLO, typed="stop\n")
        assert (main(["--resume"]), "in another terminal" in capsys.readouterr().err) == (1, True)
        assert len(list(data.glob("solo/*"))) == 1


def test_a_program_plays_in_solo_play_and_again_after_resuming_elsewhere(tmp_path):
    bot = program("fox.py", "print('pondering', file=sys.stderr, flush=True)")
    eights(*SOLO, "--bots", bot, "--set", "free_draw=on", cwd=tmp_path)
    write("elsewhere/empty", "")
    assert "pondering" in eights("play", "--resume", typed="1\nhand\n", cwd="elsewhere").stderr


@pytest.mark.parametrize(("typed", "is_kept"), [("", False), ("kh\n", True)])
def test_quitting_calls_a_match_saved_only_if_a_new_game_will_not_remove_it(typed, is_kept):
    said = eights("--seed", 4, "--pace", 0, typed=typed).stdout
    assert ("The match is saved" in said) == is_kept
    assert ("You have not moved yet" in said) != is_kept


@pytest.mark.parametrize(
    ("words", "is_terminal", "preset", "bots"),
    [
        ("", True, "pesten", "hard"),
        ("--bots easy,easy", True, "pesten", "easy,easy"),
        ("--rules classic", True, "classic", play.DEFAULT_BOTS),
        ("--seed 1", True, "classic", play.DEFAULT_BOTS),
        ("", False, "classic", play.DEFAULT_BOTS),
    ],
)
def test_a_person_gets_their_last_game(words, is_terminal, preset, bots, data, monkeypatch, capsys):
    games = []
    remember_game(data, PRESETS["pesten"], ("hard",))
    monkeypatch.setattr(play, "reads_results", lambda: is_terminal)
    monkeypatch.setattr(play, "play_new", lambda _, game, plain: games.append(game))
    assert main(words.split()) == 0
    assert (games[0].rules, games[0].bots) == (PRESETS[preset], bots.split(","))
    assert ("`eights --rules classic`" in capsys.readouterr().err) == (preset == "pesten")


def test_a_seeded_game_is_not_remembered_even_when_it_is_resumed(data):
    for words in [(*SOLO, "--rules", "black-jack", "--bots", "easy"), ("--resume",)]:
        with Terminal(*words, rows=60) as terminal:
            terminal.expect("Black Jack: You against")
            terminal.type("quit")
            assert terminal.status() == 0
        assert last_game(data) == LastGame()
