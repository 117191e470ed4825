"""What a session needs from a screen and a keyboard."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from eights_client.terminal.scene import Scene
from eights_protocol.errors import EightsError

# Decoration only: whatever a tone stresses is also said in words.
Tone = Literal["normal", "strong", "problem", "chat", "notice"]


class Line(NamedTuple):
    text: str
    tone: Tone = "normal"


BLANK = Line("")


@dataclass(frozen=True)
class Entry:
    """A typed line, with what was on the screen at its first key and at its Enter."""

    text: str
    begun: Scene
    ended: Scene


class Quit(Exception):
    """The user is done."""


class Objection(EightsError):
    """Why a line was not carried out, or the question that it raises."""


class Console(Protocol):
    is_live: bool  # It keeps a picture of the scene in view, so the scene need not be told.

    async def run(self) -> None:
        """Hold the terminal until cancelled. Raises Quit on Ctrl-C."""

    async def read(self) -> Entry | None:
        """The next line, or None at the end of input."""

    def show(self, scene: Scene) -> None: ...

    def tell(self, *lines: Line) -> None: ...

    def tell_scores(self, scene: Scene) -> None: ...

    def tell_columns(self, rows: list[tuple[str, str]]) -> None:
        """Terms, each with its explanation."""

    def ring(self) -> None: ...
