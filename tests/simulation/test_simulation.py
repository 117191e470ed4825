import pytest

from eights_server.storage.store import Store
from eights_server.table import dealer
from tests.simulation.world import World


@pytest.mark.parametrize("seed", range(15))
def test_through_drops_stalls_crashes_and_full_disks_nothing_is_lost_or_leaked(tmp_path, seed):
    assert World(tmp_path, seed).run() > 0


def test_the_audit_notices_a_lost_commit(tmp_path, monkeypatch):
    commit = Store.commit

    def forgetful(store, journal):
        for entries in journal.values():
            entries[:] = [entry for entry in entries if getattr(entry, "move", None) != "draw"]
        commit(store, journal)

    monkeypatch.setattr(Store, "commit", forgetful)
    with pytest.raises((AssertionError, ValueError)):
        World(tmp_path, 1).run()


def test_the_audit_notices_a_leaked_card(tmp_path, monkeypatch):
    monkeypatch.setattr(dealer, "_NO_CARDS", dealer.own_update((), ["KS"], ()))
    with pytest.raises(AssertionError):
        World(tmp_path, 1).run()
