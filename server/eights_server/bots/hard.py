"""Counts cards, and leads what the next player is least likely to follow."""

from random import Random

from eights_protocol.game.cards import WILD_RANK, Move
from eights_protocol.game.cardsets import FOLLOWS
from eights_protocol.game.view import View
from eights_server.bots.odds import Odds
from eights_server.bots.simple import plays


def choose_hard(view: View, rng: Random) -> Move:
    moves = plays(view)
    if len(moves) == 1:
        return moves[0]
    odds = Odds(view)
    suits = [card.suit for card in view.hand if card.rank != WILD_RANK]

    def merit(move: Move) -> float:
        assert move.card and move.suit
        stuck = odds.chance_of_none(view.next_seat, FOLLOWS[move.suit][move.card.rank])
        return 8 * stuck + suits.count(move.suit) - 10 * (move.card.rank == WILD_RANK)

    return max(moves, key=merit)
