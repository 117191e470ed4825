"""One match as both environments play it: hands follow each other, and only the end is rewarded."""

from collections.abc import Sequence
from functools import partial
from random import Random

from eights_arena.matches.schedule import ENDLESS_HANDS
from eights_arena.rl.encoding import Encoding, Observation
from eights_protocol.errors import IllegalMove
from eights_protocol.game.cards import Card, Move, shuffler
from eights_protocol.game.hidden_cards.deduction import RunningDeduction
from eights_protocol.game.match import Match


class Episode:
    def __init__(self, encoding: Encoding, rng: Random) -> None:
        rules, players = encoding.rules, encoding.players
        # Its own generator, so that the next episode's cards do not depend on this one's length.
        shuffle = partial(_shuffled, Random(rng.getrandbits(64)))
        self.match = Match(rules, players, rng.randrange(players), shuffle)
        self.rewards: list[float] = []  # By seat, once it is over.
        self.info: dict[str, str] = {}
        self._encoding = encoding
        self._deduction = RunningDeduction()  # Deducing afresh would double the cost of a step.

    @property
    def over(self) -> bool:
        return bool(self.rewards)

    @property
    def turn(self) -> int:
        return self.match.hand.turn

    def observe(self, seat: int) -> Observation:
        return self._encoding.observe(self.match.view(seat), self._deduction)

    def play(self, move: Move) -> None:
        """An illegal move forfeits the match to the other sides, as in the arena."""
        match, seat = self.match, self.turn
        try:
            match.play(move)
        except IllegalMove as error:
            self.info = {"forfeit": f"seat {seat} played {move}: {error}"}
            match.stop()
            losers = match.rules.side(seat)
            self.rewards = [-1.0 if other in losers else 1.0 for other in range(match.players)]
            return
        if match.hand.over and not match.over:
            if match.rules.is_endless and match.hand_number == ENDLESS_HANDS:
                match.stop()
            else:
                match.deal()
                self._deduction = RunningDeduction()
        if match.over:
            win = 1.0 if len(match.winners) < match.players else 0.0
            self.rewards = [win if s in match.winners else -1.0 for s in range(match.players)]


def _shuffled(rng: Random, cards: Sequence[Card]) -> Sequence[Card]:
    """A closure would not pickle, and the copies of an environment would share its generator."""
    return shuffler(rng)(cards)
