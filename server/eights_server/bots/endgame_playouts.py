"""Search for three or more players and an empty stock, when the rest of the hand is short."""

from collections.abc import Mapping
from functools import cache
from random import Random

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_server.bots.endgame_solver import copy_for_search
from eights_server.bots.match_chances import stakes_for
from eights_server.bots.simple_levels import normal_move

STEPS = 3_000  # Moves played on the engine for one decision, give or take the last deal's.
SAMPLING_STEPS = 30  # Making a deal costs about this many moves.
MOST_MOVES = 4  # Only the network's favourites are tried.
NETWORK_WEIGHT = 0.02  # Its scores settle what the few deals leave close.


def best(view: View, scores: Mapping[Move, float], rng: Random) -> Move:
    """The move that ends best when each is played out on the same sampled deals."""
    worth = cache(stakes_for(view.rules, view.scores, view.seat).worth)
    totals = dict.fromkeys(sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_MOVES], 0.0)
    rules, roles = view.rules, view.rules.roles()  # Countdown reshuffles, so it never comes here.
    steps = 0
    while steps < STEPS:
        deal = view.sample(rng)
        steps += SAMPLING_STEPS
        for move in totals:
            hand = copy_for_search(deal)
            hand.play(move)
            while legal := hand.legal:
                if len(legal) == 1:
                    hand.play(legal[0])
                else:
                    held = hand.held[hand.turn]
                    hand.play(normal_move(legal, held, rules, roles, in_danger=False))
            steps += hand.move_count
            totals[move] += worth(hand.winners, hand.counts(), hand.blocked)
            totals[move] += NETWORK_WEIGHT * scores[move]
    return max(totals, key=totals.__getitem__)
