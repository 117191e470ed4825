"""One position of a replay, with only what its reader may see.

The reader may look from anyone's side, so every player is named, and none is "you".
"""

from dataclasses import replace

from msgspec import structs

from eights_protocol.language import tr
from eights_protocol.messages.local_match import LocalMatch, local_table
from eights_protocol.names import shown_name
from eights_protocol.text import with_commas
from eights_terminal.replay.timeline import Place, Timeline
from eights_terminal.screen_state import ReplayPosition, ScreenState
from eights_text.card_display import CARD_ORDERS
from eights_text.line import BLANK, Line
from eights_text.match.narration import deal_of, describe_deal, end_of, hand_result
from eights_text.match.transcript import UNFINISHED_HAND, match_outcome, numbered_turns
from eights_text.player_names import PlayerNames


def screen_at(
    timeline: Timeline, place: Place, seat: int | None, before: ScreenState
) -> ScreenState:
    match, replayed = timeline.replayed_to(place)
    players = [shown_name(name) for name in replayed.names_at_end()]
    seen = LocalMatch(match, local_table(timeline.rules, players, seat))
    table = structs.replace(seen.table, seat=None)
    names, hand, record = PlayerNames.at(table), match.hand, timeline.record
    ending: list[Line] = []
    if end := end_of(hand.events):
        ending += hand_result(names, end, hand.events, before.preferences.sort)
    if place == timeline.end:
        ending += [BLANK if end else Line(UNFINISHED_HAND)]
        ending += match_outcome(names, timeline.replayer, record.forfeit, has_hands=True)
    order = CARD_ORDERS[before.preferences.sort]
    is_open = seat is None
    # Translators: A replay shows only what this player could see.
    side = tr("all cards shown") if seat is None else tr("from {name}'s side", name=names.of(seat))
    position = ReplayPosition(
        side=seat,
        heading=with_commas([_where(timeline, place), side]),
        story=(
            describe_deal(names, deal_of(hand.events)),
            *numbered_turns(replayed, timeline.rules, seat),
        ),
        ending=tuple(filter(None, ending)),
        hands=tuple(tuple(sorted(cards, key=order)) for cards in hand.held) if is_open else (),
        stock=tuple(reversed(hand.stock)) if is_open else (),
        fitting=frozenset(move.card for move in hand.legal if is_open),
    )
    return replace(before.without_game(), table=table, progress=seen.progress, replay=position)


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
