"""Decides what each entry may read, and tells the organiser what this machine cannot stop."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from eights_arena.confinement import landlock
from eights_arena.confinement.installed import installed_paths
from eights_arena.entrants import Confinement
from eights_arena.entrants.folders import names_a_folder
from eights_arena.entrants.sources import expanded_path
from eights_arena.house_bots import HouseBot
from eights_arena.matches.trials import Broken
from eights_arena.tournament.entry_discovery import Entry, cannot_be_run
from eights_arena.tournament.zip_entries import zip_named
from eights_protocol.errors import EightsError
from eights_protocol.text import printable

_NO_LANDLOCK = (
    "this system cannot confine entries, which needs Linux 5.13 or later with Landlock. An entry "
    "could read or change your files, its rivals' code and the results, use the network, and "
    "kill your processes. If you trust them all, or each runs in its own container or as its own "
    "user, add --trust-entries"
)


def confined(
    found: Sequence[Entry | Broken],
    specs: Sequence[str],
    results: Sequence[Path],
    tell: Callable[[str], object],
) -> list[Entry | Broken]:
    """The same entries, of which none may read the folders of `results` or another's files."""
    entries = [one for one in found if isinstance(one, Entry) and not isinstance(one.bot, HouseBot)]
    if not entries:
        return list(found)
    if not (abi := landlock.abi_version()):
        raise EightsError(_NO_LANDLOCK)
    for gap in landlock.gaps(abi):
        tell(f"Entries are confined, but this system cannot stop them if they {gap}.")
    owners = defaultdict(list)
    for entry in entries:
        for path in entry.files:
            owners[path].append(entry.name)
    for path, names in owners.items():
        if len(names) > 1:
            tell(f"These entries can all read {printable(path.name)}: {', '.join(names)}")
    folders = [expanded_path(spec, Path.cwd()) for spec in specs if names_a_folder(spec)]
    zips = list(filter(None, map(zip_named, specs)))
    private = [*results, *folders, *zips, *owners]
    installed = installed_paths(private, tell)
    holders = {folder for path in private for folder in path.resolve().parents}
    holders |= {folder.resolve() for folder in (*results, *folders)}

    def confine(entry: Entry) -> Entry | Broken:
        if not holders.isdisjoint(path.resolve() for path in entry.files):
            return cannot_be_run(entry.name, "its folder holds other entries or the results")
        # A zip file is unpacked far from where it was handed in.
        packages = _node_packages([*(path.parent for path in entry.files), *folders, *zips])
        return replace(entry, confinement=Confinement(abi, installed, entry.files, packages))

    return [confine(one) if isinstance(one, Entry) and one in entries else one for one in found]


def _node_packages(starts: Sequence[Path]) -> Path | None:
    """The first node_modules in or above one of them, as Node.js would look for it."""
    above = (folder / "node_modules" for start in starts for folder in (start, *start.parents))
    return next((path for path in above if path.is_dir() and not path.is_symlink()), None)
