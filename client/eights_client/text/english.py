"""Small pieces of English."""

from collections.abc import Iterable, Sequence

from eights_protocol.game.cards import SUIT_PLURALS, SUIT_SYMBOLS, Card, Suit


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    words = list(items)
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def counted(count: float, noun: str) -> str:
    return f"{count:.10g} {noun}{'' if count == 1 else 's'}"


def third_person(verb: str) -> str:
    return {"are": "is", "pass": "passes"}.get(verb, f"{verb}s")


def sentence(text: str) -> str:
    """An error's message, with a capital and a full stop. An option keeps its spelling."""
    if "_" not in text.partition(" ")[0]:
        text = text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else f"{text}."


def spread(cards: Iterable[Card]) -> str:
    return " ".join(card.label for card in cards)


def typed(card: Card) -> str:
    """How a card is typed: "10d"."""
    return card.label[:-1].lower() + card.suit.lower()


def suit_label(suit: Suit) -> str:
    return f"{SUIT_SYMBOLS[suit]} {SUIT_PLURALS[suit]}"


def game_range(numbers: Sequence[int]) -> str:
    """Consecutive Hollywood games: "game 2", "games 1-3"."""
    return f"game {numbers[0]}" if len(numbers) == 1 else f"games {numbers[0]}-{numbers[-1]}"
