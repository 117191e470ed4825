"""Turns outcomes into standings and differences, in memory that does not grow with the run."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby

from eights_arena.matches.match_runner import Outcome
from eights_arena.matches.schedule import Lineup, Schedule
from eights_arena.results.statistics import RISK, Estimate, Ratio, SequentialTest, Verdict
from eights_protocol.errors import EightsError
from eights_protocol.game.rules import Rules

MAX_REASONS = 5  # Shown for one bot. Each illegal move has a reason of its own.


@dataclass(frozen=True)
class BotResults:
    name: str
    matches: int
    hands: int  # Finished ones; without any, `hand_wins` and `points` mean nothing.
    moves: int
    wins: Estimate  # The share of its matches. Sides that end level split one.
    hand_wins: Estimate
    points: Estimate  # For one of its seats in one hand that it was dealt.
    seconds: Estimate  # For one move.
    forfeits: int
    forfeit_reasons: dict[str, int]  # How often each, for the first few different ones.
    first_failure: str | None


@dataclass(frozen=True)
class Difference:
    """`first`'s win rate less `second`'s, in the matches where they met.

    With several pairs each interval is wider, so that all hold together 95% of the time.
    """

    first: int
    second: int
    lead: Estimate

    @property
    def real(self) -> bool:
        return 0 not in self.lead


@dataclass(frozen=True)
class Report:
    schedule: Schedule
    bots: tuple[BotResults, ...]  # In the order of the schedule's entrants.
    differences: tuple[Difference, ...]
    deals: int  # Those that were played in every rotation.
    margin: float | None = None  # Of the sequential test, if there was one.
    verdict: Verdict | None = None

    @property
    def matches(self) -> int:
        return self.deals * self.schedule.matches_per_deal

    @property
    def interrupted(self) -> bool:
        return self.deals < self.schedule.deals and not self.verdict


class Scoreboard:
    def __init__(self, schedule: Schedule, margin: float | None = None) -> None:
        if margin and len(schedule.entrants) != 2:
            raise EightsError("a sequential test decides between exactly two bots")
        self._schedule = schedule
        self._test = SequentialTest(margin) if margin else None
        self._deals = 0
        self._tallies = [
            _Tally(entrant, schedule.rules) for entrant in range(len(schedule.entrants))
        ]
        self._head_to_head: dict[tuple[int, int], Ratio] = defaultdict(Ratio)

    @property
    def is_decided(self) -> bool:
        return bool(self._test and self._test.verdict)

    def add_deal(self, deal: Sequence[Outcome]) -> None:
        self._deals += 1
        # Each table has its own decks, and so is a sample of its own.
        for table, at_table in groupby(deal, lambda outcome: outcome.scheduled.table):
            outcomes = list(at_table)
            for entrant in table:
                self._tallies[entrant].add_deal(outcomes)
            for pair, scores in _head_to_head_scores(self._schedule.rules, outcomes).items():
                self._head_to_head[pair].add_deal(sum(scores), len(scores))
                if self._test:
                    self._test.add_deal(2 * sum(scores) / len(scores) - 1)

    def report(self) -> Report:
        pairs = self._head_to_head
        return Report(
            self._schedule,
            tuple(map(_Tally.results_of, self._tallies, self._schedule.names)),
            tuple(
                Difference(*pair, _as_lead(pairs[pair].as_rate(RISK / len(pairs))))
                for pair in sorted(pairs)
            ),
            self._deals,
            self._test.margin if self._test else None,
            self._test.verdict if self._test else None,
        )


def share(rules: Rules, lineup: Lineup, winners: Sequence[int], entrant: int) -> float:
    """How much of a match went to `entrant`, from 0 to 1."""
    sides = {rules.side(seat) for seat in winners}
    return len(sides & _sides(rules, lineup, entrant)) / len(sides)


def _sides(rules: Rules, lineup: Lineup, entrant: int) -> set[tuple[int, ...]]:
    return {rules.side(seat) for seat in _seats(lineup, entrant)}


def _seats(lineup: Lineup, entrant: int) -> list[int]:
    return [seat for seat, seated in enumerate(lineup) if seated == entrant]


def _head_to_head_scores(
    rules: Rules, deal: Sequence[Outcome]
) -> dict[tuple[int, int], list[float]]:
    """For each pair of opponents and each match, the first one's lead, scaled to 0 to 1."""
    scores = defaultdict(list)
    for outcome in deal:
        lineup = outcome.scheduled.lineup
        shares = {entrant: share(rules, lineup, outcome.winners, entrant) for entrant in lineup}
        for first, second in combinations(sorted(shares), 2):
            if _sides(rules, lineup, first) != _sides(rules, lineup, second):
                scores[first, second].append((1 + shares[first] - shares[second]) / 2)
    return scores


def _as_lead(score: Estimate) -> Estimate:
    return Estimate(2 * score.value - 1, 2 * score.low - 1, 2 * score.high - 1)


@dataclass
class _Tally:
    entrant: int
    rules: Rules
    matches: int = 0
    hands: int = 0
    moves: int = 0
    forfeits: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    first_failure: str | None = None
    wins: Ratio = field(default_factory=Ratio)
    hand_wins: Ratio = field(default_factory=Ratio)
    points: Ratio = field(default_factory=Ratio)
    seconds: Ratio = field(default_factory=Ratio)

    def add_deal(self, played: Sequence[Outcome]) -> None:
        seats = [(m, seat) for m in played for seat in _seats(m.scheduled.lineup, self.entrant)]
        sides = [
            (m, side)
            for m in played
            for side in _sides(self.rules, m.scheduled.lineup, self.entrant)
        ]
        hands = sum(match.hands for match in played)
        moves = sum(match.moves[seat] for match, seat in seats)
        self.matches += len(played)
        self.hands += hands
        self.moves += moves
        won = sum(share(self.rules, m.scheduled.lineup, m.winners, self.entrant) for m in played)
        self.wins.add_deal(won, len(played))
        self.hand_wins.add_deal(sum(match.hands_won[side[0]] for match, side in sides), hands)
        self.points.add_deal(
            sum(match.points[seat] for match, seat in seats),
            sum(match.hands_dealt[seat] for match, seat in seats),
        )
        self.seconds.add_deal(sum(match.seconds[seat] for match, seat in seats), moves)
        for match in played:
            if match.forfeit and match.forfeit.entrant == self.entrant:
                self.forfeits += 1
                if match.forfeit.reason in self.reasons or len(self.reasons) < MAX_REASONS:
                    self.reasons[match.forfeit.reason] += 1
                self.first_failure = self.first_failure or match.forfeit.report

    def results_of(self, name: str) -> BotResults:
        return BotResults(
            name=name,
            matches=self.matches,
            hands=self.hands,
            moves=self.moves,
            wins=self.wins.as_rate(),
            hand_wins=self.hand_wins.as_rate(),
            points=self.points.as_mean(),
            seconds=self.seconds.as_mean(),
            forfeits=self.forfeits,
            forfeit_reasons=dict(self.reasons.most_common()),
            first_failure=self.first_failure,
        )
