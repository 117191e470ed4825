"""What each release stored must open whole in every later one. Never rewrite the fixtures."""

import io
import json
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from eights_cli.arguments import remembered_name
from eights_cli.main import main
from eights_client.address import Address
from eights_client.net.known_keys import KnownKeys
from eights_protocol.game.record import read_record
from eights_protocol.tls import ServerKey
from eights_server.storage.store import Store
from eights_terminal.preferences import load_preferences
from tests.support.bots import TRUST_IF_NEEDED
from tests.support.processes import Served, eights
from tests.support.replays import replay
from tests.support.rig import Rig
from tests.support.stored_games import files_in

RELEASES = sorted((Path(__file__).parent / "fixtures").iterdir())
since_2_0 = pytest.mark.parametrize(
    "release", RELEASES[1:], ids=lambda folder: folder.name, indirect=True
)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, data):
    shutil.copytree(request.param / "data", data)
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text(encoding="utf-8"))


def test_its_record_and_its_finished_match_replay_to_the_same_result(release, expected):
    saved = (release / "record.json").read_text(encoding="utf-8")
    exported = history("--export", "1")
    from_file, from_database = (replay(read_record(text)) for text in (saved, exported))
    assert from_file == from_database
    assert list(from_file.winners) == expected["winners"]
    assert list(from_file.sheet.totals) == expected["totals"]


def test_commands_that_only_read_change_nothing_and_show_a_finished_solo_match(
    release, data, capsys
):
    shutil.copytree(data, data / "solo/finished", ignore=shutil.ignore_patterns("solo"))
    before = files_in(data)
    assert main(["history", "--json"]) == 0
    matches = json.loads(capsys.readouterr().out)["matches"]
    [*_, solo] = (str(match["number"]) for match in matches if match["table"] == "solo")
    for command in ["replay", solo], ["players"], ["backup", "copy.db"]:
        assert main(command) == 0
    assert main(["review", solo, "--player", "nobody"]) == 1  # Read, but not judged.
    assert "no player is called" in capsys.readouterr().err
    assert files_in(data) == before

    Store(data).close()
    shutil.rmtree(data / "solo")
    assert main(["history", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["matches"] == matches


def test_its_live_table_goes_on(data, expected):
    live, rig = expected["live"], Rig(data)
    peer = rig.connect("Bo", token=live["token"])
    rig.store.close()
    assert (peer.update["seq"], peer.update["hand"]) == (live["seq"], live["hand"])
    assert peer.update["view"].items() >= live["view"].items()
    assert peer.table["rules"].items() >= live["rules"].items()


def test_its_tokens_can_be_signed_out_from_a_new_device(data, expected):
    first, rig = expected["live"]["token"], Rig(data)
    peer = rig.connect("Bo", token=expected.get("linked_token", first))
    peer.do("link_code")
    rig.connect("Bo", link=peer.got("link_code")[0]["code"]).do("sign_out_others")
    rig.crash()
    errors = {rig.connect("Bo", token=token).error for token in (first, peer.token)}
    rig.store.close()
    assert errors == {"signed_out"}


def test_its_solo_match_resumes(expected):
    assert expected["solo_hand"] in eights("play", "--resume").stdout


def test_its_saved_seat_resumes(data, expected):
    with Served(data) as served:
        eights("join", served.address)
        served.expect(f"{expected['saved_seat']} is back")


def test_its_finished_match_keeps_its_place_in_the_standings(release, expected):
    names = json.loads((release / "record.json").read_text(encoding="utf-8"))["players"]
    listed = json.loads(history("--json"))
    rows = {row["name"]: (row["played"], row["won"]) for row in listed["standings"]}
    people = [seat for seat, level in enumerate(listed["matches"][0]["bots"]) if not level]
    assert people
    for seat in people:
        assert rows[names[seat]] == (1, seat in expected["winners"])


def history(*options):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
        assert main(["history", *options]) == 0
    return output.buffer.getvalue().decode()


def standings():
    return json.loads(history("--json"))["standings"]


@since_2_0
def test_its_record_says_who_played_each_seat(release):
    saved = read_record((release / "record.json").read_text(encoding="utf-8"))
    exported = read_record(history("--export", "1"))
    assert saved.hands[0].movers == exported.hands[0].movers != []


@since_2_0
def test_its_ratings_merges_and_names_hold_also_when_they_are_rebuilt(expected):
    assert standings() == expected["standings"]
    assert main(["players", "rebuild"]) == 0
    assert standings() == expected["standings"]


@since_2_0
def test_its_linked_device_has_the_seat(data, expected):
    rig = Rig(data)
    peer = rig.connect("Bo", token=expected["linked_token"])
    rig.store.close()
    assert peer.update["hand"] == expected["live"]["hand"]


@since_2_0
def test_its_server_keeps_its_key_and_its_client_notices_another(data, expected):
    with Served(data) as served:
        assert served.fingerprint == expected["fingerprint"]
    [server_id] = (folder.name for folder in (data / "seats").iterdir())
    known, place = KnownKeys(data), Address.parse(f"127.0.0.1:{expected['port']}")
    assert not known.change(place, ServerKey(server_id, expected["fingerprint"]))
    assert known.change(place, ServerKey(server_id, "another")).is_known_server
    assert known.change(place, ServerKey("0" * 32, "another"))


@since_2_0
def test_its_bot_is_the_same_player(release, data, expected):
    script, name = release / "tournament" / "entries" / "first.py", expected["bot"]
    options = "--name", name, "--bots", "easy", "--rules", "deckhand"
    with Served(data) as served:
        eights("bot", shutil.copy(script, "."), served.address, *options)
    assert [row["played"] for row in standings() if name in row["name"]] == [2]


@since_2_0
def test_its_invitation_name_and_preferences_are_remembered(data, expected):
    assert expected["invitation_key"] in eights("invite").stdout
    assert remembered_name(data) == expected["name"]
    for name, value in expected["preferences"].items():
        assert getattr(load_preferences(data), name) == value


@since_2_0
def test_its_rule_file_gives_the_same_rules(release):
    from_file = eights("play", "--seed", 1, "--rules", release / "rules.toml").stdout
    typed = eights("play", "--seed", 1, "--rules", "switch", "--set", "jokers=2", "--set", "wild=J")
    assert from_file == typed.stdout
    assert "Jacks and jokers are wild" in from_file


@since_2_0
def test_its_tournament_carries_on_without_playing_anything_again(release):
    shutil.copytree(release / "tournament", ".", dirs_exist_ok=True)
    progress = Path("results/progress.jsonl").read_bytes()
    ranking = json.loads(Path("results/results.json").read_bytes())["crosstable"]
    options = "--out", "results", "--rules", "deckhand", "--matches", 10, "--jobs", 0
    assert eights("tournament", "entries", "easy", *options, *TRUST_IF_NEEDED).returncode == 0
    assert Path("results/progress.jsonl").read_bytes() == progress
    assert json.loads(Path("results/results.json").read_bytes())["crosstable"] == ranking
    assert 'href="records/first.py-win.html"' in Path("results/index.html").read_text("utf-8")
    assert Path("results/records/first.py-win.html").is_file()
