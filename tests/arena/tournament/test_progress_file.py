from pathlib import Path

from eights_arena.matches.schedule import derived_seed
from eights_arena.tournament.progress_file import Plan, ProgressFile, Settings, new_secret


def test_a_deal_takes_the_seed_of_its_plan_and_is_as_hard_to_search_for():
    secret, table = new_secret(), ("a", "1", "b", "1")
    plans = [Plan(1, [(table, [0])]), Plan(secret, [(table, [1])])]
    ProgressFile(Path()).begin(Settings(1, {}, 2, {}), plans)
    progress = ProgressFile(Path())
    assert progress.outline == plans
    assert progress.seed_of(table, 0) == derived_seed(1, "a", "b")  # As in 2.0.0.
    assert progress.seed_of(table, 1) >> 64 == secret >> 64 > 0
