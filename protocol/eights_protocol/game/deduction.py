"""What a hand's public events tell about the hidden cards.

Each hidden card has the set of cards that it may be. A forced draw or a pass strikes whatever was
playable from every card that the player held then; a card drawn later is unknown again.

Of two cards in one hand, the older one's set is either inside the newer one's or, across a
reshuffle, apart from it. So a card that is played can be taken for the oldest that fits: if it was
really a newer one, the older card fits that one's set too, and nothing false is concluded.
"""

from collections.abc import Sequence
from typing import NamedTuple

from eights_protocol.game.card_roles import CardRoles, cards_that_fit
from eights_protocol.game.card_sets import ANY_CARD, BIT, cached_set
from eights_protocol.game.cards import Card, Move
from eights_protocol.game.events import (
    Dealt,
    Drew,
    Event,
    MissedCall,
    Passed,
    Played,
    Reshuffled,
    WentDown,
)
from eights_protocol.game.rules import Rules

# Events read, from the latest back. Few hands have half as many; the limit keeps a hand that
# reshuffles for 2,000 moves as cheap as any other. To forget is always sound.
RECALL = 200

_TAKES_CARDS = (Drew, MissedCall, WentDown)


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
    rules: Rules,
    history: Sequence[Event],
    counts: Sequence[int],
    *,
    presume: bool = False,
    recall: int = RECALL,
) -> Knowledge:
    """What is certain after `history`, which left each seat with `counts` cards.

    `presume` adds what is only likely: that nobody draws by choice or spends a wild card while
    they hold another card to play. It may then be wrong, even leaving a card an empty set.
    """
    events = history[-recall:]
    held = [[ANY_CARD] * count for count in _counts_before(events, counts)]
    roles = _roles_after(rules, history[:-recall] if rules.has_levels else (), len(counts))
    draws_are_forced = presume or not rules.free_draw
    may_choose = rules.after_draw == "choose"
    stock = ANY_CARD
    last_of_old_stock: list[int] = []
    last_play: Move | None = None
    top = buried = drawn = struck = 0

    def playable(seat: int) -> int:
        """What `seat` could play in a new turn, were it one of the cards that it now holds."""
        if last_play is None:
            return 0
        fitting = cached_set(cards_that_fit(roles[seat], last_play))
        return fitting & ~cached_set(roles[seat].barred_last) if len(held[seat]) == 1 else fitting

    for event in events:
        if type(event) is Played:
            cards, card = held[event.seat], event.card
            buried, top = buried | top, BIT[card]
            _remove_oldest(cards, top)
            if presume and event.wild and not drawn and not rules.effect(card):
                _strike(cards, playable(event.seat) & ~cached_set(roles[event.seat].wild))
            last_play, drawn = event.move, 0
        elif type(event) is Drew and not event.owed:
            cards = held[event.seat]
            if draws_are_forced:
                # Once they choose, only the newest card is playable. To strike more from it than
                # from the older ones would break the order of the sets.
                if drawn and (may_choose or len(cards) > 2):
                    cards[-1] &= ~struck
                else:
                    _strike(cards, struck := playable(event.seat))
            cards.append(stock)
            drawn += 1
            if drawn == rules.draw_limit and rules.after_draw == "end":
                drawn = 0
        elif type(event) is Passed:
            if drawn and may_choose:
                if presume:
                    _strike(held[event.seat], struck)
            elif draws_are_forced or drawn != rules.draw_limit:
                _strike(held[event.seat], playable(event.seat))
            drawn = 0
        elif isinstance(event, _TAKES_CARDS):
            held[event.seat] += last_of_old_stock + [stock] * (event.count - len(last_of_old_stock))
            last_of_old_stock = []
            if type(event) is WentDown:
                roles[event.seat] = rules.roles(event.level)
        elif type(event) is Reshuffled and not rules.has_twins(len(counts)):
            for cards in held:
                _strike(cards, buried)
            # Whoever takes several cards takes what was left of the old stock first.
            left = len(rules.deck(len(counts))) - sum(map(len, held)) - event.count - 1
            last_of_old_stock = [stock & ~buried] * left
            stock = buried if buried.bit_count() == event.count else ANY_CARD
            buried = 0
        elif type(event) is Dealt:
            top, last_play = BIT[event.starter], Move(event.starter)
    return Knowledge(held, stock)


def _counts_before(events: Sequence[Event], counts: Sequence[int]) -> list[int]:
    before = list(counts)
    for event in events:
        if type(event) is Played:
            before[event.seat] += 1
        elif isinstance(event, _TAKES_CARDS):
            before[event.seat] -= event.count
    return before


def _roles_after(rules: Rules, events: Sequence[Event], players: int) -> list[CardRoles]:
    levels = {event.seat: event.level for event in events if type(event) is WentDown}
    return [rules.roles(levels.get(seat)) for seat in range(players)]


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
