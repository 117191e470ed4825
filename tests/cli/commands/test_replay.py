import io
import json
import re
from pathlib import Path

import pytest

from eights_cli.main import main
from tests.protocol.game.positions import random_match, short_hand, written_hand, written_match


def saved(written, name="match.json"):
    Path(name).write_text(json.dumps(written))
    return name


@pytest.fixture
def account(capsys):
    def tell(written):
        assert main(["replay", saved(written)]) == 0
        return capsys.readouterr().out

    return tell


def test_json_is_one_line_for_each_file_in_order(capsys):
    files = saved(written_match(short_hand()), "a"), saved(written_match(short_hand("7C")), "b")
    assert main(["replay", files[0], "--json", files[1]]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert first["games"] == [{"scores": [14, 0], "winners": []}]
    turn = {"seat": 0, "legal": ["7C", "8H:C", "8H:D", "8H:H", "8H:S"], "move": "7C"}
    assert second == {
        "hands": [{"turns": [turn], "winners": [], "blocked": False, "counts": [50, 14]}],
        "games": [{"scores": [0, 0], "winners": []}],
        "winners": [],
    }


def test_a_faulty_file_is_named_and_the_others_still_run(capsys):
    bad = saved(written_match(short_hand("7C pass")), "bad.json")
    assert main(["replay", "--json", bad, "gone.json", saved(written_match(short_hand()))]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["hands"][0]["winners"] == [0]
    assert err.splitlines() == [
        "eights: bad.json: hand 1, move 2: you can't pass while you can still draw",
        "eights: gone.json: No such file or directory",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"{", "not a match record"),
        (b"\xff\xfe{\x00", "not UTF-8"),
        (b" " * 101, "larger than"),
    ],
)
def test_a_file_that_is_no_record_is_refused_with_the_cause(content, cause, capsys, monkeypatch):
    monkeypatch.setattr("eights_cli.commands.replay.MAX_RECORD_BYTES", 100)
    Path("odd.json").write_bytes(content)
    assert main(["replay", "odd.json"]) == 1
    assert capsys.readouterr().err.startswith(f"eights: odd.json: {cause}")


def test_a_record_saved_on_windows_is_read(capsys):
    text = json.dumps(written_match(short_hand(), players=["Zoë", "Bo"]), ensure_ascii=False)
    Path("match.json").write_text(text + "\n", encoding="utf-8-sig", newline="\r\n")
    assert main(["replay", "match.json"]) == 0
    assert "Zoë goes out" in capsys.readouterr().out


def test_specials_are_told_with_their_effects(account):
    hand = written_hand("AH 5C QH 2H 6C 7C 4H 9D TD", "AH QH 2H")
    told = account(written_match(hand, players=["Ann", "Bo", "Cy"], specials=True))
    assert "1  Ann plays A♥, reversing play\n     2  Cy plays Q♥, skipping Bo\n" in told
    hand = written_hand("2H 5C KS 6C 4H 9D TD", "2H draw draw")
    told = account(written_match(hand, specials=True))
    assert "2  Bo owes 2 and draws 9♦ 10♦\n     3  Ann draws A♣\n" in told


def test_a_turn_is_one_line_with_its_draws_reshuffle_and_pass(account):
    hand = written_hand("7C KD 8H 4S 9C", "7C" + " draw" * 48 + " pass", "9C")
    told = account(written_match(hand, reshuffle=True, free_draw=True, draw_limit=48))
    assert re.search("2  Bo draws A♣ 2♣ .* K♠, reshuffles the discards, draws 9♣, passes\n", told)


def test_the_hollywood_sheet_shows_its_games_side_by_side(account):
    told = account(written_match(*[short_hand()] * 3, scoring="hollywood", target=20))
    assert "That is worth 14 to Ann, in games 1-2.\n" in told
    assert "Game 1 goes to Ann.\n" in told
    assert told.endswith(
        "Score sheet\n"
        "       Game 1  Game 2  Game 3  Total  Won\n"
        "  Ann      28*     14       0     42    1\n"
        "  Bo       14       0       0     14    0\n"
        "  * won that game\n"
        "\n"
        "The match is unfinished.\n"
    )


def test_a_long_sheet_goes_on_below(account):
    told = account(written_match(*[short_hand()] * 6, scoring="hollywood", target=1, games=None))
    sheet = told.partition("Score sheet")[2]
    assert re.findall(r"Game (\d+)", sheet) == [str(number) for number in range(1, 14)]
    assert max(map(len, sheet.splitlines())) < 80


def test_partners_have_one_row_and_win_together(account):
    hand = written_hand("5H KS QS JS 4H", "5H")
    told = account(written_match(hand, players="ABCD", partners=True, hand_size=1, target=None))
    assert "Players: A and C against B and D\n" in told
    assert told.endswith("  A and C     20\n  B and D      0\n\nA and C win the match.\n")


def test_a_stopped_match_says_so(account):
    told = account(written_match(short_hand("7C")) | {"stopped": True})
    assert "The hand is unfinished and is not scored." in told
    assert told.endswith("The host stopped the match. Ann and Bo share the match.\n")


def test_names_stay_text(account):
    told = account(written_match(short_hand(), players=["Tom & <3", "\x1b[2J\u202eBo\r\nb"]))
    assert "Players: Tom & <3, [2JBo b\n" in told
    assert told.replace("\n", "").isprintable()


def test_players_with_one_name_or_none_are_told_apart(account):
    told = account(written_match(players=["Ann", "Ann\x07", ""]))
    assert "Players: Ann (seat 1), Ann (seat 2), Player\n" in told


def test_wide_names_line_up(account):
    told = account(written_match(short_hand(), players=["太郎", "Bo"]))
    assert "  太郎     14\n  Bo        0\n" in told


def test_suits_are_letters_where_there_are_no_symbols(monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr("sys.stdout", output)
    monkeypatch.setattr("sys.stderr", output)
    good, bad = written_match(short_hand()), written_match(short_hand("7C KD"))
    assert main(["replay", saved(good, "good"), saved(bad, "bad")]) == 1
    told = output.buffer.getvalue().decode("ascii")
    assert "Ann plays 8H and names spades" in told
    assert "KD is neither a club nor a 7" in told
    assert "?" not in told


@pytest.mark.parametrize("seed", range(20))
def test_any_match_is_told_with_every_play_and_every_ending(seed, account):
    _, record = random_match(seed)
    told = account(json.loads(record.to_json()))
    moves = [move for hand in record.hands for move in hand.moves]
    assert told.count(" passes") == moves.count("pass")
    assert told.count(" plays ") == len(moves) - moves.count("pass") - moves.count("draw")
    assert told.count(" goes out.") + told.count(" is blocked") == len(record.hands)
