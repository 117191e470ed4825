from pathlib import Path

from eights_arena.matches.schedule import derived_seed
from eights_arena.tournament.progress_file import Intake, ProgressFile, Settings, new_secret


def test_a_table_takes_the_seed_of_its_newest_entry_and_is_as_hard_to_search_for():
    secret = new_secret()
    intakes = [Intake(1, [("a", "1"), ("b", "1")]), Intake(secret, [("a", "2")])]
    ProgressFile(Path()).begin(Settings(1, {}, 2, {}), intakes)
    progress = ProgressFile(Path())
    assert progress.intakes == intakes
    assert progress.seed_of(("a", "1", "b", "1")) == derived_seed(1, "a", "b")  # As in 2.0.0.
    assert progress.seed_of(("a", "2", "b", "1")) >> 64 == secret >> 64 > 0
