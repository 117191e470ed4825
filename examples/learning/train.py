"""Trains learner.py against `easy` by policy gradient (REINFORCE), starting from random play."""

import argparse

import numpy as np
from learner import FEATURES, WEIGHTS, describe

from eights_arena.rl import gym_env

HANDS_PER_UPDATE = 100
LEARNING_RATE = 1.0


def play_hand(env, weights, rng):
    """The reward, and the direction of the weights that makes this hand's choices more likely."""
    observation, _ = env.reset(seed=int(rng.integers(2**63)))
    gradient, over = np.zeros(FEATURES), False
    while not over:
        actions, chosen = np.flatnonzero(observation["action_mask"]), 0
        if len(actions) > 1:
            actions, rows = describe(env.encoding, observation)
            scores = rows @ weights
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            chosen = rng.choice(len(actions), p=chances)
            gradient += rows[chosen] - chances @ rows
        observation, reward, over, _, _ = env.step(actions[chosen])
    return reward, gradient


def train(updates, seed):
    # Without a target a match is one hand, so a reward soon follows the moves that earned it.
    env = gym_env({"preset": "classic", "target": None}, opponents="easy")
    rng, weights, won = np.random.default_rng(seed), np.zeros(FEATURES), []
    for update in range(1, updates + 1):
        hands = [play_hand(env, weights, rng) for _ in range(HANDS_PER_UPDATE)]
        rewards, gradients = map(np.array, zip(*hands, strict=True))
        weights += LEARNING_RATE * (rewards - rewards.mean()) @ gradients / len(hands)
        won.append(np.mean(rewards > 0))
        if update % 20 == 0:
            print(f"After {update * HANDS_PER_UPDATE:,} hands it wins {np.mean(won[-20:]):.1%}.")
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    np.savetxt(WEIGHTS, train(args.updates, args.seed))
    print(f"Saved {WEIGHTS}.")
