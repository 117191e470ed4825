"""Which language the terminal speaks: the one that is remembered, or else the system's."""

import locale
import os
import sys

from eights_catalogues import find_language
from eights_protocol.language import Language

FOLLOW_SYSTEM = "auto"

_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # In gettext's order.


def terminal_language(setting: str, *, is_pipe: bool) -> Language:
    """A pipe ignores the locale, so a script reads English unless LANGUAGE names another."""
    if setting != FOLLOW_SYSTEM:
        return find_language([setting])
    for variable in _VARIABLES[:1] if is_pipe else _VARIABLES:
        if value := os.environ.get(variable):
            return find_language(value.split(":"))
    return find_language([] if is_pipe else _windows_languages())


def _windows_languages() -> list[str]:
    numbers: list[int] = []
    if sys.platform == "win32":
        import ctypes  # Late, since no other system has a use for it.

        numbers.append(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    return [locale.windows_locale.get(number, "") for number in numbers]
