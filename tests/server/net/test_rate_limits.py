from itertools import cycle, islice

import pytest

from eights_protocol import limits


def test_the_defaults_admit_2500_full_tables():
    assert limits.MAX_TABLES >= 2500
    assert limits.MAX_CONNECTIONS >= 2500 * 8


def test_connections_are_limited_in_all_and_freed_when_they_close(make_rig):
    rig = make_rig(max_connections=2)
    first, _, third = (rig.connect("Ada", "127.0.0.1") for _ in range(3))
    assert (third.error, third.is_closed) == ("too_many_connections", True)
    first.drop()
    assert rig.connect("Ada").token


@pytest.mark.parametrize(
    ("address", "is_limited"), [("192.0.2.1", True), ("127.0.0.1", False), ("::1", False)]
)
def test_limits_for_one_address_spare_loopback(make_rig, monkeypatch, address, is_limited):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS_PER_ADDRESS", 2)
    monkeypatch.setattr(limits, "MAX_TABLES_PER_ADDRESS", 1)
    rig = make_rig()
    first, second, third = (rig.connect("Ada", address) for _ in range(3))
    first.do("create")
    assert second.refusal("create") == ("too_many_tables" if is_limited else None)
    assert third.inbox[0].get("code") == ("too_many_connections" if is_limited else None)
    rig.connect("Bob", "192.0.2.2").do("create")


