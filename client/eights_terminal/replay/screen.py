"""One position of a replay, with only what its reader may see.

The reader may look from anyone's side, so every player is named, and none is "you".
"""

from msgspec import structs

from eights_protocol.game.events import Dealt, HandOver
from eights_protocol.language import tr
from eights_protocol.messages.local_match import LocalMatch, local_table
from eights_protocol.text import with_commas
from eights_terminal.preferences import Preferences
from eights_terminal.replay.timeline import Place, Timeline
from eights_terminal.screen_state import ReplayPosition, ScreenState
from eights_text.card_display import CARD_ORDERS
from eights_text.line import BLANK, Line
from eights_text.match.narration import describe_deal, hand_result
from eights_text.match.transcript import UNFINISHED_HAND, match_outcome, numbered_turns
from eights_text.player_names import PlayerNames


def screen_at(
    timeline: Timeline,
    place: Place,
    seat: int | None,
    preferences: Preferences,
    *,
    plain: bool,
) -> ScreenState:
    match, replayed = timeline.replayed_to(place)
    seen = LocalMatch(match, local_table(timeline.rules, timeline.names(place), seat))
    table = structs.replace(seen.table, seat=None)
    names, hand, record = PlayerNames.at(table), match.hand, timeline.record
    deal = hand.events[0]
    ending: list[Line] = []
    assert isinstance(deal, Dealt)
    if end := next((event for event in hand.events if isinstance(event, HandOver)), None):
        ending += hand_result(names, end, hand.events, preferences.sort)
    if place == timeline.end:
        ending += [BLANK if end else Line(UNFINISHED_HAND)]
        ending += match_outcome(names, timeline.replayer, record.forfeit, has_hands=True)
    order = CARD_ORDERS[preferences.sort]
    is_open = seat is None
    # Translators: A replay shows only what this player could see.
    side = tr("all cards shown") if seat is None else tr("from {name}'s side", name=names.of(seat))
    position = ReplayPosition(
        side=seat,
        heading=with_commas([_where(timeline, place), side]),
        story=(describe_deal(names, deal), *numbered_turns(replayed, timeline.rules, seat)),
        ending=tuple(filter(None, ending)),
        hands=tuple(tuple(sorted(cards, key=order)) for cards in hand.held) if is_open else (),
        stock=tuple(reversed(hand.stock)) if is_open else (),
        fitting=frozenset(move.card for move in hand.legal if is_open),
    )
    return ScreenState(
        solo=True,
        plain=plain,
        table=table,
        progress=seen.progress,
        preferences=preferences,
        replay=position,
    )


def _where(timeline: Timeline, place: Place) -> str:
    moves = timeline.end_of(place.hand).move - 1
    hand, hands = place.hand, timeline.end.hand
    if place.move > moves:
        return tr("Hand {hand} of {hands}, the end", hand=hand, hands=hands)
    return tr(
        "Hand {hand} of {hands}, before move {move} of {moves}",
        hand=hand,
        hands=hands,
        move=place.move,
        moves=moves,
    )
