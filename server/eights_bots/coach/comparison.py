"""Two moves side by side, for the facts that tell them apart."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

from eights_bots.card_counting import CardOdds, answers
from eights_bots.plays import (
    ABOUT_TO_GO_OUT,
    Play,
    every_play,
    longest_streak,
    next_turn,
    shortest_rival_hand,
)
from eights_protocol.game.cards import BIT, SUIT_PLURALS, Card, Move, Suit
from eights_protocol.game.view import View
from eights_protocol.language import tr
from eights_protocol.messages.replies import MistakeKind
from eights_protocol.text import listed

CLEAR_PREFERENCE = 1.0  # In the network's scores, which are logarithms of odds.
MILD = 4  # The weight of a fact that only prepares for later turns is at most this.


class Fact(NamedTuple):
    """Something true that favours the better move, and does not favour the worse as much."""

    weight: float  # Only to rank facts, by how plain they are and how much they decide.
    kind: MistakeKind
    text: str  # It follows "Why:", and the player must be able to check it.
    cards: Sequence[Card] = ()  # Those of the player's own that the text names.
    is_worth_a_cost: bool = False  # It explains even spending a wild card, or playing fewer cards.
    opponent: int | None = None  # The seat that it is about.


class Alternative:
    """One move, and what it leads to. One that begins a set or a run stands for the whole of it."""

    def __init__(self, view: View, move: Move) -> None:
        self.move = move
        plays = [
            play
            for play in every_play(view)
            if (play.first.unmarked, play.first.more) == (move.unmarked, move.more)
        ]
        holding_back = Play(move, view.position.last_play, ())
        self.play = max(plays, key=lambda play: longest_streak(view, play), default=holding_back)
        self.cards = self.play.cards
        self.kept = self.play.kept(view.hand)
        self.plain_kept = [card for card in self.kept if not view.is_wild(card)]
        self.streak = longest_streak(view, self.play)
        self.is_run = len({card.rank for card in view.set_so_far + self.cards}) > 1
        turn = next_turn(view, self.play)
        self.next_seat, self.debt, self.skip_pending = turn.seat, turn.debt, turn.skip_pending
        self.must_be_followed = not (turn.debt or turn.skip_pending)  # The next turn is ordinary.
        self.reverses = turn.direction != view.direction
        whole_sets = [play for play in plays if len(play.cards) == len(self.cards)]
        # None for a draw or a pass, and for a set that can end on several suits.
        suits = {play.last.suit for play in whole_sets}
        self.suit: Suit | None = suits.pop() if len(suits) == 1 else None

    @property
    def label(self) -> str:
        """A set or a run is named whole, since its first card does not say what it does."""
        if len(self.cards) > 1:
            # Translators: These three stand in place of a card, as {move} in the coach's reasons.
            return tr("playing {cards}", context="move, as a noun", cards=listed(self.cards))
        if self.cards:
            return self.cards[0].label
        if self.move == "draw":
            return tr("drawing", context="move, as a noun")
        return tr("passing", context="move, as a noun")

    @property
    def full_label(self) -> str:
        """With the suit that a wild card names."""
        if self.move.wild and self.move.suit:
            return tr("{card} naming {suit}", card=self.label, suit=SUIT_PLURALS[self.move.suit])
        return self.label

    @property
    def in_one_turn(self) -> str:
        return tr("you can play {cards} in this one turn", cards=listed(self.cards))

    @property
    def supposing(self) -> str:
        """Says which suit the move leaves to be followed."""
        assert self.suit
        cards, suit = listed(self.cards), SUIT_PLURALS[self.suit]
        if self.play.last.wild:
            # Translators: Either of these two fills {if_you_play} and {if_instead} in a reason.
            return tr("if you name {suit} with {cards}", suit=suit, cards=cards)
        return tr("if you play {cards}, leaving {suit} on top", cards=cards, suit=suit)

    @property
    def appeal(self) -> tuple[bool, bool, int, int]:
        """How natural it is to a beginner, who plays plain cards, many, and to a long suit."""
        left = len(self.holds(self.suit)) if self.suit else 0
        return bool(self.cards), not self.move.wild, self.streak, left

    def lets_play(self, seat: int) -> bool:
        """Whether that seat has an ordinary turn next."""
        return self.next_seat == seat and self.must_be_followed

    def holds(self, suit: Suit) -> list[Card]:
        """The plain cards of that suit that it leaves in hand."""
        return sorted((card for card in self.plain_kept if card.suit == suit), key=BIT.__getitem__)


class Comparison:
    def __init__(self, view: View, names: Sequence[str], better: Move, worse: Move) -> None:
        self.view = view
        self.names = names
        self.better = Alternative(view, better)
        self.worse = Alternative(view, worse)

    @cached_property
    def odds(self) -> CardOdds:
        return CardOdds(self.view)

    @property
    def spared(self) -> list[Card]:
        """The cards that only the worse move spends."""
        return [card for card in self.worse.cards if card not in self.better.cards]

    @property
    def has_plain_cost(self) -> bool:
        """Whether the better move plays fewer cards, spends a wild card, or spares a threat."""
        better, worse = self.better, self.worse
        spends_a_wild = better.move.wild and bool(worse.cards) and not worse.move.wild
        plays_fewer = (better.streak, len(better.cards)) < (worse.streak, len(worse.cards))
        seat = self.view.next_seat
        is_threat = seat in self.view.opponents and self.view.counts[seat] == 1
        spares_it = is_threat and better.lets_play(seat) and not worse.lets_play(seat)
        return spends_a_wild or plays_fewer or spares_it

    @property
    def has_like_effects(self) -> bool:
        """If not, a beginner sees that difference first, and a mild fact is beside the point."""
        effect, better, worse = self.view.rules.effect, self.better, self.worse
        return {*map(effect, better.cards)} - {None} == {*map(effect, worse.cards)} - {None}

    def is_to_the_point(self, fact: Fact) -> bool:
        """Whether it ignores neither a cost nor a threat that a beginner would see."""
        if self.has_plain_cost and not fact.is_worth_a_cost:
            return False
        if fact.opponent is not None:
            to_go = self.view.position.cards_to_go
            return to_go(fact.opponent) == min(map(to_go, self.view.opponents))
        return fact.weight > MILD or shortest_rival_hand(self.view) > 1

    def is_about_to_go_out(self, seat: int) -> bool:
        return self.view.counts[seat] <= ABOUT_TO_GO_OUT

    def chance_stuck(self, option: Alternative, seat: int) -> float:
        return self.odds.chance_of_none(seat, answers(self.view, seat, option.play.last))

    def blocking_edge(self, seat: int) -> float:
        """How much likelier the seat is to be stuck on the better move than on the worse."""
        return self.chance_stuck(self.better, seat) - self.chance_stuck(self.worse, seat)

    def with_warning(self, seat: int, reason: str) -> str:
        """The reason, after a word about that seat if it is nearly out."""
        if not self.is_about_to_go_out(seat):
            return reason
        # Translators: {reason} is one or more whole clauses.
        return tr(
            "{name} has only one card left, and {reason}",
            "{name} has only {count} cards left, and {reason}",
            count=self.view.counts[seat],
            name=self.names[seat],
            reason=reason,
        )


def are_alike(view: View, one: Move, other: Move) -> bool:
    """Whether two moves differ only in a wild card's printed suit or the order of a set."""
    if one.card is None or other.card is None:
        return one is other
    if one.more and other.more and not view.position.may_run(view.rules):
        # A pair's first card fixes its last. In a larger set that choice is still to come.
        same_rank = [card for card in view.hand if card.rank == one.card.rank == other.card.rank]
        return one is other or len(same_rank) > 2
    if one.wild and other.wild:
        has_same_effect = view.rules.effect(one.card) == view.rules.effect(other.card)
        return has_same_effect and (one.suit, one.call) == (other.suit, other.call)
    return one is other


def seeded_rng(view: View) -> Random:
    """A generator seeded from the view alone, so that no hidden card can change a judgement."""
    return Random(f"{view.seat} {len(view.history)} {view.top} {' '.join(view.hand)}")
