"""Plays whatever a tournament still lacks, and adds up its results.

A table's decks follow from a seed and its bots' names alone. So a result does not depend on the
order of play, and an entry that is added or mended costs little more than its own matches.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, combinations
from pathlib import Path
from typing import get_args

from eights_arena.entrants import Entrant
from eights_arena.matches.schedule import Schedule
from eights_arena.matches.trials import Broken, find_unable_to_finish
from eights_arena.matches.workers import MatchWorkers
from eights_arena.processes.bot_log import BotLog
from eights_arena.tournament.entry_discovery import Entry
from eights_arena.tournament.notices import Notices
from eights_arena.tournament.private_paths import clear_log_of_paths, without_paths
from eights_arena.tournament.progress_file import (
    DealResult,
    Draw,
    Intake,
    MatchResult,
    ProgressFile,
    Sample,
    SampleKind,
    SavedSample,
    TableKey,
    TableLine,
    new_secret,
)
from eights_arena.tournament.ranking import rank
from eights_arena.tournament.results import (
    JSON_FILE,
    LOG_FOLDER,
    MatchRow,
    RankedBot,
    Results,
    log_path,
    record_path,
)
from eights_arena.tournament.seating import Table, draw_tables
from eights_arena.tournament.table_deals import expected_samples, play_deals
from eights_client.files import write_file
from eights_protocol.errors import EightsError
from eights_protocol.game.record import Record
from eights_protocol.game.rules import PARTNER_PLAYERS

MATCHES_PER_BOT = 2_000  # By default. That measures a rating to within about 15 points.
MAX_DEALS_A_TASK = 64  # Enough to be worth starting its bots' processes for.
MIN_MIXED_SEATS = 3


class Tournament:
    """Call `admit`, then `play`, then `results`."""

    def __init__(
        self, folder: Path, progress: ProgressFile, template: Schedule, matches: int | None
    ) -> None:
        assert progress.settings
        self._folder = folder
        self._progress = progress
        self._settings = progress.settings
        # A table's schedule is this with other entrants and a seed. Trials need no secret one.
        self._template = template
        self._matches = matches
        self._tried: list[Entry] = []
        self._entries: list[Entry] = []  # Those that work, in order of name.
        self._broken: list[Broken] = []
        self._tables: list[Table] = []
        self.latecomers: list[str] = []  # The entries that this run gave a fresh secret.

    @property
    def total_matches(self) -> int:
        return len(self._tables) * self._deals * self._template.matches_per_deal

    @property
    def matches_played(self) -> int:
        missing = sum(len(self._missing_deals(table)) for table in self._tables)
        return self.total_matches - missing * self._template.matches_per_deal

    def admit(
        self,
        found: Sequence[Entry | Broken],
        workers: MatchWorkers,
        on_broken: Callable[[Broken], object],
    ) -> None:
        """Try each entry, and seat those that work."""
        entries = [entry for entry in found if isinstance(entry, Entry)]
        self._take_in(entries)
        for entry in found:
            self._log(entry).touch()
        self._tried = entries
        verdicts = find_unable_to_finish(list(map(self._entrant, entries)), self._template, workers)
        for entry in found:
            if isinstance(entry, Broken):
                verdict, bot = entry, None
            elif failure := next(verdicts):
                verdict, bot = failure, entry.bot
            else:
                self._entries.append(entry)
                continue
            reason, report = (without_paths(text, bot) for text in (verdict.reason, verdict.report))
            broken = Broken(entry.name, reason, report)
            log, account = self._log(entry), f"{broken.report}\n".encode(errors="replace")
            if account not in log.read_bytes():  # As when the same command is run again.
                BotLog(log).write(account)
            self._broken.append(broken)
            on_broken(broken)
        if len(self._entries) < 2:
            raise EightsError(f"fewer than two entries work; see {self._folder / LOG_FOLDER}")
        self._entries.sort(key=lambda entry: entry.name)
        pairs = combinations(range(len(self._entries)), 2)
        self._tables = self._draw_mixed_tables() if self._settings.mixed else list(pairs)

    def play(
        self,
        workers: MatchWorkers,
        on_matches: Callable[[int], object],
        tell: Callable[[str], object],
    ) -> None:
        done, total = self.matches_played, self.total_matches
        notices = Notices(tell, len(self._tables[0]) * total // len(self._entries))
        # A task that runs out of time leaves its other deals for the next round.
        while work := [(t, part) for t in self._tables for part in _split(self._missing_deals(t))]:
            tasks = (partial(play_deals, self._schedule(table), deals) for table, deals in work)
            for (table, _), played in zip(work, workers.results(tasks), strict=True):
                saved = self._save_samples(table, played.samples)
                self._progress.add(TableLine(self._key(table), played.deals, saved))
                notices.take_deals(self._names(table), played)
                matches = len(played.deals) * self._template.matches_per_deal
                done += matches
                on_matches(matches)
                notices.take_progress(done, total)
        self._replace_lost_samples(workers)

    def results(self) -> Results:
        shares, template = {}, self._template
        forfeits = [Counter[str]() for _ in self._entries]
        for table in self._tables:
            deals = self._played_deals(table)
            shares[table] = [deal.shares for deal in deals]
            for bot, reason in chain.from_iterable(deal.forfeits for deal in deals):
                forfeits[table[bot]][reason] += 1
        winners = 2 if self._settings.mixed and template.rules.partners else 1
        tables = Counter(chain.from_iterable(self._tables))
        matches_per_table = self._deals * template.matches_per_deal
        bots = []
        for number, ranked in enumerate(rank(len(self._entries), shares, winners)):
            name = self._entries[number].name
            saved = {k: one.sample for k in get_args(SampleKind) if (one := self._sample(name, k))}
            report = saved["forfeit"].report if "forfeit" in saved else ""
            reasons = dict(forfeits[number].most_common())
            matches = tables[number] * matches_per_table
            bots.append(RankedBot(number, name, ranked, matches, reasons, report, list(saved)))
        bots.sort(key=lambda bot: bot.rank.place)
        return Results(
            template, len(self._tables), matches_per_table, bots, self._broken, self._rows
        )

    def clear_logs_of_paths(self) -> None:
        for entry in self._tried:
            clear_log_of_paths(self._log(entry), entry.bot)

    def _take_in(self, entries: Sequence[Entry]) -> None:
        """Give a seed to the entries that have none."""
        progress, keys = self._progress, [(entry.name, entry.version) for entry in entries]
        if not progress.intakes:
            progress.add(Intake(self._settings.seed, keys))
        elif not (self._folder / JSON_FILE).exists():
            # 2.0.0 showed its seed only with its results, and it made a log for each entry.
            progress.adopt([(e.name, e.version) for e in entries if self._log(e).exists()])
        if late := progress.newcomers(keys):
            progress.add(Intake(new_secret(), late))
            self.latecomers = [name for name, _ in late]

    def _draw_mixed_tables(self) -> list[Table]:
        count, template = len(self._entries), self._template
        if count < (least := PARTNER_PLAYERS if template.rules.partners else MIN_MIXED_SEATS):
            raise EightsError(f"--mixed needs {least} entries that work, but only {count} do")
        size = min(template.players, count)
        self._template = replace(template, entrants=template.entrants[:1] * size, seats=size)
        numbers = {entry.name: number for number, entry in enumerate(self._entries)}
        earlier = [
            tuple(numbers[name] for name in names)
            for names in self._progress.draw.tables
            if len(names) == size and all(name in numbers for name in names)
        ]
        tables = draw_tables(count, size, (self._matches or MATCHES_PER_BOT) // size, earlier)
        if (draw := Draw(list(map(self._names, tables)))) != self._progress.draw:
            self._progress.add(draw)
        return tables

    @cached_property
    def _deals(self) -> int:
        """At each table. `--matches` is for each pair, or at mixed tables for each bot."""
        tables_per_bot = round(len(self._tables) * len(self._tables[0]) / len(self._entries))
        matches = self._matches or MATCHES_PER_BOT
        if self._settings.mixed or not self._matches:
            matches = -(-matches // tables_per_bot)
        return -(-matches // self._template.matches_per_deal)

    def _rows(self) -> Iterator[MatchRow]:
        for number, table in enumerate(self._tables, 1):
            names, schedule = self._names(table), self._schedule(table)
            for deal in self._played_deals(table):
                seatings = (MatchResult(m.lineup) for m in schedule.scheduled_matches([deal.deal]))
                for match in deal.matches or seatings:
                    yield MatchRow(number, deal.deal + 1, [names[b] for b in match.lineup], match)

    def _log(self, entry: Entry | Broken) -> Path:
        return (self._folder / log_path(entry.name)).absolute()

    def _entrant(self, entry: Entry) -> Entrant:
        return Entrant(entry.name, entry.bot, self._log(entry), entry.confinement)

    def _names(self, table: Table) -> list[str]:
        return [self._entries[bot].name for bot in table]

    def _key(self, table: Table) -> TableKey:
        entries = (self._entries[bot] for bot in table)
        return tuple(part for entry in entries for part in (entry.name, entry.version))

    def _schedule(self, table: Table) -> Schedule:
        entrants = tuple(self._entrant(self._entries[bot]) for bot in table)
        seed = self._progress.seed_of(self._key(table))
        return replace(self._template, entrants=entrants, seed=seed, keep_records=True)

    def _missing_deals(self, table: Table) -> list[int]:
        played = self._progress.deals[self._key(table)]
        return [deal for deal in range(self._deals) if deal not in played]

    def _played_deals(self, table: Table) -> list[DealResult]:
        played = self._progress.deals[self._key(table)]
        return [played[deal] for deal in range(self._deals)]

    @cached_property
    def _keys(self) -> set[TableKey]:
        return set(map(self._key, self._tables))

    def _sample(self, name: str, kind: SampleKind) -> SavedSample | None:
        """The one in its record, provided that its match still counts."""
        saved = self._progress.samples.get((name, kind))
        counts = saved and saved.table in self._keys and saved.sample.deal < self._deals
        return saved if counts else None

    def _save_samples(self, table: Table, samples: list[tuple[Sample, Record]]) -> list[Sample]:
        """Save those that come first, so that the order of play does not matter."""
        saved, key = [], self._key(table)
        for sample, record in samples:
            name = self._entries[table[sample.bot]].name
            kept = self._sample(name, sample.kind)
            if not kept or _sample_order(name, key, sample) < _sample_order(name, *kept):
                write_file(self._folder / record_path(name, sample.kind), record.to_json())
                saved.append(sample)
        return saved

    def _replace_lost_samples(self, workers: MatchWorkers) -> None:
        """A sample stops counting when a rival leaves, so one deal is played again for another."""
        lost: dict[tuple[str, SampleKind], tuple[Table, int]] = {}
        for table in self._tables:
            names = self._names(table)
            for deal in self._played_deals(table):
                for bot, kind in expected_samples(deal):
                    if not self._sample(names[bot], kind):
                        lost.setdefault((names[bot], kind), (table, deal.deal))
        work = list(dict.fromkeys(lost.values()))
        tasks = (partial(play_deals, self._schedule(table), [deal]) for table, deal in work)
        for (table, _), played in zip(work, workers.results(tasks), strict=True):
            names = self._names(table)
            wanted = [(s, record) for s, record in played.samples if (names[s.bot], s.kind) in lost]
            if saved := self._save_samples(table, wanted):
                self._progress.add(TableLine(self._key(table), [], saved))


def _sample_order(name: str, table: TableKey, sample: Sample) -> tuple[object, ...]:
    """Rivals whose names follow the bot's come first, or one entry would be in every sample."""
    return sorted((other < name, other) for other in table[::2] if other != name), sample.deal


def _split(deals: list[int]) -> list[list[int]]:
    return [
        deals[first : first + MAX_DEALS_A_TASK] for first in range(0, len(deals), MAX_DEALS_A_TASK)
    ]
