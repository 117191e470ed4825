import pytest

from eights_server.bots.coach import deal_luck, judging


@pytest.fixture
def hasty_coach(monkeypatch):
    monkeypatch.setattr(judging, "FIRST_ROUND_STEPS", 300)
    monkeypatch.setattr(judging, "SOLVER_STEPS", 300)
    monkeypatch.setattr(deal_luck, "MOST_PLAYOUTS", 3)
