import asyncio
import gzip
import json
import re
from base64 import b64decode
from contextlib import AsyncExitStack
from gettext import NullTranslations

import msgspec
import pytest
from playwright.sync_api import expect

import eights_catalogues
from eights_protocol.game.rules import PRESETS
from eights_protocol.language import Language, reading, tr, worded
from eights_web.bundle import PAGE, bundle
from eights_web.page_text import translated_html
from eights_web.views.replay import Reel, Replay
from tests.client.positions import table_of
from tests.support.browsers import LAN_NAME, NEEDS_CHROMIUM
from tests.support.layouts import messages_for
from tests.support.made_up_language import TAG, MadeUp, untranslated, untranslated_on_page
from tests.support.pages import ServedPage, deal, play_hand, socket_page
from tests.support.replays import random_record
from tests.support.screens import NAMES, SAME_IN_ANY_LANGUAGE, SCREENS
from tests.web.test_http_requests import get


class CzechOfSorts(NullTranslations):
    def plural(self, count):
        return 0 if count == 1 else 1 if 2 <= count <= 4 else 2

    def ngettext(self, text, plural, count):
        return ("jedna karta", "{count} karty", "{count} karet")[self.plural(count)]

    def gettext(self, text):
        return f'<"{text}">'

    def pgettext(self, context, text):
        return f"{text} ({context})"


CZECH = Language("cs", CzechOfSorts())


# The parts of the bridge's JSON that only the page's scripts read.
FOR_SCRIPTS = "send id kind key mark marks tone move called deal link token code tags stock_tags"


def words_in(part):
    if isinstance(part, dict):
        if isinstance(packed := part.get("frames"), str):
            return words_in(json.loads(gzip.decompress(b64decode(packed))))
        part = [value for key, value in part.items() if key not in FOR_SCRIPTS.split()]
    if isinstance(part, list):
        return "\n".join(map(words_in, part))
    return part if isinstance(part, str) else ""


def in_chromium(test):
    for mark in NEEDS_CHROMIUM:
        test = mark(test)
    return test


async def test_the_first_request_brings_the_browsers_language_or_the_chosen_one(site):
    etags = {}
    for headers, tag in {
        "Accept-Language: sk, de-AT;q=0.8, en;q=0.5": "de",
        "Accept-Language: fr;q=0, nl;q=0.2, cs;q=0.9": "cs",
        "Accept-Language: en-GB, de": "en",
        "Accept-Language: ../x;q=., *": "en",
        "Accept-Language: de\r\nCookie: a=b; eights.language=es": "es",
        "Accept-Language: de\r\nCookie: eights.language=tlh": "de",
    }.items():
        _, head, body = await get(site.web_port, extra=f"{headers}\r\n")
        assert f'<html lang="{tag}" dir="ltr">'.encode() in body, headers
        etags[re.search(r"ETag: (\S+)", head)[1]] = tag
    assert sorted(etags.values()) == ["cs", "de", "en", "es"]


async def test_pages_side_by_side_are_each_refused_in_their_own_language(site, made_up):
    async with (
        socket_page(site, "Ann", finds_seat=False, language=TAG) as ann,
        socket_page(site, "Bo", finds_seat=False) as bo,
    ):
        for page in (ann, bo):
            await page.send("start")
        assert untranslated(await ann.next("problem")) == []
        assert await bo.next("problem") == "You are not at a table."


def test_all_that_the_bridge_gives_a_page_to_show_is_translated(made_up):
    messages = []
    with reading(made_up):
        for screen in SCREENS.values():
            messages += [*messages_for(*screen.stage(4)), *screen.answers(4)]
        for rules in PRESETS.values():
            messages += messages_for(table_of(rules=rules.as_options(), state="waiting"))
            replay = Replay(random_record(rules, NAMES[:3], most_hands=1))
            messages += [replay.view(0), {"frames": replay.job(Reel(0, 1, 0), "suit")()}]
    words = words_in(json.loads(msgspec.json.encode(messages, enc_hook=made_up.plain)))
    assert untranslated(words, *SAME_IN_ANY_LANGUAGE, "T", "X") == []


