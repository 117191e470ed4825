import pytest

from eights_protocol.game.events import Skipped
from tests.protocol.game.positions import legal, play, position


def with_sets(held, players=2, **options):
    return position(held, *["2S 9C"] * (players - 1), sets=True, **options)


def test_a_card_may_begin_a_set_if_another_of_its_rank_is_held():
    assert with_sets("7H 7C 9H").legal == ("7H+", "7H", "9H")


def test_a_set_goes_on_with_that_rank_in_any_suit_and_nothing_else():
    hand = play(with_sets("7H 7C 7S 9H 8S", free_draw=True, stock="3C"), "7H+")
    assert (hand.turn, legal(hand)) == (0, {"7C", "7C+", "7S", "7S+"})
    assert hand.position().in_set


def test_a_wild_card_neither_begins_nor_continues_a_set():
    assert not any(move.more for move in with_sets("7H 7C 9H", wild="7C").legal)


def test_pickups_add_up_and_may_answer_a_debt():
    hand = position("2H 9C", "2C 2D 9D", "KS", sets=True, specials=True)
    assert (play(hand, "2H 2C+ 2D").debt, hand.turn) == (6, 2)


@pytest.mark.parametrize(("players", "skipped", "turn"), [(5, [1, 2, 3], 4), (3, [1, 2], 0)])
def test_each_skip_passes_over_one_more_player_but_never_the_one_who_played(players, skipped, turn):
    hand = play(with_sets("QH QC QS 9C", players, specials=True), "QH+ QC+ QS")
    assert (hand.events[3:], hand.turn) == ([Skipped(seat) for seat in skipped], turn)


def test_two_reverses_cancel():
    hand = play(with_sets("AH AC 9C", 3, specials=True), "AH+ AC")
    assert (hand.direction, hand.turn) == (1, 1)


@pytest.mark.parametrize("effect", ["skip", "again"])
def test_a_debt_makes_the_other_effects_lapse(effect):
    hand = play(with_sets("QH QS 9C", 3, pickup="QS=5", **{effect: "Q"}), "QH+ QS")
    assert (hand.debt, hand.turn) == (5, 1)


def test_again_beats_a_skip():
    assert play(with_sets("QH QS 9C", 3, again="QH", skip="Q"), "QH+ QS").turn == 0
