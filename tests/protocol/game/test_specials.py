import pytest

from eights_protocol.game.events import Drew, Reshuffled, Reversed, Skipped
from tests.protocol.game.positions import cards, legal, play, position, stacked_match

STOCK = "3C 5C 6C 7C 9C TC JC"


def special(*held, stock=STOCK, **options):
    return position(*held, stock=stock, specials=True, **options)


@pytest.mark.parametrize("card", ["2H", "QH", "AH"])
def test_specials_are_plain_cards_unless_turned_on(card):
    hand = play(position(f"{card} KS", "5H", "6H"), card)
    assert (hand.turn, hand.debt, hand.direction) == (1, 0, 1)


def test_a_two_leaves_the_next_player_only_a_two_or_a_draw():
    hand = play(special("2H KS", "2S 5H"), "2H")
    assert (hand.debt, legal(hand)) == (2, {"2S", "draw"})


def test_an_eight_is_refused_against_a_stack_of_twos():
    assert legal(play(special("2H 8S", "2S 5H"), "2H 2S")) == {"draw"}


def test_a_two_on_a_two_passes_on_the_debt_plus_two():
    hand = play(special("2H KS", "2S QS", "JS"), "2H 2S")
    assert (hand.turn, hand.debt) == (2, 4)


def test_a_draw_takes_the_whole_debt_despite_the_limit_and_ends_the_turn():
    hand = play(special("2H KS", "2S QS", "JS", draw_limit=1), "2H 2S draw")
    assert hand.held[2] == cards("JS 3C 5C 6C 7C")
    assert (hand.turn, hand.debt, legal(hand)) == (0, 0, {"KS"})


def test_six_owed_and_two_left_draws_two_and_clears_the_debt():
    hand = play(special("2H 2D KS", "2S QS", stock="3C 5C"), "2H 2S 2D draw")
    assert hand.events[-1] == Drew(1, 2, owed=6)
    assert (hand.held[1], hand.debt, hand.turn) == (cards("QS 3C 5C"), 0, 0)


def test_a_debt_is_drawn_even_from_an_empty_stock():
    hand = play(special("2H KS", "QS", stock=""), "2H")
    assert legal(hand) == {"draw"}
    assert (play(hand, "draw").debt, hand.held[1]) == (0, ["QS"])


def test_a_debt_is_drawn_across_a_reshuffle():
    hand = play(special("2H KS", "QS", stock="3C", pile="9H 4H", reshuffle=True), "2H draw")
    assert hand.held[1] == cards("QS 3C 9H")
    assert hand.events[-2:] == [Reshuffled(2), Drew(1, 2, owed=2)]


def test_a_queen_skips_the_next_player():
    hand = play(special("QH KS", "5H", "6H"), "QH")
    assert (hand.turn, hand.events[-1]) == (2, Skipped(1))


def test_an_ace_reverses_play_until_the_next_ace():
    hand = play(special("AH KS", "5H", "AS QS", "AD JS"), "AH")
    assert (hand.turn, hand.events[-1]) == (3, Reversed(-1))
    assert (play(hand, "AD").turn, hand.direction) == (0, 1)


def test_a_queen_skips_in_the_direction_of_play():
    assert play(special("AH KS", "5H", "6H", "QH JS"), "AH QH").turn == 1


@pytest.mark.parametrize("card", ["QH", "AH"])
def test_with_two_players_a_queen_or_an_ace_gives_a_new_turn(card):
    hand = play(special("KS", "5H", stock=f"{card} 3C", draw_limit=1), f"draw {card}")
    assert (hand.turn, legal(hand)) == (0, {"draw"})


@pytest.mark.parametrize("card", ["2H", "QH", "AH"])
def test_a_special_as_the_last_card_does_nothing(card):
    hand = play(special(card, "5H", "6H"), card)
    assert (hand.winners, hand.debt, hand.direction, hand.counts()) == ((0,), 0, 1, (0, 5, 6))


def test_each_hand_starts_leftwards_with_no_debt():
    first = "AH 2H 5H 2S KS QS 4H"
    match = stacked_match(first, "", players=3, dealer=2, hand_size=2, specials=True)
    play(match, "AH 5H 2H 2S")
    assert (match.hand.over, match.hand.direction, match.hand.debt) == (True, -1, 2)
    match.deal()
    assert (match.hand.direction, match.hand.debt) == (1, 0)
