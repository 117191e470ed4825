"""Puts a reason to a move, for hints.

A network has no reasons of its own, so this gives the weightiest fact in the move's favour. Each
is checked against the view before it is said.
"""

from eights_protocol.game.card_sets import FOLLOWS
from eights_protocol.game.cards import DRAW, SUIT_PLURALS, SUITS, WILD_RANK, Card, Move, Suit
from eights_protocol.game.hand import PLAYABLE
from eights_protocol.game.view import View
from eights_server.bots.card_counting import CardOdds
from eights_server.bots.simple_levels import ABOUT_TO_GO_OUT

PROVED_WIN = "with the stock gone every card can be counted, and this wins against any defence"
PROBABLY = 0.6


def reason_for(view: View, move: Move) -> str:
    playable = {option.card for option in view.legal if option.card}
    if not playable:
        return "you have no 2 to pass the debt on" if view.debt else "you have nothing to play"
    if move.card is None or move.suit is None:
        only_eights = all(card.rank == WILD_RANK for card in playable)
        if move is DRAW and only_eights:
            return "it saves your eight for later"
        return "the cards that you could play look more useful later"
    if len(view.hand) == 1:
        return "it is your last card"
    if len(view.legal) == 1:
        return "it is the only card that you can play"
    return (
        _effect_on_next(view, move.card, move.suit)
        or _effect_on_hand(view, move.card, move.suit, playable)
        or "it rates best of your choices"
    )


def _effect_on_next(view: View, card: Card, suit: Suit) -> str | None:
    if view.rules.specials and card.rank == "2":
        return f"the next player must play a 2 or owe {view.debt + 2} cards"
    if view.rules.specials and card.rank in "QA":
        if len(view.counts) == 2:
            return "it gives you another turn"
        return "it skips the next player" if card.rank == "Q" else "it turns the play round"
    if view.next_seat == view.partner:
        return None
    if PLAYABLE[suit][card.rank] <= view.lacks[view.next_seat]:
        return "the next player holds nothing that can follow it"
    if CardOdds(view).chance_of_none(view.next_seat, FOLLOWS[suit][card.rank]) >= PROBABLY:
        return "the next player probably cannot follow it"
    return None


def _effect_on_hand(view: View, card: Card, suit: Suit, playable: set[Card]) -> str | None:
    points = view.rules.points
    costs = [points[other] for other in playable]
    is_costliest = points[card] == max(costs) > min(costs)
    if is_costliest and min(view.counts[seat] for seat in view.opponents) <= ABOUT_TO_GO_OUT:
        return f"it sheds {points[card]} points while an opponent is close to going out"

    kept = list(view.hand)
    kept.remove(card)
    suits = [other.suit for other in kept if other.rank != WILD_RANK]
    name = SUIT_PLURALS[suit]
    if suits and suits.count(suit) == max(map(suits.count, SUITS)):
        return f"it leaves the play in {name}, and you have no longer suit"
    if card.rank != WILD_RANK and any(other.rank == WILD_RANK for other in playable):
        return "it saves your eight for later"
    if is_costliest:
        return f"it sheds {points[card]} points, the most that you can"
    if suit in suits:
        return f"you can still follow {name} afterwards"
    return None
