"""Why a move is illegal, in a player's words. It uses only what that player can see."""

from collections.abc import Sequence

from eights_protocol.game.cards import DRAW, SUIT_NAMES, WILD_RANK, Card, Move, rank_name
from eights_protocol.game.position import Position
from eights_protocol.game.rules import Rules


def why_illegal(
    move: Move, rules: Rules, position: Position, held: Sequence[Card], legal: Sequence[Move]
) -> str:
    """The reason that `move`, which is not in `legal`, is refused."""
    if position.turn is None:
        return "the hand is over"
    if not legal:
        return "it is not your turn"
    if move.card and move.card not in held:
        return f"you don't hold {move.card.label}"
    if position.debt:
        return f"you owe {position.debt} cards: play a 2 or draw them"
    if move.card:
        suit = SUIT_NAMES[position.suit]
        if position.top.rank == WILD_RANK:
            return f"{move.card.label} is not a {suit}, the suit that the eight named"
        return f"{move.card.label} is neither a {suit} nor {rank_name(position.top.rank)}"

    playable = next((option.card for option in legal if option.card), None)
    if move is not DRAW:
        if playable:
            return f"you can't pass while you can play {playable.label}"
        return "you can't pass while you can still draw"
    if playable and not rules.free_draw:
        return f"you can't draw while you can play {playable.label}"
    if position.stock and rules.draw_limit:
        return f"you have drawn your limit of {rules.draw_limit} for this turn"
    return "there is no card left that you may draw"
