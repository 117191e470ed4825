from typing import get_args

import pytest
from msgspec import structs

from eights_protocol.game.cards import Card, Move
from eights_protocol.game.position import Position
from eights_protocol.game.rules import Rules
from eights_protocol.messages.replies import Mistake, MistakeKind, Review
from eights_text.review import (
    costliest_mistakes,
    describe_review,
    is_good_try,
    mistake_in_words,
    nudge_in_words,
    review_summary,
    second_try_in_words,
)

MISTAKE = Mistake(
    move=14,
    position=Position(Card("5H"), "H", 0, (2, 4), 23, 0, 1),
    cards=(Card("8S"), Card("2H")),
    legal=(Move("8S:C"), Move("2H")),
    played=Move("8S:C"),
    best=Move("2H"),
    chance=0.63,
    loss=0.22,
    verdict="blunder",
    reason="keep 8♠ as your last card",
    kind="wild",
)
REVIEW = Review(2, 0, ("Ann", "jd"), Rules(), 10, 0.031, (MISTAKE,), won=False, deal_chance=0.3)


def summary(*changes, own=True):
    reviews = [structs.replace(REVIEW, **fields) for fields in changes]
    return [line.text for line in review_summary(reviews, own=own)]


def test_a_review_is_told_to_its_player():
    assert [line.text for line in describe_review([REVIEW], own=True)] == [
        "Your play in hand 2",
        "One thing to work on: Using a wild card too soon. "
        "Keep your wild cards for when nothing else fits.",
        "You had bad cards.",
        "",
        "Hand 2, move 14: a blunder",
        "  Pile 5♥. Stock 23. Cards: jd 4.",
        "  Your hand: 2♥ 8♠",
        "  You played 8♠ naming ♣.",
        "  Better: play 2♥.",
        "  Why: keep 8♠ as your last card.",
    ]


@pytest.mark.parametrize(
    ("changes", "part", "text"),
    [
        ({"played": Move("draw")}, "played", "Ann drew."),
        ({"played": Move("2H"), "best": Move("2H!")}, "played", "Ann played 2♥ with no call."),
        ({"played": Move("2H!")}, "played", "Ann played 2♥ and called last card."),
        ({"mover": "A house bot"}, "played", "A house bot played 8♠ naming ♣."),
        (
            {"cards": tuple(map(Card, ["2S", "KH", "2H"])), "played": Move("2H+")},
            "played",
            "Ann played 2♥ and then 2♠.",
        ),
        (
            {"cards": tuple(map(Card, ["2S", "2C", "2H"])), "best": Move("2H+")},
            "better",
            "Better: play 2♥ with more to follow.",
        ),
        ({}, "why", "The coach tells Ann: keep 8♠ as your last card."),
        ({"reason": ""}, "why", ""),
    ],
)
def test_each_part_of_a_mistake_has_its_words(changes, part, text):
    words = mistake_in_words(REVIEW, structs.replace(MISTAKE, **changes), own=False)
    assert getattr(words, part).text == text


FOUR = {"players": tuple("ABCD"), "mistakes": ()}


@pytest.mark.parametrize(
    ("hands", "luck"),
    [
        ([{"deal_chance": 0.7}], "good cards"),
        ([{"deal_chance": 0.55}], "neither"),
        ([{"deal_chance": 0.9}, {"deal_chance": 0.1}], "neither"),
        ([{"deal_chance": 0.4}] * 4, "bad cards"),
        ([FOUR | {"deal_chance": 0.5}], "good cards"),
        ([FOUR | {"deal_chance": 0.5, "rules": Rules(partners=True)}], "neither"),
        ([FOUR | {"deal_chance": 0.5, "rules": Rules(scoring="places")}], "neither"),
        ([FOUR | {"deal_chance": 0.5, "rules": Rules(scoring="knockout"), "out": (2, 3)}], "nei"),
    ],
)
def test_the_cards_are_good_or_bad_beside_an_even_deal(hands, luck):
    assert luck in summary(*hands)[1]


