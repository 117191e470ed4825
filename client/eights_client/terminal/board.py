"""The picture above the prompt: the pile, the players, and the hand with its raised cards."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, zip_longest

from eights_client.match_progress import Progress
from eights_client.terminal import situation, tabletalk
from eights_client.terminal.console import BLANK, Line
from eights_client.terminal.scene import Scene
from eights_client.text.widths import cells, flow, pad, wrap
from eights_protocol.game.cards import Card

MARGIN = "  "
BOX_PITCH = 6
BRACKET_PITCH = 5

_Labelled = tuple[Card, int | None]


def draw_board(scene: Scene, width: int, height: int) -> list[Line]:
    """The fullest picture that fits in `height` lines, or else the smallest."""
    for picture in _pictures(scene, width):
        if len(picture) <= height:
            break
    return picture


def _pictures(scene: Scene, width: int) -> Iterator[list[Line]]:
    if scene.progress and scene.turn is not None:
        pile, guidance = (
            _pile(scene, scene.progress, width),
            _guidance(scene, scene.progress, width),
        )
        bracketed = _hand(scene, _bracketed, (width - 1) // BRACKET_PITCH)
        yield [BLANK, *pile, *_hand(scene, _boxed, width // BOX_PITCH), *guidance]
        yield [BLANK, *pile, *bracketed, *guidance]
        yield [*_pile_line(scene, scene.progress, width), *bracketed, *guidance]
    elif scene.is_playing or (scene.solo and scene.table is None):
        yield [BLANK]  # Between hands the room is left to the score sheet.
    else:
        step = indented([Line(tabletalk.next_step(scene), "strong")], width)
        if scene.table and scene.table.state == "waiting":
            yield [BLANK, *indented(tabletalk.describe_table(scene, scene.table), width), *step]
        yield [BLANK, *step]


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
    counts = _counts(scene, progress)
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


def _pile_line(scene: Scene, progress: Progress, width: int) -> list[Line]:
    position, notes = progress.position, situation.pile_notes(scene, progress)
    facts = [f"Pile {position.top.label}", *notes, f"Stock {position.stock}"]
    rows = flow(facts + _counts(scene, progress), width - len(MARGIN), " · ")
    return [Line(MARGIN + row) for row in rows]


def _counts(scene: Scene, progress: Progress) -> list[str]:
    counts = situation.card_counts(scene, progress)
    return [f"▸{text}" if seat == scene.turn else text for seat, text in counts.items()]


def _hand(
    scene: Scene, draw_row: Callable[[list[_Labelled]], Iterator[str]], per_row: int
) -> list[Line]:
    numbers = count(1)
    # While a suit is asked for, a number would be taken for one of the answers.
    raised = () if scene.picking else scene.playable
    cards = [(card, next(numbers) if card in raised else None) for card in scene.hand]
    per_row = max(1, per_row)
    rows = (cards[first : first + per_row] for first in range(0, len(cards), per_row))
    return [Line(f" {line}".rstrip()) for row in rows for line in draw_row(row)]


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
