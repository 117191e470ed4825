"""Files that the user names."""

import os
from pathlib import Path

from eights_protocol.errors import EightsError


def user_path(written: str | Path) -> Path:
    return Path(os.path.expanduser(written))  # noqa: PTH111 (Path's raises for an unknown ~user)


def read_text(path: Path, max_bytes: int) -> str:
    """A user's file, or an error that names it."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(max_bytes + 1)
    except OSError as error:
        raise EightsError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise EightsError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if len(text) > max_bytes:
        raise EightsError(f"{path}: larger than the limit of {max_bytes:,} bytes")
    if not text.strip():
        raise EightsError(f"{path}: the file is empty")
    return text
