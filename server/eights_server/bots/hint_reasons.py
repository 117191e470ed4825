"""Puts a reason to a move, for hints.

A network has no reasons of its own, so this gives the weightiest fact in the move's favour. Each
is checked against the view before it is said.
"""

from eights_protocol.game.cards import SUIT_PLURALS, SUITS, Card, Move
from eights_protocol.game.view import View
from eights_server.bots.card_counting import CardOdds, answers, cards_to_go
from eights_server.bots.play_effects import next_turn, plays_that_go_out
from eights_server.bots.possible_plays import Play, can_still_finish, every_play, roles_of
from eights_server.bots.simple_levels import ABOUT_TO_GO_OUT

PROVED_WIN = "with the stock gone every card can be counted, and this wins against any defence"
BREAKS_THE_CIRCLE = "the same few cards keep coming round, so it is a move picked by chance"
SAVES_A_WILD_CARD = "it saves your wild card for later"
KEEPS_A_PLAIN_CARD = "it keeps a plain card for you to go out on"
PROBABLY = 0.6


def reason_for(view: View, move: Move) -> str:
    plays = every_play(view.legal, view.hand, roles_of(view, view.seat))
    if not plays:
        return _why_nothing_is_playable(view)
    if move.card is None:
        return _why_hold_back(view, plays)
    if len(view.hand) == 1:
        return "it is your last card"
    own_plays = [play for play in plays if play.first.unmarked == move.unmarked]
    own_plays = [play for play in own_plays if play.first.more == move.more]
    if plays_that_go_out(view, own_plays):
        return "you can then shed every card before anyone else moves"
    if move.more:
        return "it lets you shed another card of that rank in the same turn"
    [play] = own_plays
    if all(other.first.card == move.card for other in plays) and not move.wild:
        return "it is the only card that you can play"
    return (
        _effect_on_turns(view, play)
        or _effect_on_next(view, play)
        or _effect_on_hand(view, play, plays)
        or "it rates best of your choices"
    )


def _why_nothing_is_playable(view: View) -> str:
    fitting = view.rules.playable(
        view.position.last_play, view.position.level(view.seat), owing=view.debt > 0
    )
    if fitting.isdisjoint(view.hand):
        return "you have no card to pass the debt on" if view.debt else "you have nothing to play"
    if len(view.hand) == 1:
        return "you cannot go out on a card that is wild or has an effect"
    return "after drawing you may play only the card that you drew, and it does not fit"


def _why_hold_back(view: View, plays: list[Play]) -> str:
    if all(play.last.wild for play in plays):
        return SAVES_A_WILD_CARD
    if not any(_keeps_a_finisher(view, play) for play in plays) and _can_finish(view):
        return KEEPS_A_PLAIN_CARD
    return "the cards that you could play look more useful later"


def _effect_on_turns(view: View, play: Play) -> str | None:
    seat, debt = next_turn(view, play)
    if debt:
        draw = f"draw {debt} card{'s' if debt > 1 else ''}"
        if view.rules.stacking == "off":
            return f"the next player must {draw}"
        return f"the next player must {draw} or pass the debt on"
    if seat == view.seat:
        return "it gives you another turn"
    if seat != view.next_seat:
        effect = view.rules.effect(play.cards[-1])
        if effect and not view.position.in_set:
            return (
                "it skips the next player" if effect.kind == "skip" else "it turns the play round"
            )
        return "it keeps the turn from the next player"
    return None


def _effect_on_next(view: View, play: Play) -> str | None:
    seat = view.next_seat
    if seat == view.partner:
        return None
    if view.playable(play.last, seat) <= view.lacks[seat]:
        return "the next player holds nothing that can follow it"
    if CardOdds(view).chance_of_none(seat, answers(view, seat, play.last)) >= PROBABLY:
        return "the next player probably cannot follow it"
    return None


def _effect_on_hand(view: View, play: Play, plays: list[Play]) -> str | None:
    if _keeps_a_finisher(view, play) and not all(_keeps_a_finisher(view, p) for p in plays):
        return KEEPS_A_PLAIN_CARD
    points = _points_shed(view, play.cards)
    costs = [_points_shed(view, other.cards) for other in plays]
    is_costliest = points == max(costs) > min(costs)
    sheds = f"it sheds {points} point{'s' if points > 1 else ''}"
    if is_costliest and min(cards_to_go(view, seat) for seat in view.opponents) <= ABOUT_TO_GO_OUT:
        return f"{sheds} while an opponent is close to going out"

    suit = play.last.suit
    assert suit
    suits = [card.suit for card in play.kept(view.hand) if not view.is_wild(card)]
    if suits and suits.count(suit) == max(map(suits.count, SUITS)):
        return f"it leaves the play in {SUIT_PLURALS[suit]}, and you have no longer suit"
    if not play.last.wild and any(other.last.wild for other in plays):
        return SAVES_A_WILD_CARD
    if is_costliest:
        return f"{sheds}, the most that you can"
    if suit in suits:
        return f"you can still follow {SUIT_PLURALS[suit]} afterwards"
    return None


def _points_shed(view: View, cards: tuple[Card, ...]) -> int:
    """In Countdown the cards left in a hand count for nothing."""
    return 0 if view.rules.has_levels else sum(view.rules.points[card] for card in cards)


def _can_finish(view: View) -> bool:
    return any(map(view.can_finish_on, view.hand))


def _keeps_a_finisher(view: View, play: Play) -> bool:
    return can_still_finish(play.kept(view.hand), roles_of(view, view.seat))
