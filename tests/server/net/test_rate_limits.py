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
