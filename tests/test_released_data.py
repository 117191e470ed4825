"""What each release stored must open whole in every later one. Never rewrite the fixtures."""

import json
import shutil
from pathlib import Path

import pytest

from eights_protocol.game.record import read_record
from eights_protocol.game.replay import replay
from tests.support.processes import Served, eights
from tests.support.rig import Rig

RELEASES = sorted((Path(__file__).parent / "fixtures").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, data):
    shutil.copytree(request.param / "data", data)
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text(encoding="utf-8"))


def test_its_record_and_its_finished_match_replay_to_the_same_result(release, expected):
    saved = (release / "record.json").read_text(encoding="utf-8")
    exported = eights("history", "--export", 1).stdout
    from_file, from_database = (replay(read_record(text)) for text in (saved, exported))
    assert from_file == from_database
    assert list(from_file.winners) == expected["winners"]
    assert list(from_file.sheet.totals) == expected["totals"]


def test_its_live_table_goes_on(data, expected):
    live, rig = expected["live"], Rig(data)
    peer = rig.connect("Bo", token=live["token"])
    rig.store.close()
    assert (peer.update["seq"], peer.update["hand"]) == (live["seq"], live["hand"])
    assert peer.update["view"].items() >= live["view"].items()
    assert peer.table["rules"].items() >= live["rules"].items()


def test_its_solo_match_resumes(expected):
    assert expected["solo_hand"] in eights("play", "--resume").stdout


def test_its_saved_seat_resumes(data, expected):
    with Served(data) as served:
        eights("join", served.address)
        served.expect(f"{expected['saved_seat']} is back")


def test_its_finished_match_keeps_its_place_in_the_standings(release, expected):
    names = json.loads((release / "record.json").read_text(encoding="utf-8"))["players"]
    history = json.loads(eights("history", "--json").stdout)
    rows = {row["name"]: (row["played"], row["won"]) for row in history["standings"]}
    people = [seat for seat, level in enumerate(history["matches"][0]["bots"]) if not level]
    assert people
    for seat in people:
        assert rows[names[seat]] == (1, seat in expected["winners"])
