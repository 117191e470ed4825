import pytest

from eights_protocol import limits
from eights_server.core import STORAGE_RETRY
from eights_server.storage.database import StorageError
from tests.support.stored_games import query


def code_from(peer):
    peer.do("link_code")
    return peer.got("link_code")[-1]["code"]


def devices_of(peer):
    peer.do("devices")
    return peer.got("devices")[-1]["devices"]


def test_a_token_lasts_without_a_seat_and_across_a_restart_but_only_at_its_own_server(make_rig):
    rig = make_rig()
    token = rig.connect("Ada").token
    rig.crash()
    assert rig.connect("Fay", token=token).token == token
    assert make_rig().connect("Ada", token=token).token != token


def test_a_code_makes_another_device_the_same_player_with_the_seat_for_good(rig):
    ada, _ = rig.gather("Ada", "Bob")
    code = code_from(ada)
    laptop = rig.connect("root", link=f" {code[:4].lower()}-{code[4:]} ")
    assert (laptop.inbox[0]["name"], laptop.update["hand"]) == ("Ada", ada.update["hand"])
    assert (ada.error, laptop.token != ada.token) == ("replaced", True)
    rig.crash()
    for token in (ada.token, laptop.token):
        assert rig.connect("x", token=token).table["seat"] == 0


def test_a_code_works_once_and_not_after_a_newer_one_or_its_time(rig):
    ada = rig.connect("Ada")
    older, used = code_from(ada), code_from(ada)
    late = code_from(rig.connect("x", link=used))
    assert [rig.connect("x", link=code).error for code in (older, used)] == ["wrong_link_code"] * 2
    rig.leap(limits.LINK_CODE_TIMEOUT)
    assert rig.connect("x", link=late).error == "wrong_link_code"


def test_wrong_codes_count_as_guesses(rig):
    code = code_from(rig.connect("Ada"))
    for _ in range(limits.GUESS_BURST):
        rig.connect("Eve", "192.0.2.66", link="BBBBBBBB")
    assert rig.connect("Eve", "192.0.2.66", link=code).error == "too_many_guesses"


def test_a_linked_device_gets_its_token_only_once_the_link_is_stored(rig):
    code = code_from(rig.connect("Ada"))
    rig.is_disk_slow = True
    laptop = rig.connect("x", link=code)
    assert laptop.inbox == []
    rig.finish_commit()
    rig.turn()
    assert laptop.token


@pytest.fixture
def bridged(make_rig):
    return make_rig(password="p", bridge_secret="s")


def browser(rig, ip="192.0.2.50", **hello):
    peer = rig.open("127.0.0.1", encrypted=False)
    peer.send("hello", **{"versions": [2], "name": "Web", "bridge": "s", "address": ip, **hello})
    return peer


def test_only_the_bridges_secret_stands_in_for_the_password(bridged, rig):
    assert browser(bridged).token
    assert browser(bridged, bridge="guess").error == "wrong_password"
    assert browser(rig, bridge="").error == "wrong_password"
    assert browser(bridged, ip="nowhere").error == "bad_request"


def test_a_browsers_token_works_only_through_the_bridge(bridged):
    terminal = bridged.connect("Ada", password="p")
    terminal.do("create")
    phone = browser(bridged, link=code_from(terminal))
    assert browser(bridged, token=phone.token).table
    assert bridged.connect("Eve", password="p", token=phone.token).table is None
    assert browser(bridged, token=terminal.token).table is None


def test_a_browsers_code_links_a_terminal_that_has_the_password(bridged):
    code = code_from(browser(bridged))
    assert bridged.connect("x", link=code).error == "wrong_password"
    laptop = bridged.connect("x", password="p", link=code, person=True)
    bridged.crash()
    own, phone = devices_of(bridged.connect("x", password="p", token=laptop.token, person=True))
    assert (own["kind"], own["you"], own["linked_ago"] is None) == ("terminal", True, False)
    assert (phone["kind"], phone["you"], phone["linked_ago"]) == ("browser", False, None)


