from collections import ChainMap, defaultdict

import pytest
from msgspec.structs import replace

from eights_protocol.messages.codec import encode
from eights_server.net.outbox import Outbox
from eights_server.table import dealer
from eights_server.table.claims import Claims
from eights_server.table.credits import Credits
from tests.simulation.world import Link, World
from tests.support.rig import Rig

RARE_NIGHTS = {
    974: "A leaver is removed too.",
    1757: "Someone leaves while they wait for a record.",
    1794: "A removal ends a knockout.",
    12380: "A new device gets a knocked-out seat as the match stops.",
    12844: "The host deals in those who are away, and that adds nobody.",
    15304: "The host removes a former player who has already gone.",
}


@pytest.mark.parametrize("seed", [*range(12), *RARE_NIGHTS])
def test_through_drops_crashes_power_cuts_and_bad_disks_nothing_is_lost_or_leaked(tmp_path, seed):
    assert World(tmp_path, seed).run() > 0


def test_the_audit_notices_a_lost_match(tmp_path, monkeypatch):
    world = World(tmp_path, 1)
    heal = world.heal

    def heal_and_lose_the_last_match():
        heal()
        world.rig.store._database.executescript(
            "DELETE FROM matches WHERE id = (SELECT max(id) FROM matches)"
        )

    monkeypatch.setattr(world, "heal", heal_and_lose_the_last_match)
    with pytest.raises(AssertionError, match="which is not stored"):
        world.run()


def test_the_simulation_notices_an_update_that_is_sent_before_its_flush(tmp_path, monkeypatch):
    monkeypatch.setattr(Outbox, "_mail_for", lambda outbox, batch: outbox._ready)
    monkeypatch.setattr(Rig, "set_disk_full", lambda *_: None)
    monkeypatch.setattr(Rig, "crash", lambda _: None)  # So that only a power cut can show it.
    monkeypatch.setattr(Link, "request", lambda link, kind, **fields: link.queue(kind, **fields))
    with pytest.raises(AssertionError, match=r"which is not stored|differs from the stored one"):
        for seed in range(20):  # Not every night has a power cut just after a move.
            world = World(tmp_path / str(seed), seed)
            world.table_ids = ChainMap(world.table_ids, defaultdict(int))
            world.run()


def test_the_audit_notices_a_leaked_card(tmp_path, monkeypatch):
    monkeypatch.setattr(dealer, "encode", lambda update: encode(replace(update, drawn=("KS",))))
    with pytest.raises(AssertionError, match="a hidden card was sent"):
        World(tmp_path, 1).run()


def test_the_audit_notices_a_claim_that_grants_a_running_hand(tmp_path, monkeypatch):
    recognise = Claims.recognise

    def pass_at_once(claims, visitor, former_keys):
        recognise(claims, visitor, former_keys)
        claims.pass_seats("playing")

    monkeypatch.setattr(Claims, "recognise", pass_at_once)
    with pytest.raises(AssertionError, match="a claim granted a running hand"):
        for seed in range(20):
            World(tmp_path / str(seed), seed).run()


def test_the_audit_notices_a_leaver_who_is_not_charged(tmp_path, monkeypatch):
    monkeypatch.setattr(Credits, "note_departure", lambda *_: None)
    with pytest.raises(AssertionError, match="breaks the four sentences"):
        for seed in range(20):
            World(tmp_path / str(seed), seed).run()


def test_a_record_that_is_asked_of_an_undone_match_is_only_refused(tmp_path):
    assert World(tmp_path, 256).run() > 0
