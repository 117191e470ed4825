"""How well the ratings order a simulated league, beside openskill's default settings."""

import json
from itertools import combinations
from random import Random
from unittest.mock import patch

from openskill.models import PlackettLuce

from eights_server.storage.standings import ratings

LEAGUES = 200
STRENGTHS = (0.6, 0.75, 0.9, 1.1, 1.3, 1.6)  # A player's chance at a table is in this proportion.


def share_in_order(seats: int, matches: int) -> float:
    """The share of pairs of players in which the stronger has the higher rating."""
    luck, verdicts = Random(1), []
    for _ in range(LEAGUES):
        skills = [ratings.Skill()] * len(STRENGTHS)
        for _ in range(matches):
            table = luck.sample(range(len(skills)), seats)
            [winner] = luck.choices(table, [STRENGTHS[player] for player in table])
            rated = ratings.rate([[skills[p]] for p in table], [int(p != winner) for p in table])
            for player, [skill] in zip(table, rated, strict=True):
                skills[player] = skill
        verdicts += [weak.rating < strong.rating for weak, strong in combinations(skills, 2)]
    return round(sum(verdicts) / len(verdicts), 3)


def measure() -> dict[str, float]:
    return {f"{seats}_seats": share_in_order(seats, matches=100) for seats in (2, 4)}


if __name__ == "__main__":
    default_model = PlackettLuce()
    with patch.object(ratings, "_model", lambda: default_model):
        with_defaults = measure()
    print(json.dumps({"ours": measure(), "openskill_defaults": with_defaults}))
