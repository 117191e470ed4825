"""Shows a view as text or as a picture. Stable-Baselines3 always asks for the picture."""

import numpy as np
from numpy.typing import NDArray

from eights_protocol.errors import GameError
from eights_protocol.game.cards import RANKS, SUITS
from eights_protocol.game.view import View

RENDER_MODES = ["ansi", "human", "rgb_array"]

_CARD_HEIGHT, _CARD_WIDTH, _MARGIN = 48, 32, 2  # Pixels.
_GREEN, _BLUE, _GREY = (20, 90, 50), (40, 70, 150), (120, 120, 120)
_WHITE, _YELLOW = (255, 255, 255), (250, 200, 40)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise GameError(f"render_mode is None or one of {RENDER_MODES}, not {mode!r}")
    return mode


def render(view: View, mode: str | None) -> str | NDArray[np.uint8] | None:
    if mode == "rgb_array":
        return _chart(view)
    if mode == "human":
        print(view)
    return str(view) if mode == "ansi" else None


def _chart(view: View) -> NDArray[np.uint8]:
    """A row for each suit and a column for each rank, and then one for the joker."""
    cells = np.full((len(SUITS), _CARD_HEIGHT, len(RANKS) + 1, _CARD_WIDTH, 3), _GREEN, np.uint8)
    inner = slice(_MARGIN, -_MARGIN)
    places = (view.pile, _GREY), (view.unseen, _BLUE), (view.hand, _WHITE), ([view.top], _YELLOW)
    for cards, colour in places:
        for card in cards:
            row, column = (SUITS.index(card.suit), RANKS.index(card.rank)) if card.suit else (0, -1)
            cells[row, inner, column, inner] = colour
    return cells.reshape(len(SUITS) * _CARD_HEIGHT, -1, 3)
