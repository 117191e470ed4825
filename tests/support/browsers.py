"""Chromium as a phone or a laptop, and a player who taps."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 760}}
SETTLE_MS = 380  # For this long after a change, the page takes a tap for a stray one.

# Moves the page's stopwatch on, which saves waiting before each of a match's taps.
_SKIP_AHEAD = """ms => {
    window.skipped = (window.skipped ?? 0) + ms;
    performance.now = () => Performance.prototype.now.call(performance) + window.skipped;
}"""
_QUIET = (
    *("--disable-gpu", "--disable-quic", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


def enter(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").first.fill(name)
    page.keyboard.press("Enter")
    page.wait_for_selector("#bar")
    return page


def held(page, which=".card"):
    return page.locator(f"#hand {which}").evaluate_all("all => all.map(card => card.dataset.card)")


def tap(page, selector):
    """Near the top left corner, which is all that shows of a card in a full hand."""
    page.evaluate(_SKIP_AHEAD, SETTLE_MS)
    page.locator(selector).first.tap(position={"x": 20, "y": 20})
