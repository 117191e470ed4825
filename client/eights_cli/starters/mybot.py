"""A Crazy Eights bot. It plays its longest suit, and saves its wild cards."""

from eights_client import Move, View


def choose(view: View) -> Move:
    """Return one of view.legal. Try print(view), and view.pile, view.unseen and view.lacks."""
    suits = [card.suit for card in view.hand]

    def merit(move: Move) -> int:
        if move.card is None:  # Draw or pass.
            return -100
        return suits.count(move.suit) - 10 * move.wild

    return max(view.legal, key=merit)
