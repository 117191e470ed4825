"""The house bots and the coach, which the command hands in: the library cannot import them."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, Protocol

from eights_protocol.game.cards import Move
from eights_protocol.game.record import Record
from eights_protocol.game.view import View
from eights_protocol.messages.replies import Review


class Judgement(Protocol):
    @property
    def loss(self) -> float: ...

    @property
    def verdict(self) -> str | None: ...


class House(NamedTuple):
    """Each can take long enough to stall the prompt, and so is called in a thread."""

    choose: Callable[[str, View, Random], Move]  # A level's move.
    advise: Callable[[View, Sequence[str], Random], tuple[Move, str]]  # Given the names.
    review: Callable[[Record, int, int], Review]  # Of a hand's number and a seat.
    judge: Callable[[View, Move], Judgement]
