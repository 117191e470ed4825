"""A view as plain JSON, with every fact worked out, and the messages that carry it to host.mjs."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from operator import or_
from typing import Any

from msgspec import Struct

from eights_protocol.bot_interface import Result
from eights_protocol.game.cards import Card, CardSet, cached_set, cards_in
from eights_protocol.game.events import Dealt, Event
from eights_protocol.game.hidden_cards.deduction import RECALL, RunningDeduction, deduce
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.card_roles import CACHED_ANSWERS
from eights_protocol.game.view import View
from eights_protocol.messages.progress import Progress, advance
from eights_protocol.messages.replies import TableInfo, Update

_PLAIN_FACTS = (
    *("hand", "legal", "top", "suit", "debt", "pile", "counts", "stock", "unseen"),
    *("seat", "next_seat", "partner", "opponents", "direction", "seats_in"),
    *("turn_kind", "levels", "set_so_far", "drawn_this_turn", "position", "scores"),
)


class NewRules(Struct, frozen=True, tag="rules"):
    rules: dict[str, Any]


class News(Struct, frozen=True, tag="news"):
    """An update. The host adds the rules and the history to `facts`, which makes a view."""

    events: tuple[Event, ...]
    facts: dict[str, Any] | None  # None if nothing is to be called.
    result: dict[str, Any] | None


class ViewFeed:
    """Turns one seat's messages into the host's, so it knows no more than that seat."""

    def __init__(self) -> None:
        self.asked: deque[View] = deque()  # The views for which a move is still to come.
        self._table: TableInfo | None = None
        self._progress: Progress | None = None
        self._deduction = RunningDeduction()

    def translate(self, messages: Iterable[Struct], *, hears_events: bool) -> Iterator[Struct]:
        for message in messages:
            if isinstance(message, TableInfo):
                if self._table is None or message.match != self._table.match:
                    self._progress = None
                self._table = message
                yield NewRules(_rules_as_json(message.rules))
            elif isinstance(message, Update):
                yield self._news(message, hears_events)
            else:
                yield message

    def _news(self, update: Update, hears_events: bool) -> News:
        assert self._table
        self._progress = progress = advance(self._progress, self._table, update)
        if progress.events and isinstance(progress.events[0], Dealt):
            self._deduction = RunningDeduction()
        view = progress.view if progress.legal or hears_events else None
        if view and view.legal:
            self.asked.append(view)
        result = Result.of(progress) if progress.events else None
        return News(
            progress.events,
            _facts(view, self._deduction) if view else None,
            {"won": result.won, **vars(result)} if result else None,
        )


def view_as_json(view: View) -> dict[str, Any]:
    facts = _facts(view, RunningDeduction())
    return {**facts, "rules": _rules_as_json(view.rules), "history": view.history}


def _facts(view: View, deduction: RunningDeduction) -> dict[str, Any]:
    """It goes round `view.possible`, which would read the whole history again for each move."""
    know = deduction.after if len(view.history) <= RECALL else deduce  # A view forgets the rest.
    knowledge = know(view.rules, view.history, view.counts)
    possible = knowledge.possible(view.seat, view.hand, view.unseen)
    seats, deck = range(len(view.counts)), cached_set(view.rules.roles().cards)
    return {
        **{name: getattr(view, name) for name in _PLAIN_FACTS},
        "lacks": [_names(deck & ~reduce(or_, cards, 0)) for cards in possible],
        "possible": [list(map(_names, cards)) for cards in possible],
        "wild_cards": [_listed(view.wild_cards(seat)) for seat in seats],
        "cannot_finish_on": [_listed(view.roles(seat).barred_last) for seat in seats],
        "playable": {
            str(move): [_listed(view.playable(move, seat)) for seat in seats]
            for move in view.legal
            if move.card
        },
    }


def _rules_as_json(rules: Rules) -> dict[str, Any]:
    effects = rules.roles().effects
    return {
        **rules.as_options(),
        "points": {str(card): points for card, points in rules.points.items()},
        "effects": {str(card): effects[card]._asdict() for card in sorted(effects)},
        "lowest_wins": rules.lowest_wins,
    }


def _listed(cards: frozenset[Card]) -> list[str]:
    """In deck order, since a set's own order differs from run to run."""
    return _names(cached_set(cards))


@lru_cache(CACHED_ANSWERS)
def _names(cards: CardSet) -> list[str]:
    return list(map(str, cards_in(cards)))
