"""Opens a tournament's folder of results, new or half filled, and writes its final files."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import json, structs

from eights_arena.entrants import LIMIT_FLAGS, Limits, house
from eights_arena.matches.schedule import Schedule
from eights_arena.tournament.page import as_page
from eights_arena.tournament.presentation import TITLE_FILE, Presentation, SamplePages
from eights_arena.tournament.progress_file import (
    PROGRESS_FILE,
    Line,
    ProgressFile,
    Settings,
    new_secret,
)
from eights_arena.tournament.results import (
    CSV_FILE,
    JSON_FILE,
    LOG_FOLDER,
    MATCHES_FILE,
    PAGE_FILE,
    RECORD_FOLDER,
    Results,
    as_cell,
    as_json,
    crosstable_rows,
    match_rows,
)
from eights_arena.tournament.round_robin import MIN_MIXED_SEATS, Tournament
from eights_client.files import draft_of, write_file
from eights_protocol.errors import EightsError
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.parsing import apply_options, rules_title

MIXED_SEATS = 4  # By default.

_FOLDERS = (LOG_FOLDER, RECORD_FOLDER)


@contextmanager
def open_tournament(
    folder: Path,
    rules: Rules,
    limits: Limits,
    *,
    seats: int | None,
    matches: int | None,
    seed: int | None,
    mixed: bool,
    repeat: Path | None,
) -> Iterator[Tournament]:
    """Only one run at a time may use `folder`. It takes the seeds of the one in `repeat`."""
    if mixed and (seats := seats or MIXED_SEATS) < MIN_MIXED_SEATS:
        raise EightsError(f"--mixed needs {MIN_MIXED_SEATS} or more --seats")
    template = Schedule(
        (house("easy"),) * 2, rules, seats=seats, limits=limits, draw_partners=mixed
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", blocking=False):
            progress = ProgressFile(folder)
            asked = Settings(0, rules.as_options(), template.players, asdict(limits), mixed)
            _agree_settings(folder, progress, asked, seed, repeat)
            for name in _FOLDERS:
                (folder / name).mkdir(exist_ok=True)
            tournament = Tournament(folder, progress, template, matches)
            try:
                yield tournament
            finally:
                tournament.clear_logs_of_paths()
    except Timeout:
        raise EightsError(f"another tournament is running in {folder}") from None
    except OSError as error:
        raise EightsError(f"cannot keep the results in {folder}: {error.strerror}") from None


def publish(folder: Path, results: Results, shown: Presentation, samples: SamplePages) -> None:
    """Call it while the tournament is open."""
    for name, rows in (MATCHES_FILE, match_rows(results)), (CSV_FILE, crosstable_rows(results)):
        # Without a byte order mark, Excel garbles a name that is not ASCII.
        with (
            draft_of(folder / name) as draft,
            draft.open("w", encoding="utf-8-sig", newline="") as file,
        ):
            csv.writer(file).writerows(map(as_cell, row) for row in rows)
    write_file(folder / JSON_FILE, as_json(results).encode())
    write_file(folder / PAGE_FILE, as_page(results, shown, samples).encode())


def _agree_settings(
    folder: Path, progress: ProgressFile, asked: Settings, seed: int | None, repeat: Path | None
) -> None:
    ours = JSON_FILE, CSV_FILE, MATCHES_FILE, PAGE_FILE, TITLE_FILE, *_FOLDERS
    if progress.settings is None and (taken := [n for n in ours if (folder / n).exists()]):
        raise EightsError(f"{folder} already has {taken[0]}; choose another folder for --out")
    lines: list[Line] = []
    if repeat:
        if not (repeat / PROGRESS_FILE).is_file():
            raise EightsError(f"{repeat} has no {PROGRESS_FILE}, so there is nothing to repeat")
        earlier = ProgressFile(repeat)
        seed = _agreed_seed(repeat, earlier, asked, seed, "to repeat it")
        lines = earlier.outline
    elif seed is None and progress.settings and progress.seeds:
        seed, lines = progress.settings.seed, progress.outline
    if progress.deals:
        _agreed_seed(folder, progress, asked, seed, "to carry on, or another folder for --out")
    else:  # Until something is played, nothing is settled.
        progress.begin(structs.replace(asked, seed=new_secret() if seed is None else seed), lines)


def _agreed_seed(
    folder: Path, progress: ProgressFile, asked: Settings, seed: int | None, aim: str
) -> int:
    """The first seed of the tournament in `folder`, provided that it has the `asked` options."""
    kept = progress.settings
    assert kept
    asked = structs.replace(asked, seed=kept.seed if seed is None else seed)
    if changed := _differences(kept, json.decode(json.encode(asked), type=Settings)):
        raise EightsError(
            f"the tournament in {folder} was begun with {', '.join(changed)}; "
            f"give the same options {aim}"
        )
    return kept.seed


def _differences(kept: Settings, asked: Settings) -> list[str]:
    """The options that gave `kept`, where `asked` has others."""
    was, now = _by_flag(kept), _by_flag(asked)
    changed = [f"{flag} {value}" for flag, value in was.items() if value != now[flag]]
    if kept.mixed != asked.mixed:
        changed.insert(0, "--mixed" if kept.mixed else "no --mixed")
    kept_rules = apply_options(kept.rules)  # A kept map may lack later options.
    if kept_rules != apply_options(asked.rules):
        changed.insert(0, f"the rules {rules_title(kept_rules)}")
    return changed


def _by_flag(settings: Settings) -> dict[str, str]:
    limits = {LIMIT_FLAGS[name]: f"{value:.10g}" for name, value in settings.limits.items()}
    return {"--seed": str(settings.seed), "--seats": str(settings.seats), **limits}
