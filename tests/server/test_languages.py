"""What the server words for each client."""

import logging

import pytest

from eights_client.client import Client
from eights_protocol.errors import Refusal
from eights_protocol.language import set_process_language, tr, worded
from eights_protocol.messages.codec import Translatable
from eights_protocol.messages.replies import Notice
from eights_protocol.messages.requests import BOT_LEVELS
from tests.support.made_up_language import TAG, untranslated
from tests.support.rig import on_turn


def test_one_notice_reaches_each_in_their_language_and_the_log_in_english(rig, made_up, caplog):
    caplog.set_level(logging.INFO)
    set_process_language(made_up)  # As in solo play, whose server shares the terminal's process.
    ada, bob, cy = rig.gather("Ada", "Bob", "Cy")
    bob.do("language", language=TAG)
    cy.drop()
    rig.connect("Cy", token=cy.token)
    assert ada.got("notice")[-1]["text"] == "Cy is back"
    assert bob.got("notice")[-1]["text"] == worded(tr("{name} is back", name="Cy")) != "Cy is back"
    assert "Cy is back" in caplog.text


def test_a_house_bots_level_is_worded_for_the_reader(rig):
    [ada] = rig.gather("Ada", start=False)
    ada.do("language", language="de")
    ada.do("add_bot", level="easy")
    assert ada.got("notice")[-1]["text"] == "West, ein Bot (leicht), nimmt Platz"


def test_a_broadcast_is_encoded_once_for_each_language(made_up):
    frame = Translatable.of(Notice(tr("{name} is back", name="Cy")))
    assert frame.in_language(made_up) is frame.in_language(made_up) != frame


def test_a_rules_error_is_worded_and_a_change_of_language_shows_the_table_again(rig, made_up):
    peers = rig.gather("Ada", "Bob")
    mover = on_turn(peers)
    [other] = set(peers) - {mover}
    tables = len(mover.got("table")), len(other.got("table"))
    mover.do("language", language=TAG)
    assert (len(mover.got("table")) - 1, len(other.got("table"))) == tables
    card = next(card for card in other.update["hand"] if card[0] != "8")
    refusal = mover.ask("move", move=card, seq=mover.update["seq"])
    assert (refusal["code"], untranslated(refusal["message"])) == ("illegal_move", [])


def test_a_note_about_a_result_is_worded_for_each_reader_after_a_restart(rig, made_up):
    for _ in range(20):  # Until the seat that a house bot plays wins.
        ada, bob = rig.gather("Ada", "Bob", rules={"preset": "deckhand"})
        bob.drop()
        ada.do("stand_in", name="Bob")
        rig.play([ada])
        if ada.table["result_notes"]:
            break
    rig.crash()
    [note] = rig.connect("Ada", token=ada.token, language=TAG).table["result_notes"]
    assert ("Bob" in note, untranslated(note, "Bob")) == (True, [])
    assert rig.connect("Bob", token=bob.token).table["result_notes"] == ada.table["result_notes"]


def test_what_a_table_says_and_refuses_is_worded(rig, made_up):
    ada, bob, cy = rig.gather("Ada", "Bob", "Cy", start=False, rules={"partners": True})
    ada.do("language", language=TAG)
    bob.do("sit_out")
    cy.drop()
    said = [ada.table["next_deal"]["refusal"], ada.ask("add_bot", level="hart")["message"]]
    for kind in ("remove", "admit", "turn_away", "make_host", "stand_in"):
        said += [ada.ask(kind, name=name).get("message", "") for name in ("Zed", "Ada", "Cy")]
    for kind in ("start", "stop", "pause", "resume", "hint", "review", "split", "take_over"):
        said.append(ada.ask(kind)["message"])
    said += [notice["text"] for notice in ada.got("notice")[2:]]
    typed = "partners", "hart", *BOT_LEVELS
    assert untranslated("\n".join(said), "Ada", "Bob", "Cy", "Zed", *typed) == []


@pytest.mark.parametrize("tag", [None, "", "tlh", "../" * 50, "\0"])
def test_a_hello_with_no_known_language_gets_english(rig, tag):
    assert rig.connect("Ada", language=tag).ask("start")["message"] == "you are not at a table"


async def test_the_library_names_a_language_only_when_asked(server, made_up):
    async def refusal(client):
        with pytest.raises(Refusal) as caught:
            await client.start()
        return str(caught.value)

    set_process_language(made_up)
    async with await Client.connect(server.address, name="Ada") as client:
        assert await refusal(client) == "you are not at a table"
        await client.set_language(TAG)
        assert untranslated(await refusal(client)) == []
    async with await Client.connect(server.address, name="Bo", language=TAG) as client:
        assert untranslated(await refusal(client)) == []
