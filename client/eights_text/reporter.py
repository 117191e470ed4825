"""What to tell someone at a table as each piece of news arrives."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from eights_protocol.game.cards import PASS
from eights_protocol.game.events import (
    Dealt,
    HandOver,
    MatchOver,
    Passed,
    TookCards,
)
from eights_protocol.language import tr
from eights_protocol.messages.progress import Progress, is_same_table
from eights_protocol.messages.replies import Chat, Error, Left, Notice, TableInfo
from eights_text.line import BLANK, Line
from eights_text.match.narration import (
    TurnNarrator,
    cards_left_after,
    describe_deal,
    hand_result,
    match_heading,
)
from eights_text.match.scores import finished_hands, has_ended, outcome
from eights_text.player_names import PlayerNames
from eights_text.sentences import sentence
from eights_text.table.description import describe_arrival, describe_changes, describe_chat


class Narration(NamedTuple):
    """One update, in the order of telling. A line is blank if there is nothing to tell."""

    heading: Line  # Of a match that is new to the reader.
    missed: Line  # The hands whose end the reader did not see.
    turns: list[Line]
    outcome: Line  # Of the match. Tonight's tally follows it.
    must_pass: bool  # Only a pass is possible, so the front end sends it unasked.


class Reporter:
    """Follows one client's news, and keeps the table and the match as last told."""

    def __init__(self, *, as_typed: bool = True) -> None:
        self._as_typed = as_typed  # The reader types options, so changes name them.
        self.table: TableInfo | None = None
        self.progress: Progress | None = None
        # The end of a match that the table has cleared away, until the next one begins.
        self.cleared: Progress | None = None
        self._turns = TurnNarrator()
        self._is_resumed = False  # The next update repeats the one from before a pause.

    def take_table(self, table: TableInfo) -> list[Line]:
        before = self.table if is_same_table(self.table, table) else None
        self.table = table
        if before is None or before.match != table.match:
            self.progress = self.cleared = None
        elif table.state == "waiting" and self.progress:
            if has_ended(self.progress):
                self.cleared = structs.replace(self.progress, table=before)
            self.progress = None
        if before is None:
            return [describe_arrival(table)]
        self._is_resumed |= before.paused and not table.paused
        return list(describe_changes(before, table, as_typed=self._as_typed))

    def take_progress(
        self, progress: Progress, order: str, *, keeps_drawing: bool = False
    ) -> Narration:
        """The reader's own draws are told at once, unless `keeps_drawing`."""
        before, self.progress = self.progress, progress
        table = self.table or progress.table
        names = PlayerNames.at(table)
        if before is None:
            self._turns = TurnNarrator()
        # A pass that the server could not store comes back unmoved, and is not sent in a loop.
        is_new = before is None or before.seq != progress.seq or self._is_resumed
        self._is_resumed = False
        had_to_pass = before is not None and before.legal == (PASS,)
        turns = list(self._tell_events(names, progress, order, had_to_pass=had_to_pass))
        if table.seat is not None and self._turns.drawer == table.seat and not keeps_drawing:
            turns += self._turns.tell_held_back(names)
        return Narration(
            heading=BLANK if before else match_heading(names, as_typed=self._as_typed),
            missed=_missed_hands(before, progress),
            turns=turns,
            outcome=outcome(names, progress) if progress.events else BLANK,
            must_pass=is_new and progress.legal == (PASS,) and not table.paused,
        )

    def forget_turn(self) -> None:
        """The turn that was under way has been taken back."""
        self._turns = TurnNarrator()

    def take_message(self, message: Chat | Notice | Error | Left) -> Line:
        match message:
            case Chat():
                return describe_chat(self.table, message)
            case Notice():
                return Line(message.text, tone="notice")
            case Error():
                return Line(sentence(message.message), tone="problem")
            case Left():
                self.table = self.progress = self.cleared = None
                return Line(sentence(message.message), tone="notice")

    def _tell_events(
        self, names: PlayerNames, progress: Progress, order: str, *, had_to_pass: bool
    ) -> Iterator[Line]:
        """Everything up to a hand's result. The score sheet and the outcome follow that."""
        events, own_seat = progress.events, names.own_seat
        seen = progress.table.seat  # A replay shows one seat's cards, but calls nobody "you".
        # An update that catches up on a hand does not say which cards each draw took.
        draws = (event for event in events if isinstance(event, TookCards))
        own_draws = sum(draw.count for draw in draws if draw.seat == seen)
        own_cards = iter(progress.drawn if len(progress.drawn) == own_draws else ())
        counts = cards_left_after(events, progress.position.counts)
        for event, cards_left in zip(events, counts, strict=True):
            match event:
                case Dealt():
                    self._turns = TurnNarrator()
                    yield from (BLANK, describe_deal(names, event))
                    yield from self._turns.tell(names, event, cards_left, ())
                case HandOver():
                    yield from (*self._turns.tell_held_back(names), BLANK)
                    yield from hand_result(names, event, progress.history, order)
                case MatchOver():
                    yield from self._turns.tell_held_back(names)
                case Passed(skipped=True) if event.seat == own_seat and had_to_pass:
                    yield Line(tr("You have no card to answer with, so you are skipped"))
                case Passed() if event.seat == own_seat and had_to_pass:
                    yield from self._turns.tell_held_back(names)
                    yield Line(tr("You have nothing to play and may draw no more, so you pass"))
                case _ if isinstance(event, TookCards) and event.seat == seen:
                    drawn = list(islice(own_cards, event.count))
                    yield from self._turns.tell(names, event, cards_left, drawn)
                case _:
                    yield from self._turns.tell(names, event, cards_left, ())


def _missed_hands(before: Progress | None, progress: Progress) -> Line:
    """For someone who arrives or returns in a later hand than they last saw."""
    if (missed := progress.hand_number - 1 - finished_hands(before)) <= 0:
        return BLANK
    text = tr(
        "You missed the end of {count} hand.", "You missed the end of {count} hands.", count=missed
    )
    return Line(text, tone="notice")
