"""Plays whatever a tournament still lacks, and adds up its results.

A pair's decks follow from the seed and the two names alone. So a result does not depend on the
order of play, and an entry that is added or mended costs only its own matches.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations
from pathlib import Path
from time import monotonic
from typing import NamedTuple, get_args

from eights_arena.entrants import Entrant
from eights_arena.matches.match_runner import Outcome
from eights_arena.matches.referee import Referee
from eights_arena.matches.schedule import Schedule, derived_seed
from eights_arena.matches.trials import Broken, find_unable_to_finish
from eights_arena.matches.workers import MatchWorkers
from eights_arena.processes.bot_log import BotLog
from eights_arena.results.report import share
from eights_arena.results.report_formats import ForfeitNotices
from eights_arena.tournament.entry_discovery import Entry
from eights_arena.tournament.private_paths import without_paths
from eights_arena.tournament.progress_file import (
    DealResult,
    PairKey,
    PairLine,
    ProgressFile,
    Sample,
    SampleKind,
)
from eights_arena.tournament.ranking import rank
from eights_arena.tournament.results import LOG_FOLDER, RankedBot, Results, log_path, record_path
from eights_client.files import write_file
from eights_protocol.errors import EightsError
from eights_protocol.game.record import Record

MATCHES_PER_BOT = 2_000  # By default. That measures a rating to within about 15 points.
MAX_DEALS_A_TASK = 64  # Enough to be worth starting its bots' processes for.
TASK_SECONDS = 10  # A task's deals are saved together, so a kill loses them all.
SLOW_MINUTES = 20  # For all of one bot's matches. A simple bot's take well under one.
PROGRESS_SECONDS = 60  # A log has no progress bar, and a run may take hours.

_Pair = tuple[int, int]


class _SavedSample(NamedTuple):
    """The earliest is the one that is kept, in whatever order the matches were played."""

    pair: _Pair
    deal: int
    report: str


_Samples = dict[tuple[int, SampleKind], _SavedSample]  # By the bot's number.


class _PlayedDeals(NamedTuple):
    deals: list[DealResult]
    samples: list[tuple[Sample, Record]]  # Each bot's first of each kind.
    seconds: list[float]  # How long each of the two bots thought in a match, on average.


def _play_deals(schedule: Schedule, deals: Sequence[int], referee: Referee) -> _PlayedDeals:
    """In a worker, play as many of a pair's `deals` as there is time for, and at least one."""
    results, awaited = [], [0.0, 0.0]
    samples: dict[tuple[int, SampleKind], tuple[Sample, Record]] = {}
    for outcomes in _play_while_time_lasts(schedule, deals, referee):
        score = sum(share(schedule.rules, outcome, 0) for outcome in outcomes) / len(outcomes)
        forfeits = [(o.forfeit.entrant, o.forfeit.reason) for o in outcomes if o.forfeit]
        results.append(DealResult(outcomes[0].scheduled.deal, score, forfeits))
        for outcome in outcomes:
            assert outcome.record
            for sample in _samples_of(schedule, outcome):
                samples.setdefault((sample.bot, sample.kind), (sample, outcome.record))
                if sample.kind == "forfeit":
                    _log_forfeit(schedule, sample)
            for bot, seconds in zip(outcome.scheduled.lineup, outcome.seconds, strict=True):
                awaited[bot] += seconds
    matches = len(results) * schedule.matches_per_deal
    return _PlayedDeals(results, list(samples.values()), [s / matches for s in awaited])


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


def _samples_of(schedule: Schedule, outcome: Outcome) -> Iterator[Sample]:
    deal = outcome.scheduled.deal
    if outcome.forfeit:
        bot, report = outcome.forfeit.entrant, outcome.forfeit.report
        yield Sample(bot, "forfeit", deal, without_paths(report, schedule.entrants[bot].bot))
        return
    for bot in (0, 1):
        if (won := share(schedule.rules, outcome, bot)) in (0, 1):
            yield Sample(bot, "win" if won else "loss", deal)


