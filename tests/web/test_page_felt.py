"""Taps and events on the felt, in Chromium with no server behind it."""

import pytest
from msgspec import structs
from playwright.sync_api import expect

from eights_protocol.game.cards import DRAW
from eights_protocol.game.rules import Rules
from eights_protocol.messages.replies import Player
from eights_web.views.motions import motions
from eights_web.views.play import play_view
from tests.client.positions import NAMES, LaidOutHand, table_of
from tests.support.browsers import NEEDS_CHROMIUM, pass_time, tap
from tests.support.endings import end_of
from tests.support.layouts import SIZES, messages_for
from tests.support.replays import random_record

pytestmark = NEEDS_CHROMIUM


@pytest.fixture
def phone(stage):
    staged = stage()
    staged.resize(SIZES["small phone"])
    return staged


def moves(staged):
    return [message["move"] for message in staged.sent if message["type"] == "move"]


def double_tap(staged, target, between=()):
    """`between` are the messages that the first tap brings before the second lands."""
    box = target.bounding_box()
    pass_time(staged.page)
    staged.page.evaluate("() => { window.ups = 0; onpointerup = () => { ups++ } }")
    staged.page.mouse.click(box["x"] + 20, box["y"] + 20)
    staged.show(*between)
    pass_time(staged.page, 150)
    staged.page.mouse.click(box["x"] + 23, box["y"] + 22)
    assert staged.page.evaluate("ups") == 2


@pytest.mark.parametrize("then", ["a second tap", "a pause", "a reload"])
def test_a_call_stands(phone, then):
    game = LaidOutHand("5H 6C", last_card_call=2)
    phone.show(*(messages := messages_for(game.table, game.progress)))
    tap(phone.page, "#call")
    if then == "a second tap":
        tap(phone.page, "#call")
    elif then == "a pause":
        phone.show(*messages_for(structs.replace(game.table, paused=True), game.progress))
        expect(phone.page.locator("#call")).to_be_hidden()
    else:
        phone.page.reload()
    phone.show(*messages)
    expect(phone.page.locator("#call")).to_have_attribute("aria-pressed", "true")
    tap(phone.page, ".card.playable")
    assert moves(phone) == ["5H!"]


def test_the_call_is_explained_until_it_is_made(phone):
    game = LaidOutHand("5H 6C", last_card_call=2)
    phone.show(*messages_for(game.table, game.progress))
    advice = phone.page.locator("#call-advice")
    expect(advice).to_have_text("Tap “Last card!” before you play.")
    assert phone.faults(["#call-advice", "#call", "#hand .card"]) == []
    tap(phone.page, "#call")
    expect(advice).to_have_text("Tap a raised card.")
    phone.show(*messages_for(game.table, game.play("5H!")))
    expect(advice).to_be_hidden()


def test_a_call_is_made_while_naming_a_suit_and_is_for_that_turn_alone(phone):
    game = LaidOutHand("8C 6C", last_card_call=2)
    phone.show(*messages_for(game.table, game.progress))
    for selector in ("[data-card='8C']", "#call", ".way.suit-C"):
        tap(phone.page, selector)
    assert moves(phone) == ["8C:C!"]
    phone.show(*messages_for(game.table, structs.replace(game.progress, seq=9)))
    expect(phone.page.locator("#call")).to_have_attribute("aria-pressed", "false")


def test_a_double_tap_does_not_press_what_takes_the_first_buttons_place(phone):
    table = table_of(NAMES[:2], state="waiting", seat=1)
    ready = (table.players[0], structs.replace(table.players[1], intent="ready"))
    phone.show(*messages_for(table))
    button = phone.page.get_by_role("button", name="I'm ready")
    double_tap(phone, button, messages_for(structs.replace(table, players=ready)))
    assert len(phone.sent) == 1


def test_a_double_tap_opens_a_bots_sheet_and_another_removes_only_that_bot(phone):
    table = table_of(NAMES[:1], state="waiting")
    bots = [Player(name, owned=False, present=False, bot="easy") for name in NAMES[1:4]]
    phone.show(*messages_for(structs.replace(table, players=(*table.players, *bots))))
    double_tap(phone, phone.page.locator("#room .person[data-key=West]"))
    fewer = messages_for(structs.replace(table, players=(*table.players, *bots[1:])))
    double_tap(phone, phone.page.locator("#person").get_by_label("Remove: West"), fewer)
    assert [message["type"] for message in phone.sent].count("remove") == 1
    assert phone.page.locator("dialog[open]").count() == 0


