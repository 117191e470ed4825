"""Who gets a win or a loss in the standings."""

import pytest
from msgspec import json

from eights_protocol import limits
from eights_server.storage.formats import MatchResult
from tests.support.rig import on_turn

LONG = {"target": 10_000}


@pytest.fixture(autouse=True)
def keep_every_match(rig, monkeypatch):
    monkeypatch.setattr(type(rig.store), "delete_if_unscored", lambda *_: None)


def results(rig):
    rows = rig.store._database.execute(
        "SELECT result FROM matches WHERE result NOT NULL ORDER BY id"
    )
    return [json.decode(row, type=MatchResult) for [row] in rows]


def credits(rig):
    return {credit.name: (credit.outcome, credit.fault) for credit in results(rig)[-1].credits}


def after_a_hand(rig, *names, **settings):
    """The players, the leader first."""
    peers = rig.gather(*names, rules=LONG, **settings)
    rig.play(
        peers, until=lambda: any(peers[0].update["events"][0].get("scores", {}).get("totals", []))
    )
    totals = peers[0].update["events"][0]["scores"]["totals"]
    return sorted(peers, key=lambda peer: -totals[peer.table["seat"]])


def name(peer):
    return peer.names[peer.table["seat"]]


def make_host(peers, host):
    """As if they had opened the table."""
    rig = host.rig
    [present] = [peer for peer in peers if peer.is_host]
    if present is not host:
        seating = rig.core.lobby.tables[1].table._seating
        seating.make_host(seating.seats[host.table["seat"]])


def test_a_match_that_is_played_out_counts_for_everyone_as_the_cards_say(rig):
    ada, _ = peers = rig.gather("Ada", "Bob")
    rig.play(peers)
    [winner] = ada.events("match_over")[0]["winners"]
    assert credits(rig) == {
        n: ("won" if s == winner else "lost", None) for s, n in enumerate(ada.names)
    }


def test_leaving_is_a_forfeit_even_before_any_score_and_whatever_the_seat_goes_on_to_do(rig):
    [bob] = rig.gather("Bob", bots=["easy"])
    bob.do("leave")
    assert credits(rig) == {"Bob": ("forfeited", "left")}
    for _ in range(4):
        ada, bob = rig.gather("Ada", "Bob")
        bob.do("leave")
        rig.play([ada])
        assert credits(rig)["Bob"] == ("forfeited", "left")
    assert any(result.winners == (1,) for result in results(rig)[1:])


@pytest.mark.parametrize("how", ["dies", "stalls"])
def test_a_seat_that_a_stand_in_or_the_clock_mostly_played_wins_nothing(rig, how):
    for _ in range(4):
        ada, script = rig.gather("Ada", "script", turn_clock=1 if how == "stalls" else 0)
        if how == "dies":
            script.drop()
        rig.play([ada], until=lambda ada=ada: ada.update["seq"] > 30)
        rig.crash()
        ada = rig.connect("x", token=ada.token)
        if how == "stalls":
            rig.connect("x", token=script.token)
        rig.play([ada])
        assert credits(rig)["script"] == ("forfeited", "stood_in")
    assert any(result.winners == (1,) for result in results(rig))


def test_a_brief_loss_of_wifi_costs_nothing_even_if_the_host_hurries_the_stand_in(rig):
    for _ in range(8):
        ada, bob = rig.gather("Ada", "Bob", rules={"preset": "deckhand"})
        rig.play([ada, bob], until=lambda bob=bob: bob.update["legal"])
        bob.move()
        bob.drop()
        ada.do("stand_in", name="Bob")
        rig.play([ada])
    wins = [result.credits[1].outcome == "won" for result in results(rig)]
    assert wins == [result.winners == (1,) for result in results(rig)]
    assert any(wins)


def test_a_stop_before_any_score_is_no_result(rig):
    ada, _ = rig.gather("Ada", "Bob")
    ada.do("stop")
    assert credits(rig) == {}


@pytest.mark.parametrize("stopper", ["leader", "leader's friend", "trailer"])
def test_a_host_gets_no_win_by_stopping_short(rig, stopper):
    leader, trailer = peers = after_a_hand(rig, "Ada", "Bob")
    make_host(peers, trailer if stopper == "trailer" else leader)
    if stopper == "leader's friend":
        leader.do("make_host", name=name(trailer))
    (leader if stopper == "leader" else trailer).do("stop")
    assert results(rig)[-1].winners == (leader.table["seat"],)
    assert credits(rig) == {
        name(leader): ("won", None) if stopper == "trailer" else ("lost", "stopped"),
        name(trailer): ("lost", None),
    }


def test_stopping_is_the_proper_end_of_an_endless_match(rig):
    ada, _ = peers = rig.gather(
        "Ada", "Bob", rules={"preset": "hollywood", "games": None, "target": 1}
    )
    rig.play(peers, until=lambda: ada.events("hand_over"))
    [leader] = (
        peer for peer in peers if peer.table["seat"] in ada.events("hand_over")[0]["winners"]
    )
    make_host(peers, leader)
    leader.do("stop")
    assert credits(rig)[name(leader)] == ("won", None)


@pytest.mark.parametrize("is_host_ahead", [True, False])
def test_a_host_forfeits_by_removing_someone_who_is_not_behind(rig, is_host_ahead):
    peers = after_a_hand(rig, "Ada", "Bob")
    host, other = peers if is_host_ahead else peers[::-1]
    names = name(host), name(other)
    make_host(peers, host)
    host.do("remove", name=names[1])
    host.do("stop")
    assert credits(rig) == {
        names[0]: ("lost", "stopped") if is_host_ahead else ("forfeited", "removed_leader"),
        names[1]: ("lost", "removed"),
    }


