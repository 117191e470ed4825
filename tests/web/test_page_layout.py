"""Nothing that matters is hidden, cut off or covered, whatever the screen, size and language."""

import pytest

from eights_catalogues import find_language, language_names
from eights_protocol.language import reading
from tests.support.browsers import NEEDS_CHROMIUM
from tests.support.layouts import SIZES, messages_for
from tests.support.made_up_language import untranslated_on_page
from tests.support.screens import SAME_IN_ANY_LANGUAGE, SCREENS, ended, playing, waiting

pytestmark = NEEDS_CHROMIUM

TIGHTEST = ("small phone", "small phone on its side", "TV")
PLACES, IDS = "section[id], dialog, .banner:not(#reason)", "all => all.map(each => each.id)"


def visit(staged, screen, seats, *, is_screen, sizes=SIZES):
    """Stages the screen, and yields the name of each size once the page has it."""
    staged.show(
        {"table": None, "are_you": None}, *messages_for(*screen.stage(seats), is_screen=is_screen)
    )
    for selector in screen.taps:
        staged.page.dispatch_event(selector, "click")
    for answer in screen.answers(seats):
        staged.show(answer)
        if "reel" in answer:
            staged.page.wait_for_selector("#replay")
    for name in sizes:
        if SIZES[name].is_screen == is_screen:
            staged.resize(SIZES[name])
            yield name


@pytest.mark.parametrize("name", [name for name in SCREENS if SCREENS[name].seats])
def test_nothing_that_matters_is_hidden_cut_off_or_covered(stage, name):
    screen, faults = SCREENS[name], []
    for is_screen, selectors in screen.wanted().items():
        staged = stage(is_screen=is_screen)
        staged.unpaint()
        for seats in screen.seats:
            for size in visit(staged, screen, seats, is_screen=is_screen):
                faults += [f"{size}, {seats} seats: {each}" for each in staged.faults(*selectors)]
    assert not faults, "\n".join(dict.fromkeys(faults))


def test_the_chat_the_title_and_the_invitation_need_no_scrolling(stage):
    staged = stage()
    staged.show(*messages_for(*playing(8)))
    staged.resize(SIZES["laptop"])
    assert staged.faults(["#side input", "#side td"]) == []
    staged.resize(SIZES["small phone"])
    assert staged.faults(["#subheading"]) == []
    staged.show({"table": None}, *messages_for(*waiting(8)))
    staged.page.click("#bar [data-opens=invite]")
    assert staged.faults(["#invite .qr"]) == []


def test_the_cards_that_were_left_line_up(stage):
    staged = stage()
    staged.show(*messages_for(*ended(stops=False, target=5000)(8)))
    for size in SIZES.values():
        staged.resize(size)
        starts = staged.page.locator(".cards-left").evaluate_all(
            "all => all.map(e => e.offsetLeft)"
        )
        assert len(set(starts)) == 1, size


@pytest.mark.parametrize("tag", language_names())
def test_each_heading_of_the_standings_is_whole_and_over_its_figures(stage, tag):
    measure = """row => [...row.cells].slice(1).map(cell => {
        const text = new Range();
        text.selectNodeContents(cell);
        const lines = new Set([...text.getClientRects()].map(box => box.y));
        return [cell.offsetLeft, lines.size <= cell.textContent.split(" ").length];
    })"""
    with reading(find_language([tag])):
        staged = stage()
        for size in visit(staged, SCREENS["the standings"], 2, is_screen=False):
            headings, figures = (
                staged.page.eval_on_selector(f"#standings {part} tr", measure)
                for part in ("thead", "tbody")
            )
            assert headings == [[left, True] for left, _ in figures], size


def test_a_toast_stays_under_a_banner_that_comes_after_it(stage):
    staged = stage()
    staged.show(*messages_for(*playing(4)), {"notice": "Bo is back."})
    staged.page.eval_on_selector("#offline", "banner => { banner.hidden = false }")
    for name in ("small phone", "small phone on its side", "laptop"):
        staged.resize(SIZES[name])
        banner, toast = (
            staged.page.locator(each).bounding_box() for each in ("#offline", "#toast")
        )
        assert 0 <= toast["y"] - banner["y"] - banner["height"] < 10, name


def test_every_screen_is_translated_and_fits_in_a_long_language_from_right_to_left(stage, made_up):
    faults, seen = [], set()
    with reading(made_up):
        pages = [stage(is_screen=is_tv) for is_tv in (False, True)]
        for staged in pages:
            staged.unpaint()
        for name, screen in SCREENS.items():
            for is_screen, selectors in screen.wanted().items():
                staged = pages[is_screen]
                for size in visit(staged, screen, 8, is_screen=is_screen, sizes=TIGHTEST):
                    faults += [f"{name}, {size}: {each}" for each in staged.faults(*selectors)]
                faults += untranslated_on_page(staged.page, *SAME_IN_ANY_LANGUAGE)
                seen |= set(staged.page.locator(PLACES).filter(visible=True).evaluate_all(IDS))
    assert not faults, "\n".join(dict.fromkeys(faults))
    assert seen == set(pages[0].page.locator(PLACES).evaluate_all(IDS))


def test_a_broken_layout_is_found(stage):
    staged = stage()
    staged.show(*messages_for(*playing(4)))
    staged.resize(SIZES["phone on its side"])
    breakages = [
        ("#hint", "#hint", "visibility: hidden", "is hidden"),
        ("#hint", "#hint", "position: fixed; left: 5px; top: 99px; width: 50px", "is cut off"),
        ("#hand .card", "#hand", "overflow: hidden; max-height: 30px; min-height: 0", "is cut off"),
        (".name", ".name", "overflow: hidden; max-width: 2em; white-space: pre", "text cut off"),
        ("#stock", "#pile", "translate: -90%", "is covered"),
        ("#hand .card", "#hand .card", "left: 50%", "is covered"),
        ("#hint", "#hint", "min-height: 0; padding: 0", "is too small"),
    ]
    restyle = "(e, css) => { const was = e.style.cssText; e.style.cssText = css; return was }"
    for checked, broken, css, fault in breakages:
        assert staged.faults([checked]) == []
        was = staged.page.eval_on_selector(broken, restyle, css)
        assert fault in str(staged.faults([checked])), css
        staged.page.eval_on_selector(broken, restyle, was)
