"""A replay that is opened from a table or the lobby, and leads back there."""

from contextlib import suppress

from eights_client.daemon_thread import in_thread
from eights_protocol.game.record.replay import Replayer
from eights_protocol.language import tr
from eights_terminal.commands.past_matches import finished_match
from eights_terminal.console.interface import Console
from eights_terminal.practice.stepping_away import practice_pace, step_away
from eights_terminal.preferences import Preferences
from eights_terminal.replay.commands import ReplayClosed, step_through
from eights_terminal.replay.timeline import Place, Timeline
from eights_terminal.replay.viewer import Viewer, WaitAbandoned
from eights_terminal.session import Detour, Session
from eights_text.line import BLANK, Line


async def watch_again(session: Session, detour: Detour) -> None:
    record, seat = await finished_match(session, detour.match)
    replayer, screen = Replayer(record), session.screen
    timeline = await in_thread(Timeline, record, replayer, replayer.hands)
    # The user had the seat at the end, and may have been given it during the match.
    hands = (
        []
        if seat is None
        else timeline.hands_of(seat, timeline.hand(timeline.end.hand).players[seat])
    )

    async def view(console: Console) -> Preferences:
        place, pace = Place(min(hands, default=1), 1), practice_pace(screen)
        viewer = Viewer(timeline, console, screen, place, seat=seat, pace=pace)
        first_line = ""
        if detour.command == "mistakes" and seat is not None and hands:
            viewer.show()
            try:
                await viewer.try_mistakes(seat)
                return viewer.screen.preferences
            except WaitAbandoned as interruption:  # It was typed at the replay's prompt.
                first_line = interruption.line
        console.tell(BLANK, Line(tr("Type {=done} to close the replay."), tone="strong"))
        with suppress(ReplayClosed):
            await step_through(viewer, first_line)
        return viewer.screen.preferences

    await step_away(session, view)
