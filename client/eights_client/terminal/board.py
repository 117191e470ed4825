"""The picture above the prompt: the pile, the players, and the hand with its raised cards."""

from collections.abc import Iterator, Sequence
from itertools import count, zip_longest

from eights_client.progress import Progress
from eights_client.terminal import situation, tabletalk
from eights_client.terminal.console import BLANK, Line
from eights_client.terminal.layout import cells, flow, pad, wrap
from eights_client.terminal.scene import Scene
from eights_protocol.game.cards import Card

MARGIN = "  "
BOX_PITCH = 6
BOX_ROW_LINES = 4
BRACKET_PITCH = 5
LINES_BESIDE_HAND = 14  # The pile, the prompt, the toolbar, and a round of table talk.

_Labelled = tuple[Card, int | None]


def draw_board(scene: Scene, width: int, height: int) -> list[Line]:
    if scene.progress and scene.is_playing:
        lines = [*_pile(scene, scene.progress, width), *_hand(scene, width, height)]
        return [BLANK, *lines, *_guidance(scene, scene.progress, width)]
    if scene.is_playing or (scene.solo and scene.table is None):
        return []
    # After a match the room is left to its result.
    is_waiting = scene.table and scene.table.state == "waiting"
    lines = tabletalk.describe_table(scene, scene.table) if scene.table and is_waiting else []
    return [BLANK, *indented([*lines, Line(tabletalk.next_step(scene), "strong")], width)]


def indented(lines: Sequence[Line], width: int) -> list[Line]:
    return [Line(part, line.tone) for line in lines for part in wrap(MARGIN + line.text, width)]


def _box(card: Card) -> list[str]:
    return ["╭───╮", f"│{card.label:>3}│", "╰───╯"]


def _pile(scene: Scene, progress: Progress, width: int) -> list[Line]:
    top, face, bottom = _box(progress.position.top)
    left = [f"  Pile {top}   ", f"       {face}   ", f"       {bottom}   "]
    room = width - len(left[0])
    stock = f"Stock {progress.position.stock}"
    notes = flow(situation.pile_notes(scene, progress), room, " · ")
    counts = [
        f"▸{text}" if seat == scene.turn else text
        for seat, text in situation.card_counts(scene, progress).items()
    ]
    beside, below = [stock, *notes], []
    if cells(one_line := f"{stock}    {' · '.join(counts)}") <= room:
        beside[0] = one_line
    elif len(beside + (flowed := flow(counts, room, " · "))) <= len(left):
        beside += flowed
    else:
        below = flow(counts, width - len(MARGIN), " · ")
    rows = zip_longest(left, beside, fillvalue="")
    lines = [pad(box, len(left[0])) + text for box, text in rows] + [MARGIN + row for row in below]
    return [Line(line.rstrip()) for line in lines]


def _hand(scene: Scene, width: int, height: int) -> list[Line]:
    numbers = count(1)
    # While a suit is asked for, a number would be taken for one of the answers.
    raised = () if scene.picking else scene.playable
    cards = [(card, next(numbers) if card in raised else None) for card in scene.hand]
    rows = _rows(cards, width // BOX_PITCH)
    if len(rows) <= 1 or len(rows) * BOX_ROW_LINES <= height - LINES_BESIDE_HAND:
        lines = [line for row in rows for line in _boxed(row)]
    else:
        rows = _rows(cards, (width - 1) // BRACKET_PITCH)
        lines = [line for row in rows for line in _bracketed(row)]
    return [Line(f" {line}".rstrip()) for line in lines]


def _rows(cards: list[_Labelled], per_row: int) -> list[list[_Labelled]]:
    per_row = max(1, per_row)
    return [cards[first : first + per_row] for first in range(0, len(cards), per_row)]


def _boxed(row: list[_Labelled]) -> Iterator[str]:
    columns = [
        [*_box(card), f"{number:^5}"] if number else [" " * 5, *_box(card)] for card, number in row
    ]
    return map(" ".join, zip(*columns, strict=True))


def _bracketed(row: list[_Labelled]) -> Iterator[str]:
    """For a hand too large for boxes: brackets stand for raising."""
    yield "".join(f"[{card.label}]".rjust(5) if n else f"{card.label:>4} " for card, n in row)
    if any(number for _, number in row):
        yield "".join(f"{number or '':>3}  " for _, number in row)


def _guidance(scene: Scene, progress: Progress, width: int) -> list[Line]:
    if scene.picking is None:
        return indented([Line(situation.advice(scene, progress))], width)
    question = Line(f"Which suit does {scene.picking.label} name? Esc cancels.", "strong")
    choices = [pad(choice, 23) for choice in situation.suit_choices(scene, scene.picking)]
    rows = flow(choices, min(width - 4, 2 * 24))
    return indented([question, *(Line(MARGIN + row.rstrip()) for row in rows)], width)
