"""Arguments that several commands share."""

import argparse
import getpass
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import eights_client.data_folder
from eights_client.data_folder import read_saved, save
from eights_client.files import make_private_folder, read_text, user_path
from eights_client.system_errors import why_failed
from eights_protocol.errors import BadRules, EightsError
from eights_protocol.game.rules import PRESETS, Rules
from eights_protocol.game.rules.parsing import find_option, find_preset, read_rules
from eights_protocol.game.rules.presets import DECLARED_PRESETS
from eights_protocol.game.rules.rule_file import MAX_RULE_FILE_BYTES, read_rule_file
from eights_protocol.language import tr
from eights_protocol.limits import DEFAULT_PACE, MAX_NAME_LENGTH, MAX_PACE
from eights_protocol.text import nearest

NAME_FILE = "name.json"


def add_rules(
    parser: argparse.ArgumentParser, default: str = "classic, which is Crazy Eights"
) -> None:
    """`default` is only for the help."""
    games = ", ".join(preset.label for preset in DECLARED_PRESETS.values())
    parser.add_argument(
        "--rules",
        metavar="PRESET|FILE.toml",
        help=f"{games}, or a file of house rules. Accents and spaces may be left out, as in "
        f"prsi or blackjack (default: {default})",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="RULE",
        help='change a rule, as in specials=on, "5 hands" or "twos pick up 2"; may be repeated',
    )


def chosen_rules(args: argparse.Namespace, players: int | None = None) -> Rules:
    options = _preset_or_file(args.rules) if args.rules else {}
    for setting in args.set:
        name, equals, value = setting.partition("=")
        if equals and (option := find_option(name)):
            options[option] = value
        else:
            from eights_protocol.game.rules.spoken import read_line  # Late, for a short start.

            options |= read_line(setting)
    return read_rules(options, players=players)


def _preset_or_file(source: str) -> dict[str, object]:
    if preset := find_preset(source):
        return {"preset": preset}
    path = user_path(source)
    is_a_name = Path(source).stem == source
    if is_a_name and not os.path.isfile(path):  # noqa: PTH113 (Path's raises for a long name)
        raise BadRules(
            # Translators: {guess} is empty, or a question in brackets after a space.
            tr(
                "there is no preset {word}{guess}; {=--rules} takes {presets} or a TOML file",
                word=repr(source[:40]),
                guess=nearest(source.lower(), PRESETS),
                presets=", ".join(PRESETS),
            )
        )
    try:
        return read_rule_file(read_text(path, MAX_RULE_FILE_BYTES))
    except BadRules as error:
        raise BadRules(tr("{path}: {problem}", path=path, problem=error)) from None


def add_player(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--name", help="what the table calls you (default: the name you last chose, or your login)"
    )
    add_plain(parser)


def add_plain(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plain", action="store_true", help="plain lines, for a screen reader or a script"
    )


def usual_name(data: Path) -> str:
    """What this user is called in solo play, and at a server that does not know them yet."""
    if name := remembered_name(data):
        return name
    try:
        return getpass.getuser()[:MAX_NAME_LENGTH]
    except (OSError, KeyError, ImportError):
        return "Player"


def remembered_name(data: Path) -> str | None:
    return read_saved(data / NAME_FILE, str)


def remember_name(data: Path, name: str) -> None:
    save(data / NAME_FILE, name)


def add_pace(parser: argparse.ArgumentParser, default: float = DEFAULT_PACE) -> None:
    """`default` is only for the help, since a table that is resumed keeps its own pace."""
    parser.add_argument(
        "--pace",
        type=seconds(MAX_PACE),
        metavar="SECONDS",
        help=f"the wait before a house bot's move (default: {default})",
    )


def add_password(parser: argparse.ArgumentParser, purpose: str = "the server's password") -> None:
    parser.add_argument(
        "--password",
        default=os.environ.get("EIGHTS_PASSWORD") or None,
        help=f"{purpose} (default: $EIGHTS_PASSWORD)",
    )


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="where games are kept (default: $EIGHTS_DATA, or your user data folder)",
    )


def data_folder(args: argparse.Namespace) -> Path:
    return eights_client.data_folder.data_folder(args.data)


def existing_data_folder(args: argparse.Namespace) -> Path:
    """For a command that only reads it, to which a mistyped --data would seem an empty folder."""
    data = data_folder(args)
    if args.data and not os.path.isdir(data):  # noqa: PTH112 (Path's raises without permission)
        raise EightsError(tr("{path}: there is no such folder", path=data))
    return data


def make_writable_folder(folder: Path) -> None:
    """Raises EightsError, with advice, unless games can be kept there."""
    try:
        make_private_folder(folder)
        cause: str | None = (
            None if os.access(folder, os.W_OK) else tr("this user may not write to it")
        )
    except OSError as error:
        cause = why_failed(error)
    if cause:
        raise EightsError(
            tr(
                "{path}: games cannot be kept there ({reason}); name another folder with {=--data}",
                path=folder,
                reason=cause,
            )
        )


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argparse type."""

    def read(text: str) -> int:
        if not (text.strip().isdecimal() and len(text) < 30 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least} to {most}")
        return int(text)

    return read


def seconds(most: float) -> Callable[[str], float]:
    """An argparse type."""

    def read(text: str) -> float:
        with suppress(ValueError):
            if 0 <= float(text) <= most:
                return float(text)
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds from 0 to {most}")

    return read