def test_limits_and_removals_go_by_the_browsers_address(bridged, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS_PER_ADDRESS", 2)
    bridged.crash()
    host = bridged.connect("Ada", "127.0.0.1", password="p")
    host.do("create")
    browser(bridged).do("join", code=host.table["code"])
    host.do("remove", name="Web")
    assert browser(bridged).refusal("join", code=host.table["code"]) == "consent_needed"
    assert browser(bridged).error == "too_many_connections"
    browser(bridged, ip="192.0.2.51").do("join", code=host.table["code"])


def test_a_link_that_cannot_be_stored_ends_the_connection_with_nothing_shown(rig):
    code = code_from(rig.gather("Ada", "Bob")[0])
    rig.set_disk_full(True)
    laptop = rig.connect("x", link=code)
    assert ([m.get("code") for m in laptop.inbox], laptop.is_closed) == (["storage_failed"], True)


def test_a_link_that_cannot_be_stored_shows_the_others_nothing_that_was_undone(rig):
    ada, bob = rig.gather("Ada", "Bob", start=False)
    code = code_from(bob)
    rig.set_disk_full(True)
    ada.queue("start")
    rig.is_disk_slow = True
    rig.connect("x", link=code)
    rig.is_disk_slow = False
    rig.turn()
    assert {table["state"] for table in ada.got("table")} == {"waiting"}
    assert [player["present"] for player in ada.table["players"]] == [True, False]


def test_a_refused_hello_does_not_spend_the_code(rig):
    code = code_from(rig.gather("Ada", "Bob")[0])
    assert rig.connect("x", link=code, versions=[99]).error == "unsupported_version"
    assert rig.connect("x", link=code).update["hand"]


@pytest.mark.parametrize("kept", [0, 1], ids=["first", "linked"])
def test_any_device_signs_the_others_out_for_good_with_their_code_and_keeps_the_seat(rig, kept):
    ada, _ = rig.gather("Ada", "Bob")
    tokens = [ada.token, rig.connect("x", link=code_from(ada)).token]
    own, other = tokens[kept], tokens[1 - kept]
    code = code_from(rig.connect("Ada", token=other))
    keeper = rig.connect("Ada", token=own)
    keeper.do("sign_out_others")
    assert len(devices_of(keeper)) == 1
    assert rig.connect("x", link=code).error == "wrong_link_code"
    for _ in range(2):
        assert [m.get("code") for m in rig.connect("x", token=other).inbox] == ["signed_out"]
        assert not keeper.is_closed
        rig.crash()
        keeper = rig.connect("Ada", token=own)
        assert keeper.update["hand"] == ada.update["hand"]
    assert rig.connect("x", token=other, link=code_from(keeper)).token not in (None, *tokens)


def test_nothing_is_stored_about_the_device_of_someone_who_never_links(rig):
    ada = rig.connect("Ada", token=rig.connect("Ada").token)
    code_from(ada)
    ada.do("sign_out_others")
    ada = rig.connect("Ada", token=ada.token)
    assert (len(devices_of(ada)), query(rig.folder, "SELECT * FROM devices")) == (1, [])


def test_a_players_own_code_adds_no_device(rig):
    ada = rig.connect("Ada")
    again = rig.connect("Ada", token=ada.token, link=code_from(ada))
    assert (again.token, len(devices_of(again))) == (ada.token, 1)


def test_a_sign_out_that_cannot_be_stored_is_refused_and_can_be_tried_again(rig):
    ada = rig.connect("Ada")
    laptop = rig.connect("x", link=code_from(ada))
    rig.set_disk_full(True)
    assert laptop.refusal("sign_out_others") == "storage_failed"
    assert len(devices_of(laptop)) == 2
    rig.set_disk_full(False)
    rig.advance(STORAGE_RETRY)
    laptop.do("sign_out_others")
    rig.crash()
    assert rig.connect("Ada", token=ada.token).error == "signed_out"


def test_a_sign_out_that_can_be_neither_stored_nor_undone_is_stored_later(rig, monkeypatch):
    def fail():
        raise StorageError(rig.folder, "disk I/O error")

    ada = rig.connect("Ada")
    laptop = rig.connect("x", link=code_from(ada))
    rig.set_disk_full(True)
    monkeypatch.setattr(rig.store, "devices", fail)
    assert laptop.refusal("sign_out_others") == "storage_failed"
    rig.set_disk_full(False)
    laptop.send("sign_out_others")
    rig.advance(STORAGE_RETRY)
    rig.crash()
    assert rig.connect("Ada", token=ada.token).error == "signed_out"


def test_a_screen_is_never_seated_or_put_in_line(rig):
    ada, bob = rig.gather("Ada", "Bob", bots=["easy"])
    code = ada.table["code"]
    screen = rig.connect("TV", screen=True, token=bob.token, link=code_from(bob))
    assert (screen.table, bob.is_closed) == (None, False)
    screen.do("watch", code=code)
    rig.connect("Table screen").do("watch", code=code)
    assert ada.table["screens"] == ["TV"]
    ada.queue("give_seat", seat=2, watcher="TV")
    for kind in ("stop", "start", "stop"):
        for wish in ("join", "create", "ready", "sit_out"):
            screen.queue(wish, code=code, wait=True)
        ada.queue(kind)
    rig.turn()
    assert {error["code"] for error in ada.got("error") + screen.got("error")} == {"bad_request"}
    assert {(table["seat"], table["place"]) for table in screen.got("table")} == {(None, None)}
    assert not any(update["hand"] for update in screen.got("update"))


def test_a_rename_holds_on_a_persons_other_devices(rig):
    ada = rig.connect("Ada", person=True)
    rig.connect("x", person=True, link=code_from(ada)).do("rename", name="Adele")
    rig.crash()
    assert rig.connect("Ada", person=True, token=ada.token).inbox[0]["name"] == "Adele"


def test_a_device_that_wakes_by_itself_does_not_unseat_the_one_in_use(rig):
    ada, _ = rig.gather("Ada", "Bob")
    laptop = rig.connect("x", link=code_from(ada))
    assert rig.connect("Ada", token=ada.token, resumes=True).error == "replaced"
    assert not laptop.is_closed
    assert rig.connect("Ada", token=laptop.token, resumes=True).update["hand"]
    assert rig.connect("Ada", token=ada.token).update["hand"]


def test_a_linked_browser_brings_its_results_under_any_name(bridged):
    ada, guest = bridged.connect("Ada", password="p"), browser(bridged, person=True)
    ada.do("create", rules={"preset": "deckhand"}, pace=0)
    guest.do("join", code=ada.table["code"])
    ada.do("start")
    bridged.play([ada, guest])
    code = code_from(bridged.connect("Bo", password="p"))
    browser(bridged, person=True, token=guest.token, link=code).do("ping")
    rows = query(bridged.folder, "SELECT name FROM players WHERE played ORDER BY name")
    assert rows == [("Ada",), ("Bo",)]
