import pytest

from tests.support.rig import Rig


@pytest.fixture
def make_rig(tmp_path):
    rigs = []

    def make(**config):
        rigs.append(Rig(tmp_path / f"rig{len(rigs)}", **config))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.store.close()


@pytest.fixture
def rig(make_rig):
    return make_rig()
