"""Files that the user names."""

import io
import os
from pathlib import Path

from eights_protocol.errors import EightsError


def user_path(written: str | Path) -> Path:
    return Path(os.path.expanduser(written))  # noqa: PTH111 (Path's raises for an unknown ~user)


def expand_wildcards(written: str) -> list[Path]:
    """The files that `*.json` means, for the shells that leave this to the program."""
    import glob  # Late, to keep the start of solo play short.

    path = user_path(written)
    if os.path.lexists(path):
        return [path]
    pattern = str(path).replace("[", "[[]")  # On Windows, only * and ? are wildcards.
    return sorted(map(Path, glob.glob(pattern))) or [path]  # noqa: PTH207 (it may be absolute)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """A user's file, or an error that names it."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise EightsError(f"{path}: {error.strerror}") from None
    if len(content) > max_bytes:
        raise EightsError(f"{path}: larger than the limit of {max_bytes:,} bytes")
    if not content.strip():
        raise EightsError(f"{path}: the file is empty")
    return content


def read_text(path: Path, max_bytes: int) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, max_bytes)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise EightsError(f"{path}: not UTF-8 text; save it as UTF-8") from None
