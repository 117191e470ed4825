"""Watching a match again in Chromium: at a live table, and from a saved file."""

import pytest
from playwright.sync_api import expect

from eights_cli.main import main
from eights_protocol.game.record import read_record
from eights_protocol.game.rules import PRESETS
from tests.support.browsers import LAPTOP, NEEDS_CHROMIUM, enter, held
from tests.support.pages import ServedPage
from tests.support.replays import random_record, replay
from tests.web.test_page import (
    deal_against_a_bot,
    take_turn,
    wait_for_choice,
    wait_for_update_after,
)

pytestmark = NEEDS_CHROMIUM

MARKUP = "</script><img src=x>"


@pytest.fixture
def saved(device, tmp_path):
    record = random_record(PRESETS["hollywood"], ["Ann", MARKUP, "Cy"], most_hands=3)
    (tmp_path / "match.json").write_bytes(record.to_json())
    assert main(["replay", str(tmp_path / "match.json"), "--html", str(tmp_path / "m.html")]) == 0
    page = device(LAPTOP, offline=True)
    page.clock.install()
    page.goto((tmp_path / "m.html").as_uri())
    expect(page.locator("#replay-play")).to_be_focused()
    return page, replay(record)


def test_a_saved_match_is_stepped_through_offline_and_its_names_stay_text(saved):
    page, match = saved
    where, first = page.locator("#replay-where"), match.hands[0]
    expect(page.locator(".shown > *")).to_have_count(sum(map(len, first.dealt)))
    page.get_by_label("Whose cards are shown").select_option(label=f"{MARKUP}'s side")
    expect(page.locator(".shown")).to_have_count(0)
    assert sorted(held(page)) == sorted(first.dealt[1])
    page.get_by_label("Whose cards are shown").select_option(label="All cards")
    page.get_by_label("On a move").click()
    expect(where).to_have_text(f"Hand 1 of 3, move 1 of {len(first.turns)}")
    page.keyboard.press("ArrowDown")
    expect(where).to_contain_text("Hand 2 of 3, move 0")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#result header")).to_contain_text("wins hand 1")
    expect(page.locator("#story")).to_contain_text("wins hand 1")
    page.keyboard.press("End")
    expect(page.locator(".place-1 bdi")).to_have_text(["Ann", MARKUP, "Cy"][match.winners[0]])
    expect(page.locator(".plot .portrait")).to_have_count(3)
    assert MARKUP in page.locator(".chart li").last.text_content()
    assert MARKUP in page.title()
    assert page.locator("img").count() == 0

    page.get_by_label("Place in the match").fill("3")
    expect(where).to_contain_text("Hand 1 of 3, move 3 of")
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    page.get_by_label("Play by itself").click()
    page.clock.run_for(2500)
    page.keyboard.press("Space")
    page.clock.run_for(5000)
    expect(where).to_contain_text("Hand 1 of 3, move 5 of")

    # A list that was just used keeps the focus, but not the keys that play and step.
    page.get_by_label("Speed").select_option("4")
    (side := page.get_by_label("Whose cards are shown")).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    page.clock.run_for(1100)
    expect(where).to_contain_text("Hand 1 of 3, move 10 of")
    expect(side).to_have_value("")


def test_a_past_match_is_watched_during_the_next_and_back_returns_to_the_seat(device, data):
    rules = ("--rules", "deckhand", "--set", "hand_size=6")
    with ServedPage(data, *rules) as served:
        page = deal_against_a_bot(device(), served.link)
        while wait_for_choice(page, "#result [data-key=replay]"):
            seq = page.locator("#felt").get_attribute("data-seq")
            take_turn(page)
            wait_for_update_after(page, seq)
        scores = page.locator("#result tbody").inner_text()
        page.reload()
        expect(page.locator(".plot .portrait")).to_have_count(2)
        page.get_by_role("button", name="Watch again").click()
        expect(page.locator("#replay-play")).to_be_focused()
        page.keyboard.press("End")
        named = scores.replace("You", "Ann")
        expect(page.locator("#result tbody")).to_have_text(named, use_inner_text=True)
        files = []
        for label in ("Save the record", "Save as a page"):
            with page.expect_download() as download:
                page.get_by_role("button", name=label).click()
            download.value.save_as(path := data / download.value.suggested_filename)
            files.append(path)
        assert len(replay(read_record(files[0].read_bytes())).hands) == 1
        (offline := device(offline=True)).goto(files[1].as_uri())
        expect(offline.locator("#replay-where")).to_contain_text("Hand 1 of 1, move 0")
        expect(offline.locator("#replay-files")).to_be_hidden()
        page.get_by_role("button", name="Back", exact=True).click()

        guest = enter(device(), served.link, "Bo")
        expect(guest.locator("#room")).to_be_visible()
        expect(page.locator("#result [data-key=dismiss]")).to_be_visible()
        expect(page.locator("#result tbody")).to_have_text(scores, use_inner_text=True)
        page.locator("#result [data-key=dismiss]").click()
        expect(page.locator("#room")).to_contain_text("Bo")
        guest.get_by_label("Menu").first.click()
        guest.get_by_role("button", name="Past matches").click()
        expect(guest.locator("#no-past")).to_be_visible()

        page.locator("#room footer .main").click()
        expect(page.locator("#felt")).to_be_visible()
        page.get_by_label("Menu").first.click()
        page.get_by_role("button", name="Past matches").click()
        page.locator("#past-list button").click()
        expect(page.locator("#replay-where")).to_contain_text("Hand 1 of 1, move 0")
        expect(page.locator("#seats .name")).to_have_count(1)
        page.go_back()
        expect(page.locator("#past-list button")).to_be_focused()
        page.go_back()
        expect(page.locator("#past")).to_be_hidden()
        expect(page.locator("#seats .name")).to_have_count(2)
        assert held(page)


def test_a_class_watches_the_winner_of_a_tournament_and_goes_back(device, tmp_path):
    options = "--rules", "deckhand", "--matches", "10", "--jobs", "0", "--seed", "1"
    main(["tournament", "random", "normal", "--out", str(tmp_path), "--title", MARKUP, *options])
    page = device(LAPTOP, offline=True)
    page.goto((tmp_path / "index.html").as_uri())
    page.set_viewport_size({"width": 100, "height": 768})  # Even two columns do not fit.
    cross = page.locator(".wide:has(.cross)")
    box = cross.bounding_box()
    corner = {"x": box["x"] + box["width"] - 3, "y": box["y"] + 1, "width": 2, "height": 2}
    shadow = page.screenshot(clip=corner, full_page=True)
    cross.evaluate("table => table.scrollBy(999, 0)")
    assert page.screenshot(clip=corner, full_page=True) != shadow
    page.set_viewport_size({"width": 1024, "height": 768})
    page.get_by_role("link", name="Watch it play").click()
    expect(page.locator("#replay-title")).to_have_text(MARKUP)
    expect(page.locator("#own .name")).to_have_text("normal")
    lines = """name => {
        name.textContent = "Alexandra";
        return name.offsetHeight / parseFloat(getComputedStyle(name).fontSize);
    }"""
    assert page.locator("#own .name").evaluate(lines) < 2
    expect(page.locator("#replay-side option")).to_have_text(["All cards", "normal's side"])
    expect(page.locator("#replay-where")).not_to_contain_text("move 0 ")
    page.get_by_label("Back", exact=True).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
