"""One mistake, posed again. The coach judges each try, and no card leaves the hand."""

from eights_bots.coach.judging import judge_against
from eights_client.daemon_thread import in_thread
from eights_protocol.game.cards import Move
from eights_protocol.game.record.positions import RecordedHand
from eights_protocol.language import tr
from eights_protocol.messages.local_match import LocalMatch, local_table
from eights_protocol.messages.replies import Mistake, Review
from eights_protocol.names import shown_name
from eights_terminal.local_game import GameLeft, LocalGame, Remarks
from eights_terminal.screen_state import Practice
from eights_text.line import Line
from eights_text.review import (
    is_good_try,
    mistake_in_words,
    move_from_hand,
    nudge_in_words,
    second_try_in_words,
)


class SecondTry(LocalGame):
    def __init__(
        self,
        hand: RecordedHand,
        review: Review,
        mistake: Mistake,
        toolbar: tuple[str, str],
        title: str = "",
    ) -> None:
        """The `toolbar` says what it is called, and how to leave it."""
        self.is_solved = False  # Before the answer was shown.
        self.is_missed = False  # A wrong try, or the answer, came before any solution.
        self.wants_next = False
        self._is_answered = False
        self._review, self._mistake, self._toolbar = review, mistake, toolbar
        self._title = [Line(title, tone="strong")] if title else []
        self._words = mistake_in_words(review, mistake, own=True)
        table = local_table(hand.rules, [shown_name(name) for name in hand.players], review.seat)
        super().__init__(LocalMatch(hand.played(mistake.move - 1), table))

    def introduction(self) -> list[Line]:
        return [*self._title, self._words.heading]

    def practice(self) -> Practice:
        shown = Practice("mistake", *self._toolbar)
        if self._is_answered:
            return shown._replace(on_enter=tr("Press Enter to go on, or try another move."))
        task = Line(self._words.played, " ", tr("Find a better move."))
        return shown._replace(
            lesson=task, how_to_type=tr("Type your move, or {=hint}, {=answer} or {=skip}.")
        )

    async def move(self, move: Move, seq: int) -> None:
        loss, is_sure = await self._judge(move)
        verdict = second_try_in_words(self._mistake, move, loss, is_sure=is_sure)
        tried = move_from_hand(self._review, self._mistake, move)
        lines = [Line(tr("You try: {move}.", move=tried)), verdict]
        if is_good_try(self._mistake, loss) and not self._is_answered:
            self.is_solved = True
            lines += self._answer()
        self.is_missed |= not self.is_solved
        self._tell(Remarks(lines))

    def undo(self) -> None:
        # Translators: The player has typed "undo" while trying a mistake again.
        self._tell(Remarks([Line(tr("Your cards are as they were. Try another move."))]))

    async def hint(self) -> None:
        self._tell(Remarks([nudge_in_words(self._mistake)]))

    async def show_answer(self) -> None:
        self.is_missed |= not self.is_solved
        self._tell(Remarks(self._answer()))

    async def go_on(self) -> None:
        self.wants_next = True
        raise GameLeft

    async def _judge(self, move: Move) -> tuple[float | None, bool]:
        """The review has judged two of the moves already, and must not be contradicted."""
        if move == self._mistake.best:
            return 0, False
        if move == self._mistake.played:
            return self._mistake.loss, True
        view = self._local.match.view(self._local.match.hand.turn)
        judgement = await in_thread(judge_against, view, self._mistake.best, move)
        return (judgement.loss, judgement.verdict is not None) if judgement else (None, False)

    def _answer(self) -> list[Line]:
        self._is_answered, words = True, self._words
        return [line for line in (Line(words.played, " ", words.better), words.why) if line]
