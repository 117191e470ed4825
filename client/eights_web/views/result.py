"""The end of a hand or of a match: who won, the cards that were left, and the podium."""

from collections.abc import Sequence

from eights_protocol.game.events import HandOver, Played
from eights_protocol.language import tr
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import ScoreHistory, TableInfo
from eights_text.card_display import CARD_ORDERS
from eights_text.line import Line
from eights_text.match.narration import (
    do_counts_matter,
    end_of,
    hand_headline,
    places_taken,
    what_hand_settled,
)
from eights_text.match.scores import finished_hands, gains_column, has_ended, outcome
from eights_text.sentences import in_a_row
from eights_text.table.actions import Action
from eights_text.table.waiting import last_hand_note, waiting_for
from eights_web.views.parts import Json, button, face_view, line_view, lines_view
from eights_web.views.scores import RankedSheet, score_in_words

PODIUM_PLACES = 3


def score_parts(
    table: TableInfo,
    progress: Progress,
    history: ScoreHistory | None,
    order: str,
    actions: Sequence[Action] = (),
    forfeit: Line | None = None,
) -> Json:
    """The page's `scores`, and its `result`, which is None while a hand is being played."""
    sheet = RankedSheet(table, progress, history)
    end = end_of(progress.history)
    if not (end or has_ended(progress)):
        return {"scores": sheet.view(), "result": None}
    names, told = sheet.names, progress.history
    if forfeit:  # The score does not say who won.
        sheet.winners, sheet.places = (), [1] * len(sheet.sides)
    lines = [forfeit or outcome(names, progress)] if has_ended(progress) else []
    if end:
        lines += [hand_headline(names, end, told), *places_taken(names, end)]
        lines += what_hand_settled(names, end, told)
    buttons = [button(action, is_main=True) for action in actions if action.name == "go on"]
    waiting = "" if buttons and not table.paused else waiting_for(table, None)
    result = {
        "headline": line_view(lines[0]),
        "lines": lines_view([*lines[1:], *(Line(note, ".") for note in table.result_notes)]),
        "card": _winning_card(progress, end) if end else None,
        "grid": _hand_grid(sheet, end, order) if end else sheet.view() | {"title": ""},
        "games": sheet.view() | {"title": ""} if end and table.rules.has_columns else None,
        "podium": _podium(sheet) if sheet.winners else [],
        "chart": sheet.chart(history) if sheet.winners and history else None,
        "status": in_a_row(last_hand_note(table, None), waiting),
        "buttons": buttons,
        "can_review": table.seat is not None and end is not None,
        "match": table.match if has_ended(progress) and finished_hands(progress) else None,
    }
    return {"scores": sheet.view(), "result": result}


def _winning_card(progress: Progress, end: HandOver) -> Json | None:
    """Where the others play on for places, it is no longer on top of the pile."""
    went_out = [seat for seat in end.winners if not end.hands[seat]]
    plays = (event for event in reversed(progress.history) if isinstance(event, Played))
    return next((face_view(play.card) for play in plays if play.seat in went_out), None)


def _hand_grid(sheet: RankedSheet, end: HandOver, order: str) -> Json:
    rules = sheet.names.rules
    people = [
        person
        | {
            "cards": [face_view(card) for card in sorted(cards, key=CARD_ORDERS[order])],
            "worth": str(count) if cards and do_counts_matter(rules, end) else "",
        }
        for person, cards, count in zip(sheet.people, end.hands, end.counts, strict=True)
    ]
    columns = sheet.grid.columns
    gains = gains_column([end.points[side[0]] for side in sheet.sides])
    if rules.has_columns:  # Its games have a grid of their own, with the notes.
        return sheet.grid_of((gains, columns[-1]), people)
    rest = (column for column in columns if column != gains)
    return sheet.grid_of((gains, *rest), people) | {"notes": sheet.notes()}


def _podium(sheet: RankedSheet) -> list[Json]:
    """Sides that are level share a step."""
    rules, scores = sheet.names.rules, sheet.progress.scores
    steps: dict[int, list[int]] = {}
    for side, place in zip(sheet.sides, sheet.places, strict=True):
        if place <= PODIUM_PLACES:
            steps.setdefault(place, []).extend(side)

    def score(seat: int) -> str:
        if rules.has_columns and rules.match_winner == "games":
            # Translators: How many Hollywood games a player has won.
            return tr("{count} game", "{count} games", count=scores.games_won[seat])
        return score_in_words(rules, scores.totals[seat])

    return [
        {"place": place, "people": [sheet.people[seat] for seat in seats], "score": score(seats[0])}
        for place, seats in steps.items()
    ]
