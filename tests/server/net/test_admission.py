import logging

import pytest

from eights_protocol import limits


def test_the_newest_shared_version_is_agreed(rig):
    assert rig.connect("Ada", versions=[1, 2, 7]).got("welcome")[0]["version"] == 2


@pytest.mark.parametrize(("versions", "behind"), [([3, 4], "server"), ([0], "client")])
def test_without_a_shared_version_the_error_says_which_side_to_upgrade(rig, versions, behind):
    peer = rig.connect("Ada", versions=versions)
    assert peer.error == "unsupported_version"
    assert peer.inbox[-1]["message"].endswith(f"upgrade the {behind}")
    assert peer.is_closed


def test_the_first_message_must_be_hello(rig):
    peer = rig.open()
    assert peer.refusal("create") == "hello_required"
    assert peer.is_closed


def test_a_client_that_never_says_hello_is_closed(rig):
    peer = rig.open()
    rig.advance(limits.HELLO_TIMEOUT + 2)
    assert (peer.error, peer.is_closed) == ("hello_timeout", True)


def test_only_a_client_that_asked_for_heartbeats_is_dropped_for_silence(rig):
    silent, beating = rig.connect("A", heartbeat=True), rig.connect("B", heartbeat=True)
    plain = rig.connect("C")
    for _ in range(5):
        rig.advance(limits.HEARTBEAT_INTERVAL)
        beating.send("ping")
    assert (silent.error, silent.is_closed) == ("silent", True)
    assert not beating.is_closed
    assert not plain.is_closed


def test_a_request_gets_an_ok_only_if_it_has_an_id(rig):
    peer = rig.connect("Ada")
    peer.send("create")
    peer.send("add_bot", level="easy", id="mine")
    assert peer.got("ok") == [{"type": "ok", "id": "mine"}]


def test_unknown_fields_are_ignored_and_unknown_types_are_refused(rig):
    peer = rig.connect("Ada", colour="green")
    assert peer.refusal("dance") == "unknown_type"
    assert peer.refusal("join", code=5) == "bad_request"
    peer.do("create", felt="blue")


def test_a_password_is_needed_and_never_logged(make_rig, caplog):
    caplog.set_level(logging.DEBUG)
    rig = make_rig(password="café")
    assert rig.connect("Ada").error == "wrong_password"
    assert rig.connect("Ada", password="tea").error == "wrong_password"
    assert rig.connect("Ada", password="cafe\u0301").token
    assert "Ada" in caplog.text
    assert "caf" not in caplog.text
    assert "tea" not in caplog.text


@pytest.mark.parametrize("name", ["", "  ", "\u200d\x07", "x" * (limits.MAX_NAME_LENGTH + 1)])
def test_a_name_must_be_visible_and_short(rig, name):
    assert rig.connect(name).error == "bad_name"


@pytest.mark.parametrize("name", ["Tom & <3", "李雷", "می\u200cخواهم", "👩\u200d🚀", "%s {0}"])
def test_a_name_in_any_script_stays_as_typed(rig, name):
    [peer] = rig.gather(name, start=False)
    assert peer.names == [name]


def test_no_control_or_bidi_character_reaches_other_people_or_the_log(rig, caplog):
    caplog.set_level(logging.INFO)
    ada, eve = rig.gather("Ada", "E\x1b[2Jv\u202ee", start=False)
    eve.do("chat", text="one\r\ntwo\x07\x9b\u2066")
    assert ada.names[1] == "E[2Jve"
    assert ada.got("chat")[0]["text"] == "one two"
    assert all(line.isprintable() for line in caplog.messages)


def test_two_people_with_one_name_are_told_apart(rig):
    tom, *_ = rig.gather("Tom", "tom", "Ｔom", "West", bots=["easy"], start=False)
    assert tom.names == ["Tom", "tom (2)", "Ｔom (3)", "West", "North"]


def test_a_new_name_is_checked_told_apart_and_stored(rig):
    ada, bob = rig.gather("Ada", "Bob")
    assert bob.refusal("rename", name=" ") == "bad_name"
    bob.do("rename", name="ADA")
    ada.do("rename", name="ada")
    rig.crash()
    assert rig.connect("x", token=ada.token).names == ["ada", "ADA (2)"]


@pytest.mark.parametrize(
    ("config", "address", "encrypted", "is_refused"),
    [
        ({"password": "p"}, "192.0.2.1", False, True),
        ({"password": "p"}, "192.0.2.1", True, False),
        ({"password": "p"}, "127.0.0.1", False, False),
        ({"password": "p"}, "::ffff:127.0.0.1", False, False),
        ({"password": "p", "allow_plain": True}, "192.0.2.1", False, False),
        ({}, "192.0.2.1", False, False),
    ],
)
def test_a_server_with_a_password_refuses_plain_frames_from_other_machines(
    make_rig, config, address, encrypted, is_refused
):
    peer = make_rig(**config).connect("Ada", address, encrypted=encrypted, password="p")
    assert peer.inbox[0].get("code") == ("encryption_required" if is_refused else None)
    assert peer.is_closed == is_refused
