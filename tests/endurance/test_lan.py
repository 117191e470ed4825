"""Discovery and play between separate network namespaces."""

import re
import shutil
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


def first_line(server):
    return re.escape(server.expect(r"eights join \S+/\w{24}")[0])


def test_a_server_is_found_and_a_match_is_played_across_the_lan(lan):
    server = serve(lan, 1, "--rules", "hollywood", "--set", "target=30")
    server.expect(r"eights join fd88::1/")
    lan.eights(2, "find").expect(first_line(server))

    host = lan.eights(2, "bot", "normal", "--seats", 3, "--pace", 0)
    code = server.expect(r"(\w+): opened")[1]
    watcher = lan.eights(3, "join", "--name", "Cy", "--table", code, "--watch")
    server.expect("Cy is watching")
    guests = [lan.eights(3, "bot", "easy"), lan.eights(3, "bot", "hard", "fd88::1")]
    assert [bot.wait(60) for bot in (host, *guests)] == [0, 0, 0]
    server.expect(r"connects from fd88::3(.*\n)*.*match over")
    watcher.expect("(wins?|share) the match")


def test_with_two_servers_both_are_listed_and_join_does_not_guess(lan):
    serve(lan, 1)
    serve(lan, 2, "--host", "fd88::2", "--port", 9000, "--password", "x")
    finder = lan.eights(3, "find")
    assert finder.wait() == 0
    assert "eights join 10.88.0.1/" in finder.output
    assert 'eights join "[fd88::2]:9000/' in finder.output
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


def found_from(lan, host, **options):
    finder = lan.eights(host, "find", **options)
    assert finder.wait() == 0, finder.output
    return re.findall(r"eights join (\S+?)/", finder.output)


@pytest.mark.parametrize("copied", [False, True], ids=["two folders", "copies of one"])
def test_a_bridge_address_that_both_machines_have_is_not_offered(lan, tmp_path, copied):
    for host in (1, 2):
        lan.add_bridge(host, "docker0", "10.17.0.1")
    if copied:
        serve(lan, 1).kill()
        shutil.copytree(tmp_path / "1", tmp_path / "2")
    friend = serve(lan, 1)
    serve(lan, 2)
    assert first_line(friend).startswith(re.escape("eights join 10.88.0.1/"))
    assert found_from(lan, 2) == found_from(lan, 3) == ["10.88.0.1", "10.88.0.2"]


@pytest.mark.parametrize("state", ["down", "unplugged"])
def test_an_adapter_that_is_not_up_is_not_offered(lan, state):
    lan.ip(1, "link", "add", "eth1", "type", "veth", "peer", "far")
    lan.ip(1, "address", "add", "10.1.0.1/24", "dev", "eth1")
    lan.ip(1, "link", "set", "eth1", "down" if state == "down" else "up")
    assert "10.1.0.1" not in serve(lan, 1).output


def test_many_bridges_at_both_ends_hide_no_server(lan):
    for host in (1, 2):
        for number in range(24):
            lan.add_bridge(host, f"net{number}", f"10.{host}.{number}.1")
    server = serve(lan, 1)
    server.expect("too many addresses to announce")
    assert first_line(server).startswith(re.escape("eights join 10.88.0.1/"))
    assert found_from(lan, 2) == ["10.88.0.1"]


def test_a_link_local_join_line_works_where_the_adapter_has_another_name(lan):
    for words in (["down"], ["name", "lan0"], ["up"]):
        lan.ip(1, "link", "set", "lan0" if words == ["up"] else "eth0", *words)
    lan.ip(1, "address", "add", "fe80::1/64", "dev", "lan0", "nodad")
    lan.ip(2, "address", "add", "fe80::2/64", "dev", "eth0", "nodad")
    server = serve(lan, 1, "--host", "fe80::1%lan0")
    address = server.expect(r"eights join (fe80::1%lan0/\w+)")[1]
    lan.eights(2, "join", address, "--name", "Ada").expect("You sit at")
    lan.eights(2, "join", "--name", "Bob").expect("You sit at")


def test_a_host_name_that_is_not_utf8_is_announced(lan):
    server = lan.eights(
        1, "serve", first="import socket; socket.gethostname = lambda: 'caf\\udce9'"
    )
    server.expect("Ctrl-C")
    lan.eights(2, "find").expect(r"# caf\?")
    server.process.terminate()
    assert server.wait() == 0


# As on macOS, an IPv6 socket cannot join an IPv4 group.
LIKE_MACOS = """
import errno, socket
real = socket.socket.setsockopt
def setsockopt(self, level, option, value):
    if (self.family, level, option) == (socket.AF_INET6, 0, socket.IP_ADD_MEMBERSHIP):
        raise OSError(errno.EINVAL, "Invalid argument")
    real(self, level, option, value)
socket.socket.setsockopt = setsockopt
"""


@pytest.mark.parametrize("mac", ["server", "guest"])
def test_discovery_needs_no_dual_stack_socket(lan, mac):
    lan.ip(2 if mac == "server" else 1, "-6", "address", "flush", "dev", "eth0")
    lan.eights(1, "serve", first=LIKE_MACOS if mac == "server" else "").expect("Ctrl-C")
    assert found_from(lan, 2, first=LIKE_MACOS if mac == "guest" else "") == ["10.88.0.1"]


def test_an_announced_key_does_not_override_the_remembered_one(lan, tmp_path):
    first = serve(lan, 1)
    assert lan.eights(2, "bot", "easy", "--bots", "easy").wait() == 0
    first.kill()
    other = serve(lan, 1, "--data", tmp_path / "other", "--password", "hearts")
    lan.eights(2, "find").expect(r"eights join 10\.88\.0\.1 .*has a new key")
    lan.eights(2, "join", "--password", "hearts").expect("Nothing was sent")
    assert "connects" not in other.output


PLAIN_HELLO = """
import socket, msgpack
hello = msgpack.packb({"type": "hello", "versions": [1], "name": "Old", "password": "hearts"})
with socket.create_connection(("10.88.0.1", 8808)) as server:
    server.sendall(len(hello).to_bytes(4) + hello)
    raise SystemExit(server.recv(1000))
"""


@pytest.mark.parametrize(
    ("flags", "answer"), [([], "encryption_required"), (["--allow-plain"], "welcome")]
)
def test_a_password_rules_out_plain_frames_from_other_machines(lan, flags, answer):
    serve(lan, 1, "--password", "hearts", *flags)
    lan.eights(2, first=PLAIN_HELLO).expect(answer)
