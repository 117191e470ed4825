import pytest

from eights_client.reconnecting import Disconnected
from tests.client.terminal.stage import staged


@pytest.mark.parametrize(
    ("text", "move"),
    [
        *((text, "7H") for text in ("7h", "7H", "h7", "7♥", "7♥️", "♥7", "7 h", "７ｈ", "/7h")),
        *((text, "7H") for text in ("play 7h", " PLAY  7H ", "7 of hearts", "seven hearts")),
        *((text, "TD") for text in ("10d", "td", "d10", "10♦", "d 10", "1", "play 1")),
        *((text, "8S:H") for text in ("8s h", "8s hearts", "8S:H", "8sh", "s8 h", "8♠ ♥", "4 h")),
        ("ah", "AH"),
    ],
)
async def test_a_card_can_be_typed_as_people_write_it(text, move):
    async with staged("8S 7H TD AH 2C", top="TH") as stage:
        await stage.type(text)
    assert stage.moves == [move]


async def test_a_bare_number_is_the_label_even_when_a_card_has_that_rank():
    async with staged("2H 9H KC") as stage:
        await stage.type("2")
    assert stage.moves == ["9H"]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("10", "No card has the number 10. Type 10h for 10♥."),
        ("0", "No card has the number 0."),
        ("k", "Which card? Type kh for K♥."),
        ("q", "Do you mean qh (Q♥) or quit?"),
        ("ha", "Do you mean ah (A♥) or hand?"),
        ("h", "hint, hand or help?"),
        ("s", "sort, score, say"),
        ("play", "Which card?"),
        ("play banana", "'banana' is not one card"),
        ("kh qh", "That is not one card"),
        ("ah well", "or say and a message to chat"),
        ("kh s", "Only an eight names a suit"),
        ("9c", "9♣ is neither a heart nor a 4."),
        ("5h", "You don't hold 5♥."),
        ("8h", "To name hearts with your 8♠, type 8s h."),
        ("draw", "You can't draw while you can play"),
        ("draw 2", "Type draw with nothing after it."),
        ("pass", "You can't pass while you can play"),
        ("²", "There is no command or card '²'"),
        ("add", "A match is running"),
        ("scroe", "(did you mean score?)"),
    ],
)
async def test_an_unclear_or_illegal_line_is_answered_and_sends_nothing(text, answer):
    async with staged("AH TH QH KH 9C 8S") as stage:
        assert answer in await stage.type(text)
    assert stage.moves == stage.requests == []


async def test_a_number_and_a_suit_that_could_be_two_cards_get_a_question():
    async with staged("2H 8S 9C") as stage:
        assert await stage.type("2 h") == "Do you mean 2♥, or 8♠ naming ♥? Type 2h or 8s h."
    assert stage.moves == []


async def test_chat_that_looks_like_a_card_stays_chat():
    async with staged("7H 9C") as stage:
        await stage.type("say 7h")
    assert (stage.moves, stage.requests) == ([], [("chat", "7h")])


async def test_a_number_begun_before_the_turn_came_is_questioned():
    async with staged("7H 9C", turn=1) as stage:
        begun = stage.scene
        await stage.others_play("9H")
        assert "before 9♣ became number 1" in await stage.type("1", begun=begun)
        assert stage.moves == []
        await stage.type("1")
    assert stage.moves == ["9C"]


async def test_a_card_named_while_waiting_is_played_when_entered_on_turn():
    async with staged("7H 9C", turn=1) as stage:
        begun = stage.scene
        assert await stage.type("7h") == "It is West's turn, not yours."
        await stage.others_play("9H")
        await stage.type("7h", begun=begun)
    assert stage.moves == ["7H"]


async def test_a_line_entered_twice_in_one_burst_moves_once():
    async with staged("5H 6H 7H", "9H 9D") as stage:
        seen = stage.scene
        await stage.type("1")
        await stage.others_play("9H")
        assert "nothing was played" in await stage.type("6h", begun=seen, ended=seen)
    assert stage.moves == ["5H"]


