"""Steps for a second of CPU in our PettingZoo environment, beside PettingZoo's own card games.

A step is `last`, which makes the observation, a random legal action, and `step`; resets are
included. Theirs need rlcard and pygame, and are measured as shipped and without their wrappers.
Releases of PettingZoo that have dropped gin_rummy are measured without it.
"""

import argparse
import json
import statistics
import time
from importlib import import_module
from importlib.util import find_spec
from random import Random

import pettingzoo

from eights_arena import rl
from eights_protocol.game.rules import PRESETS

THEIRS = ("texas_holdem", "gin_rummy")
ROUNDS = 5


def sample(env: pettingzoo.AECEnv, seconds: float) -> float:
    choice, steps = Random(1).choice, 0
    start = time.process_time()
    while (spent := time.process_time() - start) < seconds:
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            is_over = terminated or truncated
            env.step(None if is_over else choice(observation["action_mask"].nonzero()[0].tolist()))
            steps += 1  # The closing steps count too, which favours short games such as poker.
    return steps / spent


def their_environments() -> dict[str, pettingzoo.AECEnv]:
    environments = {}
    for game in THEIRS:
        module = f"pettingzoo.classic.rlcard_envs.{game}"
        if find_spec("rlcard") and find_spec(module):
            environments[game] = import_module(module).env()
            environments[f"{game} unwrapped"] = import_module(module).raw_env()
    return environments


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=2, help="at our tables")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each of five samples")
    args = parser.parse_args()
    environments = {name: rl.env(name, args.players) for name in PRESETS} | their_environments()
    for env in environments.values():
        env.reset(seed=1)
    # In turns, so that a busy moment slows them all alike.
    rounds = [[sample(env, args.seconds) for env in environments.values()] for _ in range(ROUNDS)]
    medians = [round(statistics.median(rates)) for rates in zip(*rounds, strict=True)]
    rates = dict(zip(environments, medians, strict=True))
    print(json.dumps({"pettingzoo": pettingzoo.__version__, "steps_per_s": rates}))
