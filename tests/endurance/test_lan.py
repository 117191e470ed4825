"""Discovery and play between separate network namespaces."""

import time

import pytest

from tests.support.lan import Lan

pytestmark = pytest.mark.slow


@pytest.fixture
def lan(tmp_path):
    with Lan(tmp_path, hosts=3) as made:
        yield made


def serve(lan, host, *arguments):
    server = lan.eights(host, "serve", *arguments)
    server.expect("Ctrl-C")
    return server


def test_a_server_is_found_and_a_match_is_played_across_the_lan(lan):
    server = serve(lan, 1, "--rules", "hollywood", "--set", "target=30")
    server.expect(r"eights join 10\.88\.0\.1\n(.*\n)*  eights join fd88::1\n")
    lan.eights(2, "find").expect(r"eights join 10\.88\.0\.1 ")

    host = lan.eights(2, "bot", "normal", "--seats", 3, "--pace", 0)
    code = server.expect(r"(\w+): opened")[1]
    watcher = lan.eights(3, "join", "--name", "Cy", "--table", code, "--watch")
    server.expect("Cy is watching")
    guests = [lan.eights(3, "bot", "easy"), lan.eights(3, "bot", "hard", "fd88::1")]
    assert [bot.wait(60) for bot in (host, *guests)] == [0, 0, 0]
    server.expect(r"connects from fd88::3(.*\n)*.*match over")
    watcher.expect("wins? the match")


def test_with_two_servers_both_are_listed_and_join_does_not_guess(lan):
    serve(lan, 1)
    serve(lan, 2, "--host", "fd88::2", "--port", 9000, "--password", "x")
    finder = lan.eights(3, "find")
    assert finder.wait() == 0
    assert "eights join 10.88.0.1 " in finder.output
    assert 'eights join "[fd88::2]:9000"' in finder.output
    joiner = lan.eights(3, "join")
    assert joiner.wait() == 1
    assert "Which server?" in joiner.output


def test_a_server_on_loopback_does_not_announce_itself(lan):
    serve(lan, 1, "--host", "127.0.0.1")
    assert lan.eights(2, "find").wait() == 1


def test_where_multicast_is_blocked_the_client_says_how_to_join_by_address(lan):
    for host in (1, 2):
        lan.block_multicast(host)
    server = serve(lan, 1)
    lan.eights(2, "join").expect("multicast may be blocked")
    lan.eights(2, "join", "10.88.0.1", "--name", "Ada")
    server.expect("Ada sits down")


def test_a_cut_link_is_noticed_at_both_ends_and_play_goes_on_when_it_heals(lan):
    server = serve(lan, 1, "--set", "free_draw=on")
    ada = lan.eights(2, "join", "10.88.0.1", "--name", "Ada")
    for line in ("set pace 0", "add easy", "start"):
        ada.type(line)
    ada.expect("Your turn")

    lan.cut(2)
    cut_at = time.monotonic()
    ada.type("draw")
    server.expect("Ada is away", timeout=60)
    server_noticed = time.monotonic() - cut_at
    ada.expect("stopped answering", timeout=60)
    print(f"noticed in {server_noticed:.0f} s and {time.monotonic() - cut_at:.0f} s")

    lan.heal(2)
    server.expect("Ada is back")
    ada.expect("You draw")
    ada.type("quit")
    assert ada.wait() == 0
    assert ada.output.count("You draw") == 1


def test_a_server_whose_address_changes_is_found_again(lan):
    server = serve(lan, 1)
    ada = lan.eights(2, "join", "--name", "Ada")
    ada.expect("You sit at")
    lan.readdress(1, 11)
    server.expect(r"addresses are now: 10\.88\.0\.11")
    ada.expect("Reconnected", timeout=120)
