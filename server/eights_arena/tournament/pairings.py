"""Plays some deals between two bots, in a worker, and keeps only what a tournament needs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eights_arena.match_runner import Outcome
from eights_arena.referee import Referee
from eights_arena.report import share
from eights_arena.schedule import Schedule
from eights_arena.tournament.progress_file import DealResult, Sample, SampleKind
from eights_protocol.game.record import Record


class PlayedDeals(NamedTuple):
    deals: list[DealResult]
    samples: list[tuple[Sample, Record]]  # Each bot's first of each kind.


def play_deals(schedule: Schedule, deals: Sequence[int], referee: Referee) -> PlayedDeals:
    matches, places = list(schedule.scheduled_matches(deals)), schedule.matches_per_deal
    # One place in the rotation at a time, since one process of each bot can play all of that.
    by_place = [referee.play_batch(schedule, matches[n::places]).outcomes for n in range(places)]
    results = []
    samples: dict[tuple[int, SampleKind], tuple[Sample, Record]] = {}
    for deal, outcomes in zip(deals, zip(*by_place, strict=True), strict=True):
        score = sum(share(schedule.rules, outcome, 0) for outcome in outcomes) / places
        forfeits = [(o.forfeit.entrant, o.forfeit.reason) for o in outcomes if o.forfeit]
        results.append(DealResult(deal, score, forfeits))
        for outcome in outcomes:
            for sample in _samples_of(schedule, outcome):
                samples.setdefault((sample.bot, sample.kind), (sample, outcome.record))
    return PlayedDeals(results, list(samples.values()))


def _samples_of(schedule: Schedule, outcome: Outcome) -> Iterator[Sample]:
    if outcome.forfeit:
        yield Sample(outcome.forfeit.entrant, "forfeit", outcome.forfeit.report)
        return
    for bot in (0, 1):
        if (won := share(schedule.rules, outcome, bot)) in (0, 1):
            yield Sample(bot, "win" if won else "loss")
