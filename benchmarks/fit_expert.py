"""Fit the weights of the `expert` house bot by self-play.

    pip install numpy
    python benchmarks/fit_expert.py duel     # two players
    python benchmarks/fit_expert.py table    # three to eight
    python benchmarks/fit_expert.py house-duel --start server/eights_server/bots/weights/duel.json
    python benchmarks/fit_expert.py house-table --start server/eights_server/bots/weights/table.json

The two `house` sets are for tables with house rules, and start from the weights for plain ones.

Only this script needs numpy. It uses proximal policy optimisation: the network plays hands
against itself and the lower levels, and moves that turn out better than a critic expected become
likelier. A hand's reward is what it did to the chance of winning the match. The critic may see
the hidden cards, which takes much of the luck out of the rewards, and is thrown away afterwards.
"""

import argparse
import json
import os
import pickle
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from time import monotonic

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # These matrices are too small to share out.

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from eights_protocol.game.cards import shuffler
from eights_protocol.game.errors import BadRules
from eights_protocol.game.hand import Hand
from eights_protocol.game.match import Match
from eights_protocol.game.rules import PRESETS, Rules
from eights_server import bots
from eights_server.bots.card_counting import cards_to_go
from eights_server.bots.expert_level import candidates
from eights_server.bots.match_chances import stakes_for
from eights_server.bots.move_features import describe, has_house_rules
from eights_server.bots.possible_plays import Play

Array = NDArray[np.float32]
Rows = list[list[float]]

WEIGHTS = Path(bots.__file__).parent / "weights"
POLICY_UNITS = (48, 24)
CRITIC_UNITS = (128, 48)
MATCHES_AT_ONCE = 200
BATCH = 1_000
LEARNING_RATE = 2e-3
EXPLORATION = 0.015  # The bonus for an undecided policy. Like the rate, it falls towards zero.
TRUST = 0.2  # How far one round may change a move's probability.
TRACE = 0.65  # How much a move is judged by what followed, rather than by the critic's next guess.
RIVALS = ("self", "self", "normal", "hard")
KINDS = ("duel", "table", "house-duel", "house-table")
# A hand of Countdown is so long that who won says little about one move, so the margin counts too.
CARD_OF_MARGIN = 0.04

# How often each preset is dealt. One hand of Countdown has the decisions of five others.
PLAIN_PRESETS = {"classic": 5, "hollywood": 1, "deckhand": 8}
HOUSE_PRESETS = {"countdown": 8, "mau-mau": 50, "pesten": 25, "switch": 35}
HOUSE_OPTIONS = {
    "pack": [32],
    "jokers": [1, 2],
    "wild": [("J",), ("8", "2")],
    "pickup": [{"2": 2}, {"2": 2, "X": 5}, {"7": 2, "QS": 5}],
    "skip": [("J",), ("4",)],
    "reverse": [("Q",)],
    "again": [("7",), ("K", "T")],
    "stacking": ["any", "off"],
    "after_draw": ["choose", "end"],
    "sets": [True],
    "plain_finish": [True],
    "wild_on_wild": [False],
    "last_card_call": [2],
}


