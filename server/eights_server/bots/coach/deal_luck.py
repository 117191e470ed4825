"""How good a deal was for a seat: how often it wins when equal players play the very same cards.

This looks at every card, so it is only for a hand that is over, and no judgement depends on it.
"""

from functools import partial
from math import fsum
from random import Random

from eights_protocol.game.cards import Move, shuffler
from eights_protocol.game.hand import Hand
from eights_server.bots.playouts import (
    LONGEST_PLAYOUT,
    chance_of_winning,
    play_out,
    quick_move,
)

MOST_PLAYOUTS = 500  # Their mean is then within about 0.02 of the truth.
MOST_STEPS = 50_000
WHIM = 0.5  # The share of choices made by chance, or every playout would be the same game.


def deal_chance(dealt: Hand, seat: int) -> float:
    """The hands and the order of the stock are as they were dealt. Reshuffles are new."""
    rng = Random(" ".join(dealt.stock))
    policy = partial(_sound_move, rng)
    chances: list[float] = []
    steps = 0
    while len(chances) < MOST_PLAYOUTS and steps < MOST_STEPS:
        hand = dealt.copy()
        hand.shuffle = shuffler(rng)
        steps += play_out(hand, policy, LONGEST_PLAYOUT)
        chances.append(chance_of_winning(hand, seat))
    return round(fsum(chances) / len(chances), 4)


def _sound_move(rng: Random, hand: Hand) -> Move:
    """A whim is another plain card, so it wastes no wild card and forgets no call."""
    usual = quick_move(hand)
    if usual.card is None or usual.wild or rng.random() >= WHIM:
        return usual
    marks = usual.more, usual.call
    return rng.choice(
        [m for m in hand.legal if m.card and not m.wild and (m.more, m.call) == marks]
    )
