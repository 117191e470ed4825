"""Two moves side by side, for the facts that tell them apart."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from eights_protocol.game.cards import Card, Move, Suit
from eights_protocol.game.view import View
from eights_server.bots.card_counting import CardOdds
from eights_server.bots.play_effects import longest_run, next_turn
from eights_server.bots.possible_plays import Play, every_play, roles_of

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Fact(NamedTuple):
    """Something true that favours the better move, and does not favour the worse as much."""

    weight: float  # Only to rank facts: roughly the percentage of hands that such a thing decides.
    text: str


class Option:
    """One move, and what it leads to. A move that begins a set stands for the whole set."""

    def __init__(self, view: View, move: Move) -> None:
        self.move = move
        plays = [
            play
            for play in every_play(view.legal, view.hand, roles_of(view, view.seat))
            if (play.first.unmarked, play.first.more) == (move.unmarked, move.more)
        ]
        holding_back = Play(move, view.position.last_play, ())
        self.play = max(plays, key=lambda play: longest_run(view, play), default=holding_back)
        self.cards = self.play.cards
        self.kept = self.play.kept(view.hand)
        self.plain_kept = [card for card in self.kept if not view.is_wild(card)]
        self.run = longest_run(view, self.play)  # The cards that can go before another seat moves.
        self.next_seat, self.debt = next_turn(view, self.play)
        whole_sets = [play for play in plays if len(play.cards) == len(self.cards)]
        # None for a draw or a pass, and for a set that can end on several suits.
        suits = {play.last.suit for play in whole_sets}
        self.suit: Suit | None = suits.pop() if len(suits) == 1 else None

    @property
    def label(self) -> str:
        if self.move.card is None:
            return "drawing" if self.move == "draw" else "passing"
        return self.move.card.label

    def holds(self, suit: Suit) -> int:
        """How many plain cards of that suit it leaves in hand."""
        return sum(card.suit == suit for card in self.plain_kept)


class Comparison:
    def __init__(self, view: View, names: Sequence[str], better: Move, worse: Move) -> None:
        self.view = view
        self.names = names
        self.better = Option(view, better)
        self.worse = Option(view, worse)

    @cached_property
    def odds(self) -> CardOdds:
        return CardOdds(self.view)

    @property
    def spared(self) -> list[Card]:
        """The cards that only the worse move spends."""
        return [card for card in self.worse.cards if card not in self.better.cards]

    def with_count(self, seat: int) -> str:
        """As in "Ada, who has two cards"."""
        return f"{self.names[seat]}, who has {counted(self.view.counts[seat], 'card')}"


def in_words(number: int) -> str:
    return _SMALL_NUMBERS[number] if number < len(_SMALL_NUMBERS) else str(number)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(0, "club"), counted(1, "club"), counted(12, "card")
    ('no clubs', 'one club', '12 cards')
    """
    return f"{in_words(number)} {noun}{'' if number == 1 else 's'}"
