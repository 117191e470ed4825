import re
from contextlib import closing
from itertools import accumulate, pairwise
from math import log10
from random import Random
from statistics import fmean

import pytest

from eights_cli.progress.rating import (
    FIRST_RATING,
    LEVEL_RATINGS,
    level_after,
    rating_after,
    solo_matches,
)
from eights_cli.progress.rating_news import after_match
from eights_protocol.game.rules import PRESETS, Rules
from eights_protocol.messages.requests import BOT_LEVELS
from eights_server.storage.history import History
from tests.support.paths import ROOT
from tests.support.stored_games import serving, store_match


def ladder(rules, players):
    """How often each level beats the one below it."""
    manual = (ROOT / "docs/reference/strength.md").read_text(encoding="utf-8")
    row = re.search(rf"^\| `{rules}` \| {players} \|.*", manual, re.MULTILINE)[0]
    return [float(cell) / 100 for cell in re.findall(r"([\d.]+) \(", row)]


def test_the_levels_are_as_far_apart_as_on_the_ladder():
    assert tuple(LEVEL_RATINGS) == BOT_LEVELS
    gaps = [high - low for low, high in pairwise(LEVEL_RATINGS.values())]
    assert gaps == pytest.approx([400 * log10(p / (1 - p)) for p in ladder("classic", 2)], abs=6)


@pytest.mark.parametrize(("rules", "players"), [("classic", 2), ("classic", 4), ("pesten", 2)])
def test_someone_who_beats_normal_as_often_as_hard_does_is_rated_near_hard(rules, players):
    share, rng = ladder(rules, players)[2], Random(1)
    chance = share / (share + (1 - share) * (players - 1))
    ratings, levels = [FIRST_RATING], [None, *["normal"] * (players - 1)]
    for count in range(1, 5000):
        winners = [0 if rng.random() < chance else 1]
        ratings.append(rating_after(ratings[-1], count, PRESETS[rules], levels, winners))
    assert fmean(ratings) == pytest.approx(LEVEL_RATINGS["hard"], abs=60)


@pytest.mark.parametrize("opponents", [1, 3])
def test_winning_ones_share_does_not_flip_the_suggested_level(opponents):
    rating, level = FIRST_RATING, "normal"
    for count, winner in enumerate([*range(1 + opponents)] * 5, 1):
        rating = rating_after(rating, count, Rules(), [None, *[level] * opponents], [winner])
        level = level_after(level, rating)
        assert level == "normal"


def test_the_suggested_level_is_the_last_whose_rating_was_reached():
    ratings = [1129, 1130, 1001, 1000, 1400, 849, 100]
    levels = list(accumulate(ratings, level_after, initial="normal"))
    assert levels == ["normal", "normal", "hard", "hard", "normal", "expert", "easy", "random"]


def test_a_strong_partner_makes_a_win_worth_less_and_a_shared_win_is_worth_half():
    def after(partner, winners):
        return rating_after(1000, 1, Rules(partners=True), [None, "hard", partner, "hard"], winners)

    assert after("easy", [0, 2]) > after("expert", [0, 2]) > 1000 > after("expert", [1, 3])
    assert rating_after(1000, 1, Rules(), [None, "normal"], [0, 1]) == 1000


def test_a_hint_is_remembered_over_a_restart_and_costs_only_its_own_match(data):
    with serving(data / "solo" / "game") as rig:
        [ada] = rig.gather("Ada", bots=["easy"], rules={"hands": 1})
        rig.play([ada], until=lambda: ada.update["legal"])
        ada.send("hint")
        rig.crash()
        ada = rig.connect("Ada", token=ada.token, person=True)
        rig.play([ada])
        told = after_match(data, ada.table["code"])
        assert told[0].text.startswith("You had a hint, so your rating stays at 1000.")
        assert told[1].text == "The level that suits you is still easy, rated 850."
        ada.do("start")
        rig.play([ada])
    rating, advice = (line.text for line in after_match(data, ada.table["code"]))
    has_won = re.match(r"Your rating is \d+ \(([-+])\d+\)", rating)[1] == "+"
    next_level = "Next, try the level normal, rated 1000: `new against normal`"
    assert advice == (next_level if has_won else told[1].text)


def test_a_match_with_an_own_bot_is_not_rated_and_a_servers_is_not_listed(data):
    store_match(data, "Ada", "Bo")
    store_match(data / "solo" / "game", "Ada", "mine")
    with closing(History(data)) as history:
        assert [(m.number, m.rating, m.change) for m in solo_matches(history)] == [(2, 1000, None)]
