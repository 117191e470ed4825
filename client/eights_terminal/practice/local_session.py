"""Plays a local game with the usual session, commands and board."""

from dataclasses import replace

from eights_client.reconnecting import News
from eights_protocol.language import tr
from eights_protocol.messages.progress import Progress
from eights_terminal.commands.dispatch import take_lines, tasks_until
from eights_terminal.console.interface import Console
from eights_terminal.local_game import GameLeft, LocalGame, LocalNews, Remarks, TakenBack
from eights_terminal.news import NewsFollower
from eights_terminal.preferences import Preferences
from eights_terminal.screen_state import Practice, ScreenState
from eights_terminal.session import Session
from eights_text.line import BLANK, Line
from eights_text.reporter import Narration


async def play_locally(game: LocalGame, console: Console, before: ScreenState) -> Preferences:
    """Until the user leaves the game. Returns their preferences, which they may have changed."""
    screen = replace(before.without_game(), practice=game.practice())
    async with tasks_until(GameLeft) as tasks:
        session = Session(game, console, tasks, screen)
        tasks.create_task(_LocalNewsFollower(session, game).run())
        await take_lines(session)
    return session.screen.preferences


class _LocalNewsFollower(NewsFollower):
    def __init__(self, session: Session, game: LocalGame) -> None:
        super().__init__(session)
        self._introduction = game.introduction()

    def _take(self, news: News | LocalNews) -> None:
        match news:
            case Practice():
                self._session.show(replace(self._screen, practice=news))
            case Remarks():
                self._session.take_move_back()
                self._console.tell(*news.lines)
                self._tell_next_step()
            case TakenBack():
                self._reporter.forget_turn()
                self._console.tell(BLANK, Line(tr("Your move is taken back."), tone="strong"))
                self._take_progress(news.progress, news.progress)
                self._tell_next_step()
            case _:
                super()._take(news)

    def _tell_report(self, progress: Progress, report: Narration) -> None:
        """The game introduces itself. The user chose where to begin, and so has missed nothing."""
        if report.heading:
            self._session.is_setting_up = False
            earlier_turns = report.turns if len(progress.history) > 1 else []
            for line in earlier_turns:  # One by one, since a block would shrink the board.
                self._console.tell(line)
            self._console.tell(BLANK, *self._introduction)
            turns = report.turns[len(earlier_turns) :]
            report = report._replace(heading=BLANK, missed=BLANK, turns=turns)
        super()._tell_report(progress, report)
