import pytest

from tests.protocol.game.positions import rules, sheet_after

A, B = 0, 1
THREE = rules(preset="hollywood")
ENDLESS = rules(preset="hollywood", games="endless")


def columns(sheet):
    return {game.number: game.scores for game in sheet.games}


def running(sheet):
    return [game.number for game in sheet.running]


@pytest.mark.parametrize(("games", "at_once"), [(1, 1), (2, 2), (3, 3), (7, 3), (None, 3)])
def test_three_games_run_at_once_or_fewer_in_a_shorter_match(games, at_once):
    assert len(sheet_after(rules(preset="hollywood", games=games)).running) == at_once


def test_a_first_win_enters_the_oldest_running_game():
    assert columns(sheet_after(THREE, (A, 10))) == {1: (10, 0), 2: (0, 0), 3: (0, 0)}
    assert columns(sheet_after(THREE, (A, 100), (B, 10))) == {1: (100, 0), 2: (0, 10), 3: (0, 0)}


def test_a_second_win_reaches_one_game_further():
    assert columns(sheet_after(THREE, (A, 10), (A, 5))) == {1: (15, 0), 2: (5, 0), 3: (0, 0)}


def test_a_second_win_reaches_from_where_the_first_was_entered():
    assert sheet_after(ENDLESS, (A, 100), (B, 10)).next_win_enters(B) == (2, 3)


def test_a_second_win_skips_a_game_that_is_over():
    assert sheet_after(ENDLESS, (B, 10), (A, 100)).next_win_enters(B) == (2,)


def test_a_second_win_whose_games_are_all_over_enters_the_oldest_running():
    assert sheet_after(ENDLESS, (B, 10), (A, 100), (A, 100)).next_win_enters(B) == (3,)


def test_third_and_later_wins_enter_every_running_game():
    sheet = sheet_after(THREE, (A, 1), (A, 2), (A, 10), (A, 20))
    assert columns(sheet) == {1: (33, 0), 2: (32, 0), 3: (30, 0)}


def test_five_hands_of_an_endless_match_line_by_line():
    wins = [(A, 40), (A, 65), (B, 30), (A, 20), (B, 25)]
    assert [columns(sheet_after(ENDLESS, *wins[:hands])) for hands in range(1, 6)] == [
        {1: (40, 0), 2: (0, 0), 3: (0, 0)},
        {1: (105, 0), 2: (65, 0), 3: (0, 0), 4: (0, 0)},
        {1: (105, 0), 2: (65, 30), 3: (0, 0), 4: (0, 0)},
        {1: (105, 0), 2: (85, 30), 3: (20, 0), 4: (20, 0)},
        {1: (105, 0), 2: (85, 55), 3: (20, 25), 4: (20, 0)},
    ]


def test_a_hand_that_nobody_wins_changes_nothing():
    sheet = sheet_after(THREE, (A, 10))
    assert sheet.after_hand(THREE, (), (0, 0)) == sheet


def test_one_hand_can_end_several_games_and_each_opens_an_empty_one():
    sheet = sheet_after(ENDLESS, (A, 1), (A, 1), (A, 100))
    assert (running(sheet), sheet.games_won) == ([4, 5, 6], (3, 0))
    assert {game.scores for game in sheet.running} == {(0, 0)}


def test_no_game_opens_past_the_number_in_the_match():
    four = rules(preset="hollywood", games=4)
    assert running(sheet_after(four, (A, 1), (A, 1), (A, 100))) == [4]
    assert running(sheet_after(four, (A, 1), (A, 1), (A, 100), (B, 100))) == []


def test_the_match_goes_to_the_most_games():
    sheet = sheet_after(THREE, (B, 500), (A, 100), (A, 100))
    assert (running(sheet), sheet.leaders(THREE)) == ([], (A,))


def test_points_over_all_games_break_a_tie():
    two = rules(preset="hollywood", games=2)
    assert sheet_after(two, (A, 100), (B, 101)).leaders(two) == (B,)
    assert sheet_after(two, (A, 100), (B, 100)).leaders(two) == (A, B)


def test_the_match_can_go_to_points_alone():
    by_points = rules(preset="hollywood", match_winner="points")
    assert sheet_after(by_points, (B, 500), (A, 100), (A, 100)).leaders(by_points) == (B,)


def test_partners_count_their_wins_together():
    pairs = rules(preset="hollywood", partners=True)
    sheet = sheet_after(pairs, (0, 10), (2, 5), players=4)
    assert columns(sheet) == {1: (15, 0, 15, 0), 2: (5, 0, 5, 0), 3: (0, 0, 0, 0)}


def test_an_endless_sheet_stays_small_and_keeps_its_totals():
    sheet = sheet_after(ENDLESS, *[(A, 100)] * 50)
    assert len(sheet.games) == 6
    assert (sheet.games_won, sheet.totals) == ((1 + 1 + 48 * 3, 0), (14_600, 0))
