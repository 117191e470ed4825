from eights_protocol.game.cards import JOKER, Card
from tests.protocol.game.positions import cards, legal, play, position, rules, stacked_match


def test_the_cards_that_wild_names_replace_the_eights():
    assert legal(position("JS 8S 8H", "KS", wild="J")) == {"JS:C", "JS:D", "JS:H", "JS:S", "8H"}


def test_a_joker_is_wild_even_if_nothing_else_is():
    assert rules(wild="none", jokers=1).roles().wild == {JOKER}


def test_the_rank_of_a_card_played_wild_cannot_be_matched():
    assert legal(play(position("QS KS", "QH 9D", wild="QS"), "QS:D")) == {"9D"}


def test_wild_on_wild_off_bars_even_a_wild_card_of_the_named_suit():
    assert legal(play(position("8S KS", "8C 9C", wild_on_wild=False), "8S:C")) == {"9C"}


def test_a_wild_starter_is_buried_and_a_plain_eight_is_not():
    assert stacked_match("2C 3C JH 8H", hand_size=1, wild="J").hand.pile == ["8H"]


def test_the_short_pack_runs_from_seven_to_ace_and_doubles_from_five_players():
    short = rules(pack=32, jokers=1)
    assert {card.rank for card in short.deck(4)} == set("789TJQKAX")
    assert (len(short.deck(4)), len(short.deck(5))) == (33, 66)


def test_the_value_of_an_eight_goes_to_the_wild_cards():
    points = rules(wild="A QS", jokers=1).points
    assert [points[card] for card in cards("AH QS XX QH 8H")] == [50, 50, 50, 10, 8]


def test_card_values_override_all_others_and_a_card_beats_its_rank():
    points = rules(card_values="8=0, 8S=7").points
    assert (points[Card("8H")], points[Card("8S")]) == (0, 7)
