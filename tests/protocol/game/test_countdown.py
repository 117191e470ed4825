from copy import deepcopy

from eights_protocol.game.events import WentDown, sheet_after
from eights_protocol.game.hand import MAX_MOVES
from tests.protocol.game.positions import cards, legal, play, rules, staged


def countdown(*held, level=3, stock="2C 9D", moves=""):
    return staged(*held, top="4H", stock=stock, moves=moves, preset="countdown", hand_size=level)


def test_everyone_starts_with_as_many_cards_as_their_level():
    assert (rules(preset="countdown").cards_dealt(2), countdown("5H", "KS").hand.levels) == (
        8,
        (3, 3),
    )


def test_the_wild_rank_is_the_levels_unless_wild_names_one():
    assert rules(preset="countdown").roles(1).wild == set(cards("AC AD AH AS"))
    assert rules(preset="countdown", wild="QS").roles(1).wild == {"QS"}


def test_going_out_draws_the_next_levels_cards_and_scores_at_once():
    match = countdown("5H", "KS")
    assert match.play("5H") == ["2C", "9D"]
    assert match.hand.events[-1] == WentDown(seat=0, level=2, count=2)
    assert (match.hand.levels, match.sheet.totals, match.hand.turn) == ((2, 3), (1, 0), 1)
    assert sheet_after(None, match.hand.events) == match.sheet


def test_each_seat_has_its_own_wild_rank():
    hand = countdown("5H", "6H 2S 3S KS", moves="5H").hand
    assert {move.card for move in hand.legal if move.wild} == {"3S"}
    assert {move.card for move in play(hand, "6H").legal if move.wild} == {"2C"}


def test_the_last_card_of_a_level_has_its_effect():
    assert countdown("2H", "KS", moves="2H").hand.debt == 2


def test_the_last_card_of_a_level_stays_wild():
    hand = countdown("3S", "KS KC", stock="3H 9D 7C", moves="3S:D draw pass").hand
    assert legal(hand) == {"9D!", "9D", "draw"}


def test_no_call_is_owed_for_a_new_hand_of_one_card():
    assert countdown("5H", "KS", level=2, moves="5H").hand.held[0] == ["2C"]


def test_going_out_at_level_one_wins_the_match_whatever_the_target():
    match = countdown("5H", "6H KS KC", level=2, stock="7H", moves="5H 6H 7H")
    assert (match.winners, match.sheet.totals) == ((0,), (2, 0))
    assert rules(preset="countdown", target=100).ends_at is None


def test_a_stopped_match_goes_to_whoever_has_gone_out_most():
    match = countdown("5H", "KS", moves="5H")
    match.stop()
    assert match.winners == (0,)


def test_a_blocked_hand_goes_by_level_and_not_by_cards():
    for held, winners in (("5H", (0,)), ("5H 9C KC", ())):
        match = countdown(held, "AS", stock="KD QD")
        match.hand.move_count = MAX_MOVES - 1
        assert (play(match, "5H").hand.blocked, match.hand.winners) == (True, winners)
        assert match.winners == (winners or (0, 1))


def test_a_copy_of_a_hand_plays_on_without_changing_it():
    hand = countdown("5H", "KS").hand
    assert (play(deepcopy(hand), "5H").levels, hand.levels) == ((2, 3), (3, 3))