def _log_forfeit(schedule: Schedule, forfeit: Sample) -> None:
    account = f"[It forfeited a match against {schedule.names[1 - forfeit.bot]}.]\n{forfeit.report}"
    BotLog(schedule.entrants[forfeit.bot].log).write(f"{account}\n\n".encode(errors="replace"))


class Tournament:
    """Call `admit`, then `play`, then `results`."""

    def __init__(
        self, folder: Path, progress: ProgressFile, template: Schedule, matches: int | None
    ) -> None:
        self._folder = folder
        self._progress = progress
        self._template = template  # A pair's schedule is this with other entrants and seed.
        self._matches = matches
        self._entries: list[Entry] = []
        self._broken: list[Broken] = []

    @property
    def total_matches(self) -> int:
        return len(self._pairs) * self._deals * self._template.matches_per_deal

    @property
    def matches_played(self) -> int:
        missing = sum(len(self._missing_deals(pair)) for pair in self._pairs)
        return self.total_matches - missing * self._template.matches_per_deal

    def admit(
        self,
        found: Sequence[Entry | Broken],
        workers: MatchWorkers,
        on_broken: Callable[[Broken], object],
    ) -> None:
        """Try each entry, and keep those that work."""
        for entry in found:
            self._log(entry).touch()
        entrants = [self._entrant(entry) for entry in found if isinstance(entry, Entry)]
        verdicts = find_unable_to_finish(entrants, self._template, workers)
        for entry in found:
            if isinstance(entry, Broken):
                broken = entry
            elif verdict := next(verdicts):
                reason, report = (
                    without_paths(text, entry.bot) for text in (verdict.reason, verdict.report)
                )
                broken = Broken(entry.name, reason, report)
            else:
                self._entries.append(entry)
                continue
            log, account = self._log(entry), f"{broken.report}\n".encode(errors="replace")
            if account not in log.read_bytes():  # As when the same command is run again.
                BotLog(log).write(account)
            self._broken.append(broken)
            on_broken(broken)
        if len(self._entries) < 2:
            raise EightsError(f"fewer than two entries work; see {self._folder / LOG_FOLDER}")
        self._entries.sort(key=lambda entry: entry.name)

    def play(
        self,
        workers: MatchWorkers,
        on_matches: Callable[[int], object],
        tell: Callable[[str], object],
    ) -> None:
        samples, done, total = self._samples(), self.matches_played, self.total_matches
        notices = _Notices(tell, 2 * total // len(self._entries))
        # A task that runs out of time leaves its other deals for the next round.
        while work := [(p, deals) for p in self._pairs for deals in _split(self._missing_deals(p))]:
            tasks = (partial(_play_deals, self._schedule(pair), deals) for pair, deals in work)
            for (pair, _), played in zip(work, workers.results(tasks), strict=True):
                saved = self._save_earlier_samples(pair, played, samples)
                self._progress.add(PairLine(self._key(pair), played.deals, saved))
                notices.take_deals([self._entries[bot].name for bot in pair], played)
                matches = len(played.deals) * self._template.matches_per_deal
                done += matches
                on_matches(matches)
                notices.take_progress(done, total)

    def results(self) -> Results:
        scores, samples, template = {}, self._samples(), self._template
        forfeits = [Counter[str]() for _ in self._entries]
        for pair in self._pairs:
            played = self._progress.deals[self._key(pair)]
            deals = [played[deal] for deal in range(self._deals)]
            scores[pair] = [deal.score for deal in deals]
            for bot, reason in chain.from_iterable(deal.forfeits for deal in deals):
                forfeits[pair[bot]][reason] += 1
        bots = [
            RankedBot(
                number,
                self._entries[number].name,
                ranked,
                dict(forfeits[number].most_common()),
                samples[number, "forfeit"].report if (number, "forfeit") in samples else "",
                [kind for kind in get_args(SampleKind) if (number, kind) in samples],
            )
            for number, ranked in enumerate(rank(len(self._entries), scores))
        ]
        bots.sort(key=lambda bot: bot.rank.place)
        return Results(template, self._deals * template.matches_per_deal, bots, self._broken)

    @property
    def _pairs(self) -> list[_Pair]:
        return list(combinations(range(len(self._entries)), 2))

    @property
    def _deals(self) -> int:
        matches = self._matches or -(-MATCHES_PER_BOT // (len(self._entries) - 1))
        return -(-matches // self._template.matches_per_deal)

    def _log(self, entry: Entry | Broken) -> Path:
        return (self._folder / log_path(entry.name)).absolute()

    def _entrant(self, entry: Entry) -> Entrant:
        return Entrant(entry.name, entry.bot, self._log(entry))

    def _key(self, pair: _Pair) -> PairKey:
        first, second = (self._entries[bot] for bot in pair)
        return first.name, first.version, second.name, second.version

    def _schedule(self, pair: _Pair) -> Schedule:
        entrants = tuple(self._entrant(self._entries[bot]) for bot in pair)
        seed = derived_seed(self._template.seed, *(entrant.name for entrant in entrants))
        return replace(self._template, entrants=entrants, seed=seed, keep_records=True)

    def _missing_deals(self, pair: _Pair) -> list[int]:
        played = self._progress.deals[self._key(pair)]
        return [deal for deal in range(self._deals) if deal not in played]

    def _samples(self) -> _Samples:
        earliest: _Samples = {}
        for pair in self._pairs:
            for sample in self._progress.samples[self._key(pair)]:
                _keep_if_earlier(earliest, pair, sample)
        return earliest

    def _save_earlier_samples(
        self, pair: _Pair, played: _PlayedDeals, earliest: _Samples
    ) -> list[Sample]:
        saved = []
        for sample, record in played.samples:
            if _keep_if_earlier(earliest, pair, sample):
                entry = self._entries[pair[sample.bot]]
                write_file(self._folder / record_path(entry.name, sample.kind), record.to_json())
                saved.append(sample)
        return saved


def _keep_if_earlier(earliest: _Samples, pair: _Pair, sample: Sample) -> bool:
    key, new = (pair[sample.bot], sample.kind), _SavedSample(pair, sample.deal, sample.report)
    if is_earlier := key not in earliest or new < earliest[key]:
        earliest[key] = new
    return is_earlier


def _split(deals: list[int]) -> list[list[int]]:
    return [
        deals[first : first + MAX_DEALS_A_TASK] for first in range(0, len(deals), MAX_DEALS_A_TASK)
    ]


class _Notices:
    """Tells the organiser how far the tournament is, and names once each bot that holds it up."""

    def __init__(self, tell: Callable[[str], object], matches_per_bot: int) -> None:
        self._tell = tell
        self._matches = matches_per_bot
        self._forfeits = ForfeitNotices(tell)
        self._slow: set[str] = set()
        self._last_progress = monotonic()

    def take_progress(self, played: int, total: int) -> None:
        if monotonic() - self._last_progress >= PROGRESS_SECONDS:
            self._last_progress = monotonic()
            self._tell(f"Played {played:,} of {total:,} matches.")

    def take_deals(self, names: Sequence[str], played: _PlayedDeals) -> None:
        for deal in played.deals:
            for bot, reason in deal.forfeits:
                self._forfeits.take(names[bot], reason)
        for name, seconds in zip(names, played.seconds, strict=True):
            minutes = seconds * self._matches / 60
            if minutes >= SLOW_MINUTES and name not in self._slow:
                self._slow.add(name)
                self._tell(
                    f"{name} thinks for {seconds:.1f} s a match, so its {self._matches:,} matches "
                    f"need about {minutes:,.0f} minutes of one core. To finish sooner, press "
                    "Ctrl-C and run this again with fewer --matches; no result is lost."
                )
