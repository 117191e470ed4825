import pickle
from random import Random

import pytest

from eights_arena import Schedule, house, run
from eights_protocol.game.cards import DRAW, PASS
from eights_protocol.game.hand import MAX_MOVES
from eights_server.bots import LEVELS, choose
from tests.server.bots.positions import any_match, careless_play, staged


def choices(level, match):
    view = match.view(match.hand.turn)
    return {choose(level, view, Random(seed)) for seed in range(30)}


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_finishes_hands_under_every_option(level):
    rng = Random(0)
    for seed in range(40):
        match = any_match(seed)
        while not match.hand.over:
            match.play(choose(level, match.view(match.hand.turn), rng))
        assert match.hand.move_count < MAX_MOVES


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_can_take_over_from_a_careless_player(level):
    rng = Random(0)
    for seed in range(30):
        for match in careless_play(seed):
            if rng.random() < 0.1:
                view = match.view(match.hand.turn)
                assert choose(level, view, rng) in view.legal


@pytest.mark.parametrize("level", LEVELS)
def test_a_view_sent_to_another_process_gets_the_same_move(level):
    for match in careless_play(seed=3, moves=40):
        view = match.view(match.hand.turn)
        sent = pickle.loads(pickle.dumps(view))
        assert choose(level, view, Random(1)) is choose(level, sent, Random(1))


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_stalls_where_it_could_draw_or_pass_for_ever(level):
    options = {"free_draw": True, "reshuffle": True, "draw_limit": 1}
    for moves in ("", "draw"):
        match = staged("8H 2C 3C", "9S KD", top="5H", moves=moves, **options)
        assert choices(level, match).isdisjoint({DRAW, PASS})


def test_random_plays_any_playable_card():
    match = staged("2H 5C 9S", "9D KD", top="5H", free_draw=True)
    assert choices("random", match) == {"2H", "5C"}


def test_easy_sometimes_wastes_an_eight_but_never_names_a_suit_it_lacks():
    assert choices("easy", staged("2H 8C 9S", "9D KD", top="5H")) == {"2H", "8C:H", "8C:S"}


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_an_eight_is_held_while_another_card_will_do(level):
    assert choices(level, staged("8C 2H 9S 3D", "9D KD QD JD TD", top="5H")) == {"2H"}


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_the_long_suit_is_played_and_named(level):
    others = "9D KD QD JD TD"
    assert choices(level, staged("KH 5C 2C 3C", others, top="5H")) == {"5C"}
    assert choices(level, staged("8D 2S 3S KC", others, top="5H")) == {"8D:S"}


def test_normal_sheds_a_high_card_when_an_opponent_is_about_to_go_out():
    assert choices("normal", staged("KH 5C 2C 3C", "9D", top="5H")) == {"KH"}


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_the_suit_that_the_opponent_could_not_follow_is_led_again(level):
    match = staged("4H 8C 2H 2S 3S", "9D KD QC", top="5H", stock="JC 4D", moves="4H draw draw 4D")
    assert choices("normal", match) == {"8C:S"}
    assert choices(level, match) == {"8C:H"}


@pytest.mark.parametrize(
    ("upper", "lower", "matches"),
    [("normal", "random", 60), ("hard", "normal", 150), ("expert", "random", 20)],
)
def test_a_higher_level_wins_most_matches(upper, lower, matches):
    schedule = Schedule((house(upper), house(lower)), matches=matches, seed=1)
    assert run(schedule, jobs=0).bots[0].wins.low > 0.5
