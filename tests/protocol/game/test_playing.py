from tests.protocol.game.positions import legal, play, position, stacked_match


def test_a_card_must_have_the_suit_or_the_rank():
    assert legal(position("9H 4C 9C", "KS", pile="4H")) == {"9H", "4C"}


def test_play_goes_left_and_round():
    hand = position("5H KS", "6H QS", "7H JS")
    assert [play(hand, move).turn for move in ("5H", "6H", "7H")] == [1, 2, 0]


def test_matching_the_rank_changes_the_suit():
    assert legal(play(position("4C KS", "9C 9H"), "4C")) == {"9C"}


def test_an_eight_goes_on_anything_and_names_any_suit():
    assert legal(position("8S 9C", "KS")) == {"8S:C", "8S:D", "8S:H", "8S:S"}


def test_the_named_suit_counts_and_the_printed_one_does_not():
    assert legal(play(position("8S KS", "9S 9D 9H"), "8S:D")) == {"9D"}


def test_an_eight_goes_on_an_eight():
    assert play(position("8S KS", "8C 9C"), "8S:D 8C:H").suit == "H"


def test_a_named_suit_outlives_a_pass():
    assert legal(play(position("8S KS", "9C", "9S 9D"), "8S:D pass")) == {"9D"}


def test_a_named_suit_does_not_outlive_the_hand():
    match = play(stacked_match("8S KS 4H", "5D KS 4H", hand_size=1), "8S:D")
    match.deal()
    assert (match.hand.suit, legal(match.hand)) == ("H", {"draw"})


def test_an_eight_names_a_suit_even_as_the_last_card():
    hand = position("8S", "KS")
    assert legal(hand) == {"8S:C", "8S:D", "8S:H", "8S:S"}
    assert play(hand, "8S:H").winners == (0,)


def test_playing_the_last_card_ends_and_wins_the_hand():
    hand = play(position("5H KS", "6H"), "5H 6H")
    assert (hand.over, hand.winners, hand.blocked) == (True, (1,), False)
    assert hand.position().turn is None


def test_twin_cards_are_one_move_that_plays_one_of_them():
    hand = position("5H 5H", "KS", decks=2)
    assert hand.legal == ("5H",)
    assert play(hand, "5H").held[0] == ["5H"]
