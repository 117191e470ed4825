"""`eights progress` and `eights practice`, which share their reviews."""

import json
import re
from datetime import date, timedelta
from shutil import copytree

import pytest

from eights_bots.coach import effort, hand_review
from eights_cli.main import main
from eights_cli.progress import kept_reviews
from eights_cli.progress.puzzles import all_puzzles, due_puzzles, note_try
from eights_cli.progress.reviewed_matches import costliest_kinds, error_rate, reviewed_matches
from eights_protocol.game.record import Mover
from eights_text.mistake_kinds import MISTAKE_KINDS
from tests.support.made_up_language import TAG, untranslated_in_terminal
from tests.support.paths import ROOT
from tests.support.processes import eights
from tests.support.stored_games import files_in, serving
from tests.terminal.pseudo_terminal import Terminal


@pytest.fixture
def played(data, monkeypatch):
    """Two matches of someone who always makes the first legal move."""
    monkeypatch.setattr(kept_reviews, "cores", lambda: 1)
    monkeypatch.setattr(effort, "FIRST_ROUND_STEPS", 200)
    monkeypatch.setattr(hand_review, "MOST_PLAYOUTS", 2)
    with serving(data / "solo" / "game") as rig:
        [ada] = rig.gather("Ada", bots=["easy"], rules={"hands": 2})
        rig.play([ada])
        ada.do("start")
        rig.play([ada])


def printed(capsys, *words):
    assert main(words) == 0
    return capsys.readouterr().out


def test_with_no_match_both_say_what_to_do_and_write_nothing(capsys, data):
    assert "Play one with `eights`" in printed(capsys, "progress")
    assert "Play one with `eights`" in printed(capsys, "practice")
    assert json.loads(printed(capsys, "progress", "--json")) == {"matches": []}
    assert not data.exists()


def test_reviews_are_made_once_and_shared_with_review(played, capsys, monkeypatch):
    first, second = json.loads(printed(capsys, "progress", "--json"))["matches"]
    assert list(first) == ["number", "rating", "error_rate"]
    assert (first["number"], second["number"]) == (1, 2)
    assert first["rating"] != 1000
    monkeypatch.delattr(hand_review, "judge_choices")
    review = json.loads(printed(capsys, "review", "2", "--player", "Ada", "--json"))
    assert review["players"][0]["error_rate"] == second["error_rate"]
    assert f"after 2 solo matches: {second['rating']}" in printed(capsys, "progress")


def test_a_damaged_cache_costs_nothing_and_nothing_else_is_written(played, capsys, data):
    stored = (data / "solo/game/eights.db").read_bytes()
    before = printed(capsys, "progress", "--json")
    path, content = next(iter(files_in(data / "reviews").items()))
    path.write_bytes(content[:20] + b"x" + content[21:])
    assert printed(capsys, "progress", "--json") == before
    assert (data / "solo/game/eights.db").read_bytes() == stored
    assert not (data / "eights.db").exists()


def test_another_coach_reviews_again_in_the_same_files(played, data, monkeypatch):
    reviewed_matches(data)
    before = files_in(data / "reviews")
    monkeypatch.setattr(kept_reviews, "_coach_mark", lambda: b"newer")
    reviewed_matches(data)
    after = files_in(data / "reviews")
    assert after.keys() == before.keys()
    assert all(content.startswith(b"newer") for content in after.values())


def test_a_stand_ins_moves_are_not_in_the_error_rate(played, data):
    matches, _ = reviewed_matches(data)
    assert error_rate(matches) > 0
    for hand in (hand for match in matches for hand in match.record.hands):
        hand.movers = [Mover(1, 0, "Ada", "stand_in")]
    assert error_rate(matches) == 0


def test_ctrl_c_keeps_the_hands_that_are_done(played, monkeypatch):
    reviewed = []

    def review(hand, *rest):
        reviewed.append(hand.number)
        if len(reviewed) == 2:
            raise KeyboardInterrupt
        return hand_review.review_seat(hand, *rest)

    monkeypatch.setattr(kept_reviews, "review_seat", review)
    assert [main(["progress"]), main(["progress"])] == [130, 0]
    assert reviewed == [1, 2, 2, 1, 2]


def test_the_costliest_kind_is_named_and_posed_first(played, capsys, data):
    matches, _ = reviewed_matches(data)
    kinds = list(costliest_kinds(matches))
    assert all(MISTAKE_KINDS[kind].name in printed(capsys, "progress") for kind in kinds[:2])
    assert [each.lesson.kind for each in all_puzzles(matches) if kinds][:1] == kinds[:1]


def test_the_plots_shrink_to_fit_a_terminal(played, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("LINES", "99")
    height = printed(capsys, "progress").count("\n")
    monkeypatch.setenv("LINES", str(height))
    assert printed(capsys, "progress").count("\n") < height


def test_it_is_all_translated(played, made_up, capsys, monkeypatch):
    monkeypatch.setenv("LANGUAGE", TAG)
    text = printed(capsys, "progress")
    assert not untranslated_in_terminal(text, "eights", "progress", "practice", "easy")
    text = eights("practice", typed="hint\nundo\nanswer\nskip\ndone\n").stdout
    assert not untranslated_in_terminal(text, "eights", "practice", "Ada", "West", "North", "East")


def test_a_missed_puzzle_comes_back_and_a_solved_one_rests_ever_longer(played, data):
    puzzles, today = all_puzzles(reviewed_matches(data)[0]), date(2030, 1, 1)

    def is_due(days):
        return puzzles[-1] in due_puzzles(data, puzzles, today + timedelta(days))

    note_try(data, puzzles[-1], today, is_solved=False)
    assert due_puzzles(data, puzzles, today)[0] == puzzles[-1]
    note_try(data, puzzles[-1], today, is_solved=True)
    assert (is_due(0), is_due(1)) == (False, True)
    note_try(data, puzzles[-1], today + timedelta(1), is_solved=True)
    assert (is_due(4), is_due(5)) == (False, True)


def test_a_sitting_poses_again_what_was_missed(played, data):
    count = min(10, len(all_puzzles(reviewed_matches(data)[0])))
    output = eights("practice", typed="answer\n" + "skip\n" * count).stdout
    assert re.search(rf"Puzzle 1 of {count}, from match \d\.\nHand \d, move", output)
    assert "Here is puzzle 1 again." in output
    assert "You solved 0 of 1 puzzle at the first try." in output
    assert [days for _, days in json.loads((data / "practice.json").read_text()).values()] == [0]


def test_the_toolbar_calls_it_a_puzzle(played):
    with Terminal("practice") as terminal:
        terminal.expect("puzzle 1 · done stops for now")


@pytest.mark.parametrize("release", ["1.0.0", "2.0.0"])
def test_what_a_release_stored_opens(release, capsys, data):
    copytree(ROOT / "tests" / "fixtures" / release / "data", data)
    assert list(json.loads(printed(capsys, "progress", "--json"))) == ["matches"]
