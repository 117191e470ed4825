from random import Random

import pytest

from eights_bots import advise
from eights_bots.coach import reasons
from eights_bots.coach.judging import Judgement
from eights_bots.coach.reasons import hint_for, why_better
from eights_protocol.game.cards import Move
from eights_protocol.language import worded
from tests.bots.positions import careless_play, staged
from tests.support.made_up_language import untranslated

NAMES = ("Me", "Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")
MANY = "9D KD QD JD TD 7D 6D"


def why_advised(view, names, move):
    advised, reason = hint_for(view, names, move)
    assert advised is move
    return reason


def test_a_hint_is_legal_and_has_a_reason(made_up):
    for seed in range(12):
        for match in careless_play(seed, moves=20):
            view = match.view(match.hand.turn)
            move, reason, cards = advise(view, NAMES, Random(0))
            assert move in view.legal
            assert reason and set(cards) <= set(view.hand)
            assert not untranslated(worded(reason, made_up), *NAMES, "expert")


def test_a_hint_says_when_the_win_is_proved():
    view = staged("KH 5C KC", "9H", top="5H", stock=None).view(0)
    reason = (
        "there is nothing left to draw, so Ada must hold what you have not seen: 9♥. So Ada has "
        "nothing to play on 5♣. If you start with 5♣, you can beat Ada whatever happens"
    )
    assert advise(view, NAMES, Random(0)) == ("5C", reason, ("5C",))


def test_the_last_two_players_are_solved_for_the_better_place():
    options = {"top": "5H", "stock": None, "scoring": "places", "moves": "4H"}
    view = staged("4H", "KH 4C KC", "9H", **options).view(1)
    move, reason, _ = advise(view, NAMES, Random(0))
    assert move == "4C" and reason.endswith("with 4♣, you can beat Bo whatever happens")


def test_a_hint_promises_no_win_in_a_lost_hand():
    view = staged("KH 2H 3C", "9H", top="5H", stock=None).view(0)
    move, reason, _ = advise(view, NAMES, Random(0))
    assert move == "KH" and reason.startswith("Ada has only one card left, and any cards that")


def test_points_are_no_reason_in_a_match_of_one_hand():
    view = staged("KH 2H 3C", "9H", top="5H", stock=None, target=None).view(0)
    assert "point" not in why_advised(view, NAMES, Move("KH")).text


def test_a_reason_says_that_the_player_had_none_and_has_no_move_number():
    view = staged("4H 8C 2H 2S", "9D KD", top="5H", stock="4D", moves="4H draw 4D").view(0)
    reason = why_better(view, NAMES, Move("8C:H"), Move("8C:S"))
    assert reason.text == (
        "Ada had no hearts last turn and had to draw. So if you name hearts with 8♣, Ada may well "
        "be stuck"
    )
    assert (reason.kind, reason.cards) == ("blocking", ("8C",))
    assert why_advised(view, NAMES, Move("8C:H")) == reason


def test_a_suit_is_not_said_to_leave_nothing_while_a_wild_card_is_held():
    assert reason_in(staged("8C 8D 2H", MANY, top="5C"), "8C:H", "8C:S") == (
        "if you name hearts with 8♣, you still have 2♥ to play next. But if you name spades with "
        "8♣, you have no ordinary spades left, and may have to use up your wild 8♦ next turn"
    )


def reason_in(match, better, worse):
    return why_better(match.view(0), NAMES, Move(better), Move(worse)).text


def test_a_draw_still_tells_after_the_suit_was_left_by_rank():
    hands = "JS TS 6H 5S 3D 4C 8H", "TH 2H 9D KD 7C"
    match = staged(*hands, top="4S", stock="2S", moves="JS draw 2S TS TH 6H 2H")
    assert reason_in(match, "8H:S", "8H:C").startswith("Ada played spades 3 turns ago only after")


@pytest.mark.parametrize(("kept", "is_told"), [("", True), ("2C 3C 5C", False)])
def test_a_draw_no_longer_tells_once_the_hand_may_have_the_suit_again(kept, is_told):
    moves = f"4H draw 4S 9S {'draw ' * len(kept.split())} draw 9C"
    match = staged("4H 9S 8C 2H 2D", "KD QD JD", top="5H", stock=f"4S {kept} 9C", moves=moves)
    assert ("had no hearts" in reason_in(match, "8C:H", "8C:D")) == is_told


def test_a_draw_is_no_reason_if_the_other_suit_was_drawn_on_too():
    moves = "4H draw 4S 9S draw draw 9C"
    match = staged("4H 9S 8C 2H 2S", "KD QD JD", top="5H", stock="4S 2C 9C", moves=moves)
    assert "had no" not in reason_in(match, "8C:H", "8C:S") + reason_in(match, "8C:S", "8C:H")


def test_a_draw_tells_only_of_the_next_player():
    hands = "4D 8C 3D 3S", "2D 3C KC QC", "9C", "9S KS QS"
    match = staged(*hands, top="5D", stock="9D", moves="4D 2D draw 9D 9S")
    assert "had no" not in reason_in(match, "8C:D", "8C:S")


