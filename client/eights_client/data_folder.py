"""Where this user's games, seats and known keys are kept."""

import os
from pathlib import Path


def data_folder(chosen: str | Path | None = None) -> Path:
    """`chosen`, or else $EIGHTS_DATA, or else the system's folder for the user's data."""
    if chosen := chosen or os.environ.get("EIGHTS_DATA"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (Path's raises for an unknown ~user)
    from platformdirs import user_data_path

    return user_data_path("crazy-eights", appauthor=False)


def optional_folder(chosen: str | Path | None, name: str) -> Path | None:
    """A folder within the data folder, or None for a user who has no home."""
    try:
        folder = data_folder(chosen) / name
    except RuntimeError:
        return None
    return None if folder.parts[0] == "~" else folder


def make_folders(folder: Path) -> None:
    """Make `folder` and the data folder above it, for their owner alone."""
    for each in (folder.parent, folder):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)


def open_private(path: str, flags: int) -> int:
    """An opener for `open`."""
    return os.open(path, flags, 0o600)
