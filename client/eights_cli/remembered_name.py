"""The name that this user goes by in solo play, and at a server that does not know them yet."""

from pathlib import Path

from eights_cli.arguments import login_name
from eights_cli.private_files import make_private_folder, read_private, write_private

NAME_FILE = "name.json"


def remembered_name(data: Path) -> str | None:
    return read_private(data / NAME_FILE, str)


def usual_name(data: Path) -> str:
    return remembered_name(data) or login_name()


def remember_name(data: Path, name: str) -> None:
    write_private(make_private_folder(data) / NAME_FILE, name)
