"""Fits text into terminal cells, of which a character takes none, one or two."""

from collections.abc import Iterable, Iterator

from prompt_toolkit.utils import get_cwidth as cells

__all__ = ["cells", "clip", "columns", "flow", "pad", "wrap"]


def pad(text: str, width: int) -> str:
    return text + " " * (width - cells(text))


def clip(text: str, width: int) -> str:
    return text if cells(text) <= width else _head(text, width - 1) + "…"


def flow(items: Iterable[str], width: int, separator: str = " ") -> list[str]:
    """As many items on each line as fit. Only one wider than a whole line is split."""
    lines: list[str] = []
    for item in items:
        if lines and cells(lines[-1] + separator + item) <= width:
            lines[-1] += separator + item
            continue
        while cells(item) > width and len(item) > 1:
            lines.append(_head(item, width) or item[0])
            item = item[len(lines[-1]) :]
        lines.append(item)
    return lines


def wrap(text: str, width: int) -> list[str]:
    """Later lines hang by two cells, so that chat can never pass for a line of the game."""
    if cells(text) <= width:
        return [text]
    indent = text[: len(text) - len(text.lstrip())]
    first, *rest = flow(text.split(), width - len(indent) - 2) or [""]
    return [indent + first, *(f"{indent}  {line}" for line in rest)]


def columns(rows: list[tuple[str, str]], width: int) -> Iterator[str]:
    """Terms with their meanings beside them, or after them where that leaves too little room."""
    left = max((cells(term) for term, _ in rows), default=0) + 2
    for term, meaning in rows:
        if width < 3 * left:
            yield f"{term}: {meaning}"
            continue
        for index, part in enumerate(flow(meaning.split(), width - left)):
            yield pad("" if index else term, left) + part


def _head(text: str, width: int) -> str:
    used = 0
    for index, character in enumerate(text):
        used += cells(character)
        if used > width:
            return text[:index]
    return text
