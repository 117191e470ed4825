"""Reads a card as people type it, and works out which move they mean.

Whatever could mean two things raises a CommandError that asks; nothing is guessed.
"""

import re
from collections.abc import Iterable

from msgspec import Struct

from eights_protocol.game.cards import (
    JOKER,
    RANK_NAMES,
    RANKS,
    SUIT_NAMES,
    SUIT_PLURALS,
    SUIT_SYMBOLS,
    SUITS,
    Card,
    Suit,
)
from eights_protocol.game.legal_moves import why_it_names_no_suit
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.card_names import spell_name
from eights_protocol.language import join, tr
from eights_protocol.text import listed
from eights_terminal.console.interface import CommandError, TypedLine
from eights_terminal.screen_state import ScreenState, of_rank

_SUIT_WORDS: dict[str, Suit] = {
    word: suit
    for suit, hollow in zip(SUITS, "♧♢♡♤", strict=True)
    for word in (SUIT_PLURALS[suit], SUIT_NAMES[suit], suit.lower(), SUIT_SYMBOLS[suit], hollow)
}
# Not NFKC, which would make a number of "²", the key beside 1 on a French keyboard.
_PLAIN = {ord("！") + n: chr(ord("!") + n) for n in range(94)} | {0xFE0F: ""}
RANK_WORDS = {
    **{RANK_NAMES[rank]: rank for rank in RANKS},
    **{rank.lower(): rank for rank in RANKS},
    "10": "T",
}

_RANK = f"(?P<rank>{'|'.join(RANK_WORDS)})"
_SUIT = f"(?P<suit>{'|'.join(_SUIT_WORDS)})"
_NAMED = f"(?P<named>{'|'.join(_SUIT_WORDS)})"
_NAMING = "(?: ?[:,] ?| (?:naming )?)"
_CARD_FORMS = [
    f"{_RANK}(?: of | )?{_SUIT}(?:{_NAMING}{_NAMED})?",
    f"(?!add$){_RANK}{_SUIT}{_NAMED}",  # As in "8sh"; but "add" is a command.
    f"{_SUIT}{_RANK}(?:{_NAMING}{_NAMED})?",
    f"{_SUIT} {_RANK}",
]
_JOKER_FORM = f"(?:joker|jkr|xx?)(?:{_NAMING}{_NAMED})?"
_NUMBER_FORM = f"(?P<number>[0-9]{{1,9}})(?:{_NAMING}{_NAMED})?"


class TypedCard(Struct, frozen=True):
    card: Card
    named: Suit | None = None  # The suit that a wild card is to name.


def as_typed(card: Card) -> str:
    """The shortest way to type a card: "10d"."""
    return card.label[:-1].lower() + card.suit.lower() if card.suit else "joker"


def tidy(text: str) -> str:
    """Lower case, with full-width letters narrowed and emoji suits made plain."""
    return " ".join(text.translate(_PLAIN).lower().split())


def read_suit(text: str) -> Suit | None:
    return _SUIT_WORDS.get(tidy(text))


def read_card(text: str) -> TypedCard | None:
    if found := re.fullmatch(_JOKER_FORM, tidy(text)):
        return TypedCard(JOKER, _SUIT_WORDS.get(found["named"] or ""))
    for form in _CARD_FORMS:
        if found := re.fullmatch(form, tidy(text)):
            card = Card(RANK_WORDS[found["rank"]] + _SUIT_WORDS[found["suit"]])
            return TypedCard(card, _SUIT_WORDS.get(found.groupdict().get("named") or ""))
    return None


def is_about_a_card(text: str) -> bool:
    """Whether `text` is a card, a card's number, or half of a card."""
    return tidy(text) in RANK_WORDS or tidy(text) in _SUIT_WORDS or is_one_card(text)


def is_one_card(text: str) -> bool:
    """Whether `text` is a card or a card's number."""
    return bool(re.fullmatch(_NUMBER_FORM, tidy(text)) or read_card(text))


