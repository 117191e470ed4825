from dataclasses import replace

import pytest
from msgspec import structs

from eights_client.terminal.board import draw_board
from eights_client.terminal.sheet import draw_sheet
from eights_client.terminal.toolbar import toolbar_text
from eights_client.text.widths import cells, wrap
from eights_protocol.game.cards import DECK, Card
from tests.client.terminal.stage import Game

EXAMPLE = ("QH 2C 8S 4C TD", "2D 3D 5D", "2S 3S 4S 5S 6S 7S", "KC")


def texts(lines):
    return [line.text for line in lines]


def after_wins(game, *wins):
    sheet = game.progress.scores
    for seat, points in wins:
        gains = [points * (each == seat) for each in range(len(game.table.players))]
        sheet = sheet.after_hand(game.table.rules, (seat,), gains)
    return game.scene(progress=replace(game.progress, scores=sheet))


def test_playable_cards_are_raised_and_numbered():
    assert texts(draw_board(Game(*EXAMPLE).scene(), 79, 24)) == [
        "",
        "  Pile ╭───╮   Stock 3    West 3 · North 6 · East 1 (last card!)",
        "       │ 4♥│",
        "       ╰───╯",
        "       ╭───╮       ╭───╮ ╭───╮",
        " ╭───╮ │ 4♣│ ╭───╮ │ Q♥│ │ 8♠│",
        " │ 2♣│ ╰───╯ │10♦│ ╰───╯ ╰───╯",
        " ╰───╯   1   ╰───╯   2     3",
        "  Type a card or its number.",
    ]


def test_the_named_suit_the_debt_and_whose_turn_it_is_are_in_words():
    game = Game("8S 5C", "2D 5D", "5S 6S", specials=True)
    game.play("8S:D")
    board = "\n".join(texts(draw_board(game.scene(), 79, 24)))
    assert "Follow ♦ diamonds" in board
    assert "▸West 2" in board
    game.play("2D")
    assert "North owes 2" in "\n".join(texts(draw_board(game.scene(), 79, 24)))


@pytest.mark.parametrize("width", [39, 59, 79])
def test_thirty_cards_fit_a_small_window(width):
    scene = Game(" ".join(DECK[10:40]), *EXAMPLE[1:]).scene()
    lines = texts(draw_board(scene, width, 18))
    assert max(map(cells, lines)) <= width
    assert len(lines) <= 18
    assert all(card.label in "".join(lines) for card in scene.hand)
    assert str(len(scene.playable)) in lines[-2].split()


def test_eight_long_names_in_any_script_fit_forty_columns():
    names = [f"{seat}{'桜' * 31}" for seat in range(8)]
    scene = Game(*["8S 5C"] * 8, names=names, preset="hollywood").scene(picking=Card("8S"))
    lines = texts(draw_board(scene, 39, 24) + draw_sheet(scene, scene.progress, 37)[:-1])
    assert max(map(cells, [*lines, toolbar_text(scene, 39, 0)])) <= 39


def test_the_hollywood_sheet_shows_which_games_are_over_and_which_the_next_win_enters():
    game = Game("5C", preset="hollywood", games="endless")
    scene = after_wins(game, (1, 40), (1, 65), (0, 30))
    assert texts(draw_sheet(scene, scene.progress, 77)) == [
        "Game    1    2    3    4  Won  Total",
        "You     0   30    0    0    0     30",
        "West *105   65    0    0    1    170",
        "     over next next",
        "Games end at 100. Your next win counts in games 2-3.",
    ]


def test_a_narrow_sheet_keeps_the_running_games():
    game = Game("5C", preset="hollywood", games="endless")
    scene = after_wins(game, *[(1, 100)] * 4)
    assert draw_sheet(scene, scene.progress, 37)[0].text.split()[1:4] == ["9", "10", "11"]


def test_the_toolbar_drops_the_least_needed_first():
    scene = after_wins(Game("5C", preset="hollywood"), (0, 25), (0, 17))
    assert toolbar_text(scene, 120, 0) == (
        " KQZT · hollywood · hand 1 · your turn · You 42/17/0"
        " · next win counts in games 1-3 · Tab completes"
    )
    assert toolbar_text(scene, 39, 0) == " KQZT · your turn · You 42/17/0"


def test_the_toolbar_counts_the_turn_clock_down():
    game = Game("5C")
    scene = game.scene(table=structs.replace(game.table, turn_clock=30), turn_began=100)
    assert "your turn 18s" in toolbar_text(scene, 79, now=112)


def test_wrapped_text_hangs_so_that_chat_cannot_pass_for_the_game():
    assert wrap("Tom: aaaaaaaaaaa You win", 18) == ["Tom: aaaaaaaaaaa", "  You win"]
