"""One page's conversation: its messages become requests, and its client's news goes back.

Whatever waits for the server's answer is an errand with a task of its own, so it holds up neither
the news nor the page's next message. Errands begin in order, and so reach the server in order.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from eights_client.client import Client
from eights_client.errors import Barred, ConnectionLost, ConsentNeeded, Replaced
from eights_client.reconnecting import Disconnected, News
from eights_protocol.errors import Code, EightsError, Refusal
from eights_protocol.game.cards import PASS, Move
from eights_protocol.language import tr
from eights_protocol.messages import replies, requests
from eights_protocol.messages.progress import Progress, is_same_table
from eights_text.card_display import hint_in_words
from eights_text.devices import describe_device, link_warning
from eights_text.guide import OFFER
from eights_text.match.scores import finished_hands
from eights_text.sentences import sentence
from eights_text.standings import tally_line
from eights_text.table.actions import Action
from eights_text.table.waiting import is_host, waiting_for
from eights_web import page_messages
from eights_web.browser_limits import MESSAGE_PAUSE
from eights_web.channel import Channel
from eights_web.page_lobby import PageLobby
from eights_web.page_messages import (
    AskCardForm,
    AskGuide,
    AskReplay,
    AskWhyNot,
    Enter,
    PageMessage,
    Sort,
    UseLinkCode,
)
from eights_web.page_replays import PageReplays, Studio, past_matches_view
from eights_web.page_state import PageState
from eights_web.views.guide import ReplayedGuide
from eights_web.views.parts import Json, button, line_view, why_not_view
from eights_web.views.review import review_view
from eights_web.views.scores import standings_view

BEAT_INTERVAL = 2.0  # A page cannot see WebSocket pings, and must know that its link is alive.
MAX_ERRANDS = 16  # Of one kind, so that a slow kind leaves room for the others.

_FOR_SCREENS = (requests.ListTables, requests.Watch, requests.Leave)


class BrowserSession:
    """The session is over when `beat` or a `follow` method ends, its lobby's included."""

    def __init__(self, channel: Channel, client: Client, state: PageState, studio: Studio) -> None:
        self._channel = channel
        self._client = client
        self._state = state
        self.lobby = PageLobby(channel, client, state)
        self._replays = PageReplays(client, state, studio)
        self._review_wanted = requests.AskReview()
        self._review_turn = asyncio.Lock()
        self._hosted = ""  # The code of the last table at which the kept rules were fetched.
        self._errands = defaultdict[object, set[asyncio.Task[None]]](set)  # By kind.

    async def follow_page(self, enter: Enter, seating_turn: asyncio.Lock) -> None:
        await self._attempt(self.lobby.arrive(enter, seating_turn))
        self.lobby.note_placed()
        while True:
            data = await self._channel.receive()
            if not await self._attempt(self._obey(data)):
                await asyncio.sleep(MESSAGE_PAUSE)

    async def follow_news(self) -> None:
        held: Json = {}  # A notice waits for the change that it tells of, to share its message.
        async for news in self._client:
            if isinstance(news, Disconnected):
                return  # The page comes back by itself, to whichever server is there by then.
            message = self._take(news)
            if held.keys() & message.keys():
                self._channel.send(held)
                held = {}
            held |= message
            if not (isinstance(news, replies.Notice) and self._client.has_news):
                self._channel.send(held)
                held = {}

    async def beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT_INTERVAL)
            self._channel.send({"beat": True})

    def _start(self, kind: object, errand: Callable[[], Awaitable[object]]) -> bool:
        """Returns whether there was room for it. It ends at the latest when the client closes."""

        async def run() -> None:
            with suppress(Refusal, ConnectionLost):
                await errand()

        if len(running := self._errands[kind]) >= MAX_ERRANDS:
            return False
        running.add(task := asyncio.create_task(run()))
        task.add_done_callback(running.remove)
        return True

    def _is_current(self, progress: Progress | None) -> bool:
        """Whether the match still stands at that update, which may have been repeated since."""
        now = self._client.progress
        if not (now and progress):
            return False
        return now.seq == progress.seq and is_same_table(progress.table, now.table)

    async def _attempt(self, deed: Awaitable[bool | None]) -> bool | None:
        try:
            return await deed
        except (ConnectionLost, Replaced):
            raise
        except EightsError as error:
            is_kept_out = isinstance(error, Barred | ConsentNeeded)
            self._channel.send({"reason" if is_kept_out else "problem": sentence(error)})
            return False

    def tell_identity(self) -> None:
        you = {"name": self._client.name, "token": self._client.token}
        self._channel.send({"you": you, "guide_offer": "" if self._state.is_screen else OFFER})

    def _take(self, news: News) -> Json:
        client, state = self._client, self._state
        match news:
            case Progress():
                message, report = state.take_progress(news)
                if report.must_pass and self._is_current(news):
                    self._start("pass", partial(client.move, PASS, news.seq))
                elif report.outcome:
                    self._start("tally", partial(self._tell_tally, news))
                if state.lacks_history and news.events:
                    self._start("history", partial(self._tell_history, news.table))
                return message
            case replies.AreYou():
                if news.state == "confirmed":
                    self._start("kept", self._tell_kept_rules)
                return state.take_recognition(news)
            case replies.TableInfo():
                if is_host(news) and news.code != self._hosted:
                    self._hosted = news.code
                    self._start("kept", self._tell_kept_rules)
                self.lobby.note_table(news)
                is_deserted = not any(player.owned for player in news.players)
                if state.is_screen and news is client.table and is_deserted:
                    self._start("leave", client.leave)  # Or it would keep the table open for ever.
                return state.take_table(news)
            case replies.Chat() | replies.EarlierChat() | replies.Notice() | replies.Error():
                return state.take_message(news)
            case replies.Left():
                self._hosted = ""
                self.lobby.note_table(None)
                return state.take_message(news)
            case replies.Admitted():
                self._start("enter", partial(self.lobby.take_invitation, news.code))
        return {}

    async def _tell_kept_rules(self) -> None:
        self._channel.send(self._state.take_kept_rules(await self._client.kept_rules()))

    async def _tell_history(self, table: replies.TableInfo) -> None:
        history = await self._client.score_history()
        if (now := self._client.table) and is_same_table(table, now) and now.match == table.match:
            self._channel.send(self._state.take_history(history))

    async def _tell_tally(self, outcome: Progress) -> None:
        tally = tally_line(await self._client.standings(tonight=True))
        if (end := self._state.match_end) and end.seq == outcome.seq:
            self._channel.send(self._state.changes(tally=tally.text))

    async def _obey(self, data: bytes) -> bool:
        """Returns whether a move was made. That waits for the disk alone, so it is no errand."""
        message = page_messages.decode(data)
        if self._state.is_screen and not isinstance(message, _FOR_SCREENS):
            raise Refusal(Code.BAD_REQUEST, tr("a table screen only watches"))
        if isinstance(message, requests.MakeMove):
            await self._client.request(message)
            return True
        if not self._start(type(message), lambda: self._attempt(self._reply(message))):
            raise Refusal(Code.RATE_LIMITED, tr("the server is still busy; try again in a moment"))
        return False

    async def _reply(self, message: PageMessage) -> None:
        self._channel.send(await self._answer(message))

    async def _answer(self, message: PageMessage) -> Json:
        client = self._client
        match message:
            case Enter():
                raise Refusal(Code.BAD_REQUEST, "this page has already entered")
            case Sort():
                return self._state.sort(message.order)
            case AskWhyNot():
                return self._why_not(Move(message.move))
            case AskGuide():
                guide = ReplayedGuide(client.name, message.moves)
                if message.why_not:
                    return guide.why_not(Move(message.why_not))
                return {"guide": guide.view(self._state.order)}
            case requests.AskReview():
                return await self._review(message)
            case AskReplay():
                return await self._replays.answer(message)
            case requests.AskPastMatches(before=before):
                past = await client.past_matches(before)
                return {"past_matches": past_matches_view(past, before)}
            case requests.ListTables():
                return await self.lobby.look()
            case requests.Join() | requests.Watch() | requests.Create():
                return await self.lobby.go(message)
            case AskCardForm():
                return self._state.open_card(message.name)
            case UseLinkCode(code, is_confirmed=False):
                warning = link_warning(client.name, client.table, is_browser=True)
                asking = Action(tr("Use the code"), question=warning)
                return {"offer": button(asking) | {"send": [UseLinkCode(code, is_confirmed=True)]}}
            case UseLinkCode():
                await client.link(message.code)
                self.tell_identity()
                notice = tr(
                    "You are now {name}. This device's results count for you too.", name=client.name
                )
                return {"notice": notice, "are_you": None}
            case requests.Rename():
                await client.rename(message.name)
                self.tell_identity()
            case requests.AskStandings():
                standings = await client.standings(message.tonight, message.versus)
                return {"standings": standings_view(message, standings)}
            case requests.AskHint():
                return await self._hint()
            case requests.AskLinkCode():
                offer = await client.link_code()
                lasts = tr(
                    "It works once, within {count} minute.",
                    "It works once, within {count} minutes.",
                    count=offer.seconds // 60,
                )
                return {"link_code": {"code": offer.code, "text": lasts}}
            case requests.KeepRules() | requests.ForgetRules():
                await client.request(message)
                await self._tell_kept_rules()
            case requests.AskDevices():
                return {"devices": list(map(describe_device, await client.devices()))}
            case _:
                await client.request(message)
        return {}

    async def _hint(self) -> Json:
        position, hint = self._client.progress, await self._client.hint()
        if not self._is_current(position):
            return {}
        line = line_view(hint_in_words(hint.move, hint.reason))
        cards = {"card": hint.move.card, "points_at": hint.points_at}
        return {"hint": {"seq": hint.seq, "line": line, **cards}}

    async def _review(self, asked: requests.AskReview) -> Json:
        """Each takes seconds of the server's time, so only the latest request is answered."""
        self._review_wanted = asked
        async with self._review_turn:
            if asked is not self._review_wanted:
                return {}
            of_last_match = not finished_hands(self._state.progress)
            try:
                review = await self._client.review(asked.hand)
                answer = review_view(review, self._state.order, of_last_match=of_last_match)
            except Replaced:
                raise
            except Refusal as refusal:
                is_stranger = refusal.code == Code.NOT_SEATED  # The page reviews nobody else.
                problem = tr("You did not play that hand.") if is_stranger else sentence(refusal)
                answer = {"problem": problem}
        return {"review": answer} if asked is self._review_wanted else {}

    def _why_not(self, move: Move) -> Json:
        table, progress = self._state.table, self._state.progress
        if not (table and progress):
            return {}
        if table.paused:
            return {"problem": waiting_for(table, None)}
        return why_not_view(move, progress)