async def test_a_number_typed_before_a_sort_took_effect_is_questioned():
    async with staged("4C 2H KS") as stage:
        seen = stage.scene
        assert "Playable: [1] 2♥, [2] 4♣" in await stage.type("sort")
        assert "Do you mean it?" in await stage.type("1", begun=seen, ended=seen)
    assert stage.moves == []


async def test_an_eight_without_a_suit_asks_and_d_then_means_diamonds():
    async with staged("8S 5C 6C", free_draw=True) as stage:
        assert "c ♣ clubs (2 held)" in await stage.type("8s")
        assert "Type c, d, h or s" in await stage.type("1")
        await stage.type("d")
    assert stage.moves == ["8S:D"]


@pytest.mark.parametrize("text", ["", "cancel"])
async def test_the_picker_can_be_cancelled(text):
    async with staged("8S 5C") as stage:
        await stage.type("1")
        assert await stage.type(text) == "You keep 8♠, and it is still your turn."
    assert (stage.moves, stage.scene.picking) == ([], None)


async def test_an_answer_to_a_picker_that_has_closed_does_not_draw():
    async with staged("8S 5C 7H", "9H 9D", free_draw=True) as stage:
        await stage.type("8s")
        begun = stage.scene
        await stage.others_play("7H", "9H")  # The turn clock ran out.
        assert await stage.type("d", begun=begun) == "No eight is waiting for its suit."
    assert stage.moves == []


async def test_a_last_card_eight_asks_nothing():
    async with staged("8S") as stage:
        await stage.type("1")
    assert stage.moves == ["8S:S"]


async def test_one_enter_draws_until_there_is_a_choice():
    async with staged("5C", stock="2C 9D KH 3H") as stage:
        assert (await stage.type("")).startswith("You draw 2♣, 9♦ and K♥\n")
    assert stage.moves == ["draw"] * 3


async def test_the_word_draw_takes_one_card():
    async with staged("5C", stock="2C 9D KH") as stage:
        await stage.type("d")
    assert stage.moves == ["draw"]


async def test_enter_never_draws_when_there_is_a_choice_or_it_was_typed_ahead():
    async with staged("5H 5C", free_draw=True) as stage:
        await stage.type("")
    assert stage.moves == []
    async with staged("5C", turn=1) as stage:
        seen = stage.scene
        await stage.others_play("9H")
        await stage.type("", begun=seen, ended=seen)
    assert stage.moves == []


async def test_a_forced_pass_happens_by_itself_and_says_so():
    async with staged("5C", stock="2C KH", draw_limit=1) as stage:
        assert await stage.type("") == "You draw 2♣\nYou can neither play nor draw, so you pass"
        await stage.others_play("9H")
    assert stage.moves == ["draw", "pass"]


async def test_the_bell_rings_once_a_turn_unless_it_is_off():
    async with staged("5C 6C", "9H 9D 2H", stock="2C KH 3H", turn=1) as stage:
        await stage.others_play("9H")
        await stage.type("")
        assert stage.rings == 1
        await stage.type("bell off")
        await stage.type("kh")
        await stage.others_play("2H")
    assert stage.rings == 1


async def test_nothing_is_sent_while_the_link_is_down_but_the_hand_can_be_read():
    async with staged("7H 9C") as stage:
        stage.connected = False
        await stage.hear(Disconnected("the connection was closed"))
        assert "Not connected" in await stage.type("7h")
        assert "Your hand: 9♣ 7♥" in await stage.type("hand")
    assert stage.moves == []


@pytest.mark.parametrize(
    ("hand", "lines"),
    [
        ("2D 9C", ["d 2"]),  # Draw two?
        ("2D 8S", ["2 hearts"]),  # The eight is number 2, but the suit may be a slip.
        ("8S 9C", ["8c", "d"]),  # Typed ahead for a picker that never opened.
    ],
)
async def test_a_likely_slip_is_questioned(hand, lines):
    async with staged(hand, top="4D", free_draw=True) as stage:
        told = [await stage.type(line) for line in lines]
        assert (stage.moves, "ype" in told[-1]) == ([], True)