def test_a_reason_says_that_a_card_reverses_play_or_skips_someone():
    hands = "AH QH 4H", "9D KD", "2C 3C 4C 5C", "2S 3S 4S 5S 6S"
    match = staged(*hands, top="5H", specials=True)
    warning = "Ada has only 2 cards left. Since"
    assert reason_in(match, "AH", "4H") == (
        f"{warning} A♥ sends play the other way round, Cy plays next instead"
    )
    assert reason_in(match, "QH", "4H") == f"{warning} Q♥ skips Ada, Bo plays next instead"


def score_as(monkeypatch, scores):
    monkeypatch.setattr(reasons, "move_scores", lambda _: {Move(m): scores[m] for m in scores})


def test_a_hint_is_compared_with_the_most_natural_other_move(monkeypatch):
    score_as(monkeypatch, {"8S:S": 9, "8S:C": 7, "8S:H": 5})
    view = staged("8S 2S AH AS", MANY, top="5C").view(0)
    assert why_advised(view, NAMES, Move("8S:S")).text.endswith("only A♥ left in that suit")


def test_a_hint_prefers_a_move_with_a_reason_if_it_is_about_as_good(monkeypatch):
    score_as(monkeypatch, {"8S:S": 9, "4C": 8.5})
    view = staged("8S 4C 2S AS", MANY, top="5C").view(0)
    move, reason = hint_for(view, NAMES, Move("8S:S"))
    assert (move, reason.kind) == ("4C", "wild")


def test_a_longer_suit_is_no_reason_to_play_fewer_cards():
    assert not reason_in(staged("3S 4S 3C QS QD", MANY, top="5S", sets=True), "3S", "QS+")


def test_a_reason_says_why_blocking_outweighs_the_players_own_suit():
    match = staged("4H 8C 2C 2S", "9D KD", top="5H", stock="4D", moves="4H draw 4D")
    assert reason_in(match, "8C:H", "8C:S").endswith(
        "Your own hand is better for spades, but Ada is down to 2 cards, so it matters more to "
        "hold Ada up"
    )


@pytest.mark.parametrize(
    ("score", "judgement", "reason"),
    [
        (8.5, None, "K♥ and Q♥ both leave hearts on top, so it hardly matters"),
        (5, Judgement(Move("KH"), 0.01), "K♥ and Q♥ both leave hearts on top"),
        (
            5,
            Judgement(Move("KH"), 0.05, "inaccuracy"),
            "it is what the strongest house bot would do here",
        ),
        (5, None, "it is what the strongest house bot would do here"),
    ],
)
def test_a_hint_with_no_fact_says_whether_the_choice_matters(monkeypatch, score, judgement, reason):
    score_as(monkeypatch, {"KH": 9, "QH": score})
    monkeypatch.setattr(reasons, "judge_against", lambda *_: judgement)
    view = staged("KH QH 3S", MANY, top="5H").view(0)
    assert why_advised(view, NAMES, Move("KH")).text.startswith(reason)


def test_a_hint_gives_up_a_gain_that_has_no_reason(monkeypatch):
    score_as(monkeypatch, {"8S:S": 9, "4C": 5})
    view = staged("8S 4C 2S AS", MANY, top="5C").view(0)
    assert hint_for(view, NAMES, Move("8S:S"))[0] == "4C"


def test_a_hint_with_no_reason_against_the_natural_move_answers_another(monkeypatch):
    score_as(monkeypatch, {"KH": 9, "QH": 5})
    monkeypatch.setattr(reasons, "judge_against", lambda *_: Judgement(Move("KH"), 0.1, "mistake"))
    view = staged("KH QH 8S", MANY, top="5H").view(0)
    assert why_advised(view, NAMES, Move("KH")).kind == "wild"


def test_a_hint_tells_of_the_set_when_only_its_order_differs(monkeypatch):
    score_as(monkeypatch, {"5C+": 9, "5S+": 9})
    view = staged("5C 5S 3D", MANY, top="5H", sets=True).view(0)
    assert "play 5♣ and 5♠ in this one turn" in why_advised(view, NAMES, Move("5C+")).text


@pytest.mark.parametrize(("third", "is_told"), [(MANY.replace("D", "C"), True), ("2C 3C", False)])
def test_a_fact_is_only_about_the_most_dangerous_opponent(third, is_told):
    match = staged("2H 4H 3S", MANY, third, top="5H", specials=True)
    assert ("makes Ada draw" in reason_in(match, "2H", "4H")) == is_told


def test_a_pickup_card_is_not_saved_while_the_next_player_is_nearly_out():
    match = staged("2H 4H 3S", "9D KD", top="5H", specials=True, stacking="any")
    assert "keep it" not in reason_in(match, "4H", "2H")


def test_a_mild_fact_is_not_told_while_an_opponent_has_one_card():
    assert not reason_in(staged("4H KH 4S", "9D", top="5H"), "4H", "KH")


