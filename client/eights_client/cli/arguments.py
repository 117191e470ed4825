"""Arguments that several commands share."""

import argparse
import getpass
import os
import re
import tomllib
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from eights_protocol.errors import EightsError
from eights_protocol.game.errors import BadRules
from eights_protocol.game.options import nearest, option_name, read_options, read_rules
from eights_protocol.game.rules import PRESETS, Rules
from eights_protocol.limits import MAX_NAME_LENGTH

MAX_RULE_FILE_BYTES = 64 * 1024
SOLO_FOLDER = "solo"  # In the data folder, with a folder in it for each solo game.

# What `--set` takes and TOML would refuse without quotes: `specials = On`, `target = 1,000`.
# The curly quotes that some editors substitute count as none.
_BARE_WORD = re.compile(r"(?m)^([^#=\n]+=[ \t]*)[“‘]?([A-Za-z]+|\d+,\d+)[”’]?(?=[ \t]*(#|$))")


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        metavar="PRESET|FILE.toml",
        help=f"{', '.join(PRESETS)}, or a file of house rules (default: classic)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="OPTION=VALUE",
        help="change one rule, as in specials=on; may be repeated",
    )


def chosen_rules(args: argparse.Namespace) -> Rules:
    options = _preset_or_file(args.rules) if args.rules else {}
    for setting in args.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadRules(f"--set takes OPTION=VALUE, as in specials=on, not {setting!r}")
        options[option_name(name)] = value
    return read_rules(options)


def _preset_or_file(source: str) -> dict[str, object]:
    word = source.strip().lower()
    if word in PRESETS:
        return {"preset": word}
    if re.fullmatch(r"\w{1,40}", source) and not Path(source).is_file():
        raise BadRules(
            f"there is no preset {source!r}{nearest(word, PRESETS)}; "
            f"--rules takes {', '.join(PRESETS)} or a TOML file"
        )
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises for an unknown ~user)
    try:
        return read_rule_file(read_text(path, MAX_RULE_FILE_BYTES))
    except BadRules as error:
        raise BadRules(f"{path}: {error}") from None


def read_rule_file(text: str) -> dict[str, object]:
    """The options in a file of house rules: TOML, in which a word needs no quotes."""
    text = unicodedata.normalize("NFKC", text)  # Pasted text brings no-break spaces.
    try:
        written = tomllib.loads(_BARE_WORD.sub(r'\1"\2"', text))
    except (ValueError, RecursionError) as error:
        raise BadRules(
            f"not TOML: {error}; give each option once, on a line like hand_size = 7"
        ) from None
    for name, value in written.items():
        if isinstance(value, dict):
            raise BadRules(f"a rule file has no sections; remove [{name[:40]}]")
    return read_options(written)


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


def add_player(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", help="what the table calls you (default: your login name)")
    parser.add_argument(
        "--plain", action="store_true", help="plain lines, for a screen reader or a script"
    )


def login_name() -> str:
    try:
        return getpass.getuser()[:MAX_NAME_LENGTH]
    except (OSError, KeyError, ImportError):
        return "Player"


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
    if chosen := args.data or os.environ.get("EIGHTS_DATA"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("crazy-eights", appauthor=False)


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
