"""Reads a card as people type it, and works out which move they mean.

Whatever could mean two things raises an Objection that asks; nothing is guessed.
"""

import re
from dataclasses import dataclass

from eights_client.terminal.console import Entry, Objection
from eights_client.terminal.scene import Scene
from eights_client.text.english import listed, typed
from eights_protocol.game.cards import (
    RANKS,
    SUIT_NAMES,
    SUIT_PLURALS,
    SUIT_SYMBOLS,
    SUITS,
    WILD_RANK,
    Card,
    Suit,
)

_SUIT_WORDS: dict[str, Suit] = {
    word: suit
    for suit, hollow in zip(SUITS, "♧♢♡♤", strict=True)
    for word in (SUIT_PLURALS[suit], SUIT_NAMES[suit], suit.lower(), SUIT_SYMBOLS[suit], hollow)
}
# Not NFKC, which would make a number of "²", the key beside 1 on a French keyboard.
_PLAIN = {ord("！") + n: chr(ord("!") + n) for n in range(94)} | {0xFE0F: ""}
_SPOKEN_RANKS = "ace two three four five six seven eight nine ten jack queen king"
_RANK_WORDS = {
    **dict(zip(_SPOKEN_RANKS.split(), RANKS, strict=True)),
    **{rank.lower(): rank for rank in RANKS},
    "10": "T",
}

# Left for `re` to compile at first use, which keeps that out of the start-up time.
_RANK = f"(?P<rank>{'|'.join(_RANK_WORDS)})"
_SUIT = f"(?P<suit>{'|'.join(_SUIT_WORDS)})"
_NAMED = f"(?P<named>{'|'.join(_SUIT_WORDS)})"
_NAMING = "(?: ?[:,] ?| (?:naming )?)"
_CARD_FORMS = [
    f"{_RANK}(?: of | )?{_SUIT}(?:{_NAMING}{_NAMED})?",
    f"(?P<rank>{WILD_RANK}){_SUIT}{_NAMED}",  # Only "8sh": "add" is no ace.
    f"{_SUIT}{_RANK}(?:{_NAMING}{_NAMED})?",
    f"{_SUIT} {_RANK}",
]
_NUMBER_FORM = f"(?P<number>[0-9]{{1,9}})(?:{_NAMING}{_NAMED})?"


@dataclass(frozen=True)
class Choice:
    card: Card
    named: Suit | None = None


def tidy(text: str) -> str:
    """Lower case, with full-width letters narrowed and emoji suits made plain."""
    return " ".join(text.translate(_PLAIN).lower().split())


def read_suit(text: str) -> Suit | None:
    return _SUIT_WORDS.get(tidy(text))


def read_card(text: str) -> Choice | None:
    for form in _CARD_FORMS:
        if found := re.fullmatch(form, tidy(text)):
            card = Card(_RANK_WORDS[found["rank"]] + _SUIT_WORDS[found["suit"]])
            return Choice(card, _SUIT_WORDS.get(found.groupdict().get("named") or ""))
    return None


def is_about_a_card(text: str) -> bool:
    """Whether `text` is a card, a card's number, or half of a card."""
    text = tidy(text)
    is_half = text in _RANK_WORDS or text in _SUIT_WORDS
    return is_half or bool(re.fullmatch(_NUMBER_FORM, text) or read_card(text))


def choose(text: str, entry: Entry, scene: Scene) -> Choice:
    """The card that `text` means, now that it is the user's turn in `scene`."""
    text = tidy(text)
    spelled = read_card(text)
    if found := re.fullmatch(_NUMBER_FORM, text):
        number, named = int(found["number"]), _SUIT_WORDS.get(found["named"] or "")
        seen = (_raised(entry.begun, number), _raised(scene, number))
        # "3 h" is the three of hearts, unless card number 3 is an eight that could name hearts.
        if spelled is None or any(card and card.rank == WILD_RANK for card in seen):
            numbered = Choice(_numbered(number, entry, scene), named)
            if spelled and spelled.card in scene.hand:
                raise _either(spelled.card, numbered)
            # Or it is a card of that rank with its suit mistyped, which must not cost an eight.
            for card in scene.playable if spelled else ():
                if card.rank == _RANK_WORDS[str(number)] != WILD_RANK:
                    raise _either(card, numbered)
            spelled = numbered
    if spelled is None:
        raise _which_card(text, scene)
    if spelled.named and spelled.card.rank != WILD_RANK:
        raise Objection(f"only an eight names a suit, and {spelled.card.label} is not one")
    return spelled


def _raised(scene: Scene, number: int) -> Card | None:
    return scene.playable[number - 1] if 1 <= number <= len(scene.playable) else None


def _numbered(number: int, entry: Entry, scene: Scene) -> Card:
    card = _raised(scene, number)
    if card is None:
        rank = _RANK_WORDS.get(str(number))
        alike = [card for card in scene.playable if card.rank == rank]
        raise Objection(f"no card has the number {number}. {_offer(alike, scene)}")
    if card != _raised(entry.begun, number):
        raise Objection(
            f"you began typing before {card.label} became number {number}. "
            f"Do you mean it? Then type {number} again"
        )
    return card


def _either(card: Card, numbered: Choice) -> Objection:
    eight, suit = numbered.card, numbered.named or card.suit
    return Objection(
        f"do you mean {card.label}, or {eight.label} naming {SUIT_SYMBOLS[suit]}? "
        f"Type {typed(card)} or {typed(eight)} {suit.lower()}"
    )


def _which_card(text: str, scene: Scene) -> Objection:
    if text and not is_about_a_card(text):
        return Objection(f"{text[:20]!r} is not one card. {_offer([], scene)}")
    half = _RANK_WORDS.get(text) or _SUIT_WORDS.get(text)
    alike = [card for card in scene.playable if half in (card.rank, card.suit)]
    return Objection(f"which card? {_offer(alike, scene)}")


def _offer(likely: list[Card], scene: Scene) -> str:
    cards = dict.fromkeys(likely or scene.playable)
    if not cards:
        return "You have nothing to play"
    return "Type " + listed((f"{typed(card)} for {card.label}" for card in cards), "or")
