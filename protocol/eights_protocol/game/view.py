"""What one seat knows: all that a bot, local or remote, is given to choose from."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

from eights_protocol.errors import GameError
from eights_protocol.game.cards import Card, CardSet, Move, Suit, card_set, frozen_cards, shuffler
from eights_protocol.game.effects import turn_after
from eights_protocol.game.events import Dealt, Drew, Event, Passed, Played, Reshuffled, sheet_after
from eights_protocol.game.hand import Hand
from eights_protocol.game.hidden_cards.deduction import Knowledge, deduce, discards
from eights_protocol.game.hidden_cards.sampling import fill, fill_with_one_of
from eights_protocol.game.position import Position, TurnKind
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.card_roles import CardRoles, cards_allowed
from eights_protocol.game.score_sheet import Sheet

POSITION_HEADING = "The position, for seat"
RECENT_MOVES = 8  # Printed with a view: one round of the largest table.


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

    @classmethod
    def of(cls, hand: Hand, seat: int | None = None, *, scores: Sheet | None = None) -> "View":
        """What `seat`, by default the one on turn, knows of `hand`, such as a sampled one.

        The view holds no reference to anything hidden. `scores` default to those in the events.
        """
        if seat is None:
            seat = hand.turn
        elif not 0 <= seat < len(hand.held):
            raise GameError(f"there is no seat {seat}; the seats are 0 to {len(hand.held) - 1}")
        return cls(
            seat=seat,
            rules=hand.rules,
            hand=tuple(hand.held[seat]),
            legal=hand.legal if seat == hand.turn else (),
            position=hand.position(),
            history=tuple(hand.events),
            scores=scores or _sheet_of(hand),
        )

    def __str__(self) -> str:
        """A few lines, labelled with the names by which a bot's code reads them."""
        hand = next((event.hand for event in self.history if isinstance(event, Dealt)), 1)
        moves = [event for event in self.history if isinstance(event, Played | Drew | Passed)]
        rows = {
            "hand": " ".join(self.hand),
            "legal": " ".join(self.legal),
            "top": f"{self.top}, suit {self.suit}, debt {self.debt}",
            "counts": f"{' '.join(map(str, self.counts))}, stock {self.stock}",
            "scores": " ".join(map(str, self.scores.totals)),
            "history": ", ".join(map(_describe_move, moves[-RECENT_MOVES:])),
        }
        if self.levels:
            rows["levels"] = " ".join(map(str, self.levels))
        if self.position.out:
            rows["in"] = " ".join(map(str, self.seats_in))
        if self.turn_kind == "skip":
            rows["top"] += ", turn_kind skip"
        heading = f"{POSITION_HEADING} {self.seat} at move {len(moves) + 1} of hand {hand}:"
        return "\n".join([heading, *(f"  {name:8}{row or '(none)'}" for name, row in rows.items())])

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
    def turn_kind(self) -> TurnKind:
        """What the seat on turn faces: "ordinary", "debt", "skip" or the rest of a "set"."""
        return self.position.turn_kind

    @property
    def seats_in(self) -> tuple[int, ...]:
        """All the seats but those that have taken a place or been knocked out."""
        return self.position.seats_in

    @property
    def next_seat(self) -> int:
        """Who plays after this seat, unless a card's effect changes that."""
        return self.position.seats_after(self.seat)[0]

    @property
    def partner(self) -> int | None:
        return next((seat for seat in self.rules.side(self.seat) if seat != self.seat), None)

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other sides' seats that are in, in the order in which they play after this one."""
        side = self.rules.side(self.seat)
        return tuple(seat for seat in self.position.seats_after(self.seat) if seat not in side)

    @property
    def levels(self) -> tuple[int, ...]:
        """Each seat's level in Countdown; empty under any other scoring."""
        return self.position.levels

    def roles(self, seat: int | None = None) -> CardRoles:
        """What each card is to `seat`, by default this one."""
        return self.rules.roles(self.position.level(self.seat if seat is None else seat))

    def wild_cards(self, seat: int | None = None) -> frozenset[Card]:
        """The cards that are wild for `seat`, by default this one."""
        return self.roles(seat).wild

    def is_wild(self, card: Card, seat: int | None = None) -> bool:
        return card in self.wild_cards(seat)

    def playable(self, after: Move, seat: int | None = None) -> frozenset[Card]:
        """The cards that `seat`, by default this one, could play on the card that `after` plays."""
        assert after.card
        players, out = len(self.counts), self.position.out
        then = turn_after(self.rules, [after.card], self.seat, 1, 0, players, out)
        return cards_allowed(self.roles(seat), after, then.debt, then.skip_pending)

    def can_finish_on(self, card: Card, seat: int | None = None) -> bool:
        """Whether `seat`, by default this one, may play `card` as its only card."""
        return card not in self.roles(seat).barred_last

    @cached_property
    def set_so_far(self) -> tuple[Card, ...]:
        """The cards of the set or run that the seat on turn is in the middle of, if it is."""
        cards: list[Card] = []
        for event in reversed(self.history):
            if type(event) is not Played or not event.more:
                break
            cards.insert(0, event.card)
        return tuple(cards)

    @cached_property
    def drawn_this_turn(self) -> int:
        """How many cards the seat on turn has drawn since its turn or its last card."""
        drawn = 0
        for event in reversed(self.history):
            if type(event) is Drew and not event.owed and event.seat == self.position.turn:
                drawn += 1
            elif type(event) is not Reshuffled:
                break
        return drawn

    @cached_property
    def pile(self) -> tuple[Card, ...]:
        """The discards, top card last."""
        return discards(self.history)

    @cached_property
    def unseen(self) -> tuple[Card, ...]:
        """The cards in other hands or the stock, in deck order, each as often as it is there."""
        copies = Counter(self.rules.deck(len(self.counts)))
        for card in self.hand + self.pile:
            copies[card] -= 1
        return tuple([card for card, left in copies.items() for _ in range(left)])

    @cached_property
    def possible(self) -> tuple[tuple[frozenset[Card], ...], ...]:
        """By seat, for each card that it holds, the cards that this one may be.

        It follows from the rules alone, so it is true however the others choose to play.
        """
        return tuple(
            tuple(map(frozen_cards, cards))
            for cards in self._knowledge.possible(self.seat, self.hand, self.unseen)
        )

    @cached_property
    def lacks(self) -> tuple[frozenset[Card], ...]:
        """By seat, the cards that it is known not to hold, those in plain sight included."""
        return tuple(self.rules.roles().cards.difference(*cards) for cards in self.possible)

    def sample(self, rng: Random) -> Hand:
        """A random deal that agrees with this view, to `play` forward until it is `over`."""
        position = self.position
        if position.turn is None:
            raise GameError("the hand is over, so there is no deal to sample")
        hidden = iter(self._deal_unseen(position.turn, rng))
        held = [
            list(self.hand if seat == self.seat else islice(hidden, count))
            for seat, count in enumerate(self.counts)
        ]
        hand = Hand(
            self.rules,
            held,
            list(hidden),
            list(self.pile),
            shuffler(rng),
            turn=position.turn,
            suit=position.suit,
            wild=position.wild,
            direction=position.direction,
            debt=position.debt,
            skip_pending=position.skip_pending,
            out=position.out,
            levels=position.levels,
            set_so_far=self.set_so_far,
            drawn_this_turn=self.drawn_this_turn,
            move_count=self._move_count,
        )
        hand.stuck_passes = self._stuck_passes(hand)
        hand.events += self.history
        return hand

    @cached_property
    def _knowledge(self) -> Knowledge:
        return deduce(self.rules, self.history, self.counts)

    @cached_property
    def _move_count(self) -> int:
        return sum(type(event) in (Played, Drew, Passed) for event in self.history)

    def _deal_unseen(self, turn: int, rng: Random) -> list[Card]:
        """The other seats' cards in order of seat, and then the stock."""
        places: list[CardSet] = []
        on_turn = range(0)
        for seat, cards in enumerate(self._knowledge.held):
            if seat != self.seat:
                if seat == turn:
                    on_turn = range(len(places), len(places) + len(cards))
                places += cards
        places += [self._knowledge.stock] * self.stock
        if not (self.position.in_set and on_turn):
            return fill(places, self.unseen, rng)
        # A seat in the middle of a set has promised a card that can follow.
        promised = self.position.playable(self.rules)
        if len(on_turn) == 1:
            promised -= self.roles(turn).barred_last
        return fill_with_one_of(card_set(promised), on_turn, places, self.unseen, rng)

    def _stuck_passes(self, sample: Hand) -> int:
        """A pass is stuck only if its seat could not play, which depends on the sampled deal."""
        if self.stock or (self.rules.reshuffle and len(self.pile) > 1):
            return 0
        passes = 0
        for event in reversed(self.history):
            if type(event) is not Passed or event.skipped or sample.could_play(event.seat):
                break
            passes += 1
        return min(passes, len(self.seats_in) - 1)


def _describe_move(event: Played | Drew | Passed) -> str:
    if isinstance(event, Played):
        return f"seat {event.seat} {event.move}"
    return f"seat {event.seat} {'draw' if isinstance(event, Drew) else 'pass'}"


def _sheet_of(hand: Hand) -> Sheet:
    dealt = hand.events[0] if hand.events else None
    sheet = dealt.scores if type(dealt) is Dealt else Sheet.blank(hand.rules, len(hand.held))
    # Only Countdown scores in the middle of a hand, and a playout asks for a view at every move.
    return sheet_after(sheet, hand.events) if hand.levels or hand.over else sheet
