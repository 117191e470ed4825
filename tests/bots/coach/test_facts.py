"""Each fact is read back from its words, and checked on the engine with every card in sight."""

import re
from collections import Counter
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

import eights_bots
from eights_bots.coach.comparison import Comparison
from eights_bots.coach.facts_about_own_cards import sheds_points
from eights_bots.coach.reasons import FACTS
from eights_bots.plays import without_missed_calls
from eights_protocol.game.cards import EVERY_CARD, SUIT_NAMES, Move, shuffler
from eights_protocol.game.events import Played, Skipped
from eights_protocol.game.hand import Hand
from eights_protocol.game.match import Match
from eights_protocol.game.rules import PRESETS
from eights_protocol.game.view import View
from eights_protocol.language import worded
from tests.bots.positions import after_moves, any_match
from tests.support.made_up_language import untranslated

NAMES = [f"P{seat}" for seat in range(8)]
CARDS = {card.label: card for card in EVERY_CARD}
SUITS = {name: suit for suit, name in SUIT_NAMES.items()}
LABEL = r"(?:\d*\w[♣♦♥♠]|Joker)"
LIST = rf"{LABEL}(?:(?:, | and | or ){LABEL})*"
GO_ON = "go (?:straight )?on with"
STEP = (
    rf"(?:{LABEL} gives you another turn at once|{LABEL} makes P\d miss a turn|{LIST} each skip "
    rf"one player), so (?:the turn comes straight back to you, and )?you can {GO_ON} {LIST}"
)
PLACES = {
    "STEPS": rf"({STEP}(?:\. {STEP})*)",
    "CARDS": f"({LIST})",
    "CARD": rf"(?:playing )?({LABEL})(?:(?:, | and ){LABEL})*(?: naming \w+)?",
    "NAME": r"P(\d)",
    "NUMBER": r"(one|\d+)",
    "SUIT": r"(club|diamond|heart|spade)s",
    "LEADS": rf"if you (name \w+ with {LIST}|play {LIST}, leaving \w+ on top)",
    "UNLESS": r"(, unless P\d has a card that stops it)?",
}
WARNING = "(?:NAME has only NUMBER cards? left, and )?"
WHEN = "(?:last turn|NUMBER turns ago)"
STUCK = r"\. So LEADS, NAME may well be stuck(?:\. Your own hand is better for .*)?"
JARGON = r"move \d|%|\b(unseen|debt|sheds?|leads?|leading)\b"
CHECKS = {}


class Turn(NamedTuple):
    seat: int
    followed: str | None  # The suit, unless it was skipped or ended a debt.
    move: Move
    begins: bool
    had_the_suit: bool


class Case(NamedTuple):
    hand: Hand  # Before the move.
    view: View
    better: Move
    worse: Move
    turns: list[Turn]

    def ends(self, move):
        """The hand after each way to finish the set that `move` may begin."""
        return list(ends_of(self.hand, move))

    def kept(self, end):
        return [card for card in end.held[self.view.seat] if not self.view.is_wild(card)]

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


def cards_in(text):
    return [CARDS[label] for label in re.findall(LABEL, text)]


def read(pattern, text):
    """What stands in each of the pattern's places, or None if the text is another."""
    places = re.findall("|".join(PLACES), pattern)
    found = re.fullmatch(re.sub("|".join(PLACES), lambda place: PLACES[place[0]], pattern), text)
    readers = {"CARD": CARDS.get, "CARDS": cards_in, "NAME": int, "SUIT": SUITS.get, "UNLESS": bool}
    readers["STEPS"] = lambda words: words.split(". ")
    readers["NUMBER"] = lambda word: 1 if word == "one" else int(word)
    readers["LEADS"] = lambda words: SUITS[re.search(PLACES["SUIT"], words)[1]]
    return found and [
        word and readers[p](word) for p, word in zip(places, found.groups(), strict=True)
    ]


@checks("you must call last card when your move leaves you with one card. .* draw NUMBER cards?")
def _(case, cards):
    assert cards == case.view.rules.last_card_call
    assert not case.worse.call and len(case.view.hand) == 2 and not case.worse.more
    assert f"{case.better}!" not in case.view.legal


@checks("CARD is your last card, and you can play it now")
def _(case, card):
    assert case.view.hand == (card,) == (case.better.card,) and not case.worse.card


HOW_MANY = r"\. That way (?:all your cards go|you get rid of NUMBER cards) before anyone else plays"


@checks(f"you can play CARDS in this one turn{HOW_MANY}")
def _(case, cards, count):
    assert cards[0] is case.better.card and len(cards) == (count or len(case.view.hand))
    kept = Counter(case.view.hand) - Counter(cards)
    assert most_shed(case.hand, case.better) >= len(cards)
    assert not kept or any(Counter(e.held[case.view.seat]) == kept for e in case.ends(case.better))
    assert len(cards) > most_shed(case.hand, case.worse)