def test_a_double_tap_on_an_eight_asks_for_a_suit_and_one_on_the_only_move_draws_twice(phone):
    game = LaidOutHand("8C 5S 6S")
    phone.show(*messages_for(game.table, game.progress))
    double_tap(phone, phone.page.locator(".card.playable"))
    assert (phone.page.locator(".way:visible").count(), moves(phone)) == (4, [])
    phone.show({"table": None})
    game = LaidOutHand("5S 6S")
    phone.show(*messages_for(game.table, structs.replace(game.progress, seq=0)))
    double_tap(phone, phone.page.locator("#stock"), messages_for(game.table, game.play(DRAW)))
    assert moves(phone) == ["draw", "draw"]


def test_a_move_shows_as_sent_until_it_is_answered_or_refused(phone):
    game = LaidOutHand("5H 6H 7C")
    phone.show(*messages_for(game.table, game.progress))
    tap(phone.page, "[data-card='5H']")
    assert phone.page.get_attribute(".sent", "data-card") == "5H"
    expect(phone.page.locator("#sending")).to_be_visible()
    tap(phone.page, "[data-card='6H']")
    phone.show({"problem": "The disk is full."})
    assert phone.page.locator(".sent, #sending:visible").count() == 0
    tap(phone.page, "[data-card='6H']")
    phone.show(*messages_for(game.table, game.play("6H")))
    assert phone.page.locator(".sent, #sending:visible").count() == 0
    assert moves(phone) == ["5H", "6H"]


def test_a_hand_that_cannot_fit_says_so_and_brings_a_playable_card_into_view(phone):
    game = LaidOutHand("3C " * 70 + "4S")
    phone.show(*messages_for(game.table, game.progress))
    assert phone.faults([".card.playable"]) == []
    cue = "() => getComputedStyle(document.getElementById('board'), '::after').content"
    assert phone.page.evaluate(cue) == '"⇅"'


def test_one_tap_reacts_and_events_and_chat_show_at_their_seats_as_text(phone):
    game = LaidOutHand("QH 6C 7C", "9D 9S", "KS JS", skip="queens")
    phone.show(*messages_for(game.table, game.progress))
    tap(phone.page, "#reactions button")
    assert phone.sent == [{"type": "chat", "text": "👏"}]
    phone.page.evaluate("() => { window.setTimeout = () => 0 }")  # So that nothing fades.
    skip = {"play": play_view(game.table, game.play("QH"), "suit")}
    said = [{"said": {"seat": 0, "text": "👏"}}, {"said": {"seat": 2, "text": "<img src=x>"}}]
    phone.show(skip | {"motions": list(motions(game.progress))}, *said)
    for seat, text in enumerate(("👏", "Skipped", "<img src=x>")):
        shown = phone.page.locator("#shouts").get_by_text(text).bounding_box()
        face = phone.page.locator(f"[data-seat='{seat}'] .portrait").bounding_box()
        for start, length in (("x", "width"), ("y", "height")):
            assert 0 < face[start] + face[length] / 2 - shown[start] < shown[length]


def test_each_event_has_a_sound_of_its_own_until_sounds_are_turned_off(phone):
    game = LaidOutHand("5H 6C")
    phone.show(*messages_for(game.table, game.progress))
    phone.page.evaluate("""() => {
        window.heard = [];
        let now = 0;
        window.AudioContext = class extends AudioContext {
            get state() { return "running"; }
            get currentTime() { return now += 9; }
        };
        OscillatorNode.prototype.start = function () { heard.push(this.frequency.value); };
        OscillatorNode.prototype.stop = () => {};
    }""")
    tap(phone.page, "#hand .card")

    def sound_of(kind):
        phone.show({"motions": [{"kind": kind, "seat": 1, "mark": "", "text": "!"}]})
        return tuple(phone.page.evaluate("heard.splice(0)"))

    kinds = ("debt", "paid", "cancel", "skip", "reverse", "again", "penalty", "last", "out")
    assert len(set(map(sound_of, kinds)) - {()}) == len(kinds)
    phone.page.dispatch_event("#signal", "click")
    assert sound_of("skip") == ()


def test_a_result_that_the_table_has_cleared_outlasts_a_reload_until_it_is_left(phone):
    table, *ending = end_of(random_record(Rules(), ("Ada", "Bo")), 0)
    cleared = structs.replace(table, state="waiting")
    phone.show(*messages_for(table, *ending))
    headline = phone.page.inner_text("#verdict header")

    def come_back(to):
        phone.page.reload()
        phone.show(*messages_for(to))

    come_back(structs.replace(cleared, match=table.match + 1))
    expect(phone.page.locator("#room")).to_be_visible()
    come_back(cleared)
    expect(phone.page.locator("#verdict header")).to_have_text(headline, use_inner_text=True)
    phone.page.click("[data-key=dismiss]")
    expect(phone.page.locator("#room")).to_be_visible()
    come_back(cleared)
    expect(phone.page.locator("#room")).to_be_visible()
