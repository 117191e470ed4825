"""Keeps the screen in step with the news, and tells what happens."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from eights_client.errors import ConnectionLost
from eights_client.reconnecting import Disconnected, News, Reconnected
from eights_protocol.errors import Refusal
from eights_protocol.game.cards import PASS
from eights_protocol.game.events import (
    Dealt,
    Drew,
    HandOver,
    MatchOver,
    MissedCall,
    Moved,
)
from eights_protocol.game.rules.parsing import rules_title
from eights_protocol.language import join, tr, worded
from eights_protocol.messages.progress import Progress, is_same_table
from eights_protocol.messages.replies import (
    Admitted,
    AreYou,
    Chat,
    EarlierChat,
    Error,
    Left,
    Notice,
    TableInfo,
)
from eights_protocol.text import printable
from eights_terminal import instructions
from eights_terminal.console.interface import Console, Quit
from eights_terminal.local_game import LocalNews
from eights_terminal.screen_state import ScreenState
from eights_terminal.session import Session
from eights_text.guide import OFFER
from eights_text.line import BLANK, Line
from eights_text.match.narration import match_heading
from eights_text.match.scores import has_ended, points_just_scored
from eights_text.recognition import describe_recognition
from eights_text.reporter import Narration, Reporter
from eights_text.rules import explain_turn_clock
from eights_text.standings import tally_line
from eights_text.table import description

SHEET_WAIT = 2  # Seconds.


class NewsFollower:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._reporter = Reporter()
        self._step_told = ""
        self._error_told: tuple[Error, tuple[str, int] | None] | None = None
        self._is_catching_up = False  # The next update tells what the user missed.
        self._has_mentioned_review = session.screen.scripted

    @property
    def _screen(self) -> ScreenState:
        return self._session.screen

    @property
    def _console(self) -> Console:
        return self._session.console

    async def run(self) -> None:
        async for news in self._session.game:
            if isinstance(news, Progress):
                self._take_progress(news, await self._with_whole_sheet(news))
            else:
                self._take(news)
            if isinstance(news, Progress | TableInfo | Left):
                self._tell_next_step()
        raise Quit

    async def _with_whole_sheet(self, progress: Progress) -> Progress:
        """A match ends with all its games on the sheet, unless the server is slow to give them."""
        if has_ended(progress):
            with suppress(Refusal, ConnectionLost, TimeoutError):
                async with asyncio.timeout(SHEET_WAIT):
                    return await self._session.with_earlier_games(progress)
        return progress

    def _take(self, news: News | LocalNews) -> None:
        match news:
            case TableInfo():
                self._take_table(news)
            case Admitted():
                self._take_admission(news.code)
            case AreYou():
                self._take_recognition(news)
            case Chat():
                self._console.tell(self._reporter.take_message(news))
            case EarlierChat():
                self._console.tell(*description.describe_earlier_chat(news))
            case Notice() if not self._session.is_setting_up:
                self._console.tell(self._reporter.take_message(news))
            # A server that cannot store says so at each retry.
            case Error() if self._error_told != (news, self._screen.update_id):
                self._error_told = news, self._screen.update_id
                self._console.tell(self._reporter.take_message(news))
            case Left():
                self._session.stop_moving()
                self._session.show(
                    replace(self._screen, table=None, progress=None, awaiting_suit=None)
                )
                self._console.tell(self._reporter.take_message(news))
                if self._screen.solo:
                    raise Quit
            case Disconnected():
                self._session.show(replace(self._screen, connected=False))
                lost = tr(
                    "Disconnected: {reason}. Trying to reconnect...",
                    reason=printable(worded(news.reason)),
                )
                self._console.tell(Line(lost, tone="problem"))
            case Reconnected():
                self._is_catching_up = self._screen.is_playing
                self._session.show(replace(self._screen, connected=True, is_asked_who=False))
                self._console.tell(Line(tr("Reconnected."), tone="notice"))

    def _take_recognition(self, news: AreYou) -> None:
        self._session.show(replace(self._screen, is_asked_who=news.state == "asked"))
        if news.state == "asked":
            question = join(" ", [describe_recognition(news), tr("Type yes or no.")])
            self._console.tell(Line(question, tone="strong"))
        elif text := describe_recognition(news):
            self._console.tell(Line(text, tone="notice"))
        if news.state == "confirmed":
            self._offer_last_rules()

    def _offer_last_rules(self) -> None:
        async def offer() -> None:
            with suppress(Refusal, ConnectionLost):  # Nobody asked for it, so nobody misses it.
                last = (await self._session.client.kept_rules()).last
                if last and last != self._screen.rules:
                    words = tr(
                        "Your last rules were {rules}. Type {=use} for them.",
                        rules=rules_title(last),
                    )
                    self._console.tell(Line(words, tone="strong"))

        screen = self._screen
        if screen.is_host and not (screen.is_playing or screen.solo or screen.practice):
            self._session.start(offer())

    def _take_admission(self, code: str) -> None:
        session = self._session
        if session.awaited_entry and self._screen.table is None:
            session.start(session.enter(code, watch=session.awaited_entry == "watch"))
        else:
            self._console.tell(
                Line(tr("The host of table {code} lets you in: type {=join} {code}", code=code))
            )

    def _take_table(self, table: TableInfo) -> None:
        was, tell = self._screen, self._console.tell
        before = was.table if is_same_table(was.table, table) else None
        lines = self._reporter.take_table(table)
        progress = self._reporter.progress
        screen = replace(was, table=table, progress=progress, turn_ends=_turn_ends(table))
        screen = replace(screen, cleared=self._reporter.cleared)
        if progress is None or table.paused:
            screen = replace(screen, awaiting_suit=None)
            self._session.stop_moving()
        self._session.show(screen)
        if self._session.is_setting_up:
            return
        tell(*lines)
        if before is None:
            self._is_catching_up, self._session.awaited_entry = screen.is_playing, None
            self._tell_unless_shown(*description.describe_table(table, solo=screen.solo))
            if table.state == "waiting":  # Otherwise they come with the match's heading.
                tell(*instructions.house_rules(table.rules, self._console.width))
            if screen.is_host:
                tell(*description.describe_remarks(table.rules))
            if advice := instructions.for_a_namesake(table, self._session.client.name):
                tell(Line(advice, tone="notice"))
            self._offer_last_rules()
        else:
            if self._is_catching_up and table.host is not None and table.host != before.host:
                tell(description.describe_new_host(table, table.host))
            tell(*map(Line, instructions.for_the_host(was, screen)))
        tell(*(Line(text, tone="strong") for text in instructions.for_a_judge(was, screen)))

    def _take_progress(self, progress: Progress, with_whole_sheet: Progress) -> None:
        session, was = self._session, self._screen
        screen = replace(was, progress=progress, turn_ends=_turn_ends(progress))
        last, position = progress.events[-1] if progress.events else None, progress.position
        is_same_turn = position.in_set or (isinstance(last, Drew) and last.seat == position.turn)
        if self._is_catching_up and was.progress:
            self._tell_of_stand_in(progress)
        self._is_catching_up = False
        if screen.update_id != was.update_id:
            screen = replace(screen, awaiting_suit=None)
            session.note_move(progress, is_same_turn=is_same_turn)
        session.show(screen)
        order = screen.preferences.sort
        report = self._reporter.take_progress(progress, order, keeps_drawing=session.keeps_drawing)
        self._tell_report(with_whole_sheet, report)
        self._mention_review(progress)
        if not session.can_move:
            if screen.hand and any(isinstance(event, Dealt) for event in progress.events):
                self._tell_unless_shown(instructions.own_cards(screen))
        elif report.must_pass:
            session.start(session.move(PASS))
        elif not session.go_on_moving():
            self._tell_unless_shown(*instructions.position_and_choices(screen, progress))
            if screen.preferences.bell == "on" and not (is_same_turn and was.legal):
                self._console.ring()

    def _tell_of_stand_in(self, progress: Progress) -> None:
        """Moves that were made while the link was down are about to be told as the user's."""
        made = sum(isinstance(e, Moved) and e.seat == progress.table.seat for e in progress.events)
        if made > self._session.is_move_unanswered:
            played = tr("A house bot played for you while you were away.")
            self._console.tell(Line(played, tone="notice"))

    def _introduce_match(self, progress: Progress, heading: Line) -> None:
        tell, rules = self._console.tell, progress.table.rules
        tell(
            BLANK, heading, Line(tr("Type {=help} for the commands, or {=rules} for how to play."))
        )
        if self._session.is_setting_up:
            tell(*description.describe_remarks(rules))
        self._session.is_setting_up = False
        self._offer_guide()
        if clock := progress.table.turn_clock:
            tell(Line(explain_turn_clock(clock)))
        if self._screen.seat is not None:
            tell(*map(Line, instructions.how_to_type(rules)))
        tell(*instructions.house_rules(rules, self._console.width))

    def _offer_guide(self) -> None:
        """Once ever, and not while it would keep other people waiting."""
        if self._session.owes_guide_offer and not self._screen.is_dealt_in_with_others:
            self._console.tell(Line(OFFER, " ", tr("Type {=guide}."), tone="strong"))
            self._session.note_guide_offered()

    def _mention_review(self, progress: Progress) -> None:
        """Once a sitting, after the first hand that the user has played."""
        screen, is_over = self._screen, any(isinstance(e, HandOver) for e in progress.events)
        if (
            is_over
            and screen.seat is not None
            and not (screen.practice or self._has_mentioned_review)
        ):
            self._has_mentioned_review = True
            self._console.tell(
                Line(tr("Type {=review} to see what the coach thinks of your play."))
            )

    def _tell_report(self, progress: Progress, report: Narration) -> None:
        screen, tell = replace(self._screen, progress=progress), self._console.tell
        if report.heading:
            self._introduce_match(progress, match_heading(screen.names, as_typed=screen.plain))
        if report.missed:
            tell(report.missed)
            if progress.position.turn is not None:  # Else the sheet follows this hand's result.
                self._console.tell_scores(screen)
        tell(*report.turns)
        if any(isinstance(e, MissedCall) and e.seat == screen.seat for e in progress.events):
            tell(Line(instructions.HOW_TO_CALL, tone="notice"))
        # The sheet follows a hand's result, and is not told again if the match then stops.
        ending = HandOver if points_just_scored(progress) else MatchOver
        if any(isinstance(event, ending) for event in progress.events):
            self._console.tell_scores(screen)
        if report.outcome:
            tell(report.outcome)
            if not (screen.scripted or screen.practice):
                tell(*map(Line, instructions.after_a_match(screen)))
            self._session.match_ended_at = time.monotonic()
            if not screen.solo:
                self._session.start(self._tell_tally())
            elif self._session.rating_news:
                self._session.knows_hint_is_unrated = False
                if any(isinstance(e, MatchOver) and e.has_result for e in progress.events):
                    tell(*self._session.rating_news(progress.table.code))

    async def _tell_tally(self) -> None:
        with suppress(Refusal, ConnectionLost):  # Nobody asked for it, so nobody misses it.
            if tally := tally_line(await self._session.client.standings(tonight=True)):
                self._console.tell(tally)

    def _tell_next_step(self) -> None:
        screen = self._screen
        if self._session.is_setting_up:
            return
        self._offer_guide()
        if (step := instructions.next_step(screen)) and step != self._step_told:
            self._tell_unless_shown(*instructions.lesson(screen), Line(step))
        self._step_told = step

    def _tell_unless_shown(self, *lines: Line) -> None:
        if not self._console.is_live:
            self._console.tell(*lines)


def _turn_ends(news: TableInfo | Progress) -> float | None:
    return None if news.time_left is None else time.monotonic() + news.time_left
