"""Where this user's games, seats and known keys are kept."""

import os
from pathlib import Path


def data_folder(chosen: str | Path | None = None) -> Path:
    """`chosen`, or else $EIGHTS_DATA, or else the system's folder for the user's data."""
    if chosen := chosen or os.environ.get("EIGHTS_DATA"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (Path's raises for an unknown ~user)
    from platformdirs import user_data_path

    return user_data_path("crazy-eights", appauthor=False)
