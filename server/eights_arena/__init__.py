"""Bots against bots, without a server, and what the results prove.

>>> plan = Plan((house("hard"), house("random")), matches=40, seed=1)
>>> hard, random = run(plan, jobs=0).bots
>>> hard.wins.value > random.wins.value
True

Unless `jobs` is 0 the matches run in new processes, so a script calls `run` under
`if __name__ == "__main__"`.
"""

from eights_arena.entrants import Entrant, HouseBot, house
from eights_arena.intervals import Estimate
from eights_arena.plan import Plan
from eights_arena.referee import Outcome
from eights_arena.report import Difference, Report, Standing
from eights_arena.running import Interrupted, run

__all__ = [
    "Difference",
    "Entrant",
    "Estimate",
    "HouseBot",
    "Interrupted",
    "Outcome",
    "Plan",
    "Report",
    "Standing",
    "house",
    "run",
]
