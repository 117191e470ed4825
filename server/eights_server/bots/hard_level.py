"""Counts cards, and leads what the next player is least likely to follow."""

from random import Random

from eights_protocol.game.card_sets import EIGHTS, FOLLOWS
from eights_protocol.game.cards import WILD_RANK, Move
from eights_protocol.game.view import View
from eights_server.bots.card_counting import CardOdds
from eights_server.bots.simple_levels import plays

# What each thing about a move is worth. Only the proportions matter.
NEXT_IS_STUCK = 10.0
NEXT_IS_STUCK_FOR_ONE_CARD = 3.0
UNSEEN_ANSWER = -0.2  # The fewer there are, the longer a stuck player draws.
CAN_FOLLOW_AGAIN = 2.0
CARD_LEFT_IN_SUIT = 0.6
POINT_SHED = 0.4  # When an opponent holds one card; half that with two, and so on.


def choose_hard(view: View, rng: Random) -> Move:
    moves = plays(view)
    moves = [move for move in moves if move.card and move.card.rank != WILD_RANK] or moves
    if len(moves) == 1:
        return moves[0]
    odds = CardOdds(view)
    suits = [card.suit for card in view.hand if card.rank != WILD_RANK]
    fewest_cards = min(view.counts[seat] for seat in view.opponents)
    stuck = NEXT_IS_STUCK_FOR_ONE_CARD if view.rules.draw_limit == 1 else NEXT_IS_STUCK

    def merit(move: Move) -> float:
        assert move.card and move.suit
        answers = FOLLOWS[move.suit][move.card.rank] & ~EIGHTS
        left_in_suit = suits.count(move.suit) - (move.card.rank != WILD_RANK)
        return (
            stuck * odds.chance_of_none(view.next_seat, answers)
            + UNSEEN_ANSWER * odds.count_unseen(answers)
            + CAN_FOLLOW_AGAIN * (left_in_suit > 0)
            + CARD_LEFT_IN_SUIT * left_in_suit
            + POINT_SHED * view.rules.points[move.card] / fewest_cards
        )

    return max(moves, key=merit)
