"""The picture above the prompt: the pile, the players, and the hand with its raised cards.

A replay has the same picture under its last few turns, or else one with every hand open.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from eights_protocol.game.cards import SUIT_PLURALS, Card
from eights_protocol.game.position import Position
from eights_protocol.language import tr
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import TableInfo
from eights_terminal import instructions
from eights_terminal.parsing.cards import as_typed
from eights_terminal.screen_state import ReplayPosition, ScreenState
from eights_text.card_display import card_mark
from eights_text.layout import cells, clip, flow, pad, wrap
from eights_text.line import BLANK, Line, joined
from eights_text.match.position import card_counts, pile_facts, pile_notes, stock_size
from eights_text.match.scores import draw_scores
from eights_text.special_cards import has_special_cards
from eights_text.table.description import describe_table

MARGIN = "  "
BOX_PITCH = 6
BRACKET_PITCH = 5
SUIT_PITCH = 24  # At least.
LONGEST_NAME = 12  # Beside an open hand.
FEWEST_TURNS, MOST_TURNS = 2, 6  # Above a replay's picture.


class _HeldCard(NamedTuple):
    card: Card
    is_raised: bool
    number: int | None
    is_chosen: bool
    mark: str


class Row(NamedTuple):
    """A line of the board, and what a click on it types: one word every `pitch` cells."""

    line: Line
    words: Sequence[str] = ()
    first_column: int = 0
    pitch: int = 1

    def word_at(self, column: int) -> str | None:
        index = (column - self.first_column) // self.pitch
        return self.words[index] if 0 <= index < len(self.words) else None


def lay_out_board(screen: ScreenState, width: int, height: int) -> list[Row]:
    """The fullest picture that fits in `height` lines, or else the smallest."""
    if screen.replay:
        return [Row(line) for line in _lay_out_replay(screen, screen.replay, width, height)]
    for picture in _pictures(screen, width):
        if len(picture) <= height:
            break
    return [row if isinstance(row, Row) else Row(row) for row in picture]


def indented(lines: Sequence[Line], width: int) -> list[Line]:
    return [part for line in lines for part in wrap(Line(MARGIN, line, tone=line.tone), width)]


def _pictures_of_table(screen: ScreenState, width: int) -> Iterator[list[Line | Row]]:
    """The pile and the user's hand, from the fullest picture to the smallest."""
    assert screen.table and screen.progress
    boxed, in_words = _pictures_of_pile(screen.table, screen.progress.position, width)
    cards = _held_cards(screen)
    yield [*boxed, *_hand(cards, _boxed, BOX_PITCH, width)]
    bracketed = _hand(cards, _bracketed, BRACKET_PITCH, width - 1)
    yield [*boxed, *bracketed]
    yield [*in_words, *bracketed]


def _pictures_of_pile(table: TableInfo, position: Position, width: int) -> Iterator[list[Line]]:
    yield [BLANK, *_boxed_pile(table, position, width)]
    yield _pile_in_words(table, position, width)


def _pictures(screen: ScreenState, width: int) -> Iterator[list[Line | Row]]:
    table, progress = screen.table, screen.progress
    lesson = indented(instructions.lesson(screen), width)
    if table and progress and screen.turn is not None:
        guidance = _guidance(screen, progress, width)
        yield from ([*rows, *lesson, *guidance] for rows in _pictures_of_table(screen, width))
    elif screen.is_playing or (screen.solo and table is None):
        # Between hands the room is left to the result and the score sheet.
        step = indented([Line(instructions.while_waiting(screen), tone="strong")], width)
        yield [BLANK, *lesson, *step] if lesson else [*step]
    else:
        step = indented([Line(instructions.between_matches(screen), tone="strong")], width)
        if table and table.state == "waiting":
            yield [BLANK, *indented(describe_table(table, solo=screen.solo), width), *step]
        yield [BLANK, *step]


