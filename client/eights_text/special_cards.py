"""The list of a table's special cards, which the terminal and the page both draw."""

from collections.abc import Iterable
from typing import NamedTuple

from eights_protocol.game.cards import JOKER, SUITS, WILD_RANK, Card
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.card_names import in_order, spell_name
from eights_protocol.game.rules.spelled_cards import black, red, the_card
from eights_protocol.language import capitalised, tr
from eights_protocol.text import listed

_KINDS = ("wild", "pickup", "cancel", "skip", "reverse", "again")  # In the order of the list.


class CardRule(NamedTuple):
    """One row of the list of a table's special cards."""

    cards: tuple[Card, ...]  # Every card of the deck that it is true of, by rank.
    kind: str  # "wild", or the kind of an `Effect`.
    number: int  # What a pickup adds to the debt, and otherwise 0.
    sentence: str


def card_rules(rules: Rules) -> list[CardRule]:
    """What each special card does. In Countdown, the wild cards are those of the first level.

    >>> tuple(card_rules(Rules(pickup={"JC": 5, "JS": 5}, reverse=("J",)))[-1])
    (('JD', 'JH'), 'reverse', 0, 'Red jacks reverse the direction.')
    """
    roles = rules.roles()
    groups: dict[tuple[str, int], list[Card]] = {}
    for card in map(Card, in_order(roles.cards)):
        if card in roles.wild:
            groups.setdefault(("wild", 0), []).append(card)
        if effect := roles.effects.get(card):
            groups.setdefault((effect.kind, effect.cards), []).append(card)
    rows = [
        CardRule(tuple(cards), kind, number, _cards_do(cards, kind, number))
        for (kind, number), cards in groups.items()
    ]
    rows.sort(key=lambda row: (_KINDS.index(row.kind), row.number))
    if rules.is_wild_by_level:
        with_jokers = tr("Jokers and the cards of your level's rank are wild (aces at 1).")
        alone = tr("The cards of your level's rank are wild (aces at 1).")
        rows[0] = rows[0]._replace(sentence=with_jokers if rules.jokers else alone)
    return rows


def has_special_cards(rules: Rules) -> bool:
    """Whether there is more to know about the cards than that eights are wild."""
    roles = rules.roles()
    is_plain = roles.wild == {WILD_RANK + suit for suit in SUITS} and not roles.effects
    return rules.is_wild_by_level or not is_plain


def effects_lost(before: Rules, after: Rules) -> list[str]:
    """What cards did before a change of the rules, and do no longer."""
    now = {(card, row.kind, row.number) for row in card_rules(after) for card in row.cards}
    lost = []
    for row in card_rules(before):
        cards = [card for card in row.cards if (card, row.kind, row.number) not in now]
        if cards and not (row.kind == "wild" and before.is_wild_by_level):
            lost.append(_cards_do_no_longer(cards, row.kind, row.number))
    return lost


def name_cards(names: Iterable[str]) -> str:
    """Ranks and single cards, in as few words as are true.

    >>> name_cards(["2", "JD", "JH", "QS"])
    'twos, red jacks and the queen of spades'
    """
    by_rank: dict[str, list[str]] = {}
    for name in names:
        by_rank.setdefault(name[0], []).append(name)
    return listed(words for rank, each in by_rank.items() for words in _name_rank(rank, each))


def _name_rank(rank: str, names: list[str]) -> list[str]:
    suits = "".join(suit for suit in SUITS if rank + suit in names or rank in names)
    if rank == JOKER.rank or len(suits) == len(SUITS):
        return [spell_name(rank)]
    if suits in ("CS", "DH"):
        return [black(rank) if suits == "CS" else red(rank)]
    if len(others := set(SUITS) - set(suits)) == 1:
        other = the_card(Card(rank + others.pop()))
        return [tr("{ranks} (not {card})", ranks=spell_name(rank), card=other)]
    return [the_card(Card(rank + suit)) for suit in suits]


def _subject(cards: list[Card]) -> tuple[str, int]:
    """Their names, and a count that chooses between the singular and the plural."""
    return name_cards(cards), 1 if len(cards) == 1 and cards[0] != JOKER else 2


def _cards_do(cards: list[Card], kind: str, number: int) -> str:
    names, count = _subject(cards)
    match kind:
        case "wild":
            # Translators: In these rules {cards} is "the queen of spades", or in the plural
            # "twos and red jacks". The effect falls on the players, not on the cards.
            text = tr("{cards} is wild.", "{cards} are wild.", cards=names, count=count)
        case "pickup":
            text = tr(
                "{cards} picks up {number}.",
                "{cards} pick up {number}.",
                cards=names,
                count=count,
                number=number,
            )
        case "cancel":
            text = tr(
                "{cards} cancels a pickup.", "{cards} cancel a pickup.", cards=names, count=count
            )
        case "skip":
            text = tr(
                "{cards} skips the next player.",
                "{cards} skip the next player.",
                cards=names,
                count=count,
            )
        case "reverse":
            text = tr(
                "{cards} reverses the direction.",
                "{cards} reverse the direction.",
                cards=names,
                count=count,
            )
        case _:
            text = tr("{cards} plays again.", "{cards} play again.", cards=names, count=count)
    return capitalised(text)


def _cards_do_no_longer(cards: list[Card], kind: str, number: int) -> str:
    names, count = _subject(cards)
    match kind:
        case "wild":
            text = tr(
                "{cards} is no longer wild.",
                "{cards} are no longer wild.",
                cards=names,
                count=count,
            )
        case "pickup":
            text = tr(
                "{cards} no longer picks up {number}.",
                "{cards} no longer pick up {number}.",
                cards=names,
                count=count,
                number=number,
            )
        case "cancel":
            text = tr(
                "{cards} no longer cancels.", "{cards} no longer cancel.", cards=names, count=count
            )
        case "skip":
            text = tr(
                "{cards} no longer skips.", "{cards} no longer skip.", cards=names, count=count
            )
        case "reverse":
            text = tr(
                "{cards} no longer reverses.",
                "{cards} no longer reverse.",
                cards=names,
                count=count,
            )
        case _:
            text = tr(
                "{cards} no longer plays again.",
                "{cards} no longer play again.",
                cards=names,
                count=count,
            )
    return capitalised(text)
