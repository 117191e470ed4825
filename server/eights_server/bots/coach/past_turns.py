"""What one seat did in each of its turns so far, as everyone saw it."""

from dataclasses import dataclass

from eights_protocol.game.cards import Suit
from eights_protocol.game.events import Dealt, Drew, Passed, Played, WentDown
from eights_protocol.game.view import View


@dataclass
class PastTurn:
    suit: Suit | None  # That it had to follow.
    drew: bool = False
    played: Played | None = None  # The first card, if it was a set.


def past_turns(view: View, seat: int) -> list[PastTurn]:
    """Since the seat last got a new hand. Turns that paid a debt say nothing, and are left out."""
    turns: list[PastTurn] = []
    suit, goes_on = None, False  # Whether the seat's next move belongs to its latest turn.
    for event in view.history:
        if isinstance(event, Dealt):
            suit = event.starter.suit
        elif isinstance(event, WentDown) and event.seat == seat:
            turns = []
        elif isinstance(event, Played | Drew | Passed):
            is_own = event.seat == seat and not (isinstance(event, Drew) and event.owed)
            if is_own and not goes_on:
                turns.append(PastTurn(suit))
            if isinstance(event, Played):
                if is_own and not turns[-1].played:
                    turns[-1].played = event
                suit, goes_on = event.suit, is_own and event.more
            else:
                goes_on = is_own and isinstance(event, Drew)
                if goes_on:
                    turns[-1].drew = True
    return turns
