"""Each fact is read back from its words, and checked on the engine with every card in sight."""

import re
from collections import Counter
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

from eights_protocol.game.cards import EVERY_CARD, SUIT_NAMES, Move, shuffler
from eights_protocol.game.events import Played
from eights_protocol.game.hand import Hand
from eights_protocol.game.match import Match
from eights_protocol.game.rules import PRESETS
from eights_protocol.game.view import View
from eights_server import bots
from eights_server.bots.card_counting import CardOdds, answers
from eights_server.bots.coach.comparison import Comparison
from eights_server.bots.coach.facts_about_own_cards import sheds_points
from eights_server.bots.coach.reasons import FACTS
from eights_server.bots.possible_plays import without_missed_calls
from tests.server.bots.positions import after_moves, any_match

NAMES = [f"P{seat}" for seat in range(8)]
CARDS = {card.label: card for card in EVERY_CARD}
SUITS = {name: suit for suit, name in SUIT_NAMES.items()}
WORDS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
NUMBERS = {word: number for number, word in enumerate(WORDS)} | {"none": 0, "twice": 2, "both": 2}
PLACES = {
    "CARD": r"(\d*\w[♣♦♥♠]|Joker)",
    "NAME": r"P(\d)",
    "NUMBER": r"(\w+)",
    "SUIT": r"(club|diamond|heart|spade)s?",
}
CHECKS = {}


class Case(NamedTuple):
    hand: Hand  # Before the move.
    view: View
    better: Move
    worse: Move
    # Earlier moves, each as its seat, the suit to follow, the move and whether it began a turn.
    turns: list

    def ends(self, move):
        """The hand after each way to finish the set that `move` may begin."""
        return list(ends_of(self.hand, move))

    def kept(self, end):
        return [card for card in end.held[self.view.seat] if not self.view.is_wild(card)]

    def unseen(self, seat):
        others = (held for s, held in enumerate(self.hand.held) if s != self.view.seat)
        cards = [card for held in (*others, self.hand.stock) for card in held]
        return [card for card in cards if not self.view.is_wild(card, seat)]

    def leads(self, move, suit):
        return any(end.suit == suit for end in self.ends(move))


def ends_of(hand, move):
    after = after_moves(hand, move)
    if not move.more:
        yield after
    for later in after.legal if move.more else ():
        if f"{later}!" not in after.legal:
            yield from ends_of(after, later)


def most_shed(hand, move):
    """Before another seat moves, or new cards come."""
    if move.card is None:
        return 0
    after = after_moves(hand, move)
    if after.over or after.turn != hand.turn or after.levels != hand.levels:
        return 1
    called = [later for later in after.legal if f"{later}!" not in after.legal]
    return 1 + max(most_shed(after, later) for later in called)


def checks(pattern):
    def register(check):
        CHECKS[pattern] = check
        return check

    return register


def read(pattern, text):
    """What stands in each of the pattern's places, or None if the text is another."""
    places = re.findall("|".join(PLACES), pattern)
    found = re.fullmatch(re.sub("|".join(PLACES), lambda place: PLACES[place[0]], pattern), text)
    readers = {"CARD": CARDS.get, "NAME": int, "SUIT": SUITS.get}
    readers["NUMBER"] = lambda word: word and (int(word) if word.isdigit() else NUMBERS[word])
    return found and [readers[p](word) for p, word in zip(places, found.groups(), strict=True)]


@checks("forgetting to call last card means drawing NUMBER cards?")
def _(case, cards):
    assert cards == case.view.rules.last_card_call
    assert not case.worse.call and len(case.view.hand) == 2 and not case.worse.more
    assert f"{case.better}!" not in case.view.legal


@checks("CARD is the last card, and it fits")
def _(case, card):
    assert case.view.hand == (card,) == (case.better.card,) and not case.worse.card


@checks("starting with CARD, (?:all )?NUMBER cards go before anyone else moves")
@checks("CARD (?:begins a set|gives another turn), so NUMBER cards can go before anyone else moves")
def _(case, card, count):
    assert card is case.better.card
    assert most_shed(case.hand, case.better) >= count > most_shed(case.hand, case.worse)


@checks("CARD saves drawing NUMBER cards?, and NAME then owes NUMBER")
def _(case, card, saved, seat, owed):
    assert (card, saved, case.worse) == (case.better.card, case.view.debt, "draw")
    assert any(end.over or (end.turn, end.debt) == (seat, owed) for end in case.ends(case.better))


