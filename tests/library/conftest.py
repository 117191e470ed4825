import pytest

from eights_client import connection


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_RETRY", 0.001)
    monkeypatch.setattr(connection, "LONGEST_RETRY", 0.02)