def _face(card: Card) -> Line:
    """In at most three cells."""
    return Line(card if card.suit else "JKR")


def _box(card: Card, mark: str = "", *, is_chosen: bool = False) -> list[Line]:
    top, side, bottom = ("╔═══╗", "║", "╚═══╝") if is_chosen else ("╭───╮", "│", "╰───╯")
    top = (top[0] + mark.center(3, top[1]) + top[-1])[: len(top)]
    return [Line(top), Line(side, pad(_face(card), 3, ">"), side), Line(bottom)]


def _boxed_pile(table: TableInfo, position: Position, width: int) -> list[Line]:
    label = Line(MARGIN, tr("Pile", context="label"), " ")
    labels = (label, *[pad("", cells(label))] * 2)
    left = [Line(label, row, "   ") for label, row in zip(labels, _box(position.top), strict=True)]
    room = width - cells(left[0])
    counts = _counts(table, position)
    notes = [part for note in pile_notes(table, position) for part in wrap(note, room)]
    beside = [*wrap(stock_size(position), room), *flow(notes, room, " · ")]
    below = []
    if cells(one_line := Line(beside[0], "    ", joined(" · ", counts))) <= room:
        beside[0] = one_line
    elif len(beside + (flowed := flow(counts, room, " · "))) <= len(left):
        beside += flowed
    else:
        below = [Line(MARGIN, row) for row in flow(counts, width - len(MARGIN), " · ")]
    rows = zip_longest(left, beside, fillvalue=BLANK)
    return [Line(pad(box, cells(left[0])), text).rstrip() for box, text in rows] + below


def _pile_in_words(table: TableInfo, position: Position, width: int) -> list[Line]:
    facts = (*pile_facts(table, position), *_counts(table, position))
    return [Line(MARGIN, row) for row in flow(facts, width - len(MARGIN), " · ")]


def _counts(table: TableInfo, position: Position) -> list[Line]:
    counts = card_counts(table, position)
    return [Line("▸" * (seat == position.turn), text) for seat, text in counts.items()]


def _held_cards(screen: ScreenState) -> list[_HeldCard]:
    numbers = iter(() if screen.replay else screen.numbered)
    # While a suit is asked for, a number would be taken for one of the answers.
    raised = () if screen.awaiting_suit else screen.playable
    chosen = list(screen.numbered)[screen.chosen] if raised and screen.chosen is not None else 0
    numbered = [(card, next(numbers, None) if card in raised else None) for card in screen.hand]
    is_marked = has_special_cards(screen.rules)
    return [
        _HeldCard(card, card in raised, n, n == chosen, card_mark(card, screen.roles) * is_marked)
        for card, n in numbered
    ]


