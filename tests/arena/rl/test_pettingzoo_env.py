import copy
import pickle
from random import Random

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, seed_test

from eights_arena import rl
from eights_arena.house_bots import normal
from eights_arena.matches.schedule import ENDLESS_HANDS
from eights_protocol.errors import BadRules, GameError
from eights_protocol.game.events import MatchOver
from eights_protocol.game.rules import PRESETS
from tests.protocol.game.positions import random_table, staged

TABLES = {name: (name, 2) for name in PRESETS} | {
    "knockout": ({"scoring": "knockout", "target": 30}, 4),
    "places": ({"preset": "prsi", "hands": 3}, 4),
    "five hands": ({"preset": "black-jack", "hands": 5}, 3),
    "partners": ({"partners": True}, 4),
    **{f"random {seed}": random_table(Random(seed)) for seed in range(4)},
}
each_table = pytest.mark.parametrize(("rules", "players"), TABLES.values(), ids=TABLES)


def started(*table, seed=1, **options):
    env = rl.env(*table, **options)
    env.reset(seed=seed)
    return env


def finish(env):
    """Let `normal` play every seat, and return each agent's reward and the last event."""
    rewards, rng = {}, Random(1)
    for agent in env.agent_iter():
        _, rewards[agent], over, _, _ = env.last(observe=False)
        env.step(None if over else env.encoding.action(normal(env.view(agent), rng)))
    return [rewards[agent] for agent in env.possible_agents], env.view("player_0").history[-1]


# It warns of any observation with a mask, and of the empty mask once a match is over.
@pytest.mark.filterwarnings("ignore::UserWarning")
@each_table
def test_pettingzoos_own_checks_pass(rules, players):
    api_test(rl.env(rules, players), num_cycles=200 // players)
    seed_test(lambda: rl.env(rules, players), num_cycles=100 // players)


@each_table
def test_an_observation_is_the_same_whatever_the_hidden_cards_are(rules, players):
    env, rng = started(rules, players), Random(1)
    for _ in range(40):
        hand, seat = env._episode.match.hand, rng.randrange(players)
        before = env.observe(f"player_{seat}")
        places = [hand.stock, *(cards for other, cards in enumerate(hand.held) if other != seat)]
        real = copy.deepcopy(places)
        hidden = [card for cards in places for card in cards]
        rng.shuffle(hidden)
        for cards in places:
            cards[:] = [hidden.pop() for _ in cards]
        assert places != real
        assert data_equivalence(env.observe(f"player_{seat}"), before, exact=True)
        assert before["action_mask"].any() == (seat == hand.turn)
        for cards, dealt in zip(places, real, strict=True):
            cards[:] = dealt
        env.step(env.encoding.action(rng.choice(hand.legal)))
        if env._episode.over:
            env.reset()


@each_table
def test_a_bot_makes_the_same_observation_from_its_view(rules, players):
    env, rng = started(rules, players), Random(1)
    for agent in env.agent_iter(250):
        view = env.view(agent)
        if rng.random() < 0.2:
            observation = rl.Encoding.of(view).observe(view)
            assert data_equivalence(env.observe(agent), observation, exact=True)
        env.step(env.encoding.action(normal(view, rng)) if view.legal else None)


@each_table
def test_the_winners_of_the_match_get_one_and_the_others_lose_one(rules, players):
    rewards, ending = finish(started(rules, players))
    assert isinstance(ending, MatchOver)
    assert rewards == [1 if seat in ending.winners else -1 for seat in range(players)]


def test_a_match_that_all_share_rewards_nobody():
    env = started({"target": None})
    env._episode.match = staged("2C", "2D", top="5H", stock=None, target=None)
    env.agent_selection = "player_0"
    assert finish(env)[0] == [0, 0]


def test_an_endless_match_is_stopped():
    env = started({"preset": "hollywood", "games": None})
    assert finish(env)[1].stopped
    assert env.view("player_0").history[0].hand == ENDLESS_HANDS


def test_an_illegal_action_forfeits_for_the_whole_side_and_says_why():
    env = started({"partners": True}, 4)
    seat = env.view(env.agent_selection).seat
    env.step(env.encoding.action("pass"))
    assert env.last()[4]["forfeit"].startswith(f"seat {seat} played pass: ")
    assert finish(env)[0] == [-1 if other % 2 == seat % 2 else 1 for other in range(4)]


def test_seeds_and_resets_deal_different_cards():
    env = started()
    first = env.view("player_0").hand
    env.reset()
    assert len({first, env.view("player_0").hand, started(seed=2).view("player_0").hand}) == 3
    assert started(seed=np.int64(1)).view("player_0").hand == first


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_as_the_original_does(clone):
    env = started()
    env.last()
    assert finish(clone(env)) == finish(env)


def test_it_renders_the_position_of_the_seat_on_turn(capsys):
    env = started(render_mode="ansi")
    assert " ".join(env.view(env.agent_selection).hand) in env.render()
    started(render_mode="human")
    assert capsys.readouterr().out == env.render() + "\n"


def test_a_mistake_is_named():
    with pytest.raises(BadRules, match="exactly four players"):
        rl.env({"partners": True})
    with pytest.raises(GameError, match="not 'video'"):
        rl.env(render_mode="video")
    env = started("deckhand")
    with pytest.raises(GameError, match="must act"):
        env.step(None)
    finish(env)
    with pytest.raises(GameError, match="call reset"):
        env.step(0)