class Network:
    """Layers of rectified units with one output, trained with Adam."""

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator) -> None:
        self.layers = [
            rng.normal(0, inputs**-0.5, (inputs + 1, units)).astype(np.float32)
            for inputs, units in pairwise([*sizes, 1])
        ]
        self.layers[-1] *= 0.1
        self._means = [np.zeros_like(layer) for layer in self.layers]
        self._squares = [np.zeros_like(layer) for layer in self.layers]
        self._steps = 0

    def __call__(self, rows: Array) -> Array:
        self._inputs = []
        for layer in self.layers:
            self._inputs.append(rows)
            sums: Array = rows @ layer[:-1] + layer[-1]
            rows = np.maximum(sums, 0)
        return sums[:, 0]

    def climb(self, slopes: Array, rate: float) -> None:
        """Take a step that raises each output of the last call in proportion to its slope."""
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        slopes = slopes[:, None].astype(np.float32)
        parts = zip(self.layers, self._inputs, self._means, self._squares, strict=True)
        for layer, inputs, mean, square in reversed(list(parts)):
            gradient = np.vstack([inputs.T @ slopes, slopes.sum(axis=0)])
            if layer is not self.layers[0]:
                slopes = (slopes @ layer[:-1].T) * (inputs > 0)
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            layer += rate * mean / (np.sqrt(square) + 1e-6)

    def read_json(self, written: str) -> None:
        """Inputs that the written weights lack, as those for house rules, start at no weight."""
        first, *rest = (np.array(units, dtype=np.float32).T.copy() for units in json.loads(written))
        missing = np.zeros((len(self.layers[0]) - len(first), first.shape[1]), dtype=np.float32)
        self.layers = [np.vstack([first[:-1], missing, first[-1:]]), *rest]

    def to_json(self) -> str:
        """A line for each unit, as `eights_server.bots.neural_network` reads it."""
        units = [layer.T.astype(float).round(3).tolist() for layer in self.layers]
        return json.dumps(units, separators=(",", ":")).replace("],", "],\n") + "\n"


@dataclass(slots=True)
class Decision:
    rows: Array  # One for each candidate: its description, then what only the critic sees.
    chosen: int
    chance: float  # With which the policy chose it.
    value: float  # The critic's guess before the choice,
    chosen_value: float  # and after it.
    outcome: float = 0.0


def pick_table(kind: str, rng: Random) -> tuple[Rules, int]:
    """Mostly a preset, and otherwise a mix of options."""
    is_duel, is_house = kind.endswith("duel"), kind.startswith("house")
    while True:
        players = 2 if is_duel else rng.choice([3, 4, 4, 4, 4, 4, 5, 6, 8])
        presets = HOUSE_PRESETS if is_house and rng.random() < 0.92 else PLAIN_PRESETS
        rules = PRESETS[rng.choices(list(presets), list(presets.values()))[0]]
        if presets is PLAIN_PRESETS and rng.random() < (0.15 if is_duel else 0.35):
            rules = structs.replace(
                rules,
                draw_limit=rng.choice([None, 1, 3]),
                reshuffle=rng.random() < 0.4,
                specials=rng.random() < 0.7,
                partners=players == 4 and rng.random() < 0.6,
                scoring=rng.choice(["winner", "penalty", "hollywood"]),
                target=rng.choice([50, 100, 200]),
            )
        if is_house and (presets is PLAIN_PRESETS or rng.random() < 0.1):
            changed = rng.sample(list(HOUSE_OPTIONS), rng.randint(1, 4))
            rules = structs.replace(rules, **{n: rng.choice(HOUSE_OPTIONS[n]) for n in changed})
        try:
            rules.check(players)
        except BadRules:
            continue
        if has_house_rules(rules) == is_house:
            return rules, players


def peek(hand: Hand, plays: Sequence[Play]) -> Rows:
    """For each play, what the critic is told of the hidden cards."""
    rules, players = hand.rules, len(hand.held)
    levels = hand.levels or (0,) * players
    seats = [(hand.turn + step * hand.direction) % players for step in range(1, players)]
    watched = [seats[0]] if players == 2 else [seats[0], seats[1], seats[-1]]
    plain = {}
    for seat in (hand.turn, *watched):
        wild = rules.wild_cards(levels[seat])
        plain[seat] = [card for card in hand.held[seat] if card not in wild]
    own_suits = {card.suit for card in plain[hand.turn]}
    shared: list[float] = []
    for seat in watched:
        held, suits = hand.held[seat], {card.suit for card in plain[seat]}
        effects = list(filter(None, map(rules.roles().effects.get, held)))
        shared += len(held) - len(plain[seat]), sum(rules.points[card] for card in held) / 60
        shared += len(suits) / 3, len(suits - own_suits) / 2, len(own_suits - suits) / 2
        shared += len(effects) / 2, sum(effect.cards for effect in effects) / 4
        shared += len({card.rank for card in plain[seat]}) / 4, len(held) == len(effects)
    rows = []
    for play in plays:
        playable = rules.playable(play.last, levels[seats[0]])
        coming = hand.stock[:-13:-1]
        draws = next((n for n, card in enumerate(coming) if card in playable), len(coming)) / 4
        row = [*shared, draws, draws * playable.isdisjoint(hand.held[seats[0]])]
        for seat in watched:
            replies = [card.suit for card in plain[seat] if card in playable]
            row += not replies, replies.count(play.last.suit) / 2, not own_suits.issuperset(replies)
        rows.append(row)
    return rows


