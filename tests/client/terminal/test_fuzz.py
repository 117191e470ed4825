import asyncio
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from eights_client.terminal.commands.catalog import BY_WORD, QUIT
from eights_client.terminal.commands.completion import complete
from eights_client.terminal.commands.dispatch import parse, waits_for_turn
from eights_client.terminal.commands.settings import SETTINGS, read_changes
from eights_client.terminal.console import Objection
from eights_client.terminal.notation import read_card
from eights_client.terminal.scene import Scene
from eights_protocol.game.options import CHOICES
from eights_protocol.safe_text import printable
from tests.client.terminal.stage import Game, staged, table_of

PIECES = [*"0123456789ajqktcdhs♥♠ :,=/²٣İß\x00\x1b\u202e\ud800", "10", "of", "hearts", "on", "inf"]
WORDS = st.one_of(
    st.sampled_from([*BY_WORD, *CHOICES, *SETTINGS]),
    st.lists(st.sampled_from(PIECES), max_size=4).map("".join),
    st.text(max_size=8),
)
LINES = st.lists(WORDS, max_size=4).map(" ".join)
HAND = "AH 2H 8S TH QH 4C 9C"
SCENES = [Scene(), Scene(table=table_of(state="waiting")), Game(HAND).scene()]
FUZZ = settings(max_examples=300, deadline=None)


@FUZZ
@given(LINES)
def test_any_line_is_understood_or_objected_to_and_completions_fit_it(line):
    with suppress(Objection):
        read_changes(line)
    for scene in SCENES:
        assert waits_for_turn(scene, line) in (True, False)
        assert all(0 <= offer.replaces <= len(line) for offer in complete(scene, line))


@FUZZ
@given(LINES)
def test_a_line_plays_only_a_card_that_it_names_or_numbers_and_is_answered_safely(line):
    async def enter():
        async with staged(HAND) as stage:
            scene = stage.scene
            with suppress(Objection):
                if parse(scene, line)[0] in (QUIT, *map(BY_WORD.get, ("hint", "tables", "leave"))):
                    return  # The stage has no answers for these.
            await stage.type(line)
        assert all(printable(told) == " ".join(told.split()) for told in stage.told)
        for move in stage.moves:
            _, argument = parse(scene, line)
            choice = read_card(argument)
            if choice is None or choice.card != move[:2]:
                number = argument.replace(":", " ").replace(",", " ").split()[0]
                assert scene.playable[int(number) - 1] == move[:2]

    asyncio.run(enter())
