import asyncio
from dataclasses import replace

import pytest
from msgspec import structs

from eights_client.terminal.commands.catalog import BY_WORD, COMMANDS
from eights_client.terminal.commands.completion import complete
from eights_client.terminal.notation import read_card
from eights_client.terminal.scene import Scene
from eights_protocol.game.cards import Card
from eights_protocol.messages.replies import Error, Listing, Player
from tests.client.terminal.stage import Game, staged, table_of

WAITING = table_of(("Ada", "Tom", "Tom (2)"), state="waiting", watchers=("Mary Jo",))


def offers(scene, line):
    return [offer.text for offer in complete(scene, line)]


def test_no_command_word_is_a_card_or_belongs_to_two_commands():
    assert len(BY_WORD) == sum(1 + len(command.aliases) for command in COMMANDS)
    assert not any(map(read_card, BY_WORD))


def test_tab_offers_the_playable_cards_and_no_move_that_is_illegal():
    offered = offers(Game("7H 9C 8S TH").scene(), "")
    assert offered[:4] == ["7h", "10h", "8s", "play"]
    assert not {"9c", "draw", "pass", "start", "join", "add"} & set(offered)


def test_tab_offers_no_move_out_of_turn():
    assert not {"7h", "play", "draw", "hint"} & set(offers(Game("7H", turn=1).scene(), ""))


def test_tab_offers_suits_after_an_eight_and_in_the_picker():
    game = Game("7H 8S")
    assert offers(game.scene(), "8s h") == offers(game.scene(), "play 8s h") == ["hearts"]
    assert offers(game.scene(), "7h ") == []
    assert offers(game.scene(picking=Card("8S")), "c") == ["clubs", "cancel"]


def test_tab_offers_the_hosts_commands_to_the_host_alone():
    assert offers(Scene(table=WAITING), "st") == ["start"]
    assert offers(Scene(table=structs.replace(WAITING, seat=1)), "st") == []


def test_tab_offers_options_values_levels_names_and_codes():
    scene = Scene(table=WAITING)
    assert offers(scene, "set sc") == ["scoring"]
    assert offers(scene, "set scoring ") == ["winner", "penalty", "hollywood"]
    assert offers(scene, "add e") == ["easy", "expert"]
    assert offers(scene, "remove m") == ["Mary Jo"]
    assert offers(Game("7H").scene(), "set ") == ["pace", "clock", "private", "hints"]
    listings = [
        Listing(code, "waiting", "classic", (), 8, code == "OPEN") for code in ("OPEN", "X")
    ]
    assert offers(Scene(listings=listings), "join ") == ["OPEN"]


async def test_solo_help_leaves_out_what_needs_company():
    async with staged("7H", solo=True) as stage:
        listed = {line.split()[0].rstrip(":") for line in (await stage.type("help")).splitlines()}
    assert {"play", "hint", "rules", "score", "hand", "sort", "quit"} <= listed
    assert not {"say", "tables", "join", "watch", "leave", "give"} & listed


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("set hollywood", [("configure", {"preset": "hollywood"})]),
        ("set Draw Limit=3 specials", [("configure", {"draw_limit": "3", "specials": "on"})]),
        ("set clock 30s hints off", [("configure", None, ("turn_clock", 30), ("hints", False))]),
        ("add", [("add_bot", "normal")]),
        ("add Hard easy", [("add_bot", "hard"), ("add_bot", "easy")]),
        ("remove mary jo", [("remove", "Mary Jo")]),
        ("kick 3", [("remove", "Tom (2)")]),
        ("swap tom (2) me", [("arrange", [2, 1, 0])]),
        ("swap 2 3", [("arrange", [0, 2, 1])]),
    ],
)
async def test_the_host_arranges_the_table(text, sent):
    async with staged("7H") as stage:
        await stage.hear(WAITING)
        await stage.type(text)
    assert stage.requests == sent


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("set specails on", "(did you mean specials?)"),
        ("set pace nan", "0 to 10"),
        ("set seats 9", "a number from 2 to 8"),
        ("set target", "a number from 1 to 10000 or none"),
        ("add hrad", "(did you mean hard?)"),
        ("remove Bob", "Remove whom?"),
        ("swap 1 1", "Swap whom?"),
        ("join ABCD", "type leave to give it up first"),
        ("7h", "The match has not started."),
    ],
)
async def test_a_mistaken_table_command_says_what_it_takes(text, answer):
    async with staged("7H") as stage:
        await stage.hear(WAITING)
        assert answer in await stage.type(text)
    assert stage.requests == []


@pytest.mark.parametrize("text", ["give west to mary jo", "give 2 Mary Jo", "give Mary Jo West"])
async def test_a_seat_is_given_by_name_or_number_in_either_order(text):
    async with staged("7H") as stage:
        players = (stage.table.players[0], Player("West", False, False, "hard"))
        await stage.hear(structs.replace(stage.table, players=players, watchers=("Mary Jo",)))
        await stage.type(text)
    assert stage.requests == [("give_seat", 1, "Mary Jo")]


@pytest.mark.parametrize("command", ["leave", "stop"])
async def test_a_person_types_twice_in_a_row_what_ends_their_match(command):
    async with staged("7H") as stage:
        stage.is_live = True
        for line in (command, "score", command):
            await stage.type(line)
        assert not stage.requests
        stage.tables = lambda: asyncio.sleep(0, ())
        await stage.type(command)
        assert stage.requests == [(command,)]


async def test_whoever_returns_in_a_later_hand_is_shown_the_sheet():
    async with staged("7H") as stage:
        await stage.hear(replace(stage.game.progress, seq=99, hand_number=4))
        told = stage.told[stage.told.index("You missed the end of 3 hands.") :]
        assert told[1].startswith("Score")


async def test_whoever_returns_after_the_last_hand_is_told_what_they_missed():
    async with staged("7H") as stage:
        await stage.hear(replace(stage.game.play("7H"), hand_number=3))
        assert "You missed the end of 2 hands." in stage.told


async def test_an_error_that_the_server_repeats_is_told_once():
    async with staged("7H") as stage:
        await stage.hear(*[Error("storage_failed", "the disk is full")] * 3)
        assert stage.told.count("The disk is full.") == 1


async def test_a_name_that_is_another_seats_number_removes_nobody():
    async with staged("7H", "9C", "9D", names=("Ada", "Bob", "2")) as stage:
        assert "both a seat and a name" in await stage.type("remove 2")
        await stage.type("remove 3")
        assert stage.requests == [("remove", "2")]


def test_tab_offers_no_start_without_an_opponent_and_no_bot_without_a_seat():
    assert "start" not in offers(Scene(table=table_of(("Ada",), state="waiting")), "")
    assert "add" not in offers(Scene(table=table_of(state="waiting", seats=2)), "")
