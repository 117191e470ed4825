"""What a hand's public events tell about the hidden cards.

Each hidden card has the set of cards that it may be. A forced draw or a pass strikes whatever was
playable from every card that the player held then; a card drawn later is unknown again.

Of two cards in one hand, the older one's set is either inside the newer one's or, across a
reshuffle, apart from it. So a card that is played can be taken for the oldest that fits: if it was
really a newer one, the older card fits that one's set too, and nothing false is concluded.
"""

from collections.abc import Sequence
from typing import NamedTuple

from eights_protocol.game.cards import ANY_CARD, BIT, Card, CardSet, Move, cached_set, card_set
from eights_protocol.game.events import (
    Dealt,
    Drew,
    Event,
    Passed,
    Played,
    Reshuffled,
    TookCards,
    WentDown,
    counts_before,
)
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.card_roles import CardRoles, cards_that_fit

# How many of the latest events are read. Few hands have half as many, and the limit keeps one of
# 2,000 moves as cheap as any other. Forgetting an event never leads to a false conclusion.
RECALL = 200


class Knowledge(NamedTuple):
    """Card sets that still include the cards in sight; a reader takes those out."""

    held: list[list[int]]  # By seat, a set for each card, the longest held first.
    stock: int

    def possible(
        self, seat: int, hand: Sequence[Card], unseen: Sequence[Card]
    ) -> list[list[CardSet]]:
        """`held`, as it is known to the `seat` that has `hand`."""
        hidden = card_set(unseen)
        return [
            [BIT[card] for card in hand] if holder == seat else [one & hidden for one in cards]
            for holder, cards in enumerate(self.held)
        ]


def discards(history: Sequence[Event]) -> tuple[Card, ...]:
    """The pile, top card last."""
    pile: list[Card] = []
    reshuffled = False
    for event in reversed(history):
        if type(event) is Played:
            pile.append(event.card)
            if reshuffled:
                break
        elif type(event) is Reshuffled:
            reshuffled = True
        elif type(event) is Dealt:
            pile.append(event.starter)
    return tuple(reversed(pile))


def deduce(
    rules: Rules, history: Sequence[Event], counts: Sequence[int], *, presume: bool = False
) -> Knowledge:
    """What is certain after `history`, which left each seat with `counts` cards.

    `presume` adds what is only likely: that nobody draws by choice or spends a wild card while
    they hold another card to play. It may then be wrong, even leaving a card an empty set.
    """
    events = history[-RECALL:]
    roles = _roles_after(rules, history[:-RECALL] if rules.has_levels else (), len(counts))
    return _Reader(rules, counts_before(events, counts), roles, presume=presume).read(events)


class RunningDeduction:
    """Follows one hand as its history grows. It reads each event once, and forgets nothing."""

    def __init__(self) -> None:
        self._reader: _Reader | None = None
        self._events_read = 0

    def after(self, rules: Rules, history: Sequence[Event], counts: Sequence[int]) -> Knowledge:
        """What is certain now. The next call changes the answer's lists."""
        if self._reader is None:
            roles = [rules.roles()] * len(counts)
            self._reader = _Reader(rules, counts_before(history, counts), roles, presume=False)
        events, self._events_read = history[self._events_read :], len(history)
        return self._reader.read(events)


class _Reader:
    def __init__(
        self, rules: Rules, counts: Sequence[int], roles: list[CardRoles], *, presume: bool
    ) -> None:
        self.rules, self.roles, self.presume = rules, roles, presume
        self.draws_are_forced = presume or not rules.free_draw
        self.may_choose = rules.after_draw == "choose"
        self.held = [[ANY_CARD] * count for count in counts]
        self.stock = ANY_CARD
        self.last_of_old_stock: list[int] = []
        self.last_play: Move | None = None
        self.top = self.buried = 0
        self.drawn = self.struck = 0  # In this turn: how many cards, and what its draws rule out.

    def read(self, events: Sequence[Event]) -> Knowledge:
        for event in events:
            if type(event) is Played:
                self._played(event)
            elif type(event) is Drew and not event.owed:
                self._drew(event.seat)
            elif type(event) is Passed and not event.skipped:  # Nobody has to answer a skip.
                self._passed(event.seat)
            elif isinstance(event, TookCards):
                old, self.last_of_old_stock = self.last_of_old_stock, []
                self.held[event.seat] += old + [self.stock] * (event.count - len(old))
                if type(event) is WentDown:
                    self.roles[event.seat] = self.rules.roles(event.level)
            elif type(event) is Reshuffled and not self.rules.has_twins(len(self.held)):
                self._reshuffled(event.count)
            elif type(event) is Dealt:
                self.top, self.last_play = BIT[event.starter], Move(event.starter)
        return Knowledge(self.held, self.stock)

    def _playable(self, seat: int) -> int:
        """What `seat` could play in a new turn, were it one of the cards that it now holds."""
        if self.last_play is None:
            return 0
        roles = self.roles[seat]
        fitting = cached_set(cards_that_fit(roles, self.last_play))
        return fitting & ~cached_set(roles.barred_last) if len(self.held[seat]) == 1 else fitting

    def _played(self, event: Played) -> None:
        seat, card = event.seat, event.card
        self.buried, self.top = self.buried | self.top, BIT[card]
        _remove_oldest(self.held[seat], self.top)
        if self.presume and event.wild and not self.drawn and not self.rules.effect(card):
            _strike(self.held[seat], self._playable(seat) & ~cached_set(self.roles[seat].wild))
        self.last_play, self.drawn = event.move, 0

    def _drew(self, seat: int) -> None:
        cards = self.held[seat]
        if self.draws_are_forced:
            # Once they choose, only the newest card is playable. To strike more from it than
            # from the older ones would break the order of the sets.
            if self.drawn and (self.may_choose or len(cards) > 2):
                cards[-1] &= ~self.struck
            else:
                self.struck = self._playable(seat)
                _strike(cards, self.struck)
        cards.append(self.stock)
        self.drawn += 1
        if self.drawn == self.rules.draw_limit and self.rules.after_draw == "end":
            self.drawn = 0

    def _passed(self, seat: int) -> None:
        if self.drawn and self.may_choose:
            if self.presume:
                _strike(self.held[seat], self.struck)
        elif self.draws_are_forced or self.drawn != self.rules.draw_limit:
            _strike(self.held[seat], self._playable(seat))
        self.drawn = 0

    def _reshuffled(self, count: int) -> None:
        buried, self.buried = self.buried, 0
        for cards in self.held:
            _strike(cards, buried)
        # Whoever takes several cards takes what was left of the old stock first.
        left = len(self.rules.deck(len(self.held))) - sum(map(len, self.held)) - count - 1
        self.last_of_old_stock = [self.stock & ~buried] * left
        self.stock = buried if buried.bit_count() == count else ANY_CARD


def _roles_after(rules: Rules, events: Sequence[Event], players: int) -> list[CardRoles]:
    levels = {event.seat: event.level for event in events if type(event) is WentDown}
    return [rules.roles(levels.get(seat)) for seat in range(players)]


def _strike(cards: list[int], impossible: int) -> None:
    possible = ~impossible
    cards[:] = [may_be & possible for may_be in cards]


def _remove_oldest(cards: list[int], played: int) -> None:
    for index, may_be in enumerate(cards):
        if may_be & played:
            del cards[index]
            return
    # Only a presumption can be contradicted, and then none about this player is worth keeping.
    cards[:] = [ANY_CARD] * (len(cards) - 1)
