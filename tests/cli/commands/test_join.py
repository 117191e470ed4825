import json
import shutil
import sys

import pytest

from tests.support.processes import EIGHTS, Running, Served, eights, lose_key


def join(served, *arguments):
    return Running([*EIGHTS, "join", served.address, *arguments])


def start_against_a_bot(player):
    for line in ("set pace 0", "add easy", "start"):
        player.type(line)
    player.expect("Your turn")


def hand_of(player):
    return player.expect(r"(?s).*(Your hand: [^\n]*)")[1]


def test_after_a_closed_terminal_and_a_new_port_join_resumes_the_seat(tmp_path, data):
    with Served(tmp_path / "served") as served, join(served, "--name", "Ada") as before:
        start_against_a_bot(before)
    with Served(tmp_path / "served") as served, join(served) as after:
        assert hand_of(after) == hand_of(before)
        served.expect("Ada is back")
        assert served.output.count("connects from") == 1
    if sys.platform != "win32":
        assert {path.stat().st_mode & 0o077 for path in (data, *data.rglob("*"))} == {0}


def test_two_players_on_one_machine_do_not_unseat_each_other(served):
    with join(served, "--name", "Ada") as ada:
        served.expect("Ada sits down")
        with join(served, "--name", "Bob"):
            ada.expect("Bob sits down")
        ada.expect("Bob is away")
    served.expect("Ada is away")
    assert "--name" in eights("join", served.address).stderr
    assert eights("join", served.address, "--name", "BOB").returncode == 0
    served.expect("Bob is back")
    assert "Ada is back" not in served.output


def test_leaving_forgets_the_token(served, data):
    assert eights("join", served.address, typed="leave\n").returncode == 0
    assert not list(data.rglob("*.json"))


def test_a_table_that_is_playing_is_watched_and_an_unknown_one_is_an_error(served):
    with join(served, "--name", "Ada") as ada:
        start_against_a_bot(ada)
        code = served.expect(r"(\w+): opened")[1]
        watcher = eights("join", served.address, "--table", code.lower(), "--name", "Bob")
    assert "so you are watching" in watcher.stdout
    assert "Your hand" not in watcher.stdout
    missing = eights("join", served.address, "--table", "AAAA", "--name", "Cy")
    assert (missing.returncode, missing.stderr) == (1, "eights: there is no table 'AAAA'\n")


def test_a_changed_name_is_the_one_that_resumes(served):
    eights("join", served.address, typed="name Bo\n")
    eights("join", served.address, "--name", "Bo")
    served.expect("Bo is back")


def test_watch_needs_no_code_where_there_is_one_table(served):
    assert "no table to watch" in eights("join", served.address, "--watch").stderr
    with join(served, "--name", "Ada"):
        served.expect("Ada sits down")
        assert "You watch table" in eights("join", served.address, "--watch").stdout


def in_terminal(*arguments):
    from tests.client.terminal.pseudo_terminal import Terminal  # It skips the test on Windows.

    return Terminal(*arguments, columns=300)


@pytest.fixture
def folder(tmp_path):
    """That of a stopped server, at which Ada has a seat."""
    with Served(tmp_path / "served") as served:
        eights("join", served.address, "--name", "Ada")
    return served.data


def test_a_person_is_asked_about_a_new_key_once_and_keeps_their_seat(folder):
    lose_key(folder)
    with Served(folder) as served:
        with in_terminal("join", served.address) as ada:
            ada.expect(f"has a new key, {served.fingerprint}")
            ada.type("y")
            ada.expect("Type yes or no")
            ada.type("no")
            assert ada.status() == 1
        assert "connects" not in served.output
        with in_terminal("join", served.address) as ada:
            ada.expect("Accept it")
            ada.type("yes")
            served.expect("Ada is back")
        assert eights("join", served.address).returncode == 0


def test_a_script_is_told_how_to_accept_a_new_key_even_if_only_its_seat_recalls_the_old(
    folder, data
):
    lose_key(folder)
    shutil.rmtree(data / "known_keys")
    with Served(folder) as served:
        refused = eights("join", f"{served.address}/{served.fingerprint}")
        assert f"--accept-key {served.fingerprint}" in refused.stderr
        assert "connects" not in served.output
        eights("join", served.address, "--accept-key", served.fingerprint)
        served.expect("Ada is back")


def test_a_terminal_that_is_open_while_the_key_changes_asks_and_plays_on(tmp_path):
    with (
        Served(tmp_path / "served") as old,
        in_terminal("join", old.address, "--name", "Ada") as ada,
    ):
        ada.expect("You sit at")
        old.kill()
        lose_key(old.data)
        with Served(old.data, port=old.port) as restored:
            ada.expect("Accept it")
            assert "connects" not in restored.output
            ada.type("yes")
            ada.until(lambda: "Ada is back" in restored.output)
            ada.until(lambda: not ada.echoes)
            ada.type("leave")
            ada.until(lambda: "Ada leaves" in restored.output)


def test_a_seat_that_an_accepted_key_does_not_know_is_kept_for_the_old_key(tmp_path):
    Served(tmp_path / "first").kill()
    shutil.copytree(tmp_path / "first", tmp_path / "copy")
    lose_key(tmp_path / "copy")
    for is_return in (False, True):
        for name in ("first", "copy"):
            with Served(tmp_path / name) as served:
                eights("join", served.address, "--name", "Ada", "--accept-key", served.fingerprint)
                served.expect("Ada is back" if is_return else "Ada sits down")


def test_a_seat_saved_by_1_0_0_takes_the_key_that_it_next_meets(folder, data):
    [file] = data.glob("seats/*/*.json")
    file.write_text(json.dumps({"name": "Ada", "token": json.loads(file.read_text())["token"]}))
    shutil.rmtree(data / "known_keys")
    lose_key(folder)
    with Served(folder) as served:
        eights("join", served.address)
        served.expect("Ada is back")
    assert served.fingerprint in file.read_text()
