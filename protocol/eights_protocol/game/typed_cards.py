"""Lists of cards and moves as people type them in a test.

>>> read_cards("10h, q♠ joker"), read_moves(["8♥:spades", "Draw"])
(['TH', 'QS', 'XX'], ['8H:S', 'draw'])
"""

import re
from collections.abc import Iterable

from eights_protocol.game.cards import JOKER, SUIT_NAMES, SUIT_SYMBOLS, SUITS, Card, Move, Suit
from eights_protocol.game.errors import UnreadableMove

Typed = str | Iterable[str]  # Separated by spaces or commas, or one in each item.

_SPELLINGS = {
    **{f"{name}s?": suit for suit, name in SUIT_NAMES.items()},
    **{f"{symbol}\ufe0f?": suit for suit, symbol in SUIT_SYMBOLS.items()},
    "joker": JOKER,
}


def read_cards(typed: Typed) -> list[Card]:
    return [Card(word) for word in _words(typed)]


def read_moves(typed: Typed) -> list[Move]:
    return [Move(word) for word in _words(typed)]


def read_suit(typed: str) -> Suit:
    letter = _in_notation(typed).strip().upper()
    for suit in SUITS:
        if suit == letter:
            return suit
    raise UnreadableMove(f"{typed[:20]!r} is not a suit; write one like S or spades")


def _words(typed: Typed) -> list[str]:
    text = typed if isinstance(typed, str) else " ".join(map(str, typed))
    return _in_notation(text).replace(",", " ").split()


def _in_notation(text: str) -> str:
    for spelling, notation in _SPELLINGS.items():
        text = re.sub(spelling, notation, text, flags=re.IGNORECASE)
    return text