def play_matches(
    kind: str, rng: Random, finished: list[Decision]
) -> Generator[Rows, Decision, None]:
    """Play for ever, yielding each choice to be made and adding judged ones to `finished`."""
    while True:
        rules, players = pick_table(kind, rng)
        match = Match(rules, players, rng.randrange(players), shuffler(rng))
        levels = ["self", *(rng.choice(RIVALS) for _ in range(players - 1))]
        while True:
            hand, sheet = match.hand, match.sheet
            made: list[list[Decision]] = [[] for _ in levels]
            while hand.legal:
                if len(hand.legal) == 1:
                    match.play(hand.legal[0])
                    continue
                view, chosen = match.view(hand.turn), 0
                if levels[hand.turn] != "self":
                    match.play(bots.choose(levels[hand.turn], view, rng))
                    continue
                if len(plays := candidates(view)) > 1:
                    pairs = zip(describe(view, plays), peek(hand, plays), strict=True)
                    decision = yield [seen + hidden for seen, hidden in pairs]
                    made[hand.turn].append(decision)
                    chosen = decision.chosen
                match.play(plays[chosen].first)
            for seat, decisions in enumerate(made):
                if decisions:
                    stakes = stakes_for(rules, sheet, seat)
                    worth = stakes.worth(hand.winners, hand.counts(), hand.blocked)
                    judge(decisions, worth + margin(match, seat))
                    finished += decisions
            if match.over:
                break
            match.deal()


def margin(match: Match, seat: int) -> float:
    if not match.rules.has_levels:
        return 0.0
    view = match.view(seat)
    lead = min(cards_to_go(view, other) for other in view.opponents) - cards_to_go(view, seat)
    return CARD_OF_MARGIN * lead


def judge(decisions: Sequence[Decision], reward: float) -> None:
    """Hand a reward back through one seat's decisions, blended with the critic's guesses."""
    for decision in reversed(decisions):
        decision.outcome = reward
        reward = decision.value + TRACE * (reward - decision.chosen_value)


