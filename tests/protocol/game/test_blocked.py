from eights_protocol.game.cards import DRAW
from eights_protocol.game.hand import MAX_MOVES
from eights_protocol.game.score_sheet import hand_points
from tests.protocol.game.positions import play, position


def test_a_hand_is_blocked_when_everyone_in_a_row_is_stuck():
    hand = play(position("KS", "3C", "9D"), "pass pass")
    assert not hand.over
    assert play(hand, "pass").over
    assert hand.blocked


def test_a_play_starts_the_row_of_passes_again():
    hand = play(position("KS", "3C", "5H 9D"), "pass pass 5H pass pass")
    assert not hand.over
    assert play(hand, "pass").blocked


def test_whoever_has_just_drawn_the_last_card_counts_as_stuck():
    assert play(position("KS", "3C", stock="9D"), "draw pass pass").blocked


def test_a_pass_with_cards_left_to_draw_does_not_count():
    hand = position("KS", "3C", stock="9D TD JD", draw_limit=1)
    assert not play(hand, "draw pass draw pass draw pass").over
    assert play(hand, "pass").blocked


def test_a_pass_with_a_playable_card_does_not_count():
    hand = position("5H", "3C", stock="9D", draw_limit=1, free_draw=True)
    assert not play(hand, "draw pass pass").over


def test_a_pass_with_discards_to_reshuffle_does_not_count():
    hand = position("KS", "3C", pile="9S 4H", stock="9D", draw_limit=1, reshuffle=True)
    assert not play(hand, "draw pass draw pass").over


def test_two_thousand_moves_block_a_hand():
    hand = position("5H KS", "6H QS", pile="7H 4H", reshuffle=True, free_draw=True)
    moves = 0
    while not hand.over:
        may_play = len(hand.held[hand.turn]) > 2
        hand.play(hand.legal[0] if may_play else DRAW)
        moves += 1
    assert (moves, hand.blocked) == (2000, True)


def test_going_out_on_the_last_allowed_move_is_no_block():
    hand = position("5H", "3C")
    hand.move_count = MAX_MOVES - 1
    assert (play(hand, "5H").winners, hand.blocked) == ((0,), False)


def test_the_lowest_count_wins_a_blocked_hand():
    assert play(position("KS", "3C 2C AC", "9D"), "pass pass pass").winners == (1,)


def test_blocked_at_12_12_30_nobody_scores():
    hand = play(position("KS 2S", "9C 3C", "KD QD JD"), "pass pass pass")
    assert (hand.counts(), hand.blocked, hand.winners) == ((12, 12, 30), True, ())
    assert hand_points(hand.rules, hand.counts(), hand.winners, hand.blocked) == (0, 0, 0)


def test_a_tie_above_the_lowest_count_changes_nothing():
    assert play(position("KS", "KC", "9D"), "pass pass pass").winners == (2,)


def test_partners_win_a_blocked_hand_by_their_joint_count():
    hand = position("AS", "5C", "KS", "5D", partners=True)
    assert play(hand, "pass pass pass pass").winners == (1, 3)


def test_partnerships_with_equal_counts_win_nothing():
    hand = play(position("AS", "5C", "9S", "5D", partners=True), "pass pass pass pass")
    assert (hand.blocked, hand.winners) == (True, ())