async def test_five_phones_at_one_table_each_get_only_their_own_language(site, monkeypatch):
    """Each language has its own script. Three play, and two watch, who share what is drawn."""
    firsts = dict(zip(("qaa", "qab", "qac", "qad", "qae"), "אაกあア", strict=True))
    monkeypatch.setattr(eights_catalogues, "_files", lambda: firsts)
    languages = {tag: Language(tag, MadeUp(first)) for tag, first in firsts.items()}
    monkeypatch.setattr(eights_catalogues, "_load", languages.get)
    async with AsyncExitStack() as stack:
        pages, code = [], None
        for name, tag in zip(NAMES, firsts, strict=False):
            joining = socket_page(site, name, language=tag, table=code, finds_seat=len(pages) < 3)
            pages.append(page := await stack.enter_async_context(joining))
            code = (await page.until("table"))["code"]
        await asyncio.gather(*map(play_hand, await deal(*pages[:3], hand_size="2", target="none")))
        for page in pages:
            await page.until("tally")
            await page.send("watch", code="0000")
            await page.next("problem")
    for page, first in zip(pages, firsts.values(), strict=True):
        words = words_in(page.heard)
        assert untranslated(words, *SAME_IN_ANY_LANGUAGE, code, "T") == []
        letters = {
            ord(each) - ord(first) for each in words.lower() if each.isalpha() and each >= "א"
        }
        assert letters and letters <= set(range(26))


@pytest.mark.parametrize("tag", eights_catalogues.language_names())
def test_the_two_answers_to_a_question_share_no_word(tag):
    answers = (
        tr("Stop the match"),
        tr("Leave the table"),
        tr("Take the table over"),
        tr("Remove", context="button"),
        tr("Sign them out"),
    )
    with reading(eights_catalogues.find_language([tag])):
        no = set(worded(tr("Cancel")).lower().split())
        assert [yes for yes in answers if no & set(worded(yes).lower().split())] == []


def test_html_is_translated_whole_and_a_translation_stays_text():
    html = '<!-- A note. -->\n<p title="A &amp; B"> Hi </p><b translate="no">Bo</b> 8'
    assert translated_html(f'{html}<i data-context="verb">Play</i>', CZECH) == (
        '<p title="&lt;&quot;A &amp; B&quot;&gt;"> &lt;&quot;Hi&quot;&gt; </p>'
        '<b translate="no">Bo</b> 8<i data-context="verb">Play (verb)</i>'
    )


def test_a_page_carries_only_its_own_scripts_words_and_its_data_is_worded(made_up):
    with reading(made_up):
        html = bundle(PAGE / "index.html", [tr("you are not at a table")]).html
    data, words = map(json.loads, re.findall(r'id="(?:data|words)">(.*?)</script>', html))
    assert untranslated(data[0]) == []
    assert "|Table {code}" in words["translations"]
    assert "|you are not at a table" not in words["translations"]
    assert '"translations":{}' in bundle(PAGE / "index.html").html


@in_chromium
def test_a_saved_page_has_places_contexts_and_real_plurals(device, tmp_path):
    (tmp_path / "language.js").write_bytes((PAGE / "language.js").read_bytes())
    (tmp_path / "main.js").write_text(
        'import { tr } from "./language.js";\n'
        'const cards = (count) => tr("a card", "{count} cards", { count });\n'
        'document.body.textContent = [...[1, 3, 5, 1.5, 1003].map(cards), tr("{=hint} {name}", '
        '{ context: "x", name: "{name}$&" })].join("|");\n'
    )
    (source := tmp_path / "index.html").write_text(
        '<html lang="en"><head><meta charset="utf-8">'
        '<script type="module" src="main.js"></script></head><body></body></html>'
    )
    with reading(CZECH):
        (saved := tmp_path / "saved.html").write_text(bundle(source).html, "utf-8")
    (page := device()).goto(saved.as_uri())
    said = "jedna karta|3 karty|5 karet|1,5 karty|1003 karet|hint {name}$& (x)"
    expect(page.locator("body")).to_have_text(said)


@in_chromium
def test_a_guest_changes_the_language_keeps_it_and_keeps_their_seat(device, data, made_up):
    with ServedPage(data, "--web-name", LAN_NAME) as served:
        (page := device(locale="de-DE")).goto(served.link)
        expect(page.locator("html")).to_have_attribute("lang", "de")
        page.locator('#welcome [data-shows="languages"]').select_option(TAG)
        expect(page.locator("html")).to_have_attribute("dir", "rtl")
        page.locator("#name").fill("Ann")
        assert "Your name" not in untranslated_on_page(page)
        page.keyboard.press("Enter")
        page.wait_for_selector("#room")
        code = re.search("[A-Z]{4}", heading := page.locator("#heading").inner_text())[0]
        assert untranslated(heading, code) == []
        page.click("#open-menu")
        page.locator('#menu [data-shows="languages"]').select_option("en")
        expect(page.locator("#heading")).to_have_text(f"Table {code}")
        assert f"Table {code}" in untranslated_on_page(page, code)
