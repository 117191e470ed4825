import pytest

from eights_client import reconnecting


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(reconnecting, "FIRST_RETRY", 0.001)
    monkeypatch.setattr(reconnecting, "LONGEST_RETRY", 0.02)
