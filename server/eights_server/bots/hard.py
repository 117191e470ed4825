"""Counts cards, and leads what the next player is least likely to follow."""

from random import Random

from eights_protocol.game.cards import WILD_RANK, Move
from eights_protocol.game.cardsets import FOLLOWS, card_set
from eights_protocol.game.knowledge import deduce
from eights_protocol.game.view import View
from eights_server.bots.simple import plays


def choose_hard(view: View, rng: Random) -> Move:
    moves = plays(view)
    if len(moves) == 1:
        return moves[0]
    unseen = card_set(view.unseen)
    held = deduce(view.rules, view.history, view.counts, presume=True).held[view.next_seat]
    suits = [card.suit for card in view.hand if card.rank != WILD_RANK]

    def merit(move: Move) -> float:
        assert move.card and move.suit
        stuck = 1.0
        for may_be in held:
            follows = may_be & unseen & FOLLOWS[move.suit][move.card.rank]
            stuck *= 1 - follows.bit_count() / ((may_be & unseen).bit_count() or 1)
        return 8 * stuck + suits.count(move.suit) - 10 * (move.card.rank == WILD_RANK)

    return max(moves, key=merit)
