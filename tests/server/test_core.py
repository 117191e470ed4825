"""What waits for a slow disk, and what does not."""

import pytest

from eights_protocol import limits
from tests.support.rig import on_turn


def kinds(peer):
    return [message["type"] for message in peer.inbox]


@pytest.fixture
def stalled(rig):
    """Two players, of whom the first has made a move that is still being flushed."""
    peers = rig.gather("Ada", "Bob", turn_clock=5, rules={"target": 10_000})
    rig.play(peers, until=lambda: peers[0].events("hand_over") and on_turn(peers))
    mover = on_turn(peers)
    for peer in peers:
        peer.inbox.clear()
    rig.is_disk_slow = True
    mover.move()
    return mover, next(peer for peer in peers if peer is not mover)


def flush(rig):
    rig.is_disk_slow = False
    rig.turn()


def test_only_a_pong_overtakes_what_waits_for_the_flush(rig, stalled):
    mover, _ = stalled
    mover.send("record")
    mover.send("ping", id="ping")
    mover.send("list_tables")
    mover.send("move", move="draw", seq=0)
    assert (kinds(mover), rig.jobs) == (["pong"], [])
    flush(rig)
    mover.send("ping")
    assert kinds(mover) == ["pong", "update", "pong"]
    rig.finish_jobs()
    assert kinds(mover)[3:] == ["record", "ok", "tables", "error"]


def test_the_lobby_and_other_tables_do_not_wait(rig):
    [cy], movers = rig.gather("Cy", start=False), rig.gather("Ada", "Bob")
    rig.is_disk_slow = True
    on_turn(movers).move()
    di = rig.connect("Di")
    di.do("list_tables")
    di.do("watch", code=cy.table["code"])
    di.do("chat", text="hello")
    assert cy.got("chat")


def test_nobody_learns_of_an_unflushed_move_by_watching_resuming_or_being_refused(rig, stalled):
    mover, other = stalled
    watcher = rig.connect("Cy")
    watcher.send("watch", code=mover.table["code"])
    other.send("move", move="draw", seq=0)
    resumed = rig.connect("x", token=mover.token)
    assert (kinds(watcher), kinds(other), kinds(resumed)) == (["welcome"], [], ["welcome"])
    flush(rig)
    assert watcher.update["seq"] == resumed.update["seq"] == other.update["seq"]
    assert (kinds(mover)[0], mover.error, mover.is_closed) == ("update", "replaced", True)


def test_all_that_comes_during_one_flush_shares_the_next(rig):
    movers = [on_turn(rig.gather("Ada", "Bob")) for _ in range(5)]
    rig.is_disk_slow = True
    for mover in movers:
        mover.move()
    seen = []
    for _ in range(2):
        rig.finish_commit()
        rig.turn()
        seen.append([mover.update["seq"] for mover in movers])
    assert seen == [[2, 1, 1, 1, 1], [2] * 5]


def test_a_turn_clock_does_not_run_while_the_turn_is_held_back(rig, stalled):
    mover, _ = stalled
    seq = mover.update["seq"]
    rig.advance(14)
    flush(rig)
    rig.advance(4.9)
    assert mover.update["seq"] == seq + 1
    rig.advance(0.2)
    assert mover.update["seq"] > seq + 1


def test_a_failed_flush_also_undoes_what_came_during_it_and_answers_each_request_once(rig, stalled):
    mover, other = stalled
    seq = other.update["seq"]
    other.send("leave", id="leave")
    other.send("create", id="create")
    rig.set_disk_full(True)
    flush(rig)
    assert [(m["id"], m["code"]) for m in other.inbox if "id" in m] == [
        ("leave", "storage_failed"),
        ("create", "storage_failed"),
    ]
    assert (other.table["code"], other.update["seq"]) == (mover.table["code"], seq)


def test_a_hint_about_cards_that_were_undone_is_never_sent(rig):
    mover = on_turn(rig.gather("Ada", "Bob", rules={"free_draw": True}))
    rig.is_disk_slow = True
    mover.send("move", move="draw", seq=1)
    mover.send("hint")
    rig.set_disk_full(True)
    flush(rig)
    rig.finish_jobs()
    assert (mover.got("hint"), mover.error) == ([], "no_hint")


@pytest.mark.parametrize(("share_written", "is_kept"), [(0, False), (0.5, False), (1, True)])
def test_a_power_cut_during_a_flush_undoes_only_what_nobody_saw(
    rig, stalled, share_written, is_kept
):
    mover, _ = stalled
    rig.cut_power(share_written)
    assert mover.inbox == []
    assert rig.connect("x", token=mover.token).update["seq"] == mover.update["seq"] + is_kept


def test_stopping_waits_for_the_flush_and_then_tells_everyone(rig, stalled):
    mover, _ = stalled
    rig.core.stop()
    assert not rig.core.finish()
    rig.finish_commit()
    assert rig.core.finish()
    assert (kinds(mover), mover.error) == (["update", "error"], "shutting_down")


def test_what_waits_for_the_disk_is_bounded_at_the_cost_of_whoever_has_most(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_QUEUED_BYTES_IN_ALL", 300_000)
    tables = [rig.gather("x" * 32, "y" * 32) for _ in range(50)]
    greedy = on_turn(tables[0])
    rig.is_disk_slow = True
    greedy.move()
    for _ in range(99):
        greedy.send("list_tables")
    flush(rig)
    assert [(peer.is_closed, peer.update["seq"]) for peer in tables[0] if peer is not greedy] == [
        (False, 2)
    ]
    assert greedy.is_closed
