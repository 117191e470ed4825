"""Plays some deals of one table, in a worker, and keeps what the results need of them."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from time import monotonic
from typing import NamedTuple

from eights_arena.matches.match_runner import Outcome
from eights_arena.matches.referee import Referee
from eights_arena.matches.schedule import Schedule
from eights_arena.processes.bot_log import BotLog
from eights_arena.results.report import share
from eights_arena.tournament.private_paths import without_paths
from eights_arena.tournament.progress_file import DealResult, MatchResult, Sample, SampleKind
from eights_protocol.game.record import Record

TASK_SECONDS = 10  # A task's deals are saved together, so a kill loses them all.


class PlayedDeals(NamedTuple):
    deals: list[DealResult]
    samples: list[tuple[Sample, Record]]  # Each bot's first of each kind.
    seconds: list[float]  # How long each bot thought in a match, on average.


def play_deals(schedule: Schedule, deals: Sequence[int], referee: Referee) -> PlayedDeals:
    """Play as many of `deals` as there is time for, and at least one."""
    results, awaited = [], [0.0] * len(schedule.entrants)
    samples: dict[tuple[int, SampleKind], tuple[Sample, Record]] = {}
    for outcomes in _play_while_time_lasts(schedule, deals, referee):
        results.append(_deal_result(schedule, outcomes))
        for outcome in outcomes:
            assert outcome.record
            for sample in _samples_of(schedule, outcome):
                samples.setdefault((sample.bot, sample.kind), (sample, outcome.record))
                if sample.kind == "forfeit":
                    _log_forfeit(schedule, sample)
            for bot, seconds in zip(outcome.scheduled.lineup, outcome.seconds, strict=True):
                awaited[bot] += seconds
    matches = len(results) * schedule.matches_per_deal
    return PlayedDeals(results, list(samples.values()), [s / matches for s in awaited])


def expected_samples(deal: DealResult) -> Iterator[tuple[int, SampleKind]]:
    """The bots and kinds of sample that playing it again should give."""
    for bot, won in enumerate(deal.shares):
        if any(bot == culprit for culprit, _ in deal.forfeits):
            yield bot, "forfeit"
        if won > 0 and not deal.forfeits:
            yield bot, "win"
        if won < 1 and not deal.forfeits:
            yield bot, "loss"


def _play_while_time_lasts(
    schedule: Schedule, deals: Sequence[int], referee: Referee
) -> Iterator[tuple[Outcome, ...]]:
    began, done = monotonic(), 0
    while done < len(deals):
        batches = schedule.batches(deals[done : 2 * done + 1])  # About twice as many each time.
        yield from zip(*(referee.play_batch(schedule, b).outcomes for b in batches), strict=True)
        done = 2 * done + 1
        if monotonic() - began >= TASK_SECONDS:
            return


def _deal_result(schedule: Schedule, outcomes: Sequence[Outcome]) -> DealResult:
    bots = range(len(schedule.entrants))
    return DealResult(
        outcomes[0].scheduled.deal,
        tuple(fmean(share(schedule.rules, outcome, bot) for outcome in outcomes) for bot in bots),
        [(o.forfeit.entrant, o.forfeit.reason) for o in outcomes if o.forfeit],
        tuple(map(_match_result, outcomes)),
    )


def _match_result(outcome: Outcome) -> MatchResult:
    forfeit = (outcome.forfeit.seat, outcome.forfeit.reason) if outcome.forfeit else None
    return MatchResult(outcome.scheduled.lineup, outcome.winners, outcome.totals, forfeit)


def _samples_of(schedule: Schedule, outcome: Outcome) -> Iterator[Sample]:
    deal = outcome.scheduled.deal
    if outcome.forfeit:
        bot, report = outcome.forfeit.entrant, outcome.forfeit.report
        yield Sample(bot, "forfeit", deal, without_paths(report, schedule.entrants[bot].bot))
        return
    for bot in range(len(schedule.entrants)):
        if (won := share(schedule.rules, outcome, bot)) in (0, 1):
            yield Sample(bot, "win" if won else "loss", deal)


def _log_forfeit(schedule: Schedule, forfeit: Sample) -> None:
    others = ", ".join(name for bot, name in enumerate(schedule.names) if bot != forfeit.bot)
    account = f"[It forfeited a match against {others}.]\n{forfeit.report}"
    BotLog(schedule.entrants[forfeit.bot].log).write(f"{account}\n\n".encode(errors="replace"))
