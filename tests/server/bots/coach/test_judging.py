from dataclasses import replace

import pytest

from eights_protocol.game.cards import Move
from eights_protocol.game.events import Dealt, Passed
from eights_server.bots.coach import judging, small_stock
from eights_server.bots.coach.judging import Judgement, judge
from tests.server.bots.positions import careless_views, staged

MANY = "9D KD QD JD TD 7D 6D"


def view_of(*hands, **options):
    return staged(*hands, top="5H", **options).view(0)


def network_prefers(monkeypatch, **scores):
    """`_8C_C=1` gives the move 8C:C that score."""
    by_move = {Move(name[1:].replace("_", ":")): score for name, score in scores.items()}
    monkeypatch.setattr(judging, "move_scores", lambda view: by_move)


def test_a_wild_card_wasted_near_the_end_is_a_blunder():
    judgement = judge(view_of("8C 2H", "9D KS QS"), Move("8C:C"))
    assert (judgement.best, judgement.verdict) == ("2H", "blunder")
    assert 0.2 < judgement.loss < judgement.chance <= 1


def test_the_best_move_loses_nothing():
    assert judge(view_of("8C 2H", "9D KS QS"), Move("2H")) == Judgement(Move("2H"))


def test_playouts_alone_call_nothing_a_mistake(monkeypatch):
    network_prefers(monkeypatch, _2H=0.1, _8C_C=0)
    judgement = judge(view_of("8C 2H 3H", "9D KS QS"), Move("8C:C"))
    assert judgement.loss > 0.1
    assert judgement.verdict is None


def test_the_network_alone_calls_nothing_a_mistake(monkeypatch):
    network_prefers(monkeypatch, _8C_C=50, _2H=0)
    judgement = judge(view_of("8C 2H 3H", "9D KS QS"), Move("2H"))
    assert (judgement.best, judgement.loss, judgement.verdict) == ("2H", 0, None)


def test_playouts_choose_among_the_moves_that_the_network_prefers(monkeypatch):
    network_prefers(monkeypatch, _8C_D=9, _2H=8, _8C_C=0)
    judgement = judge(view_of("8C 2H 3H", MANY), Move("8C:C"))
    assert judgement.best == "2H"
    assert judgement.verdict


def test_a_certain_win_needs_no_network(monkeypatch):
    network_prefers(monkeypatch, _8C_H=9, _2H=0)
    assert judge(view_of("8C 2H", "9D KS"), Move("8C:H")).verdict
    assert judge(view_of("8C 2H", "9D"), Move("8C:H")).verdict is None


def test_moves_that_are_equally_good_are_no_mistake_whichever_the_network_prefers(monkeypatch):
    network_prefers(monkeypatch, _KH=50, _QH=0)
    assert judge(view_of("KH QH 2C 3S", MANY), Move("QH")).verdict is None


def test_a_forgotten_call_is_judged():
    judgement = judge(view_of("2H 3H", "9D KS QS", last_card_call=2), Move("2H"))
    assert judgement.best.call
    assert judgement.verdict


@pytest.mark.parametrize(
    ("hand", "options", "moves"),
    [
        ("8C", {}, "8C:C 8C:D 8C:H 8C:S"),
        ("7H 7C 7D", {"sets": True}, "7H+"),
        ("KH KC 2C", {"again": ("K",)}, "KH"),
    ],
)
def test_any_way_to_go_out_is_as_good_as_another(hand, options, moves):
    for move in map(Move, moves.split()):
        assert judge(view_of(hand, MANY, **options), move) == Judgement(move)


def test_the_printed_suit_of_a_wild_card_makes_no_difference(monkeypatch):
    network_prefers(monkeypatch, _8D_S=9, _8D_C=0)
    assert judge(view_of("8C 8D 3S 4S 6S", MANY), Move("8C:S")) == Judgement(Move("8C:S"))


def test_a_won_endgame_thrown_away_is_proved():
    view = view_of("KH 5C KC", "9H", stock=None)
    assert judge(view, Move("KH")) == Judgement(Move("5C"), 1, "blunder", 1, is_proved=True)


def test_no_move_is_faulted_in_a_lost_endgame_or_when_the_solver_gives_up(monkeypatch):
    assert judge(view_of("KH 2H 3C", "9H", stock=None), Move("2H")) == Judgement(Move("2H"))
    monkeypatch.setattr(judging, "SOLVER_STEPS", 1)
    assert judge(view_of("KH 5C KC", "9H", stock=None), Move("KH")) == Judgement(Move("KH"))


def one_in_stock(*hands, top, stock):
    match = staged(*hands, top=top, stock=stock)
    buried, match.hand.stock = match.hand.stock[:-1], match.hand.stock[-1:]
    match.hand.events[:0] = [Dealt(1, 1, card, match.sheet) for card in buried]
    return match.view(0)


def test_the_solver_overrules_playouts_when_the_stock_is_nearly_gone(monkeypatch):
    network_prefers(monkeypatch, _5C=9, _KH=0)
    view = one_in_stock("KH 5C KC", "9H", top="5H", stock="2H")
    judgement = judge(view, Move("KH"))
    assert (judgement.verdict, judgement.loss, judgement.is_proved) == ("blunder", 0.99, False)
    monkeypatch.setattr(small_stock, "can_win", lambda *_: False)
    assert judge(view, Move("KH")).loss == 0


def test_any_legal_move_is_judged_under_every_option(hasty_coach):
    for number, (view, _) in enumerate(careless_views(45, moves=12)):
        played = view.legal[number % len(view.legal)]
        judgement = judge(view, played)
        assert judgement.best in view.legal
        assert 0 <= judgement.loss <= judgement.chance <= 1
        assert (judgement.best is played) == (judgement.loss == 0)


def test_a_seats_later_choices_get_less_work_so_that_a_long_hand_is_bounded(monkeypatch):
    network_prefers(monkeypatch, _KH=50, _QH=0)
    early = view_of("KH QH 2C 3S", MANY)
    late = replace(early, history=(Passed(0),) * 150 + early.history)
    assert judge(early, Move("QH")).steps > 20 * judge(late, Move("QH")).steps
