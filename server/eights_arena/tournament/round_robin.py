"""Plays whatever a tournament still lacks, and adds up its results.

A table's decks follow from its plans' seeds and its bots' names. So a result does not depend on the
order of play, and an entry that is added or mended costs little more than its own matches.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, combinations, groupby
from pathlib import Path
from typing import get_args

from eights_arena.entrants import Entrant
from eights_arena.house_bots import HouseBot
from eights_arena.matches.schedule import Schedule
from eights_arena.matches.trials import Broken, find_unable_to_finish
from eights_arena.matches.workers import MatchWorkers
from eights_arena.processes.bot_log import BotLog
from eights_arena.tournament.entry_discovery import Entry
from eights_arena.tournament.entry_versions import as_in_2_0, code_part
from eights_arena.tournament.notices import Notices
from eights_arena.tournament.private_paths import clear_log_of_paths, without_paths
from eights_arena.tournament.progress_file import (
    DealResult,
    Draw,
    EntryKey,
    MatchResult,
    Plan,
    ProgressFile,
    Sample,
    SampleKind,
    SavedSample,
    Size,
    TableKey,
    TableLine,
    entries_at,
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
from eights_arena.tournament.table_deals import play_deals, samples_in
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
        self._matches = matches or progress.matches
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
        had_logs = {entry.name for entry in entries if self._log(entry).exists()}
        planned = {(name, code_part(version)) for name, version in self._progress.entries}
        for entry in found:
            self._log(entry).touch()
            if isinstance(entry, Entry) and (entry.name, code_part(entry.version)) not in planned:
                self._log(entry).write_bytes(b"")  # The errors of replaced code would mislead.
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
        self._plan(had_logs)

    def play(
        self,
        workers: MatchWorkers,
        on_matches: Callable[[int], object],
        tell: Callable[[str], object],
    ) -> None:
        done, total = self.matches_played, self.total_matches
        notices = Notices(tell, len(self._tables[0]) * total // len(self._entries))
        # A task that runs out of time leaves its other deals for the next round.
        while work := [(table, part) for table in self._tables for part in self._tasks(table)]:
            tasks = (partial(play_deals, self._schedule(t, deals[0]), deals) for t, deals in work)
            for (table, _), played in zip(work, workers.results(tasks), strict=True):
                saved = self._save_samples(table, played.samples)
                entries = (self._entries[bot] for bot in table)
                confined = all(e.confinement or isinstance(e.bot, HouseBot) for e in entries)
                self._progress.add(TableLine(self._key(table), played.deals, saved, confined))
                notices.take_deals(self._names(table), played)
                matches = len(played.deals) * self._template.matches_per_deal
                done += matches
                on_matches(matches)
                notices.take_progress(done, total)
        self._progress.drop_unplayed()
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
        confined = self._keys.isdisjoint(self._progress.unconfined)
        return Results(
            template, len(self._tables), matches_per_table, bots, self._broken, self._rows, confined
        )

    def clear_logs_of_paths(self) -> None:
        for entry in self._tried:
            clear_log_of_paths(self._log(entry), entry.bot)

    def _plan(self, had_logs: set[str]) -> None:
        """Give a seed to the deals that have none."""
        progress, keys = self._progress, [(entry.name, entry.version) for entry in self._entries]
        # 2.0.0 showed its seed only with its results, so a run that it did not finish keeps it.
        is_unfinished = progress.is_as_2_0_left_it and not (self._folder / JSON_FILE).exists()
        progress.rename({(n, as_in_2_0(v, trust_data=is_unfinished)): (n, v) for n, v in keys})
        if not progress.seeds:
            self._give_seed(self._settings.seed, set(keys))
        elif is_unfinished:  # It made a log for each entry, but named only those that had played.
            waiting = had_logs - {name for name, _ in progress.entries}
            old = progress.entries | {key for key in keys if key[0] in waiting}
            self._give_seed(self._settings.seed, old)
        known = progress.entries
        self.latecomers = [name for name, version in keys if (name, version) not in known]
        self._give_seed(new_secret(), set(keys))
        if self._matches and self._matches != progress.matches:
            progress.add(Size(self._matches))

    def _give_seed(self, seed: int, entries: set[EntryKey]) -> None:
        planned = [
            (key, deals)
            for key in map(self._key, self._tables)
            if entries.issuperset(entries_at(key))
            and (deals := [d for d in range(self._deals) if d not in self._progress.seeds[key]])
        ]
        if planned:
            self._progress.add(Plan(seed, planned))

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
            names = self._names(table)
            for deal in self._played_deals(table):
                for match in deal.matches or self._seatings(table, deal.deal):
                    yield MatchRow(number, deal.deal + 1, [names[b] for b in match.lineup], match)

    def _seatings(self, table: Table, deal: int) -> list[MatchResult]:
        scheduled = self._schedule(table, deal).scheduled_matches([deal])
        return [MatchResult(match.lineup) for match in scheduled]

    def _log(self, entry: Entry | Broken) -> Path:
        return (self._folder / log_path(entry.name)).absolute()

    def _entrant(self, entry: Entry) -> Entrant:
        return Entrant(entry.name, entry.bot, self._log(entry), entry.confinement)

    def _names(self, table: Table) -> list[str]:
        return [self._entries[bot].name for bot in table]

    def _key(self, table: Table) -> TableKey:
        entries = (self._entries[bot] for bot in table)
        return tuple(part for entry in entries for part in (entry.name, entry.version))

    def _schedule(self, table: Table, deal: int) -> Schedule:
        entrants = tuple(self._entrant(self._entries[bot]) for bot in table)
        seed = self._progress.seed_of(self._key(table), deal)
        return replace(self._template, entrants=entrants, seed=seed, keep_records=True)

    def _missing_deals(self, table: Table) -> list[int]:
        played = self._progress.deals[self._key(table)]
        return [deal for deal in range(self._deals) if deal not in played]

    def _tasks(self, table: Table) -> Iterator[list[int]]:
        """Its missing deals, in parts that each have one seed."""
        seeds = self._progress.seeds[self._key(table)]
        for _, group in groupby(self._missing_deals(table), seeds.get):
            deals = list(group)
            for first in range(0, len(deals), MAX_DEALS_A_TASK):
                yield deals[first : first + MAX_DEALS_A_TASK]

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
        """One deal is played again for a sample whose rival has left or whose file has gone."""
        samples = self._progress.samples
        for gone in [key for key in samples if not (self._folder / record_path(*key)).exists()]:
            del samples[gone]
        lost: dict[tuple[str, SampleKind], tuple[Table, int]] = {}
        for table in self._tables:
            names = self._names(table)
            for deal in self._played_deals(table):
                for _, bot, kind in samples_in(self._template.rules, deal):
                    if not self._sample(names[bot], kind):
                        lost.setdefault((names[bot], kind), (table, deal.deal))
        work = list(dict.fromkeys(lost.values()))
        tasks = (partial(play_deals, self._schedule(t, deal), [deal]) for t, deal in work)
        for (table, _), played in zip(work, workers.results(tasks), strict=True):
            names = self._names(table)
            wanted = [(s, record) for s, record in played.samples if (names[s.bot], s.kind) in lost]
            if saved := self._save_samples(table, wanted):
                self._progress.add(TableLine(self._key(table), [], saved))


def _sample_order(name: str, table: TableKey, sample: Sample) -> tuple[object, ...]:
    """Rivals whose names follow the bot's come first, or one entry would be in every sample."""
    return sorted((other < name, other) for other in table[::2] if other != name), sample.deal
