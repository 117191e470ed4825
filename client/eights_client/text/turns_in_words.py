"""The one wording of a deal and of each turn, for a live table and for a replay alike."""

from collections.abc import Iterator, Sequence

from eights_client.text.card_display import card_row, suit_symbol
from eights_client.text.english import direction_word, listed_line
from eights_client.text.line import Line
from eights_client.text.player_names import PlayerNames
from eights_protocol.game.cards import WILD_RANK, Card
from eights_protocol.game.events import (
    Dealt,
    Drew,
    Event,
    MissedCall,
    Passed,
    Played,
    Reshuffled,
    Reversed,
    Skipped,
    WentDown,
)


def describe_deal(names: PlayerNames, deal: Dealt) -> Line:
    deals = names.does([deal.dealer], "deal")
    return Line(f"Hand {deal.hand}: {deals}, starter ", deal.starter, tone="strong")


def cards_left_after(events: Sequence[Event], counts: Sequence[int]) -> list[tuple[int, ...]]:
    """How many cards each seat held after each event, worked back from the last `counts`."""
    held, after_each = list(counts), []
    for event in reversed(events):
        after_each.append(tuple(held))
        if isinstance(event, Played):
            held[event.seat] += 1
        elif isinstance(event, Drew | MissedCall | WentDown):
            held[event.seat] -= event.count
    return after_each[::-1]


class TurnNarrator:
    """Holds draws back until the turn ends, to tell it in one line: "North draws 2, plays 4♥"."""

    def __init__(self) -> None:
        self.drawer: int | None = None  # Whose draws are held back.
        self._draws = 0
        self._drawn: list[Card] = []

    def tell(
        self, names: PlayerNames, event: Event, cards_left: Sequence[int], drawn: Sequence[Card]
    ) -> Iterator[Line]:
        """`drawn` are the cards that a Drew took, if the reader may see them."""
        match event:
            case Drew(owed=0):
                self.drawer = event.seat
                self._draws += event.count
                self._drawn += drawn
            case Drew():
                yield _debt_paid(names, event, drawn)
            case Played():
                yield self._play(names, event, cards_left[event.seat])
            case Passed():
                yield self._turn(names, event.seat, "pass")
            case Reshuffled():
                yield Line(f"The pile is shuffled into a new stock of {event.count}")
            case Skipped():
                yield Line(f"{names.does([event.seat], 'are')} skipped")
            case Reversed():
                yield Line(f"Play turns round and goes {direction_word(event.direction)}")

    def tell_draws(self, names: PlayerNames) -> list[Line]:
        """The draws that are held back, as a line of their own."""
        if self.drawer is None:
            return []
        are_known = len(self._drawn) == self._draws
        what = listed_line(self._drawn) if are_known else str(self._draws)
        line = Line(f"{names.does([self.drawer], 'draw')} ", what or "nothing")
        self.drawer, self._draws, self._drawn = None, 0, []
        return [line]

    def _play(self, names: PlayerNames, event: Played, cards_left: int) -> Line:
        line = Line(self._turn(names, event.seat, "play"), " ", event.card)
        if event.card.rank == WILD_RANK and cards_left:
            line = Line(line, f" and {names.verb([event.seat], 'name')} ", suit_symbol(event.suit))
        return Line(line, " (last card!)", tone="strong") if cards_left == 1 else line

    def _turn(self, names: PlayerNames, seat: int, verb: str) -> Line:
        if draws := self.tell_draws(names):
            return Line(*draws, f", {names.verb([seat], verb)}")
        return Line(names.does([seat], verb))


def _debt_paid(names: PlayerNames, event: Drew, drawn: Sequence[Card]) -> Line:
    short = f"{event.count} of " if event.count < event.owed else ""
    text = f"{names.does([event.seat], 'draw')} {short}the {event.owed} owed"
    return Line(text, ": ", card_row(drawn)) if drawn else Line(text)
