"""What each release stored must open whole in every later one. Never rewrite the fixtures."""

import html
import io
import json
import shutil
import sqlite3
from contextlib import closing, redirect_stdout
from datetime import date, datetime, timedelta
from pathlib import Path

import msgspec
import pytest

from eights_bots.coach import effort, hand_review
from eights_cli.arguments import remembered_name
from eights_cli.main import main
from eights_cli.progress import kept_reviews
from eights_cli.progress.puzzles import Puzzle, due_puzzles
from eights_cli.progress.reviewed_matches import ReviewedMatch
from eights_cli.solo.saved_games import SoloPlayer
from eights_client.address import Address
from eights_client.data_folder import read_saved
from eights_client.net.known_keys import KnownKeys
from eights_protocol.game.record import read_record
from eights_protocol.game.rules.parsing import read_rules
from eights_protocol.game.rules.rule_file import read_rule_file
from eights_protocol.messages.replies import KeptRules, NamedRules
from eights_protocol.tls import ServerKey
from eights_server.storage.history import History
from eights_server.storage.store import Store
from eights_terminal.commands.returning import SOLO_FILE
from eights_terminal.preferences import LastGame, last_game, load_preferences
from tests.support.bots import TRUST_IF_NEEDED
from tests.support.processes import Served, eights
from tests.support.replays import replay
from tests.support.rig import Rig
from tests.support.stored_games import files_in

RELEASES = sorted((Path(__file__).parent / "fixtures").iterdir())
since_2_0, since_3_0 = (
    pytest.mark.parametrize("release", RELEASES[first:], ids=lambda path: path.name, indirect=True)
    for first in (1, 2)
)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, data):
    shutil.copytree(request.param / "data", data)
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def rig(release, data):
    rig = Rig(data)
    yield rig
    rig.store.close()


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


def test_its_live_table_goes_on(rig, expected):
    live = expected["live"]
    peer = rig.connect("Bo", token=live["token"])
    assert (peer.update["seq"], peer.update["hand"]) == (live["seq"], live["hand"])
    assert peer.update["view"].items() >= live["view"].items()
    assert peer.table["rules"].items() >= live["rules"].items()


def test_its_tokens_can_be_signed_out_from_a_new_device(rig, expected):
    first = expected["live"]["token"]
    peer = rig.connect("Bo", token=expected.get("linked_token", first))
    peer.do("link_code")
    rig.connect("Bo", link=peer.got("link_code")[0]["code"]).do("sign_out_others")
    rig.crash()
    errors = {rig.connect("Bo", token=token).error for token in (first, peer.token)}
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
def test_its_linked_device_has_the_seat(rig, expected):
    peer = rig.connect("Bo", token=expected["linked_token"])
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
    assert Path("results/progress.jsonl").read_bytes().count(b'"pair"') == progress.count(b'"pair"')
    assert json.loads(Path("results/results.json").read_bytes())["crosstable"] == ranking
    assert 'href="records/first.py-win.html"' in Path("results/index.html").read_text("utf-8")
    assert Path("results/records/first.py-win.html").is_file()


