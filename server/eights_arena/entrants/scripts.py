"""What the name and the text of a script tell of it. Nothing is run here."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

# What runs a script that is named alone. A script that came by mail is no longer executable.
INTERPRETERS = {
    ".js": ("node",),
    ".mjs": ("node",),
    ".cjs": ("node",),
    ".jar": ("java", "-jar"),
    ".pl": ("perl",),
    ".rb": ("ruby",),
    ".sh": ("sh",),
}
SCRIPTS = frozenset({".py", *INTERPRETERS})
UNBUILT = frozenset({".ipynb", ".ts", ".java", ".kt", ".c", ".cc", ".cpp", ".cs", ".go", ".rs"})
MAX_SCRIPT_BYTES = 16 * 1024 * 1024  # Searched. Its exports may follow a model's weights.

_SIGNS_OF_A_BOT = re.compile(r"\b(choose|stdin)\b")
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+(.+))", re.MULTILINE)
_RELATIVE_PATH = re.compile(r"""["']\./([^"'/]+)""")  # As JavaScript imports a file.
_JS_COMMENT = re.compile(r"(?:^|[\s;])(?://.*|/\*[\s\S]*?(?:\*/|\Z))")
_JS_INPUT = re.compile(r"(?<!\w )[sS]tdin\b|\bread(File)?(Sync)?\(\s*0\b")  # Not "needs no stdin".
_JS_EXPORT = re.compile(r"\bexports?\b")
_JS_IMPORT = re.compile(r"\b(import|require)\b")


def is_python_file(name: str) -> bool:
    return name.lower().endswith(".py")


def has_signs_of_a_bot(script: Path) -> bool:
    return bool(_SIGNS_OF_A_BOT.search(script_text(script)))


def is_javascript_module(file: Path) -> bool:
    """Whether it is to be called, as against a program that reads its input."""
    code = [_JS_COMMENT.sub(" ", script_text(path)) for path in (file, *imported_by([file]))]
    if not code[0] or any(map(_JS_INPUT.search, code)):
        return False
    # One that imports nothing cannot be a program, and the host will say that it lacks its export.
    return bool(_JS_EXPORT.search(code[0]) or not _JS_IMPORT.search(code[0]))


def imported_by(
    scripts: Sequence[Path], counts: Callable[[Path], bool] = lambda _: True
) -> list[Path]:
    """The files and folders beside them that their text imports, directly or through another."""
    found = list(scripts)
    for script in found:  # It grows as it is read.
        found += [path for path in _imports(script) if path not in found and counts(path)]
    return found[len(scripts) :]


def script_text(script: Path) -> str:
    """Empty for anything but a script that can be read."""
    with suppress(OSError):
        if script.suffix.lower() in SCRIPTS and script.is_file():
            with script.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(MAX_SCRIPT_BYTES)
    return ""


def _imports(script: Path) -> Iterator[Path]:
    if not (text := script_text(script)):
        return
    if is_python_file(script.name):
        lists = (package or modules for package, modules in _PYTHON_IMPORT.findall(text))
        names = set(re.findall(r"(?:^|,)\s*(\w+)", ",".join(lists))) - sys.stdlib_module_names
        names |= {f"{name}.py" for name in names}
    else:
        names = {name + end for name in _RELATIVE_PATH.findall(text) for end in ("", ".js")}
    with suppress(OSError):
        beside = sorted(path for path in script.parent.iterdir() if path.name in names)
        yield from (path for path in beside if path.is_dir() or path.suffix.lower() in SCRIPTS)