@checks("CARD makes NAME, who has NUMBER cards?, draw NUMBER(?: or pass the debt on)?")
def _(case, card, seat, held, owed):
    assert card is case.better.card and seat in case.view.opponents
    assert held == len(case.hand.held[seat])
    assert any(end.over or (end.turn, end.debt) == (seat, owed) for end in case.ends(case.better))
    assert any(end.debt < owed for end in case.ends(case.worse))


@checks("keep CARD (?:to pass a debt on|for when someone).*")
def _(case, card):
    assert case.view.rules.effect(card).cards
    assert_only_the_worse_spends(case, card)


@checks("CARD gives another turn, but leaves nothing to play in it")
def _(case, card):
    assert card is case.worse.card
    assert any(
        end.turn == case.view.seat and not any(move.card for move in end.legal)
        for end in case.ends(case.worse)
    )


@checks("CARD keeps the next turn from NAME, who has NUMBER cards?")
def _(case, card, seat, held):
    assert card is case.better.card and held == len(case.hand.held[seat]) <= 2
    assert any(end.over or end.turn != seat for end in case.ends(case.better))
    assert not case.worse.card or any(e.over or e.turn == seat for e in case.ends(case.worse))


@checks("NAME drew on SUIT(?: NUMBER(?: times)?)?, so lead SUIT")
def _(case, seat, suit, times, lead):
    assert turns_drawn_on(case, seat, suit).count(True) == (times or 1)
    assert_only_the_better_leads(case, seat, suit, lead)


@checks("NAME drew on SUIT (?:last time|the last NUMBER times), so lead SUIT")
def _(case, seat, suit, times, lead):
    assert all(turns_drawn_on(case, seat, suit)[-(times or 1) :])
    assert_only_the_better_leads(case, seat, suit, lead)


@checks("NAME spent a wild card on SUIT, so lead SUIT")
def _(case, seat, suit, lead):
    followed, move = [turn[1:3] for turn in case.turns if turn[0] == seat and turn[2].card][-1]
    assert move.wild and followed == suit
    assert_only_the_better_leads(case, seat, suit, lead)


@checks("NAME named SUIT, so lead something else")
def _(case, seat, suit):
    move = [turn[2] for turn in case.turns if turn[0] == seat and turn[2].card][-1]
    assert move.wild and move.suit == suit and seat in case.view.opponents
    assert case.leads(case.worse, suit)
    assert any(end.suit != suit for end in case.ends(case.better))


@checks(
    "NUMBER plain SUIT (?:is|are) unseen, against NUMBER SUIT, "
    "so NAME is less likely to follow SUIT"
)
def _(case, few, scarce, many, common, seat, lead):
    suits = Counter(card.suit for card in case.unseen(seat))
    assert few == suits[scarce] < suits[common] == many
    assert scarce == lead and case.leads(case.better, scarce) and case.leads(case.worse, common)


@checks(
    r"NUMBER other \w+ (?:is|are) unseen, against NUMBER \w+, "
    "so NAME is less likely to change the suit"
)
def _(case, few, many, seat):
    counts = [
        sum(card.rank == move.card.rank and card.suit != move.suit for card in case.unseen(seat))
        for move in (case.better, case.worse)
    ]
    assert counts == [few, many] and few < many


@checks(r"going by the cards seen, NAME is less likely to follow \S+ than \S+")
def _(case, seat):
    assert seat in case.view.opponents
    if not case.better.more and not case.worse.more:
        follows = [answers(case.view, seat, move.unmarked) for move in (case.better, case.worse)]
        stuck, otherwise = (CardOdds(case.view).chance_of_none(seat, cards) for cards in follows)
        assert stuck > otherwise
    assert any(end.over or end.turn == seat for end in case.ends(case.better))


@checks("keep CARD to go out on, since a special card cannot be the last")
def _(case, card):
    assert case.view.can_finish_on(card)
    assert_only_the_worse_spends(case, card)


@checks("save CARD for last, since it is wild and goes out on any suit")
def _(case, card):
    assert case.view.is_wild(card) and case.view.can_finish_on(card)
    assert any(end.held[case.view.seat][:1] == [card] for end in case.ends(case.better))


@checks("save CARD, since it is wild and will fit any suit later")
@checks(r"\S+ fits, so save the wild CARD for when nothing does")
def _(case, card):
    assert case.view.is_wild(card) and not case.better.wild
    assert_only_the_worse_spends(case, card)


@checks("CARD fits and sheds a card, where (?:drawing adds one|passing sheds none)")
def _(case, card):
    assert card is case.better.card
    grown = len(after_moves(case.hand, case.worse).held[case.view.seat]) - len(case.view.hand)
    assert grown == (case.worse == "draw")


