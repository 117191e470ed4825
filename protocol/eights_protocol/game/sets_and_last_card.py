"""How sets, the last-card call and a plain finish change the plays of the cards that fit."""

from collections.abc import Sequence

from eights_protocol.game.card_roles import CardRoles, cards_that_continue_a_set
from eights_protocol.game.cards import Card, Move
from eights_protocol.game.rules import Rules


def needs_more_than_fitting(rules: Rules, players: int) -> bool:
    """Whether `legal_plays` can ever differ from the moves that it is given."""
    return bool(
        rules.sets or rules.last_card_call or rules.plain_finish or rules.has_twins(players)
    )


def legal_plays(
    moves: Sequence[Move], rules: Rules, roles: CardRoles, held: Sequence[Card]
) -> tuple[Move, ...]:
    """The legal forms of `moves`, which play cards of `held` that fit.

    A marked move comes first, so a bot that takes the first move plays its sets and calls.
    """
    if len(held) == 1 and held[0] in roles.barred_last:
        return ()
    must_call = rules.last_card_call and len(held) == 2
    marked = []
    for move in dict.fromkeys(moves):
        if rules.sets and _can_be_followed(move, roles, held):
            marked.append(Move(move + "+"))
        if must_call:
            marked.append(Move(move + "!"))
        marked.append(move)
    return tuple(marked)


def _can_be_followed(move: Move, roles: CardRoles, held: Sequence[Card]) -> bool:
    if move.wild or not move.card:
        return False
    rest = list(held)
    rest.remove(move.card)
    if len(rest) == 1 and rest[0] in roles.barred_last:
        return False
    return not cards_that_continue_a_set(roles, move.card.rank).isdisjoint(rest)
