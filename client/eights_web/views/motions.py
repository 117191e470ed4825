"""What an update shows and sounds on the felt: cards that fly, and signs at the seats."""

from collections.abc import Iterator

from eights_protocol.game.events import (
    Cancelled,
    Dealt,
    Drew,
    Event,
    MissedCall,
    Passed,
    Played,
    PlaysAgain,
    Reversed,
    Skipped,
    TookCards,
    WentDown,
    WentOut,
)
from eights_protocol.language import tr
from eights_protocol.messages.progress import Progress
from eights_text.match.position import is_on_last_card
from eights_text.sentences import finishing_place
from eights_web.views.parts import Json, face_view


def motions(progress: Progress) -> Iterator[Json]:
    position, player = progress.position, None  # Whose card was last put down.
    for event in progress.events:
        if isinstance(event, Dealt):
            player = event.dealer
            yield {"kind": "deal"}
        elif isinstance(event, Played):
            player = event.seat
            yield {"kind": "play", "seat": event.seat, "card": face_view(event.card)}
        elif isinstance(event, TookCards):
            yield {"kind": "draw", "seat": event.seat, "count": event.count}
        if sign := _sign_of(event, player):
            yield sign
    if player is None or position.turn is None or position.in_set:
        return
    if is_on_last_card(position, player):
        yield _sign("last", player, "", tr("Last card!"))
    if position.debt:
        # Translators: Signs pop up at a seat, and are very short. This player must pick cards up.
        owed = tr("{count} to draw!", "{count} to draw!", count=position.debt)
        yield _sign("debt", position.turn, "pickup", owed)


def _sign_of(event: Event, player: int | None) -> Json | None:
    match event:
        case Drew() if event.owed:
            # Translators: This player has picked up the cards that they owed.
            return _sign(
                "paid", event.seat, f"+{event.count}", tr("Drawn", context="sign at a seat")
            )
        case Cancelled():
            # Translators: This player has cancelled a pickup.
            return _sign("cancel", event.seat, "cancel", tr("Cancelled!", context="sign at a seat"))
        case Skipped() | Passed(skipped=True):
            return _sign("skip", event.seat, "skip", tr("Skipped", context="sign at a seat"))
        case Reversed() if player is not None:
            return _sign("reverse", player, "reverse", tr("Reverse!", context="sign at a seat"))
        case PlaysAgain():
            # Translators: This player has another turn.
            return _sign("again", event.seat, "again", tr("Again!", context="sign at a seat"))
        case MissedCall():
            # Translators: This player forgot to call "last card".
            return _sign(
                "penalty", event.seat, f"+{event.count}", tr("No call!", context="sign at a seat")
            )
        case WentDown():
            return _sign("out", event.seat, "", tr("Level {number}!", number=event.level))
        case WentOut():
            # Translators: {place} is "2nd place".
            return _sign("out", event.seat, "", tr("{place}!", place=finishing_place(event.place)))
    return None


def _sign(kind: str, seat: int, mark: str, text: str) -> Json:
    return {"kind": kind, "seat": seat, "mark": mark, "text": text}
