import re

import pytest

from benchmarks import ladder
from eights_arena import Schedule, house, run
from eights_protocol.game.rules import PRESETS, Rules

QUICK_RUN = ["--rules", "classic", "--scale", "0.006", "--seed", "3", "--jobs", "0"]


def test_a_cell_is_the_share_that_the_upper_level_wins_in_the_arena(monkeypatch, capsys):
    monkeypatch.setattr(ladder, "PAIRS", [("normal", "random")])
    ladder.main(QUICK_RUN)
    heading, _, *rows = capsys.readouterr().out.splitlines()
    assert heading == "| rules | players | `normal` v `random` |"
    for row, players in zip(rows, (2, 4), strict=True):
        schedule = Schedule((house("normal"), house("random")), matches=60, seed=3, seats=players)
        wins = run(schedule, jobs=0).bots[0].wins
        assert row.startswith(f"| `classic` | {players} |")
        assert [float(figure) / 100 for figure in re.findall(r"\d+\.\d", row)] == pytest.approx(
            [wins.value, wins.low, wins.high], abs=0.0006
        )


def test_the_ladder_fails_if_a_level_is_measurably_worse_than_the_one_below(monkeypatch):
    monkeypatch.setattr(ladder, "PAIRS", [("random", "normal")])
    with pytest.raises(SystemExit, match="random loses to normal at classic with 2 players"):
        ladder.main([*QUICK_RUN, "--players", "2"])


def test_the_ladder_covers_every_preset():
    assert ladder.MATCHES.keys() == ladder.EXPERT_MATCHES.keys() == PRESETS.keys()


def test_one_level_can_be_measured_with_partners(capsys):
    ladder.main([*QUICK_RUN, "--level", "hard", "--partners"])
    heading, _, row = capsys.readouterr().out.splitlines()
    assert heading == "| rules | players | `hard` v `normal` |"
    schedule = Schedule((house("hard"), house("normal")), Rules(partners=True), matches=60, seed=3)
    wins = run(schedule, jobs=0).bots[0].wins
    assert row.startswith(f"| `classic` | 4 | {100 * wins.value:.1f} ")
