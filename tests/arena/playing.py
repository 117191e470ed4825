"""Short runs in this process, for the tests of the arena."""

from eights_arena import Entrant, Schedule, run
from eights_protocol.game.rules import PRESETS

ONE_HAND = PRESETS["deckhand"]


def entrant(bot, name="mine"):
    return Entrant(name, lambda: bot)


def play(*entrants, rules=ONE_HAND, matches=2, **options):
    outcomes = []
    schedule = Schedule(entrants, rules, matches, **options)
    return run(schedule, jobs=0, on_match=outcomes.append), outcomes