class Groups:
    """Sums and probabilities over rows that come in runs, a run for each decision."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = np.array(sizes)
        self.starts = np.cumsum(self.sizes) - self.sizes

    def total(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts)

    def spread(self, values: Array) -> Array:
        return np.repeat(values, self.sizes)

    def chances(self, scores: Array) -> Array:
        highest = self.spread(np.maximum.reduceat(scores, self.starts))
        weights: Array = np.exp(scores - highest) + 1e-9
        return weights / self.spread(self.total(weights))


class Learner:
    def __init__(self, kind: str, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.finished: list[Decision] = []
        dealing = Random(f"fit {kind} {seed}")
        self.matches = [play_matches(kind, dealing, self.finished) for _ in range(MATCHES_AT_ONCE)]
        self.asked = [next(match) for match in self.matches]
        match = Match(*pick_table(kind, dealing), 0, shuffler(dealing))
        view = match.view(match.hand.turn)
        self.seen = len(describe(view, candidates(view))[0])
        self.policy = Network([self.seen, *POLICY_UNITS], self.rng)
        self.critic = Network([len(self.asked[0][0]), *CRITIC_UNITS], self.rng)

    def gather(self, count: int) -> list[Decision]:
        while len(self.finished) < count:
            answers = zip(self.matches, self._decide(), strict=True)
            self.asked = [match.send(decision) for match, decision in answers]
        gathered = self.finished[:]
        self.finished.clear()
        return gathered

    def learn(self, decisions: Sequence[Decision], epochs: int, remaining: float) -> None:
        """`remaining` falls from 1 to 0 over the whole fit."""
        for _ in range(epochs):
            order = self.rng.permutation(len(decisions))
            for batch in np.array_split(order, max(1, len(order) // BATCH)):
                self._learn_batch([decisions[index] for index in batch], remaining)

    def _decide(self) -> Iterator[Decision]:
        groups = Groups([len(rows) for rows in self.asked])
        rows = np.array([row for rows in self.asked for row in rows], dtype=np.float32)
        chances, values = groups.chances(self.policy(rows[:, : self.seen])), self.critic(rows)
        lots = (np.log(chances) + self.rng.gumbel(size=len(rows))).tolist()
        expected = groups.total(chances * values).tolist()
        for start, size, value in zip(groups.starts.tolist(), groups.sizes, expected, strict=True):
            row = max(range(start, start + size), key=lots.__getitem__)
            own_rows = rows[start : start + size]
            yield Decision(own_rows, row - start, float(chances[row]), value, float(values[row]))

    def _learn_batch(self, batch: Sequence[Decision], remaining: float) -> None:
        groups = Groups([len(decision.rows) for decision in batch])
        rows = np.concatenate([decision.rows for decision in batch])
        chosen = groups.starts + [decision.chosen for decision in batch]
        then, value, outcome = np.array([(d.chance, d.value, d.outcome) for d in batch]).T
        rate = LEARNING_RATE * remaining
        self.critic.climb(outcome - self.critic(rows[chosen]), rate)

        chances = groups.chances(self.policy(rows[:, : self.seen]))
        gain, ratio = outcome - value, chances[chosen] / then
        push = gain * ratio * np.where(gain > 0, ratio < 1 + TRUST, ratio > 1 - TRUST)
        slopes = -chances * groups.spread(push)
        slopes[chosen] += push
        surprise = -np.log(chances)
        entropy = groups.spread(groups.total(chances * surprise))
        self.policy.climb(slopes + EXPLORATION * remaining * chances * (surprise - entropy), rate)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the expert's weights by self-play.")
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--rounds", type=int, default=400)
    parser.add_argument("--decisions", type=int, default=16_000, help="gathered in each round")
    parser.add_argument("--epochs", type=int, default=2, help="passes over a round's decisions")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="the folder to write to")
    parser.add_argument(
        "--checkpoint", type=Path, help="a file that keeps the fit, for the same command to resume"
    )
    parser.add_argument("--seconds", type=float, help="pause after the round that passes this time")
    arguments = parser.parse_args()

    began, checkpoint = monotonic(), arguments.checkpoint
    is_resumed = checkpoint and checkpoint.exists()
    first_round, networks = pickle.loads(checkpoint.read_bytes()) if is_resumed else (0, None)
    learner = Learner(arguments.kind, arguments.seed + first_round)
    if networks:
        learner.policy, learner.critic = networks
    elif arguments.start:
        learner.policy.read_json(arguments.start.read_text())
    for done in range(first_round, arguments.rounds):
        decisions = learner.gather(arguments.decisions)
        learner.learn(decisions, arguments.epochs, 1 - done / arguments.rounds)
        certainty = np.mean([decision.chance for decision in decisions])
        print(f"round {done + 1}: mean chance of the move made {certainty:.2f}", flush=True)
        (arguments.out / f"{arguments.kind}.json").write_text(learner.policy.to_json())
        if checkpoint:
            checkpoint.write_bytes(pickle.dumps((done + 1, (learner.policy, learner.critic))))
        if arguments.seconds and monotonic() - began > arguments.seconds:
            break


if __name__ == "__main__":
    main()
