"""Cards and moves.

Both are strings in their notation (`TH`, `8H:S`, `draw`) with a few attributes, and each exists
once, so they hash, compare and pack as fast as any string.

>>> Card("10h").label, Move("8h:s").suit, Move("7C") == Card("7C") == "7C"
('10♥', 'S', True)
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from struct import unpack
from typing import Any, Literal, Never, TypeVar

from eights_protocol.game.errors import UnreadableMove

Suit = Literal["C", "D", "H", "S"]

RANKS = "A23456789TJQK"
SUITS: tuple[Suit, ...] = ("C", "D", "H", "S")
SUIT_SYMBOLS: dict[Suit, str] = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
SUIT_NAMES: dict[Suit, str] = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}
SUIT_PLURALS: dict[Suit, str] = {suit: f"{name}s" for suit, name in SUIT_NAMES.items()}
WILD_RANK = "8"


class _Notation(str):
    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> Never:
        raise AttributeError(f"a {type(self).__name__.lower()} cannot be changed")

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return type(self), (str(self),)


class Card(_Notation):
    """One of the 52 cards. `label` is how people write it; `moves` are the ways to play it."""

    __slots__ = ("label", "moves", "rank", "suit")
    rank: str
    suit: Suit
    label: str
    moves: "tuple[Move, ...]"

    def __new__(cls, text: str) -> "Card":
        card = _CARDS.get(text) or _CARDS.get(_tidy(text))
        if card is None:
            raise UnreadableMove(f"{text[:20]!r} is not a card; write one like 7C or TH")
        return card


class Move(_Notation):
    """Playing `card`, after which `suit` must be followed; both are None to draw or pass."""

    __slots__ = ("card", "label", "suit")
    card: Card | None
    suit: Suit | None
    label: str

    def __new__(cls, text: str) -> "Move":
        move = _MOVES.get(text) or _MOVES.get(_tidy(text))
        if move is not None:
            return move
        if eight := _CARDS.get(_tidy(text)):
            raise UnreadableMove(f"an eight must name a suit, as in {eight}:S")
        raise UnreadableMove(f"{text[:20]!r} is not a move; write one like 7C, 8H:S, draw or pass")


def _tidy(text: str) -> str:
    text = text.strip().lower()
    return text if text in ("draw", "pass") else text.upper().replace("10", "T")


_N = TypeVar("_N", bound=_Notation)


def _make(kind: type[_N], notation: str, **attributes: object) -> _N:
    made = str.__new__(kind, notation)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made


def _make_card(rank: str, suit: Suit) -> Card:
    label = rank.replace("T", "10") + SUIT_SYMBOLS[suit]
    card = _make(Card, rank + suit, rank=rank, suit=suit, label=label)
    if rank == WILD_RANK:
        moves = tuple(
            _make(Move, f"{card}:{s}", card=card, suit=s, label=f"{label} naming {SUIT_SYMBOLS[s]}")
            for s in SUITS
        )
    else:
        moves = (_make(Move, card, card=card, suit=suit, label=label),)
    object.__setattr__(card, "moves", moves)
    return card


DECK = tuple(_make_card(rank, suit) for suit in SUITS for rank in RANKS)
DRAW = _make(Move, "draw", card=None, suit=None, label="draw")
PASS = _make(Move, "pass", card=None, suit=None, label="pass")

_CARDS = {str(card): card for card in DECK}
_MOVES = {str(move): move for move in (*(m for card in DECK for m in card.moves), DRAW, PASS)}

# Takes cards and returns them in a new order, the top card first.
Shuffler = Callable[[Sequence[Card]], Sequence[Card]]


def shuffler(rng: Random) -> Shuffler:
    """Shuffle by sorting on random keys, which asks `rng` once a shuffle instead of once a card.

    With the server's SystemRandom each ask is a system call: a deck takes 6.5 µs this way, and
    47 µs with `rng.shuffle`. Any other method would also change what each `--seed` deals.
    """

    def shuffle(cards: Sequence[Card]) -> list[Card]:
        keys = iter(unpack(f"<{len(cards)}Q", rng.randbytes(8 * len(cards))))
        return sorted(cards, key=partial(next, keys))

    return shuffle


def read_notation(kind: type, value: Any) -> Card | Move:
    """The `dec_hook` with which msgspec reads cards and moves."""
    if not isinstance(value, str):
        raise UnreadableMove(f"a {kind.__name__.lower()} must be a string")
    return Card(value) if kind is Card else Move(value)


def rank_name(rank: str) -> str:
    """A rank with its article: "a 4", "an ace"."""
    spoken = {"A": "an ace", "8": "an 8", "T": "a 10", "J": "a jack", "Q": "a queen", "K": "a king"}
    return spoken.get(rank, f"a {rank}")
