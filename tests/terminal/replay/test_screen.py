import re

import pytest

from eights_protocol.game.events import Played
from eights_protocol.game.record import read_record
from eights_terminal.live.board import lay_out_board
from eights_terminal.live.toolbar import toolbar_text
from eights_terminal.replay.screen import screen_at
from eights_terminal.replay.timeline import START
from eights_terminal.screen_state import ScreenState
from eights_text.layout import cells
from tests.protocol.game.positions import random_match
from tests.support.paths import ROOT
from tests.terminal.typist import checked


def screens(timeline, seat, every=7):
    for place in sorted({timeline.stepped(START, steps) for steps in range(0, 140, every)}):
        yield place, screen_at(timeline, place, seat, ScreenState())


def drawn(screen, width=79, height=18):
    return [row.line.text for row in lay_out_board(screen, width, height)]


def cards_in(text):
    return set(re.findall(r"(?:10|[2-9AJQK])[♣♦♥♠]", text))


@pytest.mark.parametrize("seed", range(12))
def test_one_side_shows_no_card_that_its_seat_had_not_seen(seed):
    timeline = checked(random_match(seed, most_hands=1)[1])
    for place, screen in screens(timeline, seat=1):
        hand = timeline.replayed_to(place)[0].hand
        if not hand.over:
            played = [event.card for event in hand.events if isinstance(event, Played)]
            seen = {card.label for card in (*hand.held[1], *played, hand.events[0].starter)}
            shown = [*drawn(screen), *(line.text for line in screen.replay.story)]
            wild = [line for line in shown if "Wild: " in line]  # The rules may name a card.
            assert cards_in(" ".join(line for line in shown if line not in wild)) <= seen
            assert (screen.replay.hands, screen.replay.stock) == ((), ())


@pytest.mark.parametrize("seed", range(4))
def test_with_all_cards_shown_every_hand_is_on_the_board(seed):
    timeline = checked(random_match(seed, most_hands=1)[1])
    for place, screen in screens(timeline, seat=None, every=20):
        held = timeline.replayed_to(place)[0].hand.held
        labels = {card.label for cards in held for card in cards if card.suit}
        assert labels <= cards_in(" ".join(drawn(screen)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("seat", [None, 0])
def test_the_board_fits_a_narrow_window(seed, seat):
    timeline = checked(random_match(seed, most_hands=1)[1])
    for _, screen in screens(timeline, seat, every=35):
        assert max(map(cells, drawn(screen, width=39))) <= 39


@pytest.mark.parametrize("seat", [0, 1])
def test_nobody_is_you_from_any_side_and_the_toolbar_offers_all_and_done(seat):
    for _, screen in screens(checked(random_match(0, most_hands=1)[1]), seat, every=35):
        assert "You" not in " ".join([*drawn(screen), *(line.text for line in screen.replay.story)])
        assert re.search("· all .*· done$", toolbar_text(screen, 80, 0))


def test_a_record_of_the_first_release_is_shown_to_its_result():
    timeline = checked(read_record((ROOT / "tests/fixtures/1.0.0/record.json").read_bytes()))
    screen = screen_at(timeline, timeline.end, None, ScreenState())
    assert re.search(r"the end, all cards shown.* wins? hand.* the match", " ".join(drawn(screen)))
