"""The guided hand in the terminal."""

from eights_protocol.game.cards import Move
from eights_protocol.game.match import Match
from eights_protocol.language import join, tr
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import Hint
from eights_terminal import instructions
from eights_terminal.local_game import LocalGame
from eights_terminal.parsing.cards import as_typed
from eights_terminal.practice.local_session import play_locally
from eights_terminal.practice.stepping_away import practice_pace, step_away, welcome_back
from eights_terminal.screen_state import Practice, ScreenState
from eights_terminal.session import Session
from eights_text.guide import CLOSING, GOAL, GuidedHand, Lesson, lesson_for
from eights_text.line import Line


class GuideGame(LocalGame):
    def __init__(self, learner: str, pace: float, way_on: str) -> None:
        """`way_on` is the sentence that says what Enter does after the hand."""
        self._hand = GuidedHand(learner)
        self._way_on = way_on
        self._moves: list[Move] = []  # The learner's.
        super().__init__(self._hand, pace)

    def introduction(self) -> list[Line]:
        heading = Line(tr("A guided hand, which counts for nothing. Type {=done} to leave it."))
        return [heading, Line(GOAL, tone="strong")]

    def practice(self) -> Practice:
        # Translators: A tip in the toolbar, where "it" is the guided hand.
        shown = Practice("guide", tr("guided hand", context="state"), tip=tr("{=done} leaves it"))
        if (lesson := lesson_for(self.progress)) is None:
            return shown
        shown = shown._replace(lesson=lesson.text)
        if lesson.move is None:
            return shown._replace(on_enter=join(" ", [CLOSING, self._way_on]))
        return shown._replace(how_to_type=_how_to_type(lesson))

    async def move(self, move: Move, seq: int) -> None:
        self._tell(self._hand.play(move))
        self._moves.append(move)

    async def hint(self) -> Hint:
        lesson = lesson_for(self.progress)
        assert lesson and lesson.move, "a hint is asked for only on the user's turn"
        if lesson.move.card is None:
            why = tr("nothing fits", context="reason for a hint")
        elif lesson.move.wild:
            why = tr("it is wild", context="reason for a hint")
        else:
            why = tr("it fits the pile", context="reason for a hint")
        return Hint(self.progress.seq, lesson.move, why)

    def _take_back(self) -> Match | None:
        if not self._moves:
            return None
        self._moves.pop()
        again = GuidedHand("")
        for move in self._moves:
            again.play(move)
            while again.is_opponents_turn:
                again.play_opponent()
        return again.match

    async def _play_opponent(self) -> Progress:
        return self._hand.play_opponent()


def _how_to_type(lesson: Lesson) -> str:
    if lesson.move is None or lesson.move.card is None:
        return tr("Press Enter to draw.")
    if lesson.is_exercise:
        return tr("Type the card, or its number.")
    return tr("Type {card}, or its number, and press Enter.", card=as_typed(lesson.move.card))


async def take_guide(session: Session) -> None:
    if session.screen.solo:
        await session.catch_up()  # The command may have been typed before the first deal.
    session.note_guide_offered()
    screen = session.screen
    has_match = screen.solo and screen.is_playing
    way_on = tr("Press Enter to play.") if has_match else tr("Press Enter to go back.")
    game = GuideGame(session.client.name, practice_pace(screen), way_on)
    await step_away(session, lambda console: play_locally(game, console, screen), _welcome_back)


def _welcome_back(screen: ScreenState, width: int | None) -> list[Line]:
    if screen.is_dealt_in_with_others:
        text = tr(
            "You are dealt in, so the guide ends here. Type {=guide} after the match to see it all."
        )
        return [Line(text, tone="strong")]
    # The guide has just taught the plain game.
    rules = instructions.house_rules(screen.rules, width) if screen.table else []
    if screen.solo and screen.is_playing:
        text = tr("This is your own match. Type {=hint} whenever you are unsure.")
        return [Line(text, tone="strong"), *rules]
    return [*welcome_back(screen, width), *rules]