def cut_to(now, then):
    """`now` without the fields that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: cut_to(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(cut_to, now, then))
    return now


@since_3_0
def test_every_field_of_its_tables_and_results_is_read(release, data):
    uri = f"{(release / 'data/eights.db').as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        tables = database.execute("SELECT id, state FROM tables").fetchall()
        results = database.execute(
            "SELECT number, result FROM history JOIN matches ON id = match_id "
            "UNION SELECT number, result FROM solo_matches"
        ).fetchall()
    with closing(Store(data)) as store, closing(History(data)) as past:
        pairs = [(store.load_table(table)[0], text) for table, text in tables]
        pairs += [(past.match(number).result, text) for number, text in results]
    assert tables
    assert results
    for read, text in pairs:
        stored = json.loads(text)
        assert cut_to(json.loads(msgspec.json.encode(read)), stored) == stored


@since_3_0
def test_its_history_lists_exports_and_replays_every_match(release, expected):
    listed = json.loads(history("--json"))["matches"]
    for match in [*listed, *expected["matches"]]:
        match["finished_at"] = datetime.fromisoformat(match["finished_at"])  # In any time zone.
        del match["rules"]  # That title may be worded anew, and the record has the options.
    assert cut_to(listed, expected["matches"]) == expected["matches"]
    for match in expected["matches"]:
        number = match["number"]
        text = (release / ("record.json" if number == 1 else f"records/{number}.json")).read_bytes()
        saved, played = json.loads(text), replay(read_record(text))
        assert cut_to(json.loads(history("--export", str(number))), saved) == saved
        assert [*played.winners] == match["winners"]
        assert [*played.sheet.totals] == match["totals"]


@since_3_0
def test_its_merge_is_undone_with_both_names(release):
    assert main(["players", "split", "4"]) == 0
    rows = {row["name"]: (row["played"], row["won"]) for row in standings()}
    assert (rows["Cy"], rows["Cy (2)"]) == ((1, 1), (1, 0))


@since_3_0
def test_its_knockout_waits_for_the_answer_to_a_skip(rig, expected):
    live = expected["live"]
    bo = rig.connect("Bo", token=live["token"])
    assert bo.update["legal"] == live["legal"]
    assert cut_to(bo.events("dealt")[0]["scores"], live["scores"]) == live["scores"]
    bo.do("move", move="pass", seq=live["seq"])
    assert bo.events("passed")[-1]["skipped"]


@since_3_0
def test_its_table_still_explains_its_result(rig, expected):
    over = expected["over"]
    assert rig.connect("Flo", token=over["token"]).table.items() >= over["table"].items()


@since_3_0
def test_its_last_hand_is_played_out_with_its_line_its_claims_and_its_leaver(rig, expected):
    tokens, table = expected["last_hand"]["tokens"], expected["last_hand"]["table"]
    jo, *_ = [rig.connect(name, token=token, person=True) for name, token in tokens.items()]
    assert cut_to(jo.table, table) == table
    rig.play([jo])
    match = json.loads(history("--json"))["matches"][-1]
    assert (match["hands"], match["stop_reason"], match["stopped_by"]) == (3, "last_hand", "Jo")
    assert {"name": "Lu", "seat": 2, "outcome": "lost", "reason": "left"} in match["credits"]


@since_3_0
def test_whoever_has_said_that_they_are_someone_else_is_not_asked_again(rig, expected):
    assert not rig.connect("Ada", token=expected["not_ada_token"], person=True).got("are_you")
    assert rig.connect("Ada", person=True).got("are_you")[0]["name"] == "Ada"


@since_3_0
def test_its_devices_keep_their_kinds_their_new_name_and_their_sign_out(rig, expected):
    assert rig.connect("Bob", token=expected["signed_out_token"]).error == "signed_out"
    bo = rig.connect("Bob", token=expected["live"]["token"], person=True)
    assert bo.got("welcome")[0]["name"] == "Bo"
    bo.do("devices")
    devices = bo.got("devices")[0]["devices"]
    assert [device["kind"] for device in devices] == expected["devices"]
    assert None not in (devices[1]["linked_ago"], devices[1]["seen_ago"])


@since_3_0
def test_its_order_to_sign_out_is_carried_out_and_its_link_code_works(rig, expected):
    gus = expected["ordered_out"]
    assert rig.connect(gus["name"], token=gus["token"]).error == "signed_out"
    back = rig.connect("Guest", link=gus["link"])
    assert (back.got("welcome")[0]["name"], back.table["code"]) == (gus["name"], gus["table"])


@since_3_0
def test_its_server_has_a_hosts_last_and_kept_rules(rig, expected):
    bo = rig.connect("Bo", token=expected["linked_token"])
    bo.do("kept_rules")
    assert cut_to(bo.got("kept_rules")[0], expected["kept_rules"]) == expected["kept_rules"]


@since_3_0
def test_solo_play_has_its_last_game_and_kept_rules_and_knows_a_seeded_match(release, data):
    rules = read_rules({"preset": "tschau-sepp", "hands": 3})
    assert last_game(data) == LastGame(rules, ("hard", "easy"))
    assert read_saved(data / SOLO_FILE, KeptRules).named == (NamedRules("Sunday", rules),)
    [resume_file] = data.glob("solo/*/resume.json")
    assert read_saved(resume_file, SoloPlayer).is_seeded


@since_3_0
def test_its_solo_ratings_hold_beside_the_reviews_of_its_own_coach(expected, monkeypatch, capsys):
    monkeypatch.setattr(kept_reviews, "cores", lambda: 1)
    monkeypatch.setattr(effort, "FIRST_ROUND_STEPS", 200)
    monkeypatch.setattr(hand_review, "MOST_PLAYOUTS", 2)
    assert main(["progress", "--json"]) == 0
    matches = json.loads(capsys.readouterr().out)["matches"]
    assert {str(match["number"]): match["rating"] for match in matches} == expected["solo_ratings"]


@since_3_0
def test_its_missed_puzzle_is_due_first_and_its_solved_one_rests(data, expected):
    def puzzle(match, hand, move):  # A later coach may find other mistakes.
        reviewed = ReviewedMatch(None, read_record(history("--export", str(match))), None)
        return Puzzle(reviewed, hand, kept_reviews.Lesson(move, "other", 0))

    tried = expected["puzzles"]
    solved, missed = puzzle(*tried["solved"]), puzzle(*tried["missed"])
    unseen, day = puzzle(1, 1, 1), date.fromisoformat(tried["day"])
    puzzles = [solved, unseen, missed]
    assert due_puzzles(data, puzzles, day + timedelta(15)) == [missed, unseen]
    assert due_puzzles(data, puzzles, day + timedelta(16)) == [missed, unseen, solved]


@since_3_0
@pytest.mark.parametrize(("password", "is_kept"), [("sesame", True), ("another", False)])
def test_its_invitation_lasts_as_long_as_its_password(data, expected, password, is_kept):
    with Served(data, "--web", 0, "--password", password):
        invitation = json.loads((data / "invitation.json").read_bytes())
    assert (invitation["key"] == expected["invitation_key"]) == is_kept


@since_3_0
def test_its_rule_files_have_the_later_ways_to_play_and_score(release):
    knockout = {"scoring": "knockout", "target": 101, "hands": 5, "stacking": "rank"}
    chosen = {
        "knockout": {"preset": "black-jack", **knockout},
        "places": {"preset": "prsi", "scoring": "places", "answer_skip": True, "pack": 36},
        "wins": {"preset": "classic", "scoring": "wins", "target": 3, "hands": 5},
    }
    for name, options in chosen.items():
        rules = read_rules(read_rule_file((release / f"rules/{name}.toml").read_text("utf-8")))
        assert rules.as_options().items() >= options.items()


@since_3_0
def test_its_mixed_tournament_keeps_its_title_its_late_entry_and_every_match(release, monkeypatch):
    monkeypatch.setattr("eights_cli.commands.tournament.save_sample_pages", lambda *_: {})  # Slow.
    shutil.copytree(release / "tournament", ".", dirs_exist_ok=True)
    out, stored = Path("mixed"), release / "tournament/mixed"
    for name in "results.json", "matches.csv":
        (out / name).unlink()
    options = "--mixed", "--seats=3", "--set=scoring=places", "--matches=6", "--jobs=0"
    assert main(["tournament", "class", "easy", "--out=mixed", *options, *TRUST_IF_NEEDED]) == 0
    for name in "progress.jsonl", "matches.csv":
        assert (out / name).read_bytes() == (stored / name).read_bytes()
    now, then = (json.loads((folder / "results.json").read_bytes()) for folder in (out, stored))
    assert now["crosstable"] == then["crosstable"]
    assert {bot["name"] for bot in now["bots"]} == {"easy", "first.py", "late.py", "suited"}
    assert "Zoë's cup" in html.unescape((out / "index.html").read_text("utf-8"))
