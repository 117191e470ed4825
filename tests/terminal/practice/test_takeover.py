import json

import pytest
from msgspec import structs

from eights_protocol.game.events import HandOver
from eights_protocol.game.record import read_record
from eights_protocol.game.rules import PRESETS
from eights_terminal.practice.takeover import Takeover
from tests.protocol.game.positions import random_match, short_hand, written_match
from tests.support.replays import random_record, replay
from tests.terminal.typist import checked, replaying, simple_bots


def record_of(*hands, bots=(), **rules):
    return read_record(json.dumps(written_match(*hands, **rules) | {"bots": bots}))


async def test_a_seat_is_played_on_with_the_same_stock_and_the_replay_is_unchanged():
    record = record_of(short_hand(), target=None)
    async with replaying(record) as user:
        await user.type("2", then="before move 2")
        assert "Ann plays 7♣" in await user.type("play Bo", then="Your turn")
        await user.type("", then=r"You draw 3♣[\s\S]*Your turn")
        await user.type("hint", then=r"Hint: play 3♣ \(number 1\). Why: it comes first")
        await user.type("3c", then="Ann wins the match.\nPress Enter to go back")
        await user.type("", then="before move 2 of 4, all cards shown")
    assert record == record_of(short_hand(), target=None)


async def test_undo_goes_back_to_the_last_choice_even_from_the_end():
    async with replaying(record_of(short_hand(), target=None)) as user:
        await user.type("play", then="Your turn")
        await user.type("undo", then="no move to take back")
        for _ in range(2):
            await user.type("7c", then=r"Bo draws 1, plays 3♣[\s\S]*Your turn")
            await user.type("8h s", then="You win the match")
            await user.type("undo", then=r"taken back.\nPile 3♣[\s\S]*Your turn")
            await user.type("undo", then=r"taken back.\nPile 9♣[\s\S]*Your turn")


@pytest.mark.parametrize("preset", ["classic", "black-jack"])
async def test_after_undo_the_same_moves_bring_the_same_cards_and_deals(preset):
    record = random_record(
        structs.replace(PRESETS[preset], hands=None, target=5000), "ABCD", most_hands=1
    )
    game = Takeover(record, checked(record).hand(1), 1, seat=0, level="random", pace=0)

    async def play_three_hands():
        seen = []
        while (match := game._local.match).hand_number < 4:
            if match.hand.over:
                await game.go_on()
            elif match.hand.turn == 0:
                await game.move(match.hand.legal[0], 0)
            else:
                await game._play_opponent()
            seen.append((game.progress.position, game.progress.hand))
        return seen

    first = await play_three_hands()
    while game._choices:
        game.undo()
    assert game.progress.hand_number == 1
    again = await play_three_hands()
    assert again == first[-len(again) :]


async def test_undo_does_not_wait_for_an_opponent_who_is_about_to_move():
    async with replaying(record_of(short_hand())) as user:
        user.viewer._pace = 3600
        await user.type("play", then="Your turn")
        await user.type("7c", then="You play 7♣")
        await user.type("undo", then=r"taken back.\nPile 9♣[\s\S]*Your turn")


async def test_whoever_takes_over_in_a_later_hand_has_missed_nothing():
    async with replaying(record_of(*[short_hand()] * 3)) as user:
        await user.type("hand 3", then="Hand 3 of 3")
        assert "missed" not in await user.type("play", then="Your turn")


async def test_the_table_shows_the_replays_pace():
    async with replaying(record_of(short_hand())) as user:
        await user.type("play", then="Your turn")
        assert "pace 0s" in await user.type("table", then="Settings")


@pytest.mark.parametrize(("line", "level"), [("play", "easy"), ("play ann HARD", "hard")])
async def test_the_bots_keep_their_level_unless_another_is_chosen(line, level):
    levels = set()

    def choose(level, view, rng):
        levels.add(level)
        return view.legal[0]

    async with replaying(record_of(short_hand(), bots=[None, "easy"]), choose=choose) as user:
        await user.type(line, then="Your turn")
        await user.type("7c", then="Bo draws 1, plays 3♣")
    assert levels == {level}


@pytest.mark.parametrize("line", ["stop", "set pace 3", "pause", "say hi", "guide", "standings"])
async def test_what_needs_a_real_table_is_refused(line):
    async with replaying(record_of(short_hand())) as user:
        await user.type("play", then="Your turn")
        await user.type(line, then="That is for a real game; type done")
        await user.type("leave", then="back in the replay")


async def test_a_finished_match_cannot_be_played_on_but_a_finished_hand_leads_to_a_new_deal():
    async with replaying(record_of(short_hand(), target=None), seat=0) as user:
        await user.type("end", then="Ann wins the match")
        await user.type("play", then="The match is over here")
    async with replaying(record_of(short_hand()), seat=0) as user:
        await user.type("end", then="The match is unfinished")
        await user.type("play", then="Press Enter for a new deal")
        await user.type("", then="Hand 2: You deal")


@pytest.mark.parametrize("seed", range(10))
async def test_under_any_rules_the_coach_is_given_the_hands_as_they_were_played(seed):
    timeline = checked(random_match(seed, most_hands=1)[1])
    move = timeline.end.move * 3 // 4 or 1
    game = Takeover(timeline.record, timeline.hand(1), move, seat=0, level=None, pace=0)
    with simple_bots(review=lambda record, hand, seat: replay(record).hands[hand - 1]):
        async for news in game:
            if news is not game.progress:
                continue
            if news.legal:
                await game.move(news.legal[seed % len(news.legal)], news.seq)
            elif any(isinstance(event, HandOver) for event in news.events):
                assert tuple((await game.review()).events) == news.history
                if news.hand_number == 2 or not news.scores.running:
                    break
                await game.go_on()
