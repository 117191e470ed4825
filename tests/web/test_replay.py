import asyncio
import gzip
import json
import re
from base64 import b64decode
from unittest.mock import AsyncMock, Mock

import pytest
from msgspec import structs

from eights_protocol.errors import BadRecord
from eights_protocol.game.record import Forfeit, Mover
from eights_protocol.game.rules import PRESETS
from eights_protocol.messages.local_match import local_table
from eights_web.browser_session import BrowserSession
from eights_web.views import replay as views
from eights_web.views.replay import Reel, Replay
from tests.support.pages import deal, play_hand, socket_page, text_of
from tests.support.replays import random_record, replay


def unpacked(frames):
    return json.loads(gzip.decompress(b64decode(frames)))


def reel(record, side=None, hand=None, part=0):
    wanted = Reel(side, hand or len(record.hands), part)
    return unpacked(Replay(record).job(wanted, "suit")())


def last_reel(record, side=None):
    return reel(record, side, part=len(record.hands[-1].moves) // views.REEL_FRAMES)


def ids(cards):
    return sorted(card["id"] for card in cards)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_last_frame_agrees_with_the_record(preset):
    record = random_record(PRESETS[preset], "ABCD", most_hands=6)
    match, last = replay(record), last_reel(record)["frames"][-1]
    end = next(event for event in match.hands[-1].events if hasattr(event, "hands"))
    assert [ids(seat["shown"]) for seat in last["play"]["seats"]] == list(map(sorted, end.hands))
    result = last["result"]
    assert [each["name"] for each in result["podium"][0]["people"]] == [
        "ABCD"[seat] for seat in match.winners
    ]
    assert result["chart"]["hands"] == list(range(len(record.hands) + 1))
    for row, line in zip(result["grid"]["rows"], result["chart"]["lines"], strict=True):
        for person in row["people"]:
            seat = "ABCD".index(person["name"])
            assert ids(person["cards"]) == sorted(end.hands[seat])
            assert row["figures"][0] == (f"+{end.points[seat]}" if end.points[seat] else "")
            assert str(match.sheet.totals[seat]) in row["figures"]
            assert line["totals"][-1] == match.sheet.totals[seat]
            assert row["is_winner"] == (seat in match.winners)


def test_the_turn_is_named_from_every_side():
    record = random_record(PRESETS["deckhand"], "AB")
    prompts = {frame["play"]["prompt"] for frame in reel(record, side=1)["frames"]}
    assert prompts - {""} == {"It is A's turn.", "It is B's turn."}


@pytest.mark.parametrize("preset", ["classic", "hollywood"])
def test_nobody_is_called_you_and_only_the_draws_of_the_side_are_told(preset):
    shown = last_reel(random_record(PRESETS[preset], "AB", most_hands=1), side=1)
    assert not re.findall(r".{30}\b[Yy]our?\b.{30}", json.dumps(shown))
    story = "\n".join(map(text_of, shown["story"]))
    assert set(re.findall(r"(\w) draws [^,\n]*[♠♥♦♣]", story)) == {"B"}


def test_one_side_sees_only_its_own_cards():
    record = random_record(PRESETS["deckhand"], "AB")
    first = reel(record, side=1)["frames"][0]
    assert ids(first["play"]["hand"]) == sorted(replay(record).hands[0].dealt[1])
    assert not any(seat.get("shown") for seat in first["play"]["seats"])


def test_a_long_hand_comes_in_parts_that_join_up(monkeypatch):
    record = random_record(PRESETS["deckhand"], "AB")
    whole = reel(record)
    monkeypatch.setattr(views, "REEL_FRAMES", 5)
    parts = [reel(record, *each) for each in Replay(record).reels() if each.side is None]
    assert [frame for part in parts for frame in part["frames"]] == whole["frames"]
    assert parts[-1]["story"] == whole["story"]
    assert len(whole["frames"]) == len(record.hands[0].moves) + 1


def test_the_story_names_who_moved_and_tells_of_a_forfeit():
    record = random_record(PRESETS["classic"], "AB", most_hands=1)
    seat = replay(record).hands[0].turns[0].seat
    record.hands[0].movers = [Mover(1, seat, "AB"[seat], "stand_in")]
    shown = last_reel(structs.replace(record, forfeit=Forfeit(0, "it crashed")))
    story = list(map(text_of, shown["story"]))
    assert f"A stand-in plays for {'AB'[seat]}" in story
    assert story[-1] == "A forfeits the match: it crashed"
    assert not shown["frames"][-1]["result"]["podium"]


@pytest.mark.parametrize("moves", [0, 3, None])
def test_a_forfeit_is_the_result_whenever_it_came_and_whatever_the_score(moves):
    record = random_record(PRESETS["deckhand"], "AB")
    [leader] = replay(record).winners
    if moves is not None:
        record.hands[-1].moves[moves:], record.hands[-1].reshuffles = [], []
    forfeited = structs.replace(record, forfeit=Forfeit(leader, "it crashed"))
    result = last_reel(forfeited)["frames"][-1]["result"]
    assert text_of(result["headline"]) == f"{'AB'[leader]} forfeits the match: it crashed"
    assert not result["podium"]
    assert not any(row["is_winner"] or row["place"] for row in result["grid"]["rows"])


def test_the_draws_just_before_a_forfeit_are_told():
    record = random_record(PRESETS["classic"], "AB", most_hands=1)
    hand = record.hands[0]
    hand.moves[hand.moves.index("draw") + 1 :], hand.reshuffles = [], []
    drawer = replay(record).hands[0].turns[-1].seat
    story = last_reel(structs.replace(record, forfeit=Forfeit(drawer, "it crashed")))["story"]
    assert text_of(story[-2]).startswith(f"{'AB'[drawer]} draws")


def test_a_match_that_is_empty_or_too_long_is_refused(monkeypatch):
    record = random_record(PRESETS["hollywood"], "AB", most_hands=2)
    with pytest.raises(BadRecord, match="no hand"):
        Replay(structs.replace(record, hands=[]))
    monkeypatch.setattr(views, "MAX_HANDS", 1)
    with pytest.raises(BadRecord, match="has 2 hands, and a page shows at most 1"):
        Replay(record)


@pytest.mark.parametrize("has_moved", [False, True])
async def test_the_scores_of_one_table_are_not_charted_at_another(has_moved):
    table = local_table(PRESETS["classic"], "AB", 0)
    client = AsyncMock(table=structs.replace(table, code="ELSE") if has_moved else table)
    channel = Mock()
    await BrowserSession(channel, client, Mock(), Mock())._tell_history(table)
    assert channel.send.called != has_moved


async def test_a_page_gets_its_own_finished_matches_and_no_others(site, pair):
    ann, bo = pair
    await deal(ann, bo, preset="deckhand")
    await ann.send("replay", number=1, is_of_table=True)
    assert "has not ended" in await ann.next("problem")
    await asyncio.gather(play_hand(ann), play_hand(bo))
    await bo.send("past_matches")
    [listed] = (await bo.next("past_matches"))["matches"]
    assert [each["name"] for each in listed["people"]] == ["Ann", "Bo"]
    await bo.send("replay", number=listed["number"])
    assert (await bo.next("replay"))["side"] == 1
    await bo.send("replay", number=1, reel=[1, 1, 0])
    assert unpacked((await bo.next("reel"))["frames"])["frames"][0]["play"]["own_seat"] == 1
    await bo.send("replay", number=1, reel=[1, 2, 0])
    assert "no such moves" in await bo.next("problem")
    async with socket_page(site, "Cy") as cy:
        await cy.until("table")
        await cy.send("replay", number=1)
        assert "not one of your" in await cy.next("problem")
    await ann.until("cleared")
    await ann.send("replay", number=ann.state["result"]["match"], is_of_table=True)
    assert (await ann.next("replay"))["players"] == ["Ann", "Bo"]
