import pytest

from eights_server.storage.store import Store


@pytest.fixture(autouse=True)
def keep_every_match(monkeypatch):
    """The audit also replays the matches in which no hand was scored."""
    monkeypatch.setattr(Store, "delete_if_unscored", lambda store, match_id: None)
