"""A real session over the real rules, with chosen cards and neither a server nor a screen."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

from msgspec import structs

from eights_client.match_progress import Tracker
from eights_client.terminal.commands.dispatch import obey
from eights_client.terminal.console import Entry
from eights_client.terminal.scene import Scene
from eights_client.terminal.scores import describe_scores
from eights_client.terminal.session import Session
from eights_protocol.game.cards import Card, Move
from eights_protocol.game.hand import Hand
from eights_protocol.game.match import Match
from eights_protocol.game.options import read_rules
from eights_protocol.messages.replies import Player, TableInfo, Update

NAMES = ("Ada", "West", "North", "East", "South", "Clover", "Pip", "Trey")


def cards(text):
    return [Card(word) for word in text.split()]


def table_of(names=NAMES[:2], rules=None, **changes):
    players = tuple(Player(name, owned=True, present=True, bot=None) for name in names)
    table = TableInfo(
        "KQZT", 0, players, 0, "playing", 1, (), rules=read_rules(rules or {}), pace=0
    )
    return structs.replace(table, **changes)


class Game:
    """A hand laid out as asked, as seat 0 hears of it. The stock is listed from its top."""

    def __init__(self, *held, top="4H", stock="KD KD KD", turn=0, names=NAMES, **rules):
        held = held if len(held) > 1 else (*held, "9H 9D 9C")
        self.table = table_of(names[: len(held)], rules)
        self.match = Match(self.table.rules, len(held), 0, list)
        dealt = structs.replace(self.match.hand.events[0], starter=Card(top))
        hands, pile = [cards(each) for each in held], cards(top)
        self.match.hand = Hand(
            self.table.rules, hands, cards(stock)[::-1], pile, list, turn=turn, suit=pile[0].suit
        )
        self.match.hand.events.append(dealt)
        self.progress = None
        self._tracker = Tracker()
        self._tracker.take_table(self.table)
        self._update()

    def play(self, move):
        is_own = self.match.hand.turn == 0
        drawn = self.match.play(Move(move))
        return self._update(drawn if is_own else ())

    def scene(self, **changes):
        return replace(Scene(table=self.table, progress=self.progress), **changes)

    def _update(self, drawn=()):
        view, before = self.match.view(0), self.progress
        events = view.history[len(before.history) if before else 0 :]
        seq = before.seq + 1 if before else 1
        update = Update(seq, events, view.position, view.hand, tuple(drawn), view.legal)
        self.progress = self._tracker.take_update(update)
        return self.progress


class Stage:
    """Both the client and the console of a session."""

    is_live = False
    connected = True

    def __init__(self, game):
        self.game = game
        self.session = None
        self.told = []
        self.moves = []
        self.requests = []
        self.rings = 0
        self._news = asyncio.Queue()

    @property
    def scene(self):
        return self.session.scene

    @property
    def table(self):
        return self.game.table

    async def type(self, text, *, begun=None, ended=None):
        """Enter a line, and return what was told because of it."""
        start = len(self.told)
        entry = Entry(text, begun or self.scene, ended or self.scene)
        await self.session.attempt(obey(self.session, entry))
        await self.hear()
        return "\n".join(self.told[start:])

    async def others_play(self, *moves):
        await self.hear(*map(self.game.play, moves))

    async def hear(self, *news):
        for item in news:
            self._news.put_nowait(item)
        while True:
            made = len(self.moves)
            await self._news.join()
            await asyncio.sleep(0)  # A move that the session makes by itself is a new task.
            if made == len(self.moves):
                return

    async def __aiter__(self):
        while True:
            yield await self._news.get()
            self._news.task_done()

    async def move(self, move, seq):
        assert seq == self.game.progress.seq
        self.moves.append(str(move))
        self._news.put_nowait(self.game.play(move))

    def __getattr__(self, request):
        async def record(*args, **settings):
            self.requests.append((request, *args, *settings.items()))

        return record

    def show(self, scene):
        pass

    def tell(self, *lines):
        self.told += [line.text for line in lines]

    def tell_scores(self, scene):
        self.tell(*describe_scores(scene, scene.progress))

    def tell_columns(self, rows):
        self.told += [f"{term}: {meaning}" for term, meaning in rows]

    def ring(self):
        self.rings += 1


@asynccontextmanager
async def staged(*held, solo=False, **layout):
    stage = Stage(Game(*held, **layout))
    async with asyncio.TaskGroup() as tasks:
        stage.session = Session(stage, stage, tasks, solo=solo)
        news = tasks.create_task(stage.session.follow_news())
        await stage.hear(stage.game.table, stage.game.progress)
        yield stage
        news.cancel()
