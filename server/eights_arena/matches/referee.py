"""Plays matches in this process, and puts each user's bot where it belongs."""

from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from msgspec import structs

from eights_arena.entrants.sources import Program, PythonCode
from eights_arena.house_bots import HouseBot
from eights_arena.matches.match_runner import MatchRunner, Outcome
from eights_arena.matches.schedule import Schedule, ScheduledMatch, derived_seed
from eights_arena.matches.seat_channel import InOwnProcess, InThisProcess, SeatedBot
from eights_arena.processes.process_pool import ProcessPool
from eights_protocol.errors import EightsError
from eights_protocol.messages.local_match import local_table
from eights_protocol.messages.replies import TableInfo
from eights_protocol.text import printable

TABLE_CODE = "ARENA"
MAX_NAME_SENT = 2_000  # A name can be a whole command line, which may be too long for a message.


class Batch(NamedTuple):
    outcomes: list[Outcome]
    seconds: float


class Referee:
    def __init__(self, jobs: int) -> None:
        """`jobs` is how many referees there are. With 0, unconfined Python bots run in this one."""
        self._jobs = jobs
        self.pool = ProcessPool(pools=max(1, jobs))

    def play(self, schedule: Schedule, scheduled: ScheduledMatch) -> Outcome:
        outcome = MatchRunner(schedule, scheduled).play(
            partial(self._seat_bot, schedule, scheduled)
        )
        self.pool.tidy()
        return outcome

    def play_batch(self, schedule: Schedule, matches: list[ScheduledMatch]) -> Batch:
        began = perf_counter()
        outcomes = [self.play(schedule, scheduled) for scheduled in matches]
        return Batch(outcomes, perf_counter() - began)

    def load(self, schedule: Schedule, scheduled: ScheduledMatch, seat: int) -> None:
        """Only load the bot in that seat. Raises BotFailed if that fails."""
        try:
            self._seat_bot(schedule, scheduled, seat)
        finally:
            self.pool.tidy()

    def _seat_bot(self, schedule: Schedule, scheduled: ScheduledMatch, seat: int) -> SeatedBot:
        index = scheduled.lineup[seat]
        entrant, name = schedule.entrants[index], schedule.names[index]
        table = _table_message(schedule, scheduled, seat)
        seed = derived_seed(schedule.seed, scheduled.number, seat)
        assert not isinstance(entrant.bot, HouseBot)
        if not (self._jobs or entrant.confinement or isinstance(entrant.bot, Program)):
            return InThisProcess(name, entrant.bot, table, seed)
        if not isinstance(entrant.bot, PythonCode | Program):
            raise EightsError(f"{name} is made by a function, so it can play only with jobs=0")
        named = replace(entrant, name=name)
        take = partial(self.pool.take, named, schedule.decks(scheduled), schedule.limits)
        return InOwnProcess(take, table, seed)


def _table_message(schedule: Schedule, scheduled: ScheduledMatch, seat: int) -> TableInfo:
    names = [printable(schedule.names[index])[:MAX_NAME_SENT] for index in scheduled.lineup]
    bots = [schedule.entrants[index].bot for index in scheduled.lineup]
    levels = [bot.level if isinstance(bot, HouseBot) else None for bot in bots]
    return structs.replace(
        local_table(schedule.rules, names, seat, levels),
        code=TABLE_CODE,
        match=scheduled.number,
        pace=0,
        turn_clock=schedule.limits.move_seconds,
        seats=schedule.players,
        hints=False,
    )
