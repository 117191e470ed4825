"""Tries entrants before a run, so that one that is broken is reported and left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic

from eights_arena.entrants import Entrant, house
from eights_arena.entrants.sources import JavaScriptCode, Program, PythonCode
from eights_arena.house_bots import HouseBot
from eights_arena.matches.match_runner import MAX_REASON_LENGTH, reason_for
from eights_arena.matches.referee import Referee
from eights_arena.matches.schedule import Schedule, ScheduledMatch, derived_seed
from eights_arena.matches.workers import MatchWorkers
from eights_protocol.bot_interface import BotFailed
from eights_protocol.text import printable

# A bot that fails only now and then should play, and forfeit those matches.
TRIES_TO_START = 3
TRIES_TO_FINISH = 10

_ERROR_LINE = re.compile(r"^[\w.]*(?:Error|Exception)\b.*", re.MULTILINE)  # Python's, or Node's.
_DENIALS = {
    "no module named|cannot find (module|package)": (
        "it is neither installed nor in the entry's own files"
    ),
    "permission denied|not permitted|EPERM|sudo:": "an entry is confined to its own files",
    "no such file": "an entry is confined to its own files, so put it in a folder with its data",
}
_CONFINEMENT_ADVICE = (
    "A confined entry has only its own files and the installed packages, and no network. "
    "A bot that needs other files must be handed in with them, as a folder or a zip file. "
    "One that runs in a container or as another user needs --trust-entries."
)


@dataclass(frozen=True)
class Broken:
    name: str
    reason: str  # One line.
    report: str


def find_unable_to_finish(
    entrants: Sequence[Entrant], template: Schedule, workers: MatchWorkers
) -> Iterator[Broken | None]:
    """For each entrant, None if it can finish a match under the rules and limits of `template`."""
    return workers.results(
        partial(_try, _trial(one, template), must_finish=True) for one in entrants
    )


def without_broken(schedule: Schedule, workers: MatchWorkers) -> tuple[Schedule, list[Broken]]:
    """Leave out the bots that cannot even start. Raises BotFailed if too few are left."""
    # Only a match can test a program. With two bots, the run's own forfeits say as much.
    kinds = (PythonCode, Program if len(schedule.entrants) > 2 else JavaScriptCode)
    tried = {
        index: _trial(replace(entrant, name=schedule.names[index]), schedule)
        for index, entrant in enumerate(schedule.entrants)
        if isinstance(entrant.bot, kinds)
    }
    verdicts = workers.results(partial(_try, trial, must_finish=False) for trial in tried.values())
    broken = {index: found for index, found in zip(tried, verdicts, strict=True) if found}
    sound = tuple(entrant for index, entrant in enumerate(schedule.entrants) if index not in broken)
    if len(sound) < 2:
        reports = "\n\n".join(found.report for found in broken.values())
        raise BotFailed("too few bots could start", reports)
    return replace(schedule, entrants=sound), list(broken.values())


def _trial(entrant: Entrant, template: Schedule) -> Schedule:
    """A trial has other decks than the run, since the bot's process may go on to play there."""
    rival = house("easy" if entrant.name == "random" else "random")
    seed = derived_seed(template.seed, "trial")
    return Schedule(
        (entrant, rival), template.rules, 1, seed, template.players, limits=template.limits
    )


def _try(trial: Schedule, referee: Referee, *, must_finish: bool) -> Broken | None:
    if isinstance(trial.entrants[0].bot, HouseBot):
        return None
    began, first_failure = monotonic(), None
    for deal in range(TRIES_TO_FINISH if must_finish else TRIES_TO_START):
        scheduled = next(trial.scheduled_matches([deal]))
        if not (failure := _try_once(trial, scheduled, referee, must_finish)):
            return None
        first_failure = first_failure or failure
        if monotonic() - began > trial.limits.start_seconds:
            break
    if first_failure and trial.entrants[0].confinement:
        return _with_word_of_confinement(first_failure)
    return first_failure


def _with_word_of_confinement(broken: Broken) -> Broken:
    for signs, cause in _DENIALS.items():
        if re.search(signs, broken.report, re.IGNORECASE):
            report = f"{broken.report}\n{_CONFINEMENT_ADVICE}"
            return Broken(broken.name, f"{broken.reason} ({cause})", report)
    return broken


def _try_once(
    trial: Schedule, scheduled: ScheduledMatch, referee: Referee, must_finish: bool
) -> Broken | None:
    name, seat = trial.names[0], scheduled.lineup.index(0)
    if must_finish or type(trial.entrants[0].bot) is Program:
        outcome = referee.play(trial, scheduled)
        forfeit = outcome.forfeit
        if forfeit and (must_finish or not outcome.moves[forfeit.seat]):
            return _broken(name, forfeit.reason, forfeit.report)
        return None
    try:
        referee.load(trial, scheduled, seat)
    except BotFailed as failure:
        return _broken(name, reason_for(name, failure), failure.report)
    return None


def _broken(name: str, reason: str, report: str) -> Broken:
    """Its reason ends with the error's own words, which may name a package to install."""
    if errors := _ERROR_LINE.findall(report):
        is_raised = reason.startswith("it raised ")
        reason = f"it raised {errors[-1]}" if is_raised else f"{reason} after {errors[-1]}"
    return Broken(name, printable(reason)[:MAX_REASON_LENGTH], report)
