"""What a hand's public events tell about the hidden cards.

Each hidden card has the set of cards that it may be. A forced draw or a pass strikes whatever was
playable from every card that the player held then; a card drawn later is unknown again.

Of two cards in one hand, the older one's set is either inside the newer one's or, across a
reshuffle, apart from it. So a card that is played can be taken for the oldest that fits: if it was
really a newer one, the older card fits that one's set too, and nothing false is concluded.
"""

from collections.abc import Sequence
from typing import NamedTuple

from eights_protocol.game.card_sets import ANY_CARD, BIT, EIGHTS, FOLLOWS
from eights_protocol.game.cards import DECK, WILD_RANK, Card
from eights_protocol.game.events import Dealt, Drew, Event, Passed, Played, Reshuffled
from eights_protocol.game.rules import Rules

# Events read, from the latest back. Few hands have half as many; the limit keeps a hand that
# reshuffles for 2,000 moves as cheap as any other. To forget is always sound.
RECALL = 200


class Knowledge(NamedTuple):
    """Card sets that still include the cards in sight; a reader takes those out."""

    held: list[list[int]]  # By seat, a set for each card, the longest held first.
    stock: int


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

    `presume` adds what is only likely: that nobody draws by choice or spends an eight while they
    hold another card to play. It may then be wrong, even leaving a card an empty set.
    """
    events = history[-RECALL:]
    held = [[ANY_CARD] * count for count in _counts_before(events, counts)]
    one_deck = rules.deck_count(len(counts)) == 1
    stock = ANY_CARD
    last_of_old_stock: list[int] = []
    playable = top = buried = drawn = 0

    for event in events:
        if type(event) is Played:
            cards, card = held[event.seat], event.card
            buried, top = buried | top, BIT[card]
            _remove_oldest(cards, top)
            if presume and card.rank == WILD_RANK and not drawn:
                _strike(cards, playable & ~EIGHTS)
            playable, drawn = FOLLOWS[event.suit][card.rank], 0
        elif type(event) is Drew:
            cards = held[event.seat]
            if event.owed:
                cards += last_of_old_stock + [stock] * (event.count - len(last_of_old_stock))
                last_of_old_stock = []
                continue
            if presume or not rules.free_draw:
                if drawn:
                    cards[-1] &= ~playable
                else:
                    _strike(cards, playable)
            cards.append(stock)
            drawn += 1
        elif type(event) is Passed:
            if presume or not rules.free_draw or drawn != rules.draw_limit:
                _strike(held[event.seat], playable)
            drawn = 0
        elif type(event) is Reshuffled and one_deck:
            for cards in held:
                _strike(cards, buried)
            # A debt takes what was left of the old stock before it takes from the new one.
            left = len(DECK) - sum(map(len, held)) - event.count - 1
            last_of_old_stock = [stock & ~buried] * left
            stock = buried if buried.bit_count() == event.count else ANY_CARD
            buried = 0
        elif type(event) is Dealt:
            top, playable = BIT[event.starter], FOLLOWS[event.starter.suit][event.starter.rank]
    return Knowledge(held, stock)


def _counts_before(events: Sequence[Event], counts: Sequence[int]) -> list[int]:
    before = list(counts)
    for event in events:
        if type(event) is Played:
            before[event.seat] += 1
        elif type(event) is Drew:
            before[event.seat] -= event.count
    return before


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
