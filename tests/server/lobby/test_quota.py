import pytest

from eights_protocol import limits

FAMILY, FLOOD = "192.0.2.1", "192.0.2.66"


@pytest.fixture(autouse=True)
def few_tables(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLES", 10)


def open_table(rig, address, *, scored=False, stay=False, person=False):
    host = rig.connect("x", address, person=person)
    host.do("create", pace=0, rules={"target": 10_000})
    host.do("add_bot", level="easy")
    host.do("start")
    if scored:
        rig.play([host], until=lambda: host.events("hand_over"))
    if not stay:
        host.drop()
    return host


def survives(rig, host):
    return rig.core.lobby.directory.with_code(host.table["code"]) is not None


@pytest.mark.parametrize("flood_scores", [False, True])
@pytest.mark.parametrize("address", [FLOOD, FAMILY, "127.0.0.1"])
def test_abandoned_tables_make_room_and_a_familys_paused_match_is_safe(rig, address, flood_scores):
    family = open_table(rig, FAMILY, scored=True, person=True)
    for _ in range(25):
        open_table(rig, address, scored=flood_scores, person=True)
    open_table(rig, "192.0.2.9")
    assert survives(rig, family)
    assert len(rig.core.lobby.tables) == len(rig.store.table_ids()) == 10


def test_room_is_made_at_the_cost_of_the_address_that_holds_the_most(rig):
    family = open_table(rig, FAMILY)
    flood = [open_table(rig, FLOOD, scored=True) for _ in range(8)]
    unscored = open_table(rig, FLOOD)
    open_table(rig, "192.0.2.9")
    assert [survives(rig, host) for host in (family, *flood, unscored)] == [True] * 9 + [False]


def test_an_address_at_its_own_limit_gives_up_its_own_abandoned_table(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLES_PER_ADDRESS", 2)
    family, first = open_table(rig, FAMILY), open_table(rig, FLOOD)
    for _ in range(2):
        open_table(rig, FLOOD, stay=True)
    assert (survives(rig, family), survives(rig, first)) == (True, False)
    assert rig.connect("x", FLOOD).refusal("create") == "too_many_tables"


def test_an_address_that_fills_the_server_with_live_tables_gives_one_up_to_others(rig):
    family = open_table(rig, FAMILY)
    flood = [open_table(rig, FLOOD, stay=True) for _ in range(9)]
    assert rig.connect("x", FLOOD).refusal("create") == "too_many_tables"
    open_table(rig, "192.0.2.9")
    assert flood[-1].got("left")[0]["message"].endswith("the server needed the room")
    assert survives(rig, family)


def test_abandoned_tables_still_make_room_after_a_restart(rig):
    for _ in range(10):
        open_table(rig, FLOOD)
    rig.crash()
    assert survives(rig, open_table(rig, FAMILY))


@pytest.mark.parametrize("flood_claims_person", [False, True])
def test_live_tables_at_the_familys_own_address_do_not_push_its_paused_match_out(
    rig, flood_claims_person
):
    family = open_table(rig, FAMILY, scored=True, person=True)
    for _ in range(9):
        open_table(rig, FAMILY, stay=True, person=flood_claims_person)
    assert rig.connect("x", person=flood_claims_person).refusal("create") == "too_many_tables"
    classmate = rig.connect("Cy", person=True).refusal("create")
    assert (classmate is None, survives(rig, family)) == (not flood_claims_person, True)