@checks("leading SUIT leaves NUMBER in hand to follow with, and leading SUIT leaves NUMBER")
def _(case, long, many, short, few):
    assert many > few
    for move, suit, count in ((case.better, long, many), (case.worse, short, few)):
        assert any(
            end.suit == suit and [card.suit for card in case.kept(end)].count(suit) == count
            for end in case.ends(move)
        )


@checks("keep CARD, the only SUIT in hand, to follow SUIT")
def _(case, card, suit, followed):
    assert [held for held in case.view.hand if held.suit == suit == followed] == [card]
    assert_only_the_worse_spends(case, card)


@checks("keep CARD and CARD together, since they (?:can go in one turn|are a way from .*)")
def _(case, card, mate):
    assert card.rank == mate.rank and card.suit != mate.suit
    assert all({card, mate} <= set(case.kept(end)) for end in case.ends(case.better))
    assert_only_the_worse_spends(case, card)


@checks("keep CARD.* and CARD, which can go in one turn later and until then fit NUMBER suits")
def _(case, first, last, suits):
    assert first is case.worse.card and case.worse.more
    same_rank = [card for card in case.view.hand if card.rank == first.rank == last.rank]
    assert 2 <= suits <= len({card.suit for card in same_rank})
    assert all({first, last} <= set(case.kept(end)) for end in case.ends(case.better))


@checks(r"CARD sheds NUMBER points?(?: before P\d, who has \w+ cards?, can go out|, and .*)")
def _(case, card, points):
    values = case.view.rules.points
    assert card is case.better.card
    assert points == values[card] or case.better.more
    assert points > (values[case.worse.card] if case.worse.card else 0)


def assert_only_the_worse_spends(case, card):
    def copies_left(move):
        spent = (end.events for end in case.ends(move))
        return [-sum(type(e) is Played and e.card is card for e in events) for events in spent]

    assert card in case.view.hand
    if not case.worse.more and not case.better.more:
        assert max(copies_left(case.better)) > min(copies_left(case.worse))


def assert_only_the_better_leads(case, seat, suit, lead):
    assert suit == lead and seat in case.view.opponents
    assert case.leads(case.better, suit)
    assert any(end.suit != suit for end in case.ends(case.worse))


def turns_drawn_on(case, seat, suit):
    """For each turn that the seat began on that suit with no debt, whether it drew."""
    return [
        move == "draw"
        for mover, followed, move, begins_turn in case.turns
        if (mover, followed) == (seat, suit) and begins_turn and move != "pass"
    ]


def matches():
    for seed in range(6):
        for rules in PRESETS.values():
            yield Match(rules, 2 + seed % 3, 0, shuffler(Random(seed)))
    yield from map(any_match, range(90))


def cases():
    rng = Random(0)
    for match in matches():
        hand, turns = match.hand, []
        while not hand.over and hand.move_count < 80:
            view = match.view(hand.turn)
            pairs = product(without_missed_calls(view.legal), view.legal)
            pairs = [(a, b) for a, b in pairs if a is not b and len(view.hand) < 12]
            for better, worse in rng.sample(pairs, min(len(pairs), 3)):
                yield Case(hand, view, better, worse, turns)
            move = bots.choose("easy", view, rng) if rng.random() < 0.9 else rng.choice(view.legal)
            begins_turn = not (hand.drawn_this_turn or hand.debt or hand.set_so_far)
            turns.append((hand.turn, hand.suit, move, begins_turn))
            levels, seat = hand.levels, hand.turn
            match.play(move)
            if hand.levels != levels:  # What the seat did with its old cards no longer counts.
                turns[:] = [turn for turn in turns if turn[0] != seat]


def facts_of(case):
    """A forgotten call brings new cards, and outweighs every other fact."""
    both = Comparison(case.view, NAMES, case.better, case.worse)
    facts = sorted(filter(None, (find(both) for find in (*FACTS, sheds_points))))
    return facts[-1:] if f"{case.worse}!" in case.view.legal else facts


def test_every_fact_is_true_and_favours_the_better_move_under_every_option():
    checked = Counter()
    for case in cases():
        for fact in facts_of(case):
            [pattern] = [pattern for pattern in CHECKS if read(pattern, fact.text) is not None]
            try:
                CHECKS[pattern](case, *read(pattern, fact.text))
            except AssertionError as error:
                pytest.fail(f"{fact.text!r} of {case.better} over {case.worse}: {error}")
            checked[pattern] += 1
    assert set(checked) == set(CHECKS)