def is_stray_x(text: str, rules: Rules) -> bool:
    """An x is short for a joker only where the deck has one."""
    return not rules.jokers and tidy(text).startswith("x")


def card_meant(text: str, typed: TypedLine, screen: ScreenState) -> TypedCard:
    """The card that `text` means, now that it is the user's turn in `screen`."""
    text = tidy(text)
    spelled = read_card(text)
    if found := re.fullmatch(_NUMBER_FORM, text):
        number, named = int(found["number"]), _SUIT_WORDS.get(found["named"] or "")
        seen = (typed.at_first_key.numbered.get(number), screen.numbered.get(number))
        # "3 h" is the three of hearts, unless card number 3 is wild and could name hearts.
        others = (card for card in seen if card and not (spelled and card == spelled.card))
        if spelled is None or any(map(screen.is_wild, others)):
            numbered = TypedCard(_numbered(number, typed, screen), named)
            if spelled and spelled.card in screen.hand:
                raise _either(spelled.card, numbered)
            # It may be that rank with a mistyped suit, so ask before spending a wild card.
            for card in of_rank(number, screen.playable) if spelled else ():
                if not screen.is_wild(card):
                    raise _either(card, numbered)
            spelled = numbered
    if spelled is None or is_stray_x(text, screen.rules):
        raise _which_card(text, screen)
    if spelled.card not in screen.roles.cards:
        # Translators: {cards} is a rank in the plural, such as "jokers".
        raise CommandError(tr("this game has no {cards}", cards=spell_name(spelled.card.rank)))
    if spelled.named and not screen.is_wild(spelled.card):
        raise CommandError(why_it_names_no_suit(spelled.card, screen.rules))
    return spelled


def _numbered(number: int, typed: TypedLine, screen: ScreenState) -> Card:
    card = screen.numbered.get(number)
    if card is None:
        alike = of_rank(number, screen.playable)
        problem = tr("no card has the number {number}.", number=number)
        if alike:
            meant = tr("Do you mean {cards}?", cards=listed(dict.fromkeys(alike), "or"))
            problem = join(" ", [problem, meant])
        raise CommandError(join(" ", [problem, _offer(alike, screen)]))
    if card != typed.at_first_key.numbered.get(number):
        raise CommandError(
            tr(
                "you began typing before {card} became number {number}. "
                "Do you mean it? Then type {number} again",
                card=card,
                number=number,
            )
        )
    return card


def _either(card: Card, numbered: TypedCard) -> CommandError:
    wild, suit = numbered.card, numbered.named or card.suit
    assert suit
    return CommandError(
        tr(
            "do you mean {card}, or {wild} naming {suit}? Type {first} or {second}",
            card=card,
            wild=wild,
            suit=SUIT_SYMBOLS[suit],
            first=as_typed(card),
            second=f"{as_typed(wild)} {suit.lower()}",
        )
    )


def _which_card(text: str, screen: ScreenState) -> CommandError:
    if text and not is_about_a_card(text):
        problem = tr("{text} is not one card.", text=repr(text[:20]))
        return CommandError(join(" ", [problem, _offer([], screen)]))
    half = RANK_WORDS.get(text) or _SUIT_WORDS.get(text)
    alike = [card for card in screen.playable if half and half in (card.rank, card.suit)]
    return CommandError(join(" ", [tr("which card?"), _offer(alike, screen)]))


def _offer(likely: list[Card], screen: ScreenState) -> str:
    cards = dict.fromkeys(likely or screen.playable)
    if not cards:
        return tr("You have nothing to play")
    # Translators: What to type for a card, as an item of a list: "Type 7h for 7♥ or 8s for 8♠".
    offers = (tr("{typed} for {card}", typed=as_typed(card), card=card) for card in cards)
    return type_one_of(offers)


def type_one_of(lines: Iterable[str]) -> str:
    # Translators: {choices} lists what could be typed. The full stop is added later.
    return tr("Type {choices}", choices=listed(lines, "or"))
