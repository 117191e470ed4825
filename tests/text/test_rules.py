import pytest

from eights_protocol.game.rules.parsing import read_rules
from eights_text.match_ending import how_the_match_ends
from eights_text.rules import explain_rules, rule_changes


@pytest.mark.parametrize(
    "change",
    [
        *({name: "on"} for name in ("reshuffle", "specials", "partners")),
        *({name: 2} for name in ("hand_size", "decks", "draw_limit", "target", "games")),
        {"free_draw": "off"},
        {"values": "classic"},
        {"scoring": "penalty"},
        {"blocked": "difference"},
        {"match_winner": "points"},
    ],
)
def test_every_option_shows_in_the_rules_sentences(change):
    rules = read_rules({"preset": "hollywood"})
    assert explain_rules(read_rules(change, rules), 4) != explain_rules(rules, 4)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("pack", 32), ("jokers", 1), ("wild", "none"), ("pickup", "QS=5"), ("skip", "sevens")),
        *(("reverse", "none"), ("again", "kings"), ("stacking", "any"), ("after_draw", "choose")),
        *(("sets", True), ("last_card_call", 1), ("plain_finish", True), ("wild_on_wild", False)),
        *(("starter_acts", True), ("card_values", "KH=4"), ("scoring", "countdown")),
        *(("pack", 36), ("hands", 5), ("cancel", "kings"), ("answer_skip", True), ("runs", True)),
        *(("scoring", "wins"), ("scoring", "places"), ("scoring", "knockout")),
    ],
)
def test_every_house_rule_shows_in_the_rules_sentences(name, value):
    rules = read_rules({"specials": True, "reshuffle": True})
    assert explain_rules(read_rules({name: value}, rules), 4) != explain_rules(rules, 4)


def test_only_what_differs_from_the_plain_game_is_called_a_difference():
    assert rule_changes(read_rules({}), read_rules({}), 3) == []
    assert rule_changes(
        read_rules({}), read_rules({"pickup": "QS=5", "starter_acts": True}), 3
    ) == [
        "The queen of spades picks up 5.",
        "The next player picks up, or adds a pickup card that fits and passes it on.",
        "The card turned up first has its effect.",
    ]


def test_no_court_cards_are_spoken_of_when_all_have_been_named():
    assert not any("court" in text for text in explain_rules(read_rules({"preset": "mau-mau"}), 2))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"hands": 5}, "The match ends after 5 hands, and the highest score wins."),
        ({"scoring": "wins", "target": 3}, "The first to win 3 hands takes the match."),
        ({"scoring": "knockout"}, "Whoever reaches 100 is out, and the last player left wins"),
    ],
)
def test_each_ending_has_its_own_sentence(options, said):
    assert how_the_match_ends(read_rules(options)).startswith(said)
