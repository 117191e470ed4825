"""The `hard` level: it counts cards, and leads what the next player is least likely to follow."""

from random import Random

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_server.bots.card_counting import CardOdds, answers, wild_set
from eights_server.bots.play_effects import longest_run, next_turn, plays_that_go_out
from eights_server.bots.possible_plays import Play, roles_of, sensible_plays

# What each thing about a play is worth. Only the proportions matter.
NEXT_IS_STUCK = 10.0
NEXT_IS_STUCK_FOR_ONE_CARD = 3.0
UNSEEN_ANSWER = -0.2  # The fewer there are, the longer a stuck player draws.
CAN_FOLLOW_AGAIN = 2.0
CARD_LEFT_IN_SUIT = 0.6
CARD_IN_SET = -2.0  # A set takes one turn whenever it is played, and meanwhile fits several suits.
CARD_IN_EXTRA_TURN = 2.0
EXTRA_TURN_SPENT_DRAWING = -4.0
PICKUP_SPENT = -4.0
# These three are for an opponent who holds one card. They are halved with two cards, and so on.
POINT_SHED = 0.4
CARD_OWED = 4.0
TURN_KEPT_FROM = 3.0


def choose_hard(view: View, rng: Random) -> Move:
    roles = roles_of(view, view.seat)
    plays = sensible_plays(view.legal, view.hand, roles)
    has_effects = bool(roles.effects or view.rules.sets)
    if has_effects:
        plays = plays_that_go_out(view, plays) or plays
    # It wins fewer matches if it may spend a wild card just to block the next player.
    plays = [play for play in plays if not play.last.wild] or plays
    if len(plays) <= 1:
        return plays[0].first if plays else view.legal[0]
    odds = CardOdds(view)
    fewest_cards = min(view.counts[seat] for seat in view.opponents)

    def merit(play: Play) -> float:
        suit = play.last.suit
        left_in_suit = [c.suit for c in play.kept(view.hand) if c not in roles.wild].count(suit)
        return (
            (
                _effects(view, odds, play)
                if has_effects
                else _block(view, odds, play, view.next_seat)
            )
            + CAN_FOLLOW_AGAIN * (left_in_suit > 0)
            + CARD_LEFT_IN_SUIT * left_in_suit
            + POINT_SHED * view.rules.points[play.cards[-1]] / fewest_cards
        )

    return max(plays, key=merit).first


def _block(view: View, odds: CardOdds, play: Play, seat: int) -> float:
    """What it is worth that `seat` may be unable to follow."""
    stuck = NEXT_IS_STUCK_FOR_ONE_CARD if view.rules.draw_limit == 1 else NEXT_IS_STUCK
    plain = answers(view, seat, play.last) & ~wild_set(view, seat)
    return stuck * odds.chance_of_none(seat, plain) + UNSEEN_ANSWER * odds.count_unseen(plain)


def _effects(view: View, odds: CardOdds, play: Play) -> float:
    """What the play is worth for what it does to the next turn, whoever has that."""
    seat, debt = next_turn(view, play)
    worth = CARD_IN_SET * (len(play.cards) - 1)
    if seat == view.seat:
        further = longest_run(view, play) - len(play.cards)
        return worth + (CARD_IN_EXTRA_TURN * further if further else EXTRA_TURN_SPENT_DRAWING)
    if debt:
        must_draw = odds.chance_of_none(seat, answers(view, seat, play.last, owing=True))
        return worth + PICKUP_SPENT + CARD_OWED * (debt - view.debt) * must_draw / view.counts[seat]
    worth += TURN_KEPT_FROM * (1 / view.counts[view.next_seat] - 1 / view.counts[seat])
    return worth + _block(view, odds, play, seat)
