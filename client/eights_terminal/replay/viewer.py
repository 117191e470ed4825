"""Where the reader of a replay is, from whose side they look, and the games that they open."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace

from eights_bots.coach.hand_review import review_hand
from eights_client.daemon_thread import in_thread
from eights_protocol.language import tr
from eights_protocol.messages.replies import Mistake, Review
from eights_terminal.console.interface import CommandError, Console, Quit
from eights_terminal.local_game import LocalGame
from eights_terminal.practice.local_session import play_locally
from eights_terminal.practice.second_try import SecondTry
from eights_terminal.practice.takeover import Takeover
from eights_terminal.replay.screen import screen_at
from eights_terminal.replay.timeline import Place, Timeline
from eights_terminal.screen_state import ReplayPosition, ScreenState
from eights_text.card_display import card_row
from eights_text.line import BLANK, Line
from eights_text.match.position import describe_position
from eights_text.review import is_lesson


class WaitAbandoned(Exception):
    """The user gave up waiting for the coach, with a line that is still to be carried out."""

    def __init__(self, line: str) -> None:
        self.line = line


class Viewer:
    def __init__(
        self,
        timeline: Timeline,
        console: Console,
        before: ScreenState,
        place: Place,
        *,
        seat: int | None,
        pace: float,
    ) -> None:
        """It begins from the side of `seat`, or with all cards shown."""
        self.timeline = timeline
        self.console = console
        self.place = place
        self.seat = seat  # The side that is shown, or None for all cards.
        self.own_seat = seat  # The last side that was shown.
        self._pace = pace
        self._reviews: dict[tuple[int, int], asyncio.Task[Review]] = {}
        self._passed: set[tuple[int, Place]] = set()  # Mistakes tried or skipped, by seat.
        self.screen = screen_at(timeline, place, seat, before)

    @property
    def position(self) -> ReplayPosition:
        assert self.screen.replay
        return self.screen.replay

    def go_to(self, place: Place) -> None:
        """In plain lines, a step forward tells only the turn that it adds to."""
        is_a_step = place == (self.place.hand, self.place.move + 1)
        told, self.place = self.position.story if is_a_step else (), place
        self.show(told)

    def look_from(self, seat: int | None) -> None:
        self.seat = seat
        self.own_seat = self.own_seat if seat is None else seat
        self.show()

    def show(self, told: tuple[Line, ...] = ()) -> None:
        self.screen = screen = self._screen_now()
        self.console.show(screen)
        if not self.console.is_live:
            known = {line.text for line in told}
            news = [line for line in self.position.story if line.text not in known]
            self.console.tell(
                BLANK, *news[-1 if not told else 0 :], *_in_words(screen, self.position)
            )

    async def take_over(self, seat: int, level: str | None) -> None:
        place = self.place
        if self.screen.turn is None and place != self.timeline.end:
            place = self.timeline.stepped(place, 1)
        elif self.timeline.hand(place.hand).played(place.move - 1).over:
            raise CommandError(tr("the match is over here. Step back to a position in a hand"))
        record, hand = self.timeline.record, self.timeline.hand(place.hand)
        if seat in hand.sheet.knocked_out():
            raise CommandError(tr("that seat is knocked out by now. Step back to an earlier hand"))
        await self._play(
            Takeover(record, hand, place.move, seat=seat, level=level, pace=self._pace)
        )
        self.come_back()

    async def try_mistakes(self, seat: int) -> bool:
        """Pose the untried ones from this hand on, or from hand 1 at the end of the match.

        Returns whether there was any.
        """
        start = 1 if self.place == self.timeline.end else self.place.hand
        posed = solved = 0
        async for review, mistake in self._mistakes(seat, start):
            posed += 1
            toolbar = tr("mistake {number}", context="state", number=posed), tr("{=done} goes back")
            game = SecondTry(self.timeline.hand(review.hand), review, mistake, toolbar)
            await self._play(game)
            self.place, self.seat, self.own_seat = Place(review.hand, mistake.move), seat, seat
            solved += game.is_solved
            if not game.wants_next:
                return True
            self._passed.add((seat, self.place))
            self.screen = self._screen_now()
            self.console.show(self.screen)
        has_passed_any = any(each == seat for each, _ in self._passed)
        self._passed = {(each, place) for each, place in self._passed if each != seat}
        if posed:
            score = tr(
                "That was the last. You found {solved} of {count} better move.",
                "That was the last. You found {solved} of {count} better moves.",
                solved=solved,
                count=posed,
            )
            self.console.tell(BLANK, Line(score))
        else:
            self.console.tell(Line(_no_mistake(self.screen.names.of(seat), start, has_passed_any)))
        return posed > 0

    async def review(self, hand: int, seat: int) -> Review:
        """A command or a step ends the wait, since a review can take seconds."""
        if not self.timeline.hand(hand).is_dealt_in(seat):
            raise CommandError(tr("that player was knocked out before hand {number}", number=hand))
        review = self._start_review(hand, seat)
        if self.screen.scripted:
            return await review  # A script's next line is there already, and is no interruption.
        if not review.done():
            self.console.tell(Line(tr("The coach is looking at hand {number}...", number=hand)))
            interruption = asyncio.create_task(self._interruption())
            try:
                await asyncio.wait([review, interruption], return_when=asyncio.FIRST_COMPLETED)
            finally:
                interruption.cancel()
            if interruption.done():
                interruption.result()
        return review.result()

    async def _interruption(self) -> None:
        """An empty line does not end the wait."""
        while typed := await self.console.read():
            if typed.text.strip():
                raise WaitAbandoned(typed.text)
        raise Quit

    def _start_review(self, hand: int, seat: int) -> asyncio.Task[Review]:
        if (hand, seat) not in self._reviews:
            work = in_thread(review_hand, self.timeline.record, hand, seat)
            self._reviews[hand, seat] = asyncio.create_task(work)
        return self._reviews[hand, seat]

    async def _mistakes(self, seat: int, start: int) -> AsyncIterator[tuple[Review, Mistake]]:
        """Only in the hands of whoever has the seat in the hand that is shown."""
        player = self.timeline.hand(self.place.hand).players[seat]
        hands = [hand for hand in self.timeline.hands_of(seat, player) if hand >= start]
        for hand, following in zip(hands, hands[1:] + hands[-1:], strict=True):
            review = await self.review(hand, seat)
            for mistake in sorted(review.mistakes, key=lambda each: each.move):
                if (seat, Place(hand, mistake.move)) not in self._passed and is_lesson(mistake):
                    self._start_review(following, seat)  # While the user thinks.
                    yield review, mistake

    async def _play(self, game: LocalGame) -> None:
        preferences = await play_locally(game, self.console, self.screen)
        self.screen = replace(self.screen, preferences=preferences)

    def come_back(self) -> None:
        self.console.tell(BLANK, Line(tr("You are back in the replay.")))
        self.show()

    def _screen_now(self) -> ScreenState:
        return screen_at(self.timeline, self.place, self.seat, self.screen)


def _no_mistake(name: str, start: int, has_passed_any: bool) -> str:
    if has_passed_any and start == 1:
        return tr("The coach finds no further mistake by {name} in this match.", name=name)
    if has_passed_any:
        return tr(
            "The coach finds no further mistake by {name} from hand {number} on.",
            name=name,
            number=start,
        )
    if start == 1:
        return tr("The coach finds no clear mistake by {name} in this match.", name=name)
    return tr(
        "The coach finds no clear mistake by {name} from hand {number} on.", name=name, number=start
    )


def _in_words(screen: ScreenState, replay: ReplayPosition) -> list[Line]:
    """All that the board shows, for those who cannot see it."""
    assert screen.table and screen.progress
    lines = [Line(replay.heading, ".")]
    if screen.turn is not None:
        lines.append(describe_position(screen.table, screen.progress.position))
        hands = enumerate(replay.hands) if replay.side is None else [(replay.side, screen.hand)]
        for seat, cards in hands:
            lines.append(
                Line(tr("{name}: {cards}", name=screen.names.of(seat), cards=card_row(cards)))
            )
        lines.append(Line(tr("{name} is on turn.", name=screen.names.of(screen.turn))))
    return [*lines, *replay.ending]
