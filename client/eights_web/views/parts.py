"""The pieces that several views share: lines, cards and buttons."""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import structs, to_builtins

from eights_protocol.errors import Refusal
from eights_protocol.game.cards import Card, Move
from eights_protocol.game.legal_moves import why_illegal
from eights_protocol.game.rules.card_names import spell_name
from eights_protocol.game.rules.card_roles import CardRoles
from eights_protocol.language import ENGLISH, reader_language, worded
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import TableInfo
from eights_text.card_display import role_words
from eights_text.line import Line
from eights_text.sentences import sentence
from eights_text.table.actions import Action

Json = dict[str, object]  # An object in a message to the page.


def seen_by_anyone(table: TableInfo) -> TableInfo:
    """The same for every page at the table, so what is made from it can be shared."""
    return structs.replace(table, seat=None, place=None)


def already_worded(view: Json) -> Json:
    """For a view that many pages share, whose phrases would otherwise be worded for each."""
    plain: Json = to_builtins(view, enc_hook=reader_language().plain)
    return plain


def line_view(line: Line) -> Json:
    view: Json = {"tone": line.tone, "spans": list(line.spans())}
    return view | {"said": line.said} if line.said else view


def lines_view(lines: Iterable[Line]) -> list[Json]:
    """Blank lines only space a terminal out."""
    return [line_view(line) for line in lines if line]


def card_view(card: Card, roles: CardRoles) -> Json:
    """Its `marks` say what it does at this table, as no printed card could."""
    return marked_view(card, role_words(card, roles))


def marked_view(card: Card, words: Sequence[str]) -> Json:
    """The page chooses each badge by its English word, and a screen reader hears its own."""
    return face_view(card) | {"marks": [worded(word, ENGLISH) for word in words], "does": words}


@cache  # It has no words yet, only phrases. Every page asks for each of its cards at every move.
def face_view(card: Card) -> Json:
    return {
        "id": card,
        "rank": card.label[:-1] if card.suit else card.label,
        "suit": card.suit,
        "name": spell_name(card) if card.suit else card.label,
        "marks": [],
    }


def button(action: Action, *, is_main: bool = False) -> Json:
    """The page sends the requests back as they are, after asking the question if there is one."""
    return {
        "label": action.label,
        "send": action.requests,
        "confirm": action.question,
        "is_main": is_main,
    }


def why_not_view(move: Move, progress: Progress) -> Json:
    if move in progress.legal:
        return {}
    why = why_illegal(move, progress.table.rules, progress.position, progress.hand, progress.legal)
    return {"problem": sentence(why)}


def refusal_view(refusal: Refusal) -> Json:
    return {"code": str(refusal.code), "text": sentence(refusal)}
