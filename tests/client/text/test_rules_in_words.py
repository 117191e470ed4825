import pytest

from eights_client.text.rules_in_words import explain_rules
from eights_protocol.game.options import read_rules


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
