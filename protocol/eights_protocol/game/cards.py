"""Cards, moves and sets of cards.

Cards and moves are strings in their notation (`TH`, `8H:S`, `7C!`, `draw`) with a few attributes.
Each exists once, so they hash, compare and pack as fast as any string. Any card can be written as
wild or plain; the rules say which it is.

>>> Card("10h").label, Move("8h:s").suit, Move("7C") == Card("7C") == "7C"
('10♥', 'S', True)
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from random import Random
from struct import unpack
from typing import Any, Literal, Never, TypeVar

from eights_protocol.errors import UnreadableMove
from eights_protocol.language import tr

Suit = Literal["C", "D", "H", "S"]

RANKS = "A23456789TJQK"
SUITS: tuple[Suit, ...] = ("C", "D", "H", "S")
SUIT_SYMBOLS: dict[Suit, str] = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
# These names are phrases. As plain strings they are the English that people type.
SUIT_NAMES: dict[Suit, str] = {
    "C": tr("club", context="suit of one card"),
    "D": tr("diamond", context="suit of one card"),
    "H": tr("heart", context="suit of one card"),
    "S": tr("spade", context="suit of one card"),
}
SUIT_PLURALS: dict[Suit, str] = {
    "C": tr("clubs", context="suit"),
    "D": tr("diamonds", context="suit"),
    "H": tr("hearts", context="suit"),
    "S": tr("spades", context="suit"),
}
RANK_NAMES: dict[str, str] = {
    "A": tr("ace", context="rank"),
    "2": tr("two", context="rank"),
    "3": tr("three", context="rank"),
    "4": tr("four", context="rank"),
    "5": tr("five", context="rank"),
    "6": tr("six", context="rank"),
    "7": tr("seven", context="rank"),
    "8": tr("eight", context="rank"),
    "9": tr("nine", context="rank"),
    "T": tr("ten", context="rank"),
    "J": tr("jack", context="rank"),
    "Q": tr("queen", context="rank"),
    "K": tr("king", context="rank"),
    "X": tr("joker", context="rank"),
}
RANK_PLURALS: dict[str, str] = {
    "A": tr("aces", context="rank, plural"),
    "2": tr("twos", context="rank, plural"),
    "3": tr("threes", context="rank, plural"),
    "4": tr("fours", context="rank, plural"),
    "5": tr("fives", context="rank, plural"),
    "6": tr("sixes", context="rank, plural"),
    "7": tr("sevens", context="rank, plural"),
    "8": tr("eights", context="rank, plural"),
    "9": tr("nines", context="rank, plural"),
    "T": tr("tens", context="rank, plural"),
    "J": tr("jacks", context="rank, plural"),
    "Q": tr("queens", context="rank, plural"),
    "K": tr("kings", context="rank, plural"),
    "X": tr("jokers", context="rank, plural"),
}
_WITH_ARTICLE = {
    # Translators: These follow "is" or "play". Leave the article out if those need two cases.
    "A": tr("an ace"),
    "8": tr("an 8"),
    "J": tr("a jack"),
    "Q": tr("a queen"),
    "K": tr("a king"),
    "X": tr("a joker"),
}
WILD_RANK = "8"  # Unless the rules name another: ask them.


class _Notation(str):
    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> Never:
        raise AttributeError(f"a {type(self).__name__.lower()} cannot be changed")

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return type(self), (str(self),)


class Card(_Notation):
    """One of the 52 cards, or the joker, which has no suit. `label` is how people write it.

    `moves` are the ways to play it when eights are wild; `Rules.moves` knows them for any table.
    """

    __slots__ = ("label", "moves", "rank", "suit")
    rank: str
    suit: Suit | None
    label: str
    moves: "tuple[Move, ...]"

    def __new__(cls, text: str) -> "Card":
        card = _CARDS.get(text) or _CARDS.get(_tidy(text))
        if card is None:
            raise UnreadableMove(
                tr("{text} is not a card; write one like 7C or TH", text=repr(text[:20]))
            )
        return card


class Move(_Notation):
    """Playing `card`, after which `suit` must be followed; both are None to draw or pass."""

    __slots__ = ("call", "card", "more", "suit", "wild")
    card: Card | None
    suit: Suit | None
    wild: bool  # It names the suit.
    more: bool  # Marked `+`: another card of the set or run follows.
    call: bool  # Marked `!`: the last-card call.

    def __new__(cls, text: str) -> "Move":
        move = _MOVES.get(text) or _MOVES.get(tidy := _tidy(text)) or _add_play(tidy)
        if move is None:
            raise UnreadableMove(
                tr(
                    "{text} is not a move; write one like 7C, 8H:S, {=draw} or {=pass}",
                    text=repr(text[:20]),
                )
            )
        return move

    @staticmethod
    @cache
    def of(
        card: Card, named: Suit | None = None, *, more: bool = False, call: bool = False
    ) -> "Move":
        """Playing `card`, as a wild card if a suit is `named`.

        >>> Move.of(Card("JH"), "S", call=True)
        'JH:S!'
        """
        return Move(f"{card}{f':{named}' if named else ''}{'+' * more}{'!' * call}")

    @property
    def label(self) -> str:
        """How people write it."""
        if self.card is None:
            return tr("draw", context="move") if self == DRAW else tr("pass", context="move")
        play = self.card.label
        if self.wild and self.suit:
            # Translators: A wild card, and the suit that its player chooses: "8♠ naming ♥".
            play = tr("{card} naming {suit}", card=self.card, suit=SUIT_SYMBOLS[self.suit])
        if self.more:
            # Translators: {play} is "7♥" or "8♠ naming ♥". More cards follow in the same turn.
            return tr("{play} with more to follow", play=play)
        # Translators: {play} is "7♥" or "8♠ naming ♥". Its player says "last card".
        return tr("{play} calling last card", play=play) if self.call else play

    @property
    def unmarked(self) -> "Move":
        """The same move without its `+` or `!`."""
        return Move(self.rstrip("+!"))


def _tidy(text: str) -> str:
    text = text.strip().lower()
    return text if text in ("draw", "pass") else text.upper().replace("10", "T")


_N = TypeVar("_N", bound=_Notation)


def _make(kind: type[_N], notation: str, **attributes: object) -> _N:
    made = str.__new__(kind, notation)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made


def _add_move(notation: str, card: Card | None = None, suit: Suit | None = None) -> Move:
    marks = {"wild": ":" in notation, "more": "+" in notation, "call": "!" in notation}
    move = _make(Move, notation, card=card, suit=suit, **marks)
    return _MOVES.setdefault(notation, move)


def _add_play(notation: str) -> Move | None:
    """Plays are made when first used, since making all 795 would slow every start."""
    card, mark = _CARDS.get(notation[:2]), notation[2:]
    named = next((suit for suit in SUITS if mark.startswith(f":{suit}")), None)
    if card is None or (mark[2:] if named else mark) not in ("", "+", "!"):
        return None
    return _add_move(notation, card, named or card.suit)


def _add_card(rank: str, suit: Suit | None) -> Card:
    label = rank.replace("T", "10") + SUIT_SYMBOLS[suit] if suit else tr("Joker", context="card")
    card = _make(Card, rank + (suit or rank), rank=rank, suit=suit, label=label)
    _CARDS[str(card)] = card
    object.__setattr__(card, "moves", ways_to_play(card, wild=rank == WILD_RANK or not suit))
    return card


def ways_to_play(card: Card, *, wild: bool) -> tuple[Move, ...]:
    return tuple(Move.of(card, suit) for suit in SUITS) if wild else (Move(card),)


_CARDS: dict[str, Card] = {}
_MOVES: dict[str, Move] = {}

DECK = tuple(_add_card(rank, suit) for suit in SUITS for rank in RANKS)
JOKER = _add_card("X", None)
EVERY_CARD = (*DECK, JOKER)
PACKS = {
    52: DECK,
    36: tuple(card for card in DECK if card.rank not in "2345"),
    32: tuple(card for card in DECK if card.rank not in "23456"),
}
DRAW = _add_move("draw")
PASS = _add_move("pass")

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
    """A rank as a sentence about play has it: "4", "ace"."""
    return rank.replace("T", "10") if rank in "23456789T" else RANK_NAMES[rank]


def rank_with_article(rank: str) -> str:
    # Translators: {number} is a rank, in "9♣ is neither a heart nor a 4" or "play J♦ or a 2".
    return _WITH_ARTICLE.get(rank) or tr("a {number}", context="rank", number=rank_name(rank))


# A set of cards as the bits of an int, for code that intersects and counts them by the million.
CardSet = int

BIT = {card: 1 << index for index, card in enumerate(EVERY_CARD)}


def card_set(cards: Iterable[Card]) -> CardSet:
    found = 0
    for card in cards:
        found |= BIT[card]
    return found


def cards_in(cards: CardSet) -> list[Card]:
    """
    >>> cards_in(OF_RANK["Q"] & OF_SUIT["H"] | card_set([Card("2C")]))
    ['2C', 'QH']
    """
    return [card for card, bit in BIT.items() if cards & bit]


@lru_cache(maxsize=4096)
def cached_set(cards: frozenset[Card]) -> CardSet:
    """As `card_set`, for the few sets that the rules give again and again."""
    return card_set(cards)


@lru_cache(maxsize=256)
def frozen_cards(cards: CardSet) -> frozenset[Card]:
    """The way back. Most of the cards in a hidden hand have the same set."""
    return frozenset(cards_in(cards))


ANY_CARD = card_set(EVERY_CARD)
OF_SUIT = {suit: card_set(card for card in DECK if card.suit == suit) for suit in SUITS}
OF_RANK = {rank: card_set(card for card in DECK if card.rank == rank) for rank in RANKS}
