import re
from collections import Counter
from random import Random

import pytest

from eights_protocol.game.cards import Move
from eights_server.bots import LEVELS, advise, choose
from eights_server.bots.hint_reasons import PROVED_WIN, reason_for
from eights_server.bots.possible_plays import without_missed_calls
from tests.server.bots.positions import after_moves, careless_play, careless_views, staged

MANY = "9D KD QD JD TD 7D 6D"


def test_a_hint_is_the_strongest_levels_move_with_a_reason():
    for seed in range(12):
        for match in careless_play(seed, moves=30):
            view = match.view(match.hand.turn)
            move, reason = advise(view, Random(0))
            assert move is choose(LEVELS[-1], view, Random(0))
            assert reason in (PROVED_WIN, reason_for(view, move))


def test_a_hint_says_when_the_win_is_proved():
    view = staged("KH 5C KC", "9H", top="5H", stock=None).view(0)
    assert advise(view, Random(0)) == ("5C", PROVED_WIN)


def test_a_hint_promises_no_win_in_a_lost_hand():
    view = staged("KH 2H 3C", "9H", top="5H", stock=None).view(0)
    assert advise(view, Random(0)) == (
        "KH",
        "it sheds 10 points while an opponent is close to going out",
    )


@pytest.mark.parametrize(
    ("hand", "options", "move", "reason"),
    [
        ("2C 3C", {}, "draw", "you have nothing to play"),
        ("8C 3C", {"free_draw": True}, "draw", "it saves your wild card for later"),
        ("8C", {}, "8C:H", "it is your last card"),
        ("2H 3C", {}, "2H", "it is the only card that you can play"),
        (
            "2H 3H",
            {"specials": True},
            "2H",
            "the next player must draw 2 cards or pass the debt on",
        ),
        ("QH 3H 4S", {"specials": True}, "QH", "it gives you another turn"),
        ("5C 2C 3C KH", {}, "5C", "it leaves the play in clubs, and you have no longer suit"),
        ("2H 8C 3S", {}, "2H", "it saves your wild card for later"),
        (
            "8C",
            {"plain_finish": True},
            "draw",
            "you cannot go out on a card that is wild or has an effect",
        ),
        ("2H 3C", {"last_card_call": 2}, "2H!", "it is the only card that you can play"),
        (
            "7H 3H",
            {"pickup": {"7": 1}, "stacking": "off"},
            "7H",
            "the next player must draw 1 card",
        ),
        ("KH 3H", {"again": ("K",)}, "KH", "you can then shed every card before anyone else moves"),
        (
            "7H 7C 3S",
            {"sets": True},
            "7H+",
            "it lets you shed another card of that rank in the same turn",
        ),
        ("4H 8C", {"plain_finish": True}, "8C:H", "it keeps a plain card for you to go out on"),
        ("2H JC 3S", {"wild": ("J",)}, "2H", "it saves your wild card for later"),
        (
            "KH 2H 3S 4S",
            {"scoring": "countdown", "reshuffle": True},
            "KH",
            "you can still follow hearts afterwards",
        ),
        (
            "3H 2C",
            {"free_draw": True, "after_draw": "choose", "stock": "9S", "moves": "draw"},
            "draw",
            "after drawing you may play only the card that you drew, and it does not fit",
        ),
        ("KH 2H 3S 4S", {}, "KH", "it sheds 10 points, the most that you can"),
    ],
)
def test_a_reason_states_a_fact_about_the_move(hand, options, move, reason):
    assert reason_for(staged(hand, MANY, top="5H", **options).view(0), Move(move)) == reason


@pytest.mark.parametrize(
    ("free_draw", "reason"),
    [
        (False, "the next player holds nothing that can follow it"),
        (True, "the next player probably cannot follow it"),
    ],
)
def test_a_reason_is_only_as_sure_as_the_rules_allow(free_draw, reason):
    moves = "4H draw 4D"
    match = staged("4H 8C 2H", "9D KD", top="5H", stock="4D", moves=moves, free_draw=free_draw)
    assert reason_for(match.view(0), Move("8C:H")) == reason


def can_go_out_at_once(hand, move):
    seat, level, after = hand.turn, hand.levels, after_moves(hand, move)
    if not after.held[seat] or after.levels != level:
        return True
    plays = [move for move in after.legal if move.card and after.turn == seat]
    return any(can_go_out_at_once(after, move) for move in plays)


def test_what_a_reason_foretells_comes_true_under_every_option():
    checked = Counter()
    for view, match in careless_views(90, moves=50):
        hand, seat, players = match.hand, view.seat, len(view.counts)
        for move in without_missed_calls(view.legal):
            reason, after = reason_for(view, move), after_moves(hand, move)
            if "shed every card" in reason:
                assert can_go_out_at_once(hand, move)
            elif after.over:
                continue
            elif owed := re.search(r"must draw (\d+)", reason):
                assert after.debt == int(owed[1])
                reason = "debt"
            elif "another turn" in reason or "in the same turn" in reason:
                assert after.turn == seat
            elif "skips" in reason:
                assert after.turn == (seat + 2 * view.direction) % players
            elif "turns the play round" in reason:
                assert after.direction == -view.direction
            elif "holds nothing that can follow" in reason:
                assert after.turn == view.next_seat
                assert not any(move.card for move in after.legal)
            elif "saves your wild card" in reason:
                assert any(map(view.is_wild, after.held[seat]))
            elif "keeps a plain card" in reason:
                assert any(map(view.can_finish_on, after.held[seat]))
            elif "only card that you can play" in reason:
                assert {move.card for move in view.legal} <= {move.card, None}
            else:
                continue
            checked[reason] += 1
    assert len(checked) == 10