def _hand(
    cards: list[_HeldCard],
    draw_row: Callable[[list[_HeldCard]], Iterator[Line]],
    pitch: int,
    width: int,
) -> list[Row]:
    per_row = max(1, width // pitch)
    rows = (cards[first : first + per_row] for first in range(0, len(cards), per_row))
    return [
        Row(Line(" ", line).rstrip(), [as_typed(held.card) for held in row], 1, pitch)
        for row in rows
        for line in draw_row(row)
    ]


def _boxed(row: list[_HeldCard]) -> Iterator[Line]:
    columns = [
        [*_box(card, mark, is_chosen=is_chosen), Line(f"{number or '':^5}")]
        if is_raised
        else [Line(" " * 5), *_box(card, mark)]
        for card, is_raised, number, is_chosen, mark in row
    ]
    return (joined(" ", pieces) for pieces in zip(*columns, strict=True))


def _bracketed(row: list[_HeldCard]) -> Iterator[Line]:
    """For a hand too large for boxes: brackets stand for raising."""
    if any(held.mark for held in row):
        yield Line(*(f"{held.mark:>4} " for held in row))
    yield Line(*(_in_brackets(held.card, held.is_raised, held.is_chosen) for held in row))
    if any(held.number for held in row):
        yield Line(*(f"{held.number or '':>3}  " for held in row))


def _in_brackets(card: Card, is_raised: bool, is_chosen: bool = False) -> Line:
    left, right = "▸◂" if is_chosen else "[]" if is_raised else "  "
    return pad(Line(left, _face(card), right), BRACKET_PITCH, ">")


def _guidance(screen: ScreenState, progress: Progress, width: int) -> Sequence[Line | Row]:
    if (wild := screen.awaiting_suit) is None:
        return indented([Line(instructions.on_turn(screen, progress))], width)
    question = Line(tr("Which suit does {card} name? Esc cancels.", card=wild), tone="strong")
    suits = instructions.suit_choices(screen)
    pitch = max(SUIT_PITCH, *(cells(suit) + len("▸◂") for suit in suits))
    choices = [
        pad(Line("▸", suit, "◂") if index == screen.chosen else Line(" ", suit), pitch)
        for index, suit in enumerate(suits)
    ]
    indent = f"{MARGIN} "
    per_row = 2 if width >= len(indent) + 2 * pitch else 1
    words = list(SUIT_PLURALS.values())
    rows = [
        Row(
            clip(Line(indent, *choices[n : n + per_row]).rstrip(), width),
            words[n : n + per_row],
            len(indent),
            pitch,
        )
        for n in range(0, len(choices), per_row)
    ]
    return [*indented([question], width), *rows]


def _lay_out_replay(
    screen: ScreenState, replay: ReplayPosition, width: int, height: int
) -> list[Line]:
    """The turns take the same room at every step, so that the table below them stands still."""
    heading = indented([Line(replay.heading, tone="strong")], width)
    for picture in _replay_pictures(screen, replay, width):
        if (room := height - 1 - len(heading) - len(picture)) >= FEWEST_TURNS:
            break
    room = max(1, min(room, MOST_TURNS))
    story = indented(replay.story[-room:], width)[-room:]
    return [BLANK, *heading, *story, *[BLANK] * (room - len(story)), *picture]


def _replay_pictures(
    screen: ScreenState, replay: ReplayPosition, width: int
) -> Iterator[list[Line]]:
    table, progress = screen.table, screen.progress
    assert table and progress
    ending = indented(replay.ending, width)
    if screen.turn is None:
        scores = draw_scores(screen.names, progress, width - len(MARGIN))
        yield [BLANK, *ending, BLANK, *indented(scores, width)]
        yield ending
    elif replay.side is None:
        for pile in _pictures_of_pile(table, progress.position, width):
            yield [*pile, *_open_hands(screen, replay, width), *ending]
    else:
        for rows in _pictures_of_table(screen, width):
            yield [*(row.line if isinstance(row, Row) else row for row in rows), *ending]


def _open_hands(screen: ScreenState, replay: ReplayPosition, width: int) -> Iterator[Line]:
    names = [clip(screen.names.of(seat), LONGEST_NAME) for seat in screen.names.seats]
    stock = tr("Stock", context="label")
    column = max(map(cells, [*names, Line(stock)])) + len(MARGIN) + 1
    for seat, (name, cards) in enumerate(zip(names, replay.hands, strict=True)):
        is_on_turn = seat == screen.turn
        faces = [_in_brackets(card, is_on_turn and card in replay.fitting) for card in cards]
        label = Line(" ▸" if is_on_turn else MARGIN, name)
        for index, row in enumerate(flow(faces, width - column, "")):
            yield Line(pad("" if index else label, column), row).rstrip()
    if replay.stock:
        room = max(1, (width - column - 1) // BRACKET_PITCH)
        faces = [_in_brackets(card, is_raised=False) for card in replay.stock[:room]]
        more = "…" * (len(replay.stock) > room)
        yield clip(Line(pad(Line(MARGIN, stock), column), *faces, more).rstrip(), width)
