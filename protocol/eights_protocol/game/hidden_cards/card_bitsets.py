"""Sets of cards as the bits of an int, for code that intersects and counts them by the million.

>>> cards_in(OF_RANK["Q"] & OF_SUIT["H"] | card_set([Card("2C")]))
['2C', 'QH']
"""

from collections.abc import Iterable
from functools import lru_cache

from eights_protocol.game.card_roles import CACHED_ANSWERS
from eights_protocol.game.cards import DECK, EVERY_CARD, RANKS, SUITS, Card

CardSet = int

BIT = {card: 1 << index for index, card in enumerate(EVERY_CARD)}


def card_set(cards: Iterable[Card]) -> CardSet:
    found = 0
    for card in cards:
        found |= BIT[card]
    return found


def cards_in(cards: CardSet) -> list[Card]:
    return [card for card, bit in BIT.items() if cards & bit]


@lru_cache(CACHED_ANSWERS)
def cached_set(cards: frozenset[Card]) -> CardSet:
    """As `card_set`, for the few sets that the rules give again and again."""
    return card_set(cards)


ANY_CARD = card_set(EVERY_CARD)
OF_SUIT = {suit: card_set(card for card in DECK if card.suit == suit) for suit in SUITS}
OF_RANK = {rank: card_set(card for card in DECK if card.rank == rank) for rank in RANKS}
