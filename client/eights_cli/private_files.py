"""Small JSON files that hold tokens: only their owner can read them, and never half written."""

import tempfile
from pathlib import Path
from typing import TypeVar

import msgspec

from eights_protocol.errors import EightsError

_Content = TypeVar("_Content")


def make_private_folder(data: Path, *names: str) -> Path:
    """`mkdir` gives its mode to the last folder alone, so each is made in turn."""
    try:
        for depth in range(len(names) + 1):
            data.joinpath(*names[:depth]).mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise EightsError(f"{error.filename}: {error.strerror}") from None
    return data.joinpath(*names)


def write_private(path: Path, content: object) -> None:
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(msgspec.json.encode(content))
        Path(draft.name).replace(path)
    except OSError as error:
        raise EightsError(f"{path}: {error.strerror}") from None


def read_private(path: Path, kind: type[_Content]) -> _Content | None:
    """None if the file is missing or damaged: either way there is nothing to resume with."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
