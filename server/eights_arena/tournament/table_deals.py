"""Plays some deals of one table, in a worker, and keeps what the results need of them."""

from collections.abc import Iterable, Iterator, Sequence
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
from eights_protocol.game.rules import Rules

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
        deal = _sum_of(schedule.rules, outcomes[0].scheduled.deal, map(_match_result, outcomes))
        results.append(deal)
        for match, bot, kind in samples_in(schedule.rules, deal):
            record, forfeit = outcomes[match].record, outcomes[match].forfeit
            assert record
            report = without_paths(forfeit.report, schedule.entrants[bot].bot) if forfeit else ""
            samples.setdefault((bot, kind), (Sample(bot, kind, deal.deal, report), record))
            if forfeit:
                _log_forfeit(schedule, bot, report)
        for outcome in outcomes:
            for bot, seconds in zip(outcome.scheduled.lineup, outcome.seconds, strict=True):
                awaited[bot] += seconds
    matches = len(results) * schedule.matches_per_deal
    return PlayedDeals(results, list(samples.values()), [s / matches for s in awaited])


def samples_in(rules: Rules, deal: DealResult) -> Iterator[tuple[int, int, SampleKind]]:
    """The index of a match, a bot, and the kind of sample that the match is for that bot."""
    is_sum = not deal.matches  # 2.0.0 kept no more, so part of a deal stands for a whole match.
    parts = [_sum_of(rules, deal.deal, [match]) for match in deal.matches] or [deal]
    for index, part in enumerate(parts):
        for bot, _ in part.forfeits:
            yield index, bot, "forfeit"
        for bot, won in enumerate(() if part.forfeits else part.shares):
            if won == 1 or (is_sum and won > 0):
                yield index, bot, "win"
            if won == 0 or (is_sum and won < 1):
                yield index, bot, "loss"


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


def _sum_of(rules: Rules, deal: int, played: Iterable[MatchResult]) -> DealResult:
    matches = tuple(played)
    bots = sorted(set(matches[0].lineup))
    return DealResult(
        deal,
        tuple(fmean(share(rules, m.lineup, m.winners, bot) for m in matches) for bot in bots),
        [(m.lineup[m.forfeit[0]], m.forfeit[1]) for m in matches if m.forfeit],
        matches,
    )


def _match_result(outcome: Outcome) -> MatchResult:
    forfeit = (outcome.forfeit.seat, outcome.forfeit.reason) if outcome.forfeit else None
    return MatchResult(outcome.scheduled.lineup, outcome.winners, outcome.totals, forfeit)


def _log_forfeit(schedule: Schedule, bot: int, report: str) -> None:
    others = ", ".join(name for other, name in enumerate(schedule.names) if other != bot)
    account = f"[It forfeited a match against {others}.]\n{report}\n\n"
    BotLog(schedule.entrants[bot].log).write(account.encode(errors="replace"))