@checks(rf"(?:you can play CARDS in this one turn\. )?STEPS{HOW_MANY}")
def _(case, first, steps, count):
    count, first = count or len(case.view.hand), first or [case.better.card]
    later = [card for step in steps for card in cards_in(re.split(GO_ON, step)[1])]
    assert first[0] is case.better.card and len(first + later) == count
    assert most_shed(case.hand, case.better) >= count > most_shed(case.hand, case.worse)
    assert any(can_play_in_order(end, case.view.seat, later) for end in case.ends(case.better))
    for step in steps:
        kinds = {case.view.rules.effect(card).kind for card in cards_in(re.split(GO_ON, step)[0])}
        assert kinds == {"again"} if "another turn" in step else "again" not in kinds


def can_play_in_order(hand, seat, cards):
    if not cards:
        return True
    moves = [move for move in hand.legal if move.card is cards[0] and hand.turn == seat]
    return any(can_play_in_order(after_moves(hand, move), seat, cards[1:]) for move in moves)


@checks("CARD saves you from drawing NUMBER cards?(?:, and NAME may have to draw NUMBER instead)?")
def _(case, card, saved, seat, owed):
    assert (card, saved, case.worse) == (case.better.card, case.view.debt, "draw")
    if owed:
        assert any(e.over or (e.turn, e.debt) == (seat, owed) for e in case.ends(case.better))


@checks("keep CARD, since it can save you when someone plays a card that makes you draw")
def _(case, card):
    assert case.view.rules.effect(card).kind == "cancel"
    assert_only_the_worse_spends(case, card)


@checks("you do not have to miss this turn, since you may answer with CARD")
def _(case, card):
    assert case.hand.skip_pending and (card, case.worse) == (case.better.card, "pass")


@checks(f"{WARNING}CARD makes NAME miss a turnUNLESS(?:. That way P. cannot get rid of a card)?")
def _(case, warned, held, card, seat, may_answer):
    assert card is case.better.card and seat in case.view.opponents
    assert warned is None or (warned, held) == (seat, len(case.hand.held[seat]))
    if may_answer:
        assert any(end.skip_pending and end.turn == seat for end in case.ends(case.better))
    else:
        assert_changes_the_order(case, case.better, card, seat)


@checks(f"{WARNING}CARD makes NAME draw NUMBER cards?UNLESS")
def _(case, warned, held, card, seat, owed, may_answer):
    assert card is case.better.card and seat in case.view.opponents
    assert warned is None or (warned, held) == (seat, len(case.hand.held[seat]))
    ends = [e for e in case.ends(case.better) if e.over or (e.turn, e.debt) == (seat, owed)]
    assert ends and (may_answer or not any(move.card for end in ends for move in end.legal))
    assert any(end.debt < owed for end in case.ends(case.worse))


@checks("CARD makes the next player draw, but nobody is about to win yet. Save it .*")
@checks(r"CARD makes a player draw, so keep it\. If someone plays such a card on you, .*")
def _(case, card):
    assert case.view.rules.effect(card).cards
    assert_only_the_worse_spends(case, card)


@checks("CARD would give you another turn at once. But you would have no card to play in it, .*")
def _(case, card):
    assert card is case.worse.card
    assert any(
        end.turn == case.view.seat and list(end.legal) == ["draw"] for end in case.ends(case.worse)
    )


CHANGE = "CARD (?:sends play the other way round|skips NAME)"


@checks(rf"NAME has only NUMBER cards? left\. Since {CHANGE}, NAME plays next instead")
def _(case, seat, held, card, skipped, other):
    assert_changes_the_order(case, case.better, card, skipped)
    assert held == len(case.hand.held[seat]) and seat in case.view.opponents
    assert any(end.over or end.turn == other != seat for end in case.ends(case.better))
    assert not case.worse.card or any(e.over or e.turn == seat for e in case.ends(case.worse))


@checks(f"{CHANGE}, which would give the turn to NAME, who has only NUMBER cards? left")
def _(case, card, skipped, seat, held):
    assert_changes_the_order(case, case.worse, card, skipped)
    assert held == len(case.hand.held[seat]) and seat in case.view.opponents
    assert any(end.over or end.turn == seat for end in case.ends(case.worse))


@checks(f"NAME had no SUIT {WHEN} and had to draw{STUCK}")
def _(case, seat, suit, ago, lead, stuck):
    first = turn_of(case, seat, ago)[0]
    assert (first.followed, first.move, first.had_the_suit) == (suit, "draw", False)
    assert_only_the_better_leads(case, seat, suit, lead, stuck)


