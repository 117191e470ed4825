"""Opens a tournament's folder of results, new or half filled, and writes its final files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import json

from eights_arena.entrants import LIMIT_FLAGS, Limits, house
from eights_arena.matches.schedule import Schedule, new_seed
from eights_arena.tournament.page import as_page
from eights_arena.tournament.presentation import TITLE_FILE, Presentation, SamplePages
from eights_arena.tournament.progress_file import ProgressFile, Settings
from eights_arena.tournament.results import (
    CSV_FILE,
    JSON_FILE,
    LOG_FOLDER,
    PAGE_FILE,
    RECORD_FOLDER,
    Results,
    as_csv,
    as_json,
)
from eights_arena.tournament.round_robin import Tournament
from eights_client.files import write_file
from eights_protocol.errors import EightsError
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.parsing import apply_options, rules_title

_FORMATS = {JSON_FILE: as_json, CSV_FILE: as_csv}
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
) -> Iterator[Tournament]:
    """Only one run at a time may use `folder`. `matches` is for each pair."""
    template = Schedule((house("easy"),) * 2, rules, seats=seats, limits=limits)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", blocking=False):
            progress = ProgressFile(folder)
            seed = _agree_settings(folder, progress, template, seed)
            for name in _FOLDERS:
                (folder / name).mkdir(exist_ok=True)
            yield Tournament(folder, progress, replace(template, seed=seed), matches)
    except Timeout:
        raise EightsError(f"another tournament is running in {folder}") from None
    except OSError as error:
        raise EightsError(f"cannot keep the results in {folder}: {error.strerror}") from None


def publish(folder: Path, results: Results, shown: Presentation, samples: SamplePages) -> None:
    """Call it while the tournament is open."""
    for name, as_format in _FORMATS.items():
        write_file(folder / name, as_format(results).encode())
    write_file(folder / PAGE_FILE, as_page(results, shown, samples).encode())


def _agree_settings(
    folder: Path, progress: ProgressFile, template: Schedule, seed: int | None
) -> int:
    kept = progress.settings
    if seed is None:
        seed = kept.seed if kept else new_seed()
    asked = Settings(seed, template.rules.as_options(), template.players, asdict(template.limits))
    ours = *_FORMATS, PAGE_FILE, TITLE_FILE, *_FOLDERS
    if kept is None and (taken := [n for n in ours if (folder / n).exists()]):
        raise EightsError(f"{folder} already has {taken[0]}; choose another folder for --out")
    if kept is None or not progress.deals:  # Until something is played, nothing is settled.
        progress.begin(asked)
    elif changed := _differences(kept, json.decode(json.encode(asked), type=Settings)):
        raise EightsError(
            f"the tournament in {folder} was begun with {', '.join(changed)}; "
            "give the same options to carry on, or another folder for --out"
        )
    return seed


def _differences(kept: Settings, asked: Settings) -> list[str]:
    """The options that gave `kept`, where `asked` has others."""
    was, now = _by_flag(kept), _by_flag(asked)
    changed = [f"{flag} {value}" for flag, value in was.items() if value != now[flag]]
    kept_rules = apply_options(kept.rules)  # A kept map may lack later options.
    if kept_rules != apply_options(asked.rules):
        changed.insert(0, f"the rules {rules_title(kept_rules)}")
    return changed


def _by_flag(settings: Settings) -> dict[str, str]:
    limits = {LIMIT_FLAGS[name]: f"{value:.10g}" for name, value in settings.limits.items()}
    return {"--seed": str(settings.seed), "--seats": str(settings.seats), **limits}
