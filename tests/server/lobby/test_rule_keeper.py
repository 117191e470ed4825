from eights_protocol import limits
from tests.support.stored_games import query


def kept(peer):
    peer.do("kept_rules")
    answer = peer.got("kept_rules")[-1]
    named = {each["name"]: each["rules"]["preset"] for each in answer["named"]}
    return answer["last"] and answer["last"]["preset"], named


def test_the_last_rules_outlast_the_table_a_restart_and_a_change_at_the_next_table(rig):
    [ann] = rig.gather("Ann", start=False)
    ann.do("configure", rules={"preset": "pesten"})
    ann.do("leave")
    rig.crash()
    (ann := rig.connect("Ann", token=ann.token)).do("create")
    ann.do("configure", rules={"preset": "hollywood"})
    assert kept(ann) == ("pesten", {})
    ann.do("leave")
    assert kept(ann) == ("hollywood", {})


def test_rules_are_kept_replaced_and_forgotten_in_any_case(rig):
    [ann] = rig.gather("Ann", start=False, rules={"preset": "pesten"})
    ann.do("keep_rules", name="Oma's")
    ann.do("keep_rules", name="Sunday")
    ann.do("configure", rules={"preset": "hollywood"})
    ann.do("keep_rules", name=" sunday ")
    ann.do("forget_rules", name="OMA'S")
    assert kept(ann)[1] == {"sunday": "hollywood"}
    assert ann.refusal("forget_rules", name="Monday") == "bad_request"
    assert {ann.refusal("keep_rules", name=name) for name in ("", "Last", "x" * 33)} == {"bad_name"}
    assert kept(rig.connect("Bo")) == (None, {})


def test_a_new_device_finds_the_rules_once_it_is_confirmed(rig):
    [old] = rig.gather("Ann", start=False, rules={"preset": "pesten"})
    old.do("keep_rules", name="Oma's")
    old.do("leave")
    old.drop()
    ann, bo = rig.gather("Ann", "Bo", start=False)
    ann.do("claim", yes=True)
    assert kept(ann) == (None, {})
    bo.do("confirm", name="Ann", yes=True)
    assert kept(ann) == ("pesten", {"Oma's": "pesten"})
    ann.do("forget_rules", name="Oma's")
    assert kept(ann)[1] == {}


def test_what_is_kept_has_limits(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_KEPT_RULES", 2)
    monkeypatch.setattr(limits, "MAX_KEPT_RULES_IN_ALL", 3)
    ann, bo = rig.gather("Ann", "Bo", start=False, rules={"preset": "pesten"})
    for name in "abc":
        ann.queue("keep_rules", name=name)
    rig.turn()
    assert [ann.refusal("keep_rules", name=name) for name in "ca"] == ["bad_request", None]
    assert [bo.refusal("keep_rules", name=name) for name in "ab"] == [None, "bad_request"]
    for _ in range(4):
        rig.connect("Bot").do("create", rules={"preset": "hollywood"})
    ann.do("leave")
    assert (kept(ann)[0], len(query(rig.folder, "SELECT * FROM last_rules"))) == ("pesten", 3)


def test_a_full_server_still_lets_a_player_replace_their_own_rules(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_KEPT_RULES_IN_ALL", 1)
    [ann] = rig.gather("Ann", start=False)
    refusals = [ann.refusal("keep_rules", name=name) for name in ("Ours", "ours", "Gran's")]
    assert refusals == [None, None, "bad_request"]


def test_one_address_with_many_tokens_leaves_room_for_others(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_KEPT_RULES_PER_ADDRESS", 2)
    monkeypatch.setattr(limits, "MAX_KEPT_RULES_IN_ALL", 3)
    scripts = [rig.connect("Bot", "192.0.2.66") for _ in range(4)]
    for script in scripts:
        script.do("create")
    for script in scripts:
        script.queue("keep_rules", name="Mine")
    rig.turn()
    assert [len(kept(script)[1]) for script in scripts] == [1, 1, 0, 0]
    assert scripts[3].refusal("keep_rules", name="Mine") == "bad_request"
    [ann] = rig.gather("Ann", start=False, rules={"preset": "pesten"})
    ann.do("keep_rules", name="Oma's")
    scripts[0].do("keep_rules", name="MINE")
    assert (kept(ann)[1], kept(scripts[0])[1]) == ({"Oma's": "pesten"}, {"MINE": "classic"})
