"""What `--rules` names: a preset, or a TOML file of house rules."""

import re
import tomllib
import unicodedata
from pathlib import Path

from eights_cli.user_files import read_text, user_path
from eights_protocol.game.errors import BadRules
from eights_protocol.game.options import nearest, read_options
from eights_protocol.game.rules import PRESETS

MAX_RULE_FILE_BYTES = 64 * 1024

# What `--set` takes and TOML would refuse without quotes: `specials = On`, `target = 1,000`.
# The curly quotes that some editors substitute count as none.
_BARE_WORD = re.compile(r"(?m)^([^#=\n]+=[ \t]*)[“‘]?([A-Za-z]+|\d+,\d+)[”’]?(?=[ \t]*(#|$))")


def preset_or_file(source: str) -> dict[str, object]:
    word = source.strip().lower()
    if word in PRESETS:
        return {"preset": word}
    if re.fullmatch(r"\w{1,40}", source) and not Path(source).is_file():
        raise BadRules(
            f"there is no preset {source!r}{nearest(word, PRESETS)}; "
            f"--rules takes {', '.join(PRESETS)} or a TOML file"
        )
    path = user_path(source)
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
