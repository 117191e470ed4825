"""What one seat knows: all that a bot, local or remote, is given to choose from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

from eights_protocol.game.card_sets import card_set, cards_in
from eights_protocol.game.cards import DECK, Card, Move, Suit, shuffler
from eights_protocol.game.deduction import Knowledge, deduce, discards
from eights_protocol.game.errors import GameError
from eights_protocol.game.events import Drew, Event, Passed, Played, Reshuffled
from eights_protocol.game.hand import PLAYABLE, Hand
from eights_protocol.game.position import Position
from eights_protocol.game.rules import Rules
from eights_protocol.game.sampling import fill
from eights_protocol.game.score_sheet import Sheet


@dataclass(frozen=True)
class View:
    """The fields are what the table sent; the rest is worked out from them when first read."""

    seat: int
    rules: Rules
    hand: tuple[Card, ...]  # In the order received.
    legal: tuple[Move, ...]  # Empty unless it is this seat's turn.
    position: Position
    history: tuple[Event, ...]  # This hand's events, from the deal on.
    scores: Sheet

    @property
    def top(self) -> Card:
        return self.position.top

    @property
    def suit(self) -> Suit:
        """The suit to follow."""
        return self.position.suit

    @property
    def counts(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return self.position.counts

    @property
    def stock(self) -> int:
        return self.position.stock

    @property
    def debt(self) -> int:
        return self.position.debt

    @property
    def direction(self) -> int:
        return self.position.direction

    @property
    def next_seat(self) -> int:
        """Who plays after this seat, unless a queen or an ace changes that."""
        return (self.seat + self.direction) % len(self.counts)

    @property
    def partner(self) -> int | None:
        return next((seat for seat in self.rules.side(self.seat) if seat != self.seat), None)

    @property
    def opponents(self) -> tuple[int, ...]:
        """The seats of the other sides, in the order in which they play after this one."""
        players, side = len(self.counts), self.rules.side(self.seat)
        seats = ((self.seat + step * self.direction) % players for step in range(1, players))
        return tuple(seat for seat in seats if seat not in side)

    @cached_property
    def pile(self) -> tuple[Card, ...]:
        """The discards, top card last."""
        return discards(self.history)

    @cached_property
    def unseen(self) -> tuple[Card, ...]:
        """The cards in other hands or the stock, in deck order; with two decks, maybe twice."""
        copies = dict.fromkeys(DECK, self.rules.deck_count(len(self.counts)))
        for card in self.hand + self.pile:
            copies[card] -= 1
        return tuple([card for card, left in copies.items() for _ in range(left)])

    @cached_property
    def possible(self) -> tuple[tuple[frozenset[Card], ...], ...]:
        """By seat, for each card that it holds, the cards that this one may be.

        It follows from the rules alone, so it is true however the others choose to play.
        """
        unseen = card_set(self.unseen)
        return tuple(
            tuple(frozenset([card]) for card in self.hand)
            if seat == self.seat
            else tuple(frozenset(cards_in(may_be & unseen)) for may_be in cards)
            for seat, cards in enumerate(self._knowledge.held)
        )

    @cached_property
    def lacks(self) -> tuple[frozenset[Card], ...]:
        """By seat, the cards that it is known not to hold, those in plain sight included."""
        return tuple(frozenset(DECK).difference(*cards) for cards in self.possible)

    def sample(self, rng: Random) -> Hand:
        """A random deal that agrees with this view, to `play` forward until it is `over`."""
        if self.position.turn is None:
            raise GameError("the hand is over, so there is no deal to sample")
        known = self._knowledge
        others = [cards for seat, cards in enumerate(known.held) if seat != self.seat]
        places = [may_be for cards in others for may_be in cards] + [known.stock] * self.stock
        hidden = iter(fill(places, self.unseen, rng))
        held = [list(islice(hidden, len(cards))) for cards in others]
        held.insert(self.seat, list(self.hand))
        hand = Hand(
            self.rules,
            held,
            list(hidden),
            list(self.pile),
            shuffler(rng),
            turn=self.position.turn,
            suit=self.suit,
            direction=self.position.direction,
            debt=self.debt,
            drawn_this_turn=self._drawn_this_turn(),
            stuck_passes=self._stuck_passes(held),
            move_count=self._move_count,
        )
        hand.events += self.history
        return hand

    @cached_property
    def _knowledge(self) -> Knowledge:
        return deduce(self.rules, self.history, self.counts)

    @cached_property
    def _move_count(self) -> int:
        return sum(type(event) in (Played, Drew, Passed) for event in self.history)

    def _drawn_this_turn(self) -> int:
        drawn = 0
        for event in reversed(self.history):
            if type(event) is Drew and not event.owed:
                drawn += 1
            elif type(event) is not Reshuffled:
                break
        return drawn

    def _stuck_passes(self, held: list[list[Card]]) -> int:
        """Needs the deal: with `free_draw`, whoever drew the last card may have chosen to pass."""
        if self.stock or (self.rules.reshuffle and len(self.pile) > 1):
            return 0
        playable = PLAYABLE[self.suit][self.top.rank]
        passes = 0
        for event in reversed(self.history):
            if type(event) is not Passed or not playable.isdisjoint(held[event.seat]):
                break
            passes += 1
        return min(passes, len(held) - 1)