def test_a_faultless_player_is_not_blamed_for_a_loss():
    assert summary({"mistakes": (), "error_rate": 0}) == [
        "The coach found no mistake. Even good play does not always win.",
        "You had bad cards.",
    ]


def test_a_stand_ins_moves_earn_neither_praise_nor_blame():
    theirs = {"mistakes": (structs.replace(MISTAKE, mover="A house bot"),), "won": True}
    assert not costliest_mistakes([structs.replace(REVIEW, **theirs)])
    assert summary(theirs | {"by_others": 10})[0].startswith("A house bot made every choice")
    assert summary(theirs | {"by_others": 3})[0] == (
        "The coach found no mistake. The moves that a house bot made are left out."
    )


def test_a_verdict_with_no_reason_is_no_lesson_and_earns_no_praise():
    review = structs.replace(REVIEW, mistakes=(structs.replace(MISTAKE, reason=""),))
    assert [line.text for line in describe_review([review], own=True)][1:] == [
        "The coach has no simple lesson this time.",
        "You had bad cards.",
    ]


def test_nothing_is_judged_of_expert_or_of_forced_play():
    assert "cannot measure" in summary({"error_rate": None})[0]
    assert "nothing to judge" in summary({"choices": 0, "error_rate": 0, "mistakes": ()})[0]


def test_only_the_few_costliest_mistakes_are_shown():
    mistakes = tuple(structs.replace(MISTAKE, loss=loss / 100) for loss in range(3, 9))
    review = structs.replace(REVIEW, mistakes=mistakes)
    assert [mistake.loss for _, mistake in costliest_mistakes([review])] == [0.08, 0.07, 0.06]
    assert len(costliest_mistakes([review, review])) == 5


@pytest.mark.parametrize(
    ("tried", "loss", "is_sure", "start"),
    [
        ("2H", 0, False, "Yes, that is the coach's move"),
        ("8S:H", 0, False, "Yes, that is about as good as the coach's move: play 2♥."),
        ("8S:H", 0.03, True, "Yes, that is about as good"),
        ("8S:H", None, False, "The coach cannot tell"),
        ("8S:H", 0.15, False, "The coach is not sure"),
        ("8S:H", 0.15, True, "No, there is a better move."),
        ("8S:H", 1, True, "No, that loses against the best replies."),
    ],
)
def test_a_second_try_is_good_only_if_it_is_known_to_mend_most_of_the_loss(
    tried, loss, is_sure, start
):
    assert second_try_in_words(MISTAKE, Move(tried), loss, is_sure=is_sure).text.startswith(start)
    assert is_good_try(MISTAKE, loss) == start.startswith("Yes")


@pytest.mark.parametrize("kind", get_args(MistakeKind))
def test_a_nudge_is_the_same_whatever_the_answer(kind):
    one = structs.replace(MISTAKE, kind=kind)
    other = structs.replace(one, best=Move("8S:H"), reason="name hearts")
    assert nudge_in_words(one).text == nudge_in_words(other).text


def test_a_review_whose_seats_do_not_fit_is_refused():
    with pytest.raises(ValueError, match="seats"):
        Review(1, 0, ("Ann", "Bo", "Cy"), Rules(), 1, 0, (MISTAKE,), None, None)


@pytest.mark.parametrize(("own", "counts"), [(False, "B 2, "), (True, "")])
def test_a_position_shows_the_order_of_play_and_the_partner(own, counts):
    mistake = structs.replace(
        MISTAKE, position=Position(Card("5H"), "H", 1, (5, 2, 3, 4), 9, 0, -1)
    )
    changes = {"seat": 1, "players": tuple("ABCD"), "rules": Rules(partners=True)}
    review = structs.replace(REVIEW, mistakes=(mistake,), **changes)
    assert mistake_in_words(review, mistake, own=own).position.text == (
        "Pile 5♥. Play goes anticlockwise. Stock 9. "
        f"Cards, in order of play: {counts}A 5, D 4 (partner), C 3."
    )
