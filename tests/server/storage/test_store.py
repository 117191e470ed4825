import sqlite3
import sys
from contextlib import closing

import pytest

from eights_server.core import STORAGE_RETRY
from eights_server.storage.database import StorageError
from eights_server.storage.store import FolderInUse, Store
from tests.support.rig import on_turn


def come_back(rig, peers):
    return [rig.connect("x", token=peer.token) for peer in peers]


def edit(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_after_a_crash_at_any_move_the_table_goes_on_where_it_was(rig):
    rules = {"preset": "deckhand", "specials": True, "hand_size": 20, "target": 60}
    peers = rig.gather("Ada", "Bob", rules=rules, pace=1)
    kinds = set()
    while "match_over" not in kinds:
        rig.play(peers, until=lambda: False, moves=1)
        rig.crash()
        before, peers = peers, come_back(rig, peers)
        for old, new in zip(before, peers, strict=True):
            for field in ("seq", "view", "hand", "legal"):
                assert new.update[field] == old.update[field]
        kinds |= {event["kind"] for event in peers[0].events()}
    assert {"reshuffled", "hand_over"} <= kinds


def test_nothing_is_sent_before_it_is_stored(rig):
    peers = rig.gather("Ada", "Bob")
    mover = on_turn(peers)
    mover.queue("move", move=mover.update["legal"][0], seq=1, id=99)
    assert mover.update["seq"] == 1
    rig.crash()
    assert come_back(rig, peers)[0].update["seq"] == 1


def test_moves_at_many_tables_share_one_commit(rig):
    movers = [on_turn(rig.gather("Ada", "Bob")) for _ in range(5)]
    statements = []
    rig.store._database.set_trace_callback(statements.append)
    for mover in movers:
        mover.queue("move", move=mover.update["legal"][0], seq=1)
    rig.turn()
    assert statements.count("COMMIT") == 1
    assert [mover.update["seq"] for mover in movers] == [2] * 5


def test_settings_seq_and_the_servers_id_outlive_a_restart_between_matches(rig):
    [ada] = rig.gather("Ada", bots=["hard"], private=True, turn_clock=30, hints=False)
    ada.do("stop")
    ada.do("configure", rules={"target": 7})
    rig.crash()
    [again] = come_back(rig, [ada])
    assert again.table == ada.table
    assert again.inbox[0]["server"] == ada.inbox[0]["server"]
    again.do("start")
    assert again.got("update")[0]["seq"] == ada.update["seq"] + 1


def test_tokens_are_stored_hashed_and_the_data_is_private(rig):
    [ada] = rig.gather("Ada", bots=["easy"])
    files = list(rig.folder.iterdir())
    assert not any(ada.token.encode() in file.read_bytes() for file in files)
    if sys.platform != "win32":
        assert {path.stat().st_mode & 0o077 for path in (rig.folder, *files)} == {0}


def test_a_second_server_on_the_same_data_is_refused(rig):
    with pytest.raises(FolderInUse):
        Store(rig.folder)


def overwrite_a_page(path):
    with path.open("r+b") as file:
        file.seek(2 * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: edit(path, "PRAGMA user_version = 99"), "newer"),
        (lambda path: edit(path, "PRAGMA application_id = 1"), "another program"),
        (lambda path: edit(path, "DROP TABLE hands"), "damaged"),
        (lambda path: edit(path, "DELETE FROM server"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (lambda path: path.write_text("not a database at all" * 50), "damaged"),
        (overwrite_a_page, "damaged"),
    ],
)
def test_a_newer_or_damaged_database_is_refused_untouched(rig, spoil, cause):
    rig.gather("Ada", "Bob")
    rig.store.close()
    spoil(rig.store.path)
    before = rig.store.path.read_bytes()
    with pytest.raises(StorageError, match=cause):
        Store(rig.folder)
    assert rig.store.path.read_bytes() == before


def test_one_stored_table_that_does_not_replay_leaves_the_others_playing(rig, caplog):
    spoilt, sound = rig.gather("Ada", "Bob"), rig.gather("Cy", "Di")
    edit(rig.store.path, "UPDATE hands SET moves = 'pass' WHERE id = (SELECT min(id) FROM hands)")
    rig.crash()
    assert [bool(peer.table) for peer in come_back(rig, [spoilt[0], sound[0]])] == [False, True]
    assert "cannot be taken up" in caplog.text
    assert len(rig.store.table_ids()) == 2


def test_on_a_full_disk_a_move_is_refused_unseen_and_works_later(rig):
    peers = rig.gather("Ada", "Bob")
    watcher = rig.connect("Cy")
    watcher.do("watch", code=peers[0].table["code"])
    mover = on_turn(peers)
    rig.set_disk_full(True)
    assert mover.refusal("move", move=mover.update["legal"][0], seq=1) == "storage_failed"
    assert {u["seq"] for peer in (*peers, watcher) for u in peer.got("update")} == {1}
    assert watcher.error == "storage_failed"
    rig.set_disk_full(False)
    rig.advance(STORAGE_RETRY)
    rig.play(peers)
    assert watcher.events("match_over")


def test_on_a_full_disk_sitting_down_and_leaving_are_undone(rig):
    ada, bob = rig.gather("Ada", "Bob", start=False)
    cy = rig.connect("Cy")
    rig.set_disk_full(True)
    bob.queue("leave")
    bob.queue("create")
    assert cy.refusal("join", code=ada.table["code"]) == "storage_failed"
    assert (ada.names, bob.table["code"], cy.table) == (["Ada", "Bob"], ada.table["code"], None)
    assert len(rig.core.lobby.tables) == 1


def test_a_full_disk_refuses_nothing_that_needed_no_storing(rig):
    mover = on_turn(rig.gather("Ada", "Bob"))
    [cy], di = rig.gather("Cy", start=False), rig.connect("Di")
    rig.set_disk_full(True)
    mover.queue("move", move=mover.update["legal"][0], seq=1)
    di.do("watch", code=cy.table["code"])
    assert (mover.error, cy.table["watchers"], cy.got("error")) == ("storage_failed", ["Di"], [])


def test_a_token_is_judged_by_what_is_stored_not_by_a_leave_that_fails(rig):
    ada, _ = rig.gather("Ada", "Bob")
    rig.set_disk_full(True)
    rig.is_disk_slow = True
    ada.send("leave")
    ada.drop()
    returning = rig.connect("Ada", token=ada.token)
    rig.finish_commit()
    rig.turn()
    assert (returning.token, returning.table["seat"]) == (ada.token, 0)
