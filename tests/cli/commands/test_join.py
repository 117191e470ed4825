import sys

from tests.support.processes import EIGHTS, Running, Served, eights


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