def test_whoever_stalls_until_the_other_leaves_forfeits_and_the_leaver_only_loses(rig):
    peers = rig.gather("Ada", "Bob")
    staller = on_turn(peers)
    [other] = set(peers) - {staller}
    names = name(staller), name(other)
    rig.advance(limits.STALLING_TIME - 10)
    for clock in (3600, 0):
        peers[0].do("configure", turn_clock=clock)
    rig.advance(10)
    other.do("leave")
    rig.play([staller])
    assert credits(rig) == {names[0]: ("forfeited", "stalled"), names[1]: ("lost", "left")}


def test_nobody_wins_a_match_that_nobody_comes_back_to(rig):
    leader, trailer = after_a_hand(rig, "Ada", "Bob")
    leader.drop()
    trailer.drop()
    rig.leap(limits.PAUSED_MATCH_TIMEOUT)
    assert credits(rig) == {name(leader): ("lost", "abandoned"), name(trailer): ("lost", None)}


@pytest.mark.parametrize(("hands_before", "hands_after", "counts"), [(6, 1, False), (1, 6, True)])
def test_a_latecomer_is_credited_only_with_a_seat_that_they_mostly_played(
    rig, hands_before, hands_after, counts
):
    [ada] = rig.gather("Ada", bots=["easy"], rules=LONG)
    cy = rig.connect("Cy")
    cy.do("watch", code=ada.table["code"])
    rig.play([ada], until=lambda: len(ada.events("dealt")) == hands_before)
    ada.do("give_seat", seat=1, watcher="Cy")
    rig.play([ada, cy], until=lambda: len(ada.events("hand_over")) == hands_before + hands_after)
    rig.crash()
    rig.connect("x", token=ada.token).do("stop")
    assert ("Cy" in credits(rig)) == counts


@pytest.mark.parametrize("how", ["leaves", "quits"])
def test_a_leader_whose_rival_walks_out_can_stop_without_a_loss(rig, how):
    leader, trailer = peers = after_a_hand(rig, "Ada", "Bob")
    make_host(peers, leader)
    loser = name(trailer)
    leader.do("pause")
    trailer.do("leave") if how == "leaves" else trailer.drop()
    rig.advance(limits.GRACE_PERIOD)
    leader.do("stop")
    assert credits(rig) == {loser: ("forfeited", "left")}


def test_a_long_pause_is_no_fault_of_the_hosts(rig):
    ada, _, cy = peers = rig.gather("Ada", "Bob", "Cy")
    ada.do("pause")
    rig.advance(2 * limits.STALLING_TIME)
    cy.do("leave")
    ada.do("resume")
    rig.play(peers)
    assert [fault for _, fault in credits(rig).values()] == [None, None, "left"]


def test_a_host_cannot_void_a_one_hand_match_that_is_under_way(rig):
    ada, _ = peers = rig.gather("Ada", "Bob", rules={"preset": "deckhand"})
    rig.play(peers, moves=10)
    ada.do("stop")
    assert credits(rig) == {"Ada": ("lost", "stopped")}
    assert "give Ada a loss for stopping" in ada.got("notice")[-1]["text"]


def test_a_spectator_who_is_seated_unasked_and_leaves_is_not_charged(rig):
    [ada] = rig.gather("Ada", bots=["easy"], rules=LONG)
    cy = rig.connect("Cy")
    cy.do("watch", code=ada.table["code"])
    ada.do("give_seat", seat=1, watcher="Cy")
    rig.play([ada], until=lambda: cy.table["seat"])
    cy.do("leave")
    ada.do("stop")
    assert list(credits(rig)) == ["Ada"]


def test_a_match_that_the_server_closes_for_room_charges_nobody(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLES", 1)
    for peer in after_a_hand(rig, "Ada", "Bob"):
        peer.drop()
    rig.gather("Cy", start=False)
    assert credits(rig) == {}


def test_a_hurried_stand_ins_moves_count_once_the_absence_is_no_longer_brief(rig):
    ada, bob = peers = rig.gather("Ada", "Bob", rules={"target": 300})
    rig.play(peers, moves=10)
    bob.drop()
    ada.do("stand_in", name="Bob")
    rig.play([ada], until=lambda: len(ada.events("dealt")) == 3)
    rig.advance(limits.GRACE_PERIOD)
    rig.play([ada])
    assert credits(rig)["Bob"] == ("forfeited", "stood_in")


def test_whoever_is_left_alone_in_the_lead_may_go_too_and_the_leavers_rating_falls(rig):
    leader, trailer = after_a_hand(rig, "Ada", "Bob")
    loser = name(trailer)
    trailer.do("leave")
    leader.do("leave")
    assert credits(rig) == {loser: ("forfeited", "left")}
    assert results(rig)[-1].bots == [None, None]
    asker = rig.connect("Cy")
    asker.send("standings")
    rig.finish_jobs()
    [row] = asker.got("standings")[0]["rows"]
    assert (row["name"], row["played"], row["rating"] < 0) == (loser, 1, True)


def test_the_table_is_told_why_a_winner_gets_no_win(rig):
    leader, trailer = peers = after_a_hand(rig, "Ada", "Bob")
    make_host(peers, leader)
    leader.do("stop")
    told = f"The standings give {name(leader)} no win, as the host stopped the match short"
    assert trailer.got("notice")[-1]["text"] == told
