"""Players' names: which are allowed, and which a reader could not tell apart."""

import unicodedata

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.safe_text import printable


def checked_name(written: str) -> str:
    """The name as a server keeps it. Raises Refusal if it cannot be one."""
    name = unicodedata.normalize("NFC", printable(written))
    if not any(unicodedata.category(character)[0] in "LNPS" for character in name):
        raise Refusal(Code.BAD_NAME, "a name needs at least one visible character")
    if len(name) > limits.MAX_NAME_LENGTH:
        raise Refusal(Code.BAD_NAME, f"a name is {limits.MAX_NAME_LENGTH} characters at most")
    return name


def appearance(name: str) -> str:
    """What is left of a name without the differences that a reader would miss."""
    plain = unicodedata.normalize("NFKC", name.strip()).casefold()
    return "".join(c for c in plain if unicodedata.category(c) != "Cf")
