from random import Random

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from eights_arena import rl
from eights_arena.house_bots import normal
from eights_client import BotFailed, EightsError
from eights_protocol.game.cards import RANKS, SUITS
from eights_protocol.game.rules import PRESETS


def play(env, seed):
    """Let `normal` be the agent, and return its reward and its last view."""
    observation, _ = env.reset(seed=seed)
    rng, over = Random(1), False
    while not over:
        assert (env.action_masks() == observation["action_mask"]).all()
        observation, reward, over, _, _ = env.step(env.encoding.action(normal(env.view(), rng)))
        assert over or reward == 0
    return reward, env.view()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", [*PRESETS, {"scoring": "knockout"}, {"hands": 3}], ids=str)
def test_gymnasiums_own_checker_passes_without_a_warning(rules):
    check_env(gymnasium.make("CrazyEights-v0", rules=rules, players=3).unwrapped)


def test_the_reward_is_the_agents_result():
    env = rl.gym_env("deckhand")
    results = [play(env, seed) for seed in range(10)]
    assert {(reward, view.history[-1].winners) for reward, view in results} == {
        (1, (0,)),
        (-1, (1,)),
    }


def test_a_seed_repeats_the_cards_and_the_opponents_luck():
    assert play(rl.gym_env(), 1) == play(rl.gym_env(), 1) != play(rl.gym_env(), 2)


def test_each_opponent_plays_its_own_seat():
    seats = set()

    def first_move(view):
        seats.add(view.seat)
        return view.legal[0]

    play(rl.gym_env("deckhand", 3, opponents=["hard", first_move]), 1)
    assert seats == {2}


def test_an_episode_always_begins_with_a_move_for_the_agent():
    env = rl.gym_env({"hand_size": 1, "target": None}, players=5)
    assert all(env.reset(seed=seed)[0]["action_mask"].any() for seed in range(20))


def test_an_illegal_action_forfeits_and_says_why():
    env = rl.gym_env()
    env.reset(seed=1)
    _, reward, over, _, info = env.step(env.encoding.action("pass"))
    assert (reward, over) == (-1, True)
    assert info["forfeit"].startswith("seat 0 played pass: ")


def test_it_runs_in_a_vector():
    envs = gymnasium.make_vec("CrazyEights-v0", 2, rules="deckhand")
    observations, _ = envs.reset(seed=1)
    ended = 0
    for _ in range(150):
        observations, _, over, _, infos = envs.step(observations["action_mask"].argmax(axis=1))
        assert "forfeit" not in infos
        ended += over.sum()
    assert ended > 1


@pytest.mark.filterwarnings("error")
def test_it_is_made_as_stable_baselines3_makes_it_and_draws_where_each_card_is():
    env = gymnasium.make("eights_arena.rl:CrazyEights-v0", render_mode="rgb_array")
    env.reset(seed=1)
    picture, view = env.render(), env.unwrapped.view()
    height, width = picture.shape[0] // 4, picture.shape[1] // 14

    def colours(cards):
        places = [(SUITS.index(card.suit), RANKS.index(card.rank)) for card in cards]
        return {tuple(picture[y * height + 9, x * width + 9]) for y, x in places}

    found = [colours(cards) for cards in (view.hand, [view.top], view.unseen)]
    assert [len(one) for one in found] == [1, 1, 1]
    assert len(set.union(*found)) == 3


def test_a_mistake_is_named():
    with pytest.raises(EightsError, match="the levels are"):
        rl.gym_env(opponents="best")
    with pytest.raises(EightsError, match="2 opponents need players=3"):
        rl.gym_env(opponents=["easy", "hard"])
    with pytest.raises(EightsError, match="call reset"):
        rl.gym_env().step(0)
    with pytest.raises(BotFailed, match="the bot in seat 1 returned 'pass'"):
        play(rl.gym_env(opponents=lambda view: "pass"), 1)
