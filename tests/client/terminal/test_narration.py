from dataclasses import replace

import pytest
from msgspec import structs

from eights_client.terminal.narration import Narrator
from eights_client.terminal.rulebook import explain_rules
from eights_client.text.ascii_fallback import Glyphs
from eights_protocol.game.options import read_rules
from eights_protocol.messages.replies import Chat
from tests.client.terminal.stage import Game, staged, table_of


def talk(game, *moves):
    narrator = Narrator()
    return [
        line.text
        for progress in map(game.play, moves)
        for line in narrator.narrate(game.scene(), progress, keeps_drawing=False)
        if line.text
    ]


def test_a_turn_is_one_line():
    game = Game("5C", "8C 2S 3S", "2D 3D", stock="9S 4H", turn=1)
    assert talk(game, "8C:H", "draw", "draw", "4H") == [
        "West plays 8♣ and names ♥",
        "North draws 2, plays 4♥",
    ]


def test_a_last_card_is_announced():
    assert talk(Game("5H 6C"), "5H") == ["You play 5♥ (last card!)"]


def test_specials_are_told():
    game = Game("QH 2H 5C 6C", "2C 5S 6S", "AH 5D 6D", stock="KD 3C JC", specials=True)
    assert talk(game, "QH", "AH", "draw", "draw", "draw", "pass", "2H", "draw") == [
        "You play Q♥",
        "West is skipped",
        "North plays A♥",
        "Play turns round and goes right",
        "West draws 3, passes",
        "You play 2♥",
        "North draws 0 of the 2 owed",
    ]


def test_the_cards_drawn_for_a_debt_are_named_to_their_drawer():
    game = Game("5C", "2H 5S 6S", stock="KD 3C", turn=1, specials=True)
    assert talk(game, "2H", "draw")[-1] == "You draw the 2 owed: K♦ 3♣"


def test_a_won_hand_shows_the_other_hands_and_the_hollywood_games_it_enters():
    assert talk(Game("5H", "8C KD", preset="hollywood", target=30), "5H") == [
        "You play 5♥",
        "You win hand 1, for 30 points in game 1.",
        "  West had 8♣ K♦ = 30",
        "You win game 1.",
    ]


def test_partners_win_together():
    game = Game("5C", "5H", "6C", "7C", turn=1, partners=True)
    assert "West and East win hand 1, for 11 points." in talk(game, "5H")


def test_a_blocked_tie_goes_to_nobody():
    assert "nobody wins it" in talk(Game("5C", "5S", stock=""), "pass", "pass")[2]


def test_a_hand_caught_up_at_once_is_told_as_it_happened():
    game = Game("5H 6H 7C", "9H 9D 9C")
    live = talk(game, "5H", "9H", "6H")
    whole = replace(game.progress, events=game.progress.history)
    lines = Narrator().narrate(game.scene(), whole, keeps_drawing=False)
    assert [line.text for line in lines[2:]] == live


async def test_a_player_named_you_is_not_mistaken_for_the_user():
    async with staged("7H", names=("Ada", "You"), turn=1) as stage:
        await stage.hear(Chat("You", 1, "Tom & <3"))
        await stage.others_play("9H")
    assert {'"You" (seat 2): Tom & <3', '"You" (seat 2) plays 9♥'} <= set(stage.told)


async def test_changes_to_rules_settings_and_seating_are_told():
    before = table_of(state="waiting")
    rules = read_rules({"specials": "on"})
    after = structs.replace(
        before, rules=rules, turn_clock=30, players=before.players[::-1], seat=1
    )
    async with staged("7H") as stage:
        await stage.hear(before, after)
    assert {
        "Rules changed: specials on.",
        "Settings changed: turn clock 30 s.",
        "New seating: 1 West, 2 You.",
    } <= set(stage.told)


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


def test_symbols_become_letters_only_where_they_cannot_be_encoded():
    text = "│10♦│ 8♠ names ♥ · Follow ♥ hearts, Zoë"
    assert Glyphs("utf-8").fit(text) == text
    assert Glyphs("ascii").fit(text) == "|10D| 8S names hearts | Follow hearts, Zo?"
    assert Glyphs("latin-1").fit(text) == "|10D| 8S names hearts · Follow hearts, Zoë"