@checks(f"NAME played SUIT {WHEN} only after drawing, and probably has no more{STUCK}")
@checks(f"NAME drew when the suit was SUIT {WHEN}, and probably has none{STUCK}")
def _(case, seat, suit, ago, lead, stuck):
    first = turn_of(case, seat, ago)[0]
    assert (first.followed, first.move) == (suit, "draw")
    assert_only_the_better_leads(case, seat, suit, lead, stuck)


@checks(f"NAME passed when the suit was SUIT {WHEN}, and probably has none{STUCK}")
def _(case, seat, suit, ago, lead, stuck):
    first = turn_of(case, seat, ago)[0]
    assert (first.followed, first.move) == (suit, "pass")
    assert_only_the_better_leads(case, seat, suit, lead, stuck)


@checks(f"NAME used a wild card to get away from SUIT {WHEN}, and probably has none{STUCK}")
def _(case, seat, suit, ago, lead, stuck):
    first = turn_of(case, seat, ago)[0]
    assert first.followed == suit != first.move.suit and first.move.wild
    assert_only_the_better_leads(case, seat, suit, lead, stuck)


@checks(r"NAME asked for SUIT with a wild card last turn, .*\. So LEADS, you give NAME just .*")
def _(case, seat, suit, lead, helped):
    assert any(turn.move.wild and turn.move.suit == suit for turn in turn_of(case, seat, 1))
    assert_follows(case, seat)
    assert (suit, seat) == (lead, helped) and case.leads(case.worse, suit)
    assert any(end.suit != suit for end in case.ends(case.better))


@checks("in this game you cannot finish on .*, such as your CARDS. So keep CARD to play last")
def _(case, barred, card):
    assert not any(map(case.view.can_finish_on, barred))
    assert case.view.rules.plain_finish and case.view.can_finish_on(card)
    assert_only_the_worse_spends(case, card)


@checks(r"keep CARD as your last card\. It is wild, so you can finish with it whatever the suit is")
def _(case, card):
    assert case.view.is_wild(card) and case.view.can_finish_on(card)
    assert any(end.held[case.view.seat][:1] == [card] for end in case.ends(case.better))


@checks(r"only a wild card fits now, but it is worth (?:drawing|passing) to keep CARD\. .*")
def _(case, card):
    assert all(move.wild for move in case.hand.legal if move.card)
    assert case.view.is_wild(card) and case.view.can_finish_on(card) and not case.better.card
    assert_only_the_worse_spends(case, card)


@checks(r"you can play CARD, so you do not need the wild CARD yet\. Keep it for .*")
def _(case, plain, card):
    assert case.view.is_wild(card) and plain is case.better.card and not case.better.wild
    assert_only_the_worse_spends(case, card)


@checks(r"you can play CARD now\. The aim is .*, and (?:drawing|passing) does not do that")
def _(case, card):
    assert card is case.better.card and not case.worse.card


def after_the_longer_suit(case, long, cards, short):
    """The hands that the worse move can leave, once the first half of the reason is checked."""
    assert any(
        end.suit == long and not Counter(cards) - Counter(case.kept(end))
        for end in case.ends(case.better)
    )
    assert {card.suit for card in cards} == {long}
    return [end.held[case.view.seat] for end in case.ends(case.worse) if end.suit == short]


LONGER = r"LEADS, you still have CARDS to play next\. But LEADS, "


@checks(f"{LONGER}you have only CARDS left in that suit")
def _(case, long, cards, short, few):
    hands = after_the_longer_suit(case, long, cards, short)
    assert len(few) < len(cards)
    assert any(sorted(c for c in held if c.suit == short) == sorted(few) for held in hands)


@checks(f"{LONGER}you have no ordinary SUIT left, and may have to use up your wild CARD next turn")
def _(case, long, cards, short, suit, wild):
    hands = after_the_longer_suit(case, long, cards, short)
    assert suit == short and case.view.is_wild(wild)
    assert any(
        wild in held and all(card.suit != suit or case.view.is_wild(card) for card in held)
        for held in hands
    )


@checks(f"{LONGER}you have no SUIT left, and may be stuck")
def _(case, long, cards, short, suit):
    hands = after_the_longer_suit(case, long, cards, short)
    assert suit == short
    assert any(not any(c.suit == suit or case.view.is_wild(c) for c in held) for held in hands)


@checks("apart from CARD you have no SUIT, so keep it in case you need SUIT later")
def _(case, card, suit, followed):
    assert [held for held in case.view.hand if held.suit == suit == followed] == [card]
    assert_only_the_worse_spends(case, card)