def test_tables_are_limited_in_all(make_rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLES", 1)
    rig = make_rig()
    rig.gather("Ada", start=False)
    assert rig.connect("Bob", "127.0.0.1").refusal("create") == "too_many_tables"


def test_spectators_are_limited(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WATCHERS", 1)
    [ada] = rig.gather("Ada", start=False)
    codes = [rig.connect(name).refusal("watch", code=ada.table["code"]) for name in "BC"]
    assert codes == [None, "table_full"]


def test_a_chat_line_is_limited(rig):
    [ada] = rig.gather("Ada", start=False)
    ada.do("chat", text="😀" * limits.MAX_CHAT_LENGTH)
    assert ada.refusal("chat", text="x" * (limits.MAX_CHAT_LENGTH + 1)) == "too_long"


def test_too_many_requests_are_refused_but_a_legal_move_never_is(rig):
    ada, _ = peers = rig.gather("Ada", "Bob")
    for _ in range(limits.REQUEST_BURST):
        ada.queue("ping")
    assert ada.refusal("ping") == "rate_limited"
    errors = len(ada.got("error"))
    rig.play(peers)
    assert len(ada.got("error")) == errors


@pytest.mark.parametrize("request_", [{}, {"move": "7C", "seq": 0}])
def test_a_client_that_keeps_flooding_is_closed(rig, request_):
    ada, bob = rig.gather("Ada", "Bob")
    for _ in range(2 * limits.REQUEST_BURST + 1):
        ada.queue("move" if request_ else "ping", **request_)
    rig.turn()
    assert (ada.error, ada.is_closed, bob.is_closed) == ("rate_limited", True, False)


def test_a_fast_bot_can_play_rematch_after_rematch(rig, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BURST", 30)
    peers = rig.gather("Ada", "Bob", rules={"preset": "deckhand"})
    for _ in range(20):
        rig.play(peers)
        peers[0].do("start")


def test_guesses_at_codes_are_limited_also_on_loopback_and_across_connections(rig):
    [hidden] = rig.gather("Ada", private=True, start=False)
    [listed] = rig.gather("Bob", start=False)
    for _ in range(limits.GUESS_BURST):
        assert rig.connect("Eve", "127.0.0.1").refusal("join", code="AAAA") == "no_such_table"
    eve = rig.connect("Eve", "127.0.0.1")
    assert eve.refusal("watch", code=hidden.table["code"]) == "too_many_guesses"
    eve.do("watch", code=listed.table["code"])
    rig.advance(60)
    eve.do("watch", code=hidden.table["code"])


def test_guesses_at_the_password_are_limited_without_locking_out_a_seated_player(make_rig):
    rig = make_rig(password="right")
    ada = rig.connect("Ada", "127.0.0.1", password="right")
    ada.do("create")
    for _ in range(limits.GUESS_BURST):
        assert rig.connect("Eve", "127.0.0.1", password="wrong").error == "wrong_password"
    assert rig.connect("Eve", "127.0.0.1", password="right").error == "too_many_guesses"
    assert rig.connect("Ada", "127.0.0.1", password="right", token=ada.token).table


def test_a_clients_allowance_outlives_a_reconnect_with_or_without_a_seat(rig):
    [seated], seatless = rig.gather("Ada", start=False), rig.connect("Bob", "127.0.0.1")
    for peer in (seated, seatless):
        while not peer.refusal("list_tables"):
            pass
        peer.drop()
        assert rig.connect("x", token=peer.token).refusal("list_tables") == "rate_limited"


@pytest.mark.parametrize(
    ("addresses", "neighbour"),
    [(["192.0.2.1"], "192.0.2.2"), (["2001:db8::1", "2001:db8::2:2"], "2001:db8:0:1::1")],
)
def test_an_address_has_one_allowance_for_all_its_connections(
    make_rig, monkeypatch, addresses, neighbour
):
    monkeypatch.setattr(limits, "ADDRESS_REQUEST_BURST", 100)
    rig = make_rig()
    early = rig.connect("Ada", addresses[0])
    for address in islice(cycle(addresses), 30):
        last = rig.connect("Eve", address)
        last.drop()
    assert last.error == early.refusal("list_tables") == "rate_limited"
    early.do("ping")
    rig.connect("Bob", neighbour).do("list_tables")
    rig.advance(1)
    early.do("list_tables")


def test_a_classroom_behind_one_router_starts_ten_tables_each_at_once(rig):
    assert all(rig.gather("Ada", bots=["easy"] * 3)[0].update for _ in range(400))


@pytest.mark.parametrize("address", ["127.0.0.1", "192.0.2.9"])
def test_a_spectator_who_reconnects_to_chat_gets_ten_lines_a_second(rig, address):
    ada, _ = rig.gather("Ada", "Bob")

    def chat_for(seconds):
        before = len(ada.got("chat"))
        for _ in range(seconds):
            rig.advance(1)
            for _ in range(3):
                eve = rig.connect("Eve", address)
                eve.send("watch", code=ada.table["code"])
                for _ in range(99):
                    eve.queue("chat", text="spam")
                eve.drop()
        return len(ada.got("chat")) - before

    assert 80 <= chat_for(1) <= 100
    assert 80 <= chat_for(10) <= 100
    ada.do("chat", text="others are still heard")


def watch_and_go(rig, host):
    eve = rig.connect("Eve")
    eve.send("watch", code=host.table["code"])
    eve.drop()


def start_and_stop(rig, host):
    host.send("start")
    host.send("stop")


@pytest.mark.parametrize(
    "noise",
    [
        watch_and_go,
        start_and_stop,
        lambda rig, host: rig.connect("Ada", token=host.token),
        lambda rig, host: host.send("rename", name=str(len(host.inbox))),
    ],
)
def test_one_address_makes_a_table_hear_500_messages_and_then_50_a_second(
    make_rig, monkeypatch, noise
):
    monkeypatch.setattr(limits, "REQUEST_BURST", 10**6)
    rig = make_rig()
    [ada], bob = rig.gather("Ada", start=False), rig.connect("Bob", "192.0.2.2")
    bob.do("join", code=ada.table["code"])
    heard = []
    for _ in range(2):
        bob.inbox.clear()
        for _ in range(600):
            noise(rig, ada)
        heard.append(len(bob.inbox))
        rig.advance(2)
    assert 440 <= heard[0] <= 510
    assert 90 <= heard[1] <= 110


def test_a_noisy_neighbour_cannot_keep_a_player_from_resuming(rig):
    ada, bob = rig.gather("Ada", "Bob")
    while not bob.refusal("chat", text="spam"):
        pass
    ada.drop()
    assert rig.connect("Ada", token=ada.token).update


def test_rematches_of_finished_matches_do_not_count_as_noise(make_rig, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_MESSAGE_BURST", 20)
    rig = make_rig()
    peers = rig.gather("Ada", "Bob", rules={"preset": "deckhand"})
    for _ in range(20):
        rig.play(peers)
        peers[0].do("start")


@pytest.mark.parametrize(
    ("kind", "fields"), [("list_tables", {}), ("chat", {"text": "hi"}), ("watch", {"code": "AAAA"})]
)
def test_a_refusal_for_rate_says_how_long_to_wait(rig, kind, fields):
    [ada] = rig.gather("Ada", start=False)
    while "retry_after" not in (answer := ada.ask(kind, **fields)):
        pass
    assert answer["message"].endswith(f"wait {answer['retry_after']:g} s")
    assert 0 < answer["retry_after"] <= 6
    rig.advance(answer["retry_after"])
    assert "retry_after" not in ada.ask(kind, **fields)


def test_a_pest_at_the_hosts_address_can_still_be_removed_and_cannot_spend_the_reserve(rig):
    ada, bob = rig.gather("Ada", "Bob")
    pest = rig.connect("Pest")
    pest.do("join", code=ada.table["code"], wait=True)
    while not pest.refusal("chat", text="spam"):
        pass
    for _ in range(30):
        rig.connect("Pest", token=pest.token)
    assert rig.connect("Bob", token=bob.token).update
    ada.do("pause")
    ada.do("remove", name="Pest")


def test_one_address_cannot_keep_every_spectators_place(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WATCHERS", 4)
    [ada] = rig.gather("Ada", start=False)
    addresses = ["192.0.2.66"] * 5 + ["192.0.2.2"] * 3
    for name, address in zip("ABCDEXYZ", addresses, strict=True):
        rig.connect(name, address).send("watch", code=ada.table["code"])
    assert ada.table["watchers"] == list("ABXY")
