import json
import threading
from contextlib import suppress
from itertools import product

import pytest

from eights_protocol.game.record import read_record
from eights_terminal.commands.completion import complete
from eights_terminal.console.interface import CommandError
from eights_terminal.replay.commands import BY_WORD, REPLAY_COMMANDS, run_line
from tests.protocol.game.positions import short_hand, written_hand, written_match
from tests.support.paths import manual
from tests.terminal.pseudo_terminal import Terminal
from tests.terminal.typist import replaying

SECOND_HAND = written_hand("2D 5S 3D 6S 4D", "2D")
WRITTEN = written_match(short_hand(), SECOND_HAND)  # Four moves, and then an unfinished hand.
RECORD = read_record(json.dumps(WRITTEN))


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        (["", "next", "back"], (1, 2)),
        (["next 5"], (2, 1)),
        (["4"], (1, 4)),
        (["next hand", "back"], (1, 5)),
        (["next hand", "next hand"], (2, 2)),
        (["end", "back hand"], (2, 1)),
        (["end", "back hand", "back hand"], (1, 1)),
        (["Hand 2, move 2", "move 1"], (2, 1)),
        (["end", "next", "start", "back"], (1, 1)),
    ],
)
async def test_commands_lead_to_their_position(lines, place):
    async with replaying(RECORD) as user:
        for line in lines:
            await user.type(line, then="Hand . of 2")
        assert user.viewer.place == place


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("9", "There is no move 9; hand 1 has 4 moves"),
        ("hand 3", "There is no hand 3; the match has 2 hands"),
        ("0", "There is no move 0; hand 1 has 4 moves"),
        ("hand 0", "There is no hand 0; the match has 2 hands"),
        ("hand 2 move 0", "There is no move 0; hand 2 has 1 move"),
        ("9" * 5000, "Type the number of a move"),
        ("back ²", "Type back alone"),
        ("side Cy", "'Cy' is none of the players. Type Ann or Bo"),
        ("mistakes", "Ann or Bo"),
        ("play brutal", "The levels are random, easy"),
        ("7c", "Type play to take over"),
    ],
    ids=lambda text: text[:20],
)
async def test_a_line_that_cannot_be_carried_out_says_why_and_moves_nothing(line, answer):
    async with replaying(RECORD) as user:
        await user.type(line, then=answer)
        assert user.viewer.place == (1, 1)


async def test_no_argument_breaks_the_replay_or_leads_out_of_the_match():
    needing_bots = ("play", "mistakes", "review")
    names = [c.name for c in REPLAY_COMMANDS if c.name not in (*needing_bots, "done")]
    words = ["", "0", "00", "1", "2", "-1", "999999999", "٣", "hand", "move", "bo", '"']
    async with replaying(RECORD) as user:
        for line in product(names, words, words):
            with suppress(CommandError):
                await run_line(user.viewer, " ".join(line))
            hand, move = user.viewer.place
            assert 1 <= move <= {1: 5, 2: 2}[hand]


async def test_a_side_hides_the_others_cards_and_draws_until_all_are_shown():
    async with replaying(RECORD, seat=0) as user:
        await user.type("next", then="Ann plays 7♣")
        assert "3♣" not in await user.type("next", then="Bo draws 1")
        assert "Bo: 3♣ K♦ 4♠" in await user.type("all", then="Bo draws 3♣")
        assert "8♥" not in await user.type("side bo", then="Bo: 3♣ K♦ 4♠")


async def test_a_line_stops_the_wait_for_the_coach_and_is_carried_out():
    may_finish = threading.Event()
    async with replaying(RECORD, seat=0, review=lambda *_: may_finish.wait()) as user:
        try:
            await user.type("mistakes", then="looking at hand 1")
            await user.type("next", then="Ann plays 7♣")
        finally:
            may_finish.set()


async def test_tab_offers_the_players_and_then_the_levels_but_never_a_card():
    def offers(line):
        return [offer.text for offer in complete(user.screen, line, REPLAY_COMMANDS)]

    async with replaying(RECORD, seat=0) as user:
        assert offers("side ") == ["Ann", "Bo"]
        assert offers("play Bo e") == ["easy", "expert"]
        assert offers("") == [command.name for command in REPLAY_COMMANDS]


def test_the_manual_has_every_command_and_no_word_means_two():
    page = manual("reference/terminal").split("## Replaying a match")[1]
    assert [each.name for each in REPLAY_COMMANDS if f"`{each.name}" not in page] == []
    assert len(BY_WORD) == sum(1 + len(command.aliases) for command in REPLAY_COMMANDS)


def test_in_a_terminal_keys_step_and_a_takeover_leaves_nothing_stored(tmp_path, data):
    (tmp_path / "match.json").write_text(json.dumps(WRITTEN))
    with Terminal("replay", "match.json", "--pace", 0, NO_COLOR="1") as terminal:
        terminal.expect(r"before move 1 of 4, all cards shown[\s\S]*▸Ann +\[7♣\] \[8♥\]\n")
        terminal.press("\x1b[C\x1b[C\x1b[D")
        terminal.expect("before move 2 of 4")
        terminal.press("\x1b[F")
        terminal.expect("The match is unfinished")
        terminal.press("\x1b[A\x1b[A")
        terminal.expect("Hand 1 of 2, before move 1 ")
        terminal.type("play easy")
        terminal.expect_prompt("your turn>")
        terminal.press("\x1b[C\r")  # Now the keys choose a card again.
        terminal.expect("You play 7♣.*\n  Bo draws 1, plays 3♣")
        terminal.type("done")
        terminal.expect_prompt("replay>")
        assert terminal.colours == {"default"}
        terminal.press("\x03")
        assert terminal.status() == 0
    assert not data.exists()


@pytest.mark.parametrize("more", ["--print", "match.json"])
def test_a_terminal_gets_the_printed_match_if_it_asks_or_names_several(tmp_path, more):
    (tmp_path / "match.json").write_text(json.dumps(WRITTEN))
    with Terminal("replay", "match.json", more) as terminal:
        assert terminal.status() == 0
        assert "Score sheet" in terminal.text