@checks(r"CARD and CARD have the same rank, so you can spare one\. Keeping CARD as well .*")
def _(case, card, mate, other):
    assert (card, other) == (case.better.card, case.worse.card) and card.rank == mate.rank
    assert all(held is other for held in case.view.hand if held.rank == other.rank)


@checks("keep CARDS, since you can play them together later, .*. CARD is alone in its rank .*")
def _(case, cards, card):
    assert case.view.rules.sets and len({each.rank for each in cards}) == 1
    assert (card, cards[0]) == (case.better.card, case.worse.card) and not case.better.more
    assert [held.rank for held in case.view.hand].count(card.rank) == case.view.hand.count(card)


@checks("keep CARDS, since later you can play both in one turn")
def _(case, pair):
    assert case.view.rules.sets and pair[0].rank == pair[1].rank
    assert all(set(pair) <= set(case.kept(end)) for end in case.ends(case.better))
    assert_only_the_worse_spends(case, pair[0])


@checks(
    rf"{WARNING}any cards .* against you\. CARD is worth NUMBER points?, and CARD only NUMBER, .*"
)
def _(case, warned, held, card, points, other, fewer):
    values = case.view.rules.points
    assert warned is None or held == len(case.hand.held[warned])
    assert (card, other) == (case.better.card, case.worse.card) and case.view.rules.scores_cards
    assert points == values[card] > values[other] == fewer


def assert_only_the_worse_spends(case, card):
    def copies_left(move):
        spent = (end.events for end in case.ends(move))
        return [-sum(type(e) is Played and e.card is card for e in events) for events in spent]

    assert card in case.view.hand
    if not case.worse.more and not case.better.more:
        assert max(copies_left(case.better)) > min(copies_left(case.worse))


def assert_changes_the_order(case, move, card, skipped):
    assert card is move.card
    if skipped is None:
        assert any(end.over or end.direction != case.view.direction for end in case.ends(move))
    else:
        assert any(end.over or Skipped(skipped) in end.events for end in case.ends(move))


def assert_follows(case, seat):
    assert seat in case.view.opponents
    ends = case.ends(case.better)
    assert any(e.over or (e.turn == seat and not (e.debt or e.skip_pending)) for e in ends)


def assert_only_the_better_leads(case, seat, suit, lead, stuck):
    assert_follows(case, seat)
    assert (suit, seat) == (lead, stuck) and case.leads(case.better, suit)
    assert any(end.suit != suit for end in case.ends(case.worse))


def turn_of(case, seat, ago):
    """The seat's moves from the start of that turn on."""
    own = [turn for turn in case.turns if turn.seat == seat]
    return own[[place for place, turn in enumerate(own) if turn.begins][-(ago or 1)] :]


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
            move = (
                eights_bots.choose("easy", view, rng)
                if rng.random() < 0.9
                else rng.choice(view.legal)
            )
            followed = (
                None if move == ("draw" if hand.debt else "pass" * hand.skip_pending) else hand.suit
            )
            begins = not (hand.drawn_this_turn or hand.set_so_far)
            had_the_suit = any(card.suit == hand.suit for card in view.hand)
            turns.append(Turn(hand.turn, followed, move, begins, had_the_suit))
            levels, seat = hand.levels, hand.turn
            match.play(move)
            if hand.levels != levels:  # What the seat did with its old cards no longer counts.
                turns[:] = [turn for turn in turns if turn.seat != seat]


def facts_of(case):
    """A forgotten call brings new cards, and outweighs every other fact."""
    both = Comparison(case.view, NAMES, case.better, case.worse)
    found = filter(None, (find(both) for find in (*FACTS, sheds_points)))
    facts = sorted(found, key=lambda fact: fact.weight)
    return facts[-1:] if f"{case.worse}!" in case.view.legal else facts


def test_every_fact_is_true_and_favours_the_better_move_under_every_option(made_up):
    checked = Counter()
    for case in cases():
        for fact in facts_of(case):
            [pattern] = [pattern for pattern in CHECKS if read(pattern, fact.text) is not None]
            try:
                CHECKS[pattern](case, *read(pattern, fact.text))
            except AssertionError as error:
                pytest.fail(f"{fact.text!r} of {case.better} over {case.worse}: {error}")
            checked[pattern] += 1
            assert not untranslated(worded(fact.text, made_up), *NAMES)
            named = set(cards_in(fact.text))
            assert set(fact.cards) == named & set(case.view.hand), fact
            assert named <= {*case.view.hand, *case.view.set_so_far}
            assert fact.kind != "other" and not re.search(JARGON, fact.text)
    assert set(checked) == set(CHECKS)
