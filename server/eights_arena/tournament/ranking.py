"""Ratings and places from tables of one size, which have all played the same number of deals.

Each table has decks of its own, so the tables are independent and their variances add up. A bot is
taken to win in proportion to its strength, which for a pair is the Bradley-Terry model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import log, sqrt
from operator import mul
from statistics import fmean, geometric_mean

from eights_arena.results.statistics import RISK, Estimate, normal_quantile
from eights_arena.tournament.seating import Table

MEAN_RATING = 1_500
POINTS_PER_LOG_ODDS = 400 / log(10)  # Elo's scale: a lead of 400 means odds of ten to one.

# Imagined drawn deals keep the rating of a bot that always or never wins finite. At mixed tables
# each bot has one in all, since more would outweigh the few real wins of a weak bot.
_IMAGINED_DEALS_OF_A_PAIR = 0.2
_MAX_ROUNDS = 5_000
_SETTLED = 1e-7
_LEVEL = 1 + 1e-9  # Strengths that are nearer than this differ only by rounding.

Shares = Mapping[Table, Sequence[Sequence[float]]]  # For each deal, each bot's share of it.


@dataclass(frozen=True)
class Rank:
    place: int  # Bots with the same rating have the same one.
    best_place: int  # Its true place is from this to the next, at least 95% of the time.
    worst_place: int
    rating: Estimate
    wins: Estimate
    against: dict[int, Estimate]  # Its share of what it and each other bot won at their tables.
    level_with: list[int]  # The bots that the games cannot tell from it.


class _Sums:
    """Each is at `[bot][other]`, over the tables that have both. The two may be the same."""

    def __init__(self, bots: int, shares: Shares) -> None:
        self.won, self.variance, self.covariance = (
            [[0.0] * bots for _ in range(bots)] for _ in range(3)
        )
        for table, deals in shares.items():
            means = [fmean(column) for column in zip(*deals, strict=True)]
            covariances = _covariances(deals, means)
            for (i, bot), (j, other) in product(enumerate(table), repeat=2):
                self.won[bot][other] += means[i]
                self.variance[bot][other] += covariances[i][i]
                self.covariance[bot][other] += covariances[i][j]

    def against(self, bot: int, other: int, z: float) -> Estimate:
        if not (both := self.won[bot][other] + self.won[other][bot]):
            return Estimate(0.5, 0.0, 1.0)
        share = self.won[bot][other] / both
        variance = (
            (1 - share) ** 2 * self.variance[bot][other]
            + share**2 * self.variance[other][bot]
            - 2 * share * (1 - share) * self.covariance[bot][other]
        )
        return _share(share, z * sqrt(variance) / both)


def rank(bots: int, shares: Shares, winners: int = 1) -> list[Rank]:
    """`winners` is how many bots win a match together, as partners do."""
    sums = _Sums(bots, shares)
    totals = [sums.won[bot][bot] for bot in range(bots)]
    spreads = [sums.variance[bot][bot] for bot in range(bots)]
    tables = [[table for table in shares if bot in table] for bot in range(bots)]
    deals = len(next(iter(shares.values())))
    strengths = _strengths([total / winners for total in totals], tables, deals)
    responses = _responses(list(shares), strengths)
    z, rivals = normal_quantile(RISK), bots - 1
    # Bonferroni's correction, since a place rests on a comparison with every other bot.
    z_for_place = normal_quantile(RISK / rivals)

    def lead(bot: int, other: int) -> float:
        """Its lead in wins, in standard errors, less any that easier company explains."""
        level = list(strengths)
        level[bot] = level[other] = sqrt(strengths[bot] * strengths[other])
        own, others = (sum(_chances(one, tables[one], level)) for one in (bot, other))
        variance = spreads[bot] + spreads[other] - 2 * sums.covariance[bot][other]
        return (totals[bot] - totals[other] - winners * (own - others)) / sqrt(variance)

    def rank_of(bot: int) -> Rank:
        leads = {other: lead(bot, other) for other in range(bots) if other != bot}
        rating, row = MEAN_RATING + POINTS_PER_LOG_ODDS * log(strengths[bot]), responses[bot]
        variance = _dot(row, [_dot(row, column) for column in sums.covariance]) / winners**2
        # The variance is greatest when the cards alone decide each deal.
        reach = POINTS_PER_LOG_ODDS * z * sqrt(min(variance, row[bot] / deals))
        return Rank(
            place=1 + sum(strength > strengths[bot] * _LEVEL for strength in strengths),
            best_place=1 + sum(errors < -z_for_place for errors in leads.values()),
            worst_place=bots - sum(errors > z_for_place for errors in leads.values()),
            rating=Estimate(rating, rating - reach, rating + reach),
            wins=_share(totals[bot] / len(tables[bot]), z * sqrt(spreads[bot]) / len(tables[bot])),
            against={other: sums.against(bot, other, z) for other in leads},
            level_with=[other for other, errors in leads.items() if abs(errors) <= z_for_place],
        )

    return [rank_of(bot) for bot in range(bots)]


def _covariances(deals: Sequence[Sequence[float]], means: Sequence[float]) -> list[list[float]]:
    """The covariances of the bots' mean shares at one table.

    A few deals that agree must not pass for certainty, so it also imagines deals that one bot wins
    whole: two for a pair, and fewer at a larger table, which plays fewer real ones.
    """
    size = len(means)
    imagined = 2 / (size - 1)
    gaps = [[deal[i] - mean for deal in deals] for i, mean in enumerate(means)]
    swept = [[(i == sweeper) - mean for sweeper in range(size)] for i, mean in enumerate(means)]

    def covariance(i: int, j: int) -> float:
        scatter = _dot(gaps[i], gaps[j]) + imagined * _dot(swept[i], swept[j]) / size
        return scatter / (len(deals) - 1 + imagined) / len(deals)

    return [[covariance(i, j) for j in range(size)] for i in range(size)]


def _chances(bot: int, tables: Sequence[Table], strengths: Sequence[float]) -> list[float]:
    return [strengths[bot] / sum(map(strengths.__getitem__, table)) for table in tables]


def _strengths(totals: Sequence[float], tables: Sequence[list[Table]], deals: int) -> list[float]:
    """The most likely ones, by Zermelo's iteration. Their product is 1."""
    size = len(tables[0][0])
    imagined = _IMAGINED_DEALS_OF_A_PAIR if size == 2 else 1 / len(tables[0])
    wins = [
        (deals * total + imagined * len(own) / size) / (deals + imagined)
        for total, own in zip(totals, tables, strict=True)
    ]
    strengths = [1.0] * len(totals)
    for _ in range(_MAX_ROUNDS):
        before = strengths
        strengths = [
            before[bot] * won / sum(_chances(bot, tables[bot], before))
            for bot, won in enumerate(wins)
        ]
        middle = geometric_mean(strengths)
        strengths = [strength / middle for strength in strengths]
        if all(abs(new / old - 1) < _SETTLED for new, old in zip(strengths, before, strict=True)):
            break
    return strengths


def _responses(tables: Sequence[Table], strengths: Sequence[float]) -> list[list[float]]:
    """How far each bot's log strength moves with each total: the inverse of Fisher's information.

    Only differences of ratings tell, so a constant is added to make that matrix invertible.
    """
    bots = len(strengths)
    rows = [[1 / bots] * bots + [float(i == j) for j in range(bots)] for i in range(bots)]
    for table in tables:
        whole = sum(strengths[bot] for bot in table)
        for i, j in product(table, repeat=2):
            rows[i][j] += strengths[i] / whole * ((i == j) - strengths[j] / whole)
    for i in range(bots):  # Gauss-Jordan elimination.
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [[value - 1 / bots for value in row[bots:]] for row in rows]


def _dot(first: Sequence[float], second: Sequence[float]) -> float:
    return float(sum(map(mul, first, second)))


def _share(value: float, reach: float) -> Estimate:
    return Estimate(value, max(0.0, value - reach), min(1.0, value + reach))