def test_another_turn_goes_on_with_a_plain_card_if_one_fits():
    match = staged("8C TH 5H 3S", MANY, top="4H", again=("T",))
    assert "go on with 5♥" in reason_in(match, "TH", "5H")


def test_each_step_of_a_streak_says_why_the_turn_comes_back():
    match = staged("QH TH 5H 3S", MANY, top="4H", again=("T",), skip=("Q",))
    assert reason_in(match, "QH", "5H") == (
        "Q♥ makes Ada miss a turn, so you can go straight on with 10♥. 10♥ gives you another turn "
        "at once, so you can go on with 5♥. That way you get rid of 3 cards before anyone else "
        "plays"
    )


def test_a_set_of_skips_is_said_to_skip_everyone():
    match = staged("QH QS 5S 5H 3C", MANY, "2C 3C 4C", top="4H", skip=("Q",), sets=True)
    assert "Q♥ and Q♠ each skip one player" in reason_in(match, "QH+", "5H")


def test_a_streak_does_not_end_in_a_turn_with_nothing_to_play():
    assert "go on with 5♥" in reason_in(
        staged("TH TC 5H 3S", MANY, top="4H", again=("T",)), "TH", "5H"
    )


def test_a_reason_names_the_whole_of_a_set():
    match = staged("KH KS 2H 2S 9C", MANY, top="4H", specials=True, sets=True)
    assert reason_in(match, "KH+", "2H+").startswith(
        "you can play K♥ and K♠ in this one turn. Also"
    )


def test_a_longer_suit_is_no_reason_to_let_a_last_card_be_played():
    match = staged("QH 5C 2C 3C", "9D", "2S 3S", top="5H", skip=("Q",))
    assert not reason_in(match, "5C", "QH")


def test_a_tie_goes_to_the_suit_that_the_player_holds(monkeypatch):
    score_as(monkeypatch, {"8S:C": 9, "8S:H": 8.9})
    view = staged("8S 2H 3H 2S 3S", MANY, top="5D").view(0)
    assert hint_for(view, NAMES, Move("8S:C"))[0] == "8S:H"


@pytest.mark.parametrize(("reverse", "is_told"), [((), True), (("K",), False)])
def test_a_mild_fact_is_only_for_cards_with_like_effects(reverse, is_told):
    match = staged("4H KH 4S", MANY, "2C 3C 4C 5C", top="5H", reverse=reverse)
    assert ("same rank" in reason_in(match, "4H", "KH")) == is_told


def test_a_skip_is_not_blamed_for_a_turn_that_would_come_anyway():
    match = staged("QH 4H 3S", MANY, "2C 3C", top="5H", specials=True)
    assert "give the turn" not in reason_in(match, "4H", "QH")


@pytest.mark.parametrize(("third", "is_told"), [("7D 3S 4S 5S", True), ("7D 3S", False)])
def test_a_risk_is_only_worth_taking_against_the_leader(third, is_told):
    match = staged("4H 8C 2C 2S", "9D KD", third, top="5H", stock="4D", moves="4H draw 4D 7D")
    assert ("matters more" in reason_in(match, "8C:H", "8C:S")) == is_told


def test_a_forgotten_call_does_not_hide_that_the_card_was_wrong_too():
    view = staged("6H 9H", MANY, top="5H", last_card_call=2, skip=("9",)).view(0)
    call = why_better(view, NAMES, Move("6H!"), Move("6H"))
    assert call.kind == "call" and call.text.endswith("you have to draw 2 cards")
    both = why_better(view, NAMES, Move("9H!"), Move("6H"))
    assert both.text.startswith(f"{call.text}. Also, 9♥ makes Ada miss a turn")


def test_no_reason_is_made_up_for_moves_that_no_fact_tells_apart():
    view = staged("KH QH 3S", MANY, top="5H").view(0)
    assert why_better(view, NAMES, Move("KH"), Move("QH")) == reasons.NO_REASON


@pytest.mark.parametrize(
    ("hand", "options", "move", "reason"),
    [
        ("2C 3C", {}, "draw", "you have nothing to play"),
        ("8C", {}, "8C:H", "it is your last card"),
        ("2H 3C", {}, "2H", "it is the only card that you can play"),
        ("2H 3C", {"last_card_call": 2}, "2H!", "it is the only card that you can play"),
        (
            "8C",
            {"plain_finish": True},
            "draw",
            "you cannot go out on a card that is wild or has an effect",
        ),
        (
            "3H 2C",
            {"free_draw": True, "after_draw": "choose", "stock": "9S", "moves": "draw"},
            "draw",
            "after drawing you may play only the card that you drew, and it does not fit",
        ),
    ],
)
def test_a_hint_says_why_there_is_no_real_choice(hand, options, move, reason):
    view = staged(hand, MANY, top="5H", **options).view(0)
    assert why_advised(view, NAMES, Move(move)).text == reason
