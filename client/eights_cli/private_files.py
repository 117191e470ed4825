"""Small JSON files that hold tokens: only their owner can read them, and never half written."""

import tempfile
from pathlib import Path
from typing import TypeVar

import msgspec

from eights_protocol.errors import EightsError
from eights_server.storage import folders

_Content = TypeVar("_Content")


def make_private_folder(data: Path, *names: str) -> Path:
    folder = data.joinpath(*names)
    try:
        folders.make_private_folder(folder)
    except OSError as error:
        raise EightsError(f"{error.filename}: {error.strerror}") from None
    return folder


def write_private(path: Path, content: object) -> None:
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(msgspec.json.encode(content))
            draft.flush()
            folders.flush_file(draft.fileno())
        Path(draft.name).replace(path)
        folders.flush_folder(path.parent)
    except OSError as error:
        raise EightsError(f"{path}: {error.strerror}") from None


def read_private(path: Path, kind: type[_Content]) -> _Content | None:
    """None if the file is missing or damaged: either way there is nothing to resume with."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
    except OSError as error:
        raise EightsError(f"{path}: {error.strerror}") from None
