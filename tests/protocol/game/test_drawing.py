from eights_protocol.game.cards import DRAW
from eights_protocol.game.events import Drew, Reshuffled
from tests.protocol.game.positions import cards, legal, play, position


def test_a_draw_takes_the_top_card_and_the_turn_goes_on():
    hand = position("KS", "QS", stock="9C 5H")
    assert hand.play(DRAW) == ["9C"]
    assert (hand.held[0], hand.turn) == (cards("KS 9C"), 0)


def test_without_a_limit_you_draw_until_you_can_play():
    hand = play(position("KS", "QS", stock="9C TC 5H JC"), "draw draw")
    assert legal(hand) == {"draw"}
    assert legal(play(hand, "draw")) == {"5H"}


def test_you_cannot_draw_or_pass_with_a_playable_card():
    assert legal(position("5H KS", "QS", stock="9C")) == {"5H"}


def test_free_draw_allows_a_draw_with_a_playable_card():
    assert legal(position("5H KS", "QS", stock="9C", free_draw=True)) == {"5H", "draw"}


def test_at_the_limit_with_nothing_playable_you_pass():
    hand = position("KS", "QS", stock="9C TC JC", draw_limit=2)
    assert legal(play(hand, "draw draw")) == {"pass"}


def test_at_the_limit_a_playable_card_must_be_played():
    assert legal(play(position("KS", "QS", stock="5H TC", draw_limit=1), "draw")) == {"5H"}


def test_with_free_draw_the_limit_allows_a_pass_instead():
    hand = position("5H", "QS", stock="9C TC", draw_limit=1, free_draw=True)
    assert legal(play(hand, "draw")) == {"5H", "pass"}


def test_with_free_draw_an_empty_stock_allows_no_pass_before_the_limit():
    hand = position("5H", "QS", stock="9C", draw_limit=2, free_draw=True)
    assert legal(play(hand, "draw")) == {"5H"}


def test_the_limit_starts_afresh_each_turn():
    hand = position("KS", "QS", stock="9C TC JC", draw_limit=1)
    assert legal(play(hand, "draw pass draw pass")) == {"draw"}


def test_with_draw_one_an_unplayable_last_stock_card_moves_the_turn_on():
    hand = play(position("KS", "5H QS", stock="9C", draw_limit=1), "draw")
    assert legal(hand) == {"pass"}
    assert (play(hand, "pass").turn, legal(hand)) == (1, {"5H"})


def test_without_reshuffle_an_empty_stock_stays_empty():
    assert legal(position("KS", "QS", pile="9H 7H 4H")) == {"pass"}


def test_a_reshuffle_takes_every_discard_but_the_top_one():
    hand = play(position("KS", "QS", pile="9C 7C 4C 4H", reshuffle=True), "draw")
    assert (hand.pile, hand.held[0], hand.stock) == (["4H"], cards("KS 9C"), cards("4C 7C"))
    assert hand.events == [Reshuffled(3), Drew(0, 1)]


def test_the_reshuffle_waits_until_a_card_is_needed():
    hand = play(position("KS", "QS", pile="4C 4H", stock="5H", reshuffle=True), "draw 5H")
    assert (hand.stock, hand.pile) == ([], cards("4C 4H 5H"))


def test_a_lone_top_card_cannot_be_reshuffled():
    assert legal(position("KS", "QS", pile="4H", reshuffle=True)) == {"pass"}


def test_a_named_suit_outlives_a_reshuffle():
    hand = play(position("8S KS", "QS", pile="4D 4H", reshuffle=True), "8S:D draw")
    assert (hand.suit, legal(hand)) == ("D", {"4D"})
