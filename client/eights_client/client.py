"""The async client: everything that a player, a host or a spectator can do."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

from msgspec import structs

from eights_client.address import Address, read_fingerprint
from eights_client.errors import BadServer, ConnectionLost, MoveRefused
from eights_client.net.known_keys import KnownKeys, Token
from eights_client.net.login import Bridged, Login
from eights_client.reconnecting import ReconnectingClient
from eights_protocol.errors import Code, Refusal
from eights_protocol.game.cards import Move
from eights_protocol.game.record import Record
from eights_protocol.game.rules import Rules
from eights_protocol.messages import VERSIONS, requests
from eights_protocol.messages.replies import (
    Device,
    Devices,
    Hint,
    KeptRules,
    LinkCode,
    Listing,
    PastMatches,
    RecordPage,
    Review,
    ScoreHistory,
    Standings,
    TableInfo,
    Tables,
)

RECONNECT_TIMEOUT = 15 * 60.0
PERSON_HEARTBEAT = 2  # Seconds, so that a table soon learns that a laptop has been closed.

RulesLike = Rules | str | Mapping[str, str | int | bool | None]
_Answer = TypeVar("_Answer")


class Client(ReconnectingClient):
    """A refused request raises Refusal, or its subclass in `eights_client.errors`.

    async with await Client.connect("127.0.0.1", name="Ada") as client:
        await client.create("hollywood")
        await client.add_bot("hard")
        await client.start()
        async for news in client:
            if news is client.progress and news.legal:
                await client.move(news.legal[0])
    """

    @classmethod
    async def connect(
        cls,
        address: str | Address,
        *,
        name: str,
        password: str | None = None,
        token: str | None = None,
        link: str | None = None,
        person: bool = False,
        reads_results: bool = False,
        screen: bool = False,
        language: str | None = None,
        reconnect_timeout: float = RECONNECT_TIMEOUT,
        accept_key: str | None = None,
        data: str | Path | None = None,
        bridged: Bridged | None = None,
    ) -> Self:
        """Connect, and if `token` holds a seat, return with `table` and `progress` caught up.

        `password` defaults to $EIGHTS_PASSWORD. `person` puts this client ahead of programs when
        the host's role passes on. A broken connection is retried for `reconnect_timeout` seconds.
        `link` is a code from `link_code`, and brings that player's name and seat. With
        `reads_results`, the next deal waits for `go_on`. A `screen` can only watch. The server's
        sentences are in English, unless it has the `language` that is named, such as "de".

        The server's key is remembered in the folder `data`, and KeyChanged is raised if it
        changes, unless `accept_key` is the new one's fingerprint. `bridged` is for the web bridge.
        """
        where = Address.parse(address) if isinstance(address, str) else address
        password = password or os.environ.get("EIGHTS_PASSWORD")
        hello = structs.replace(
            _hello(name, password, person, reads_results, language), link=link, screen=screen
        )
        if bridged:
            secret, browser, resumes = bridged
            hello = structs.replace(
                hello, password=None, bridge=secret, address=browser, resumes=resumes
            )
        login = Login(
            where,
            hello,
            Token.parse(token) if token else None,
            None if bridged else KnownKeys(data),
            read_fingerprint(accept_key) if accept_key else None,
        )
        return await cls._log_in(login, reconnect_timeout)

    @classmethod
    async def _log_in(cls, login: Login, reconnect_timeout: float) -> Self:
        connection, welcome = await login.connect()
        client = cls(login, connection, welcome, reconnect_timeout)
        try:
            if welcome.table:
                await client.request(requests.Ping())  # Answered after the catching up.
        except BaseException:
            await client.close()
            raise
        return client

    async def tables(self) -> tuple[Listing, ...]:
        """The listed tables, open ones first."""
        return (await self.lobby()).tables

    async def lobby(self) -> Tables:
        """The listed tables, with how many there are and whether people have a private one."""
        return await self._ask(Tables, requests.ListTables())

    async def create(
        self, rules: RulesLike | None = None, *, leave: bool = False, **settings: float | None
    ) -> TableInfo:
        """Open a table and sit down as its host. `rules` is a preset, changes, or Rules.

        `settings` are the other fields of TableSettings, such as `pace=0`. `leave` is as in `join`.
        """
        request = requests.Create(_changes(rules), leave, **settings)
        return await self._ask(TableInfo, request)

    async def join(self, code: str, *, wait: bool = False, leave: bool = False) -> TableInfo:
        """Take a seat. With `wait`, if none is free now, watch and get in line for one.

        With `leave`, a seat at another table is given up, but only if this succeeds.
        """
        return await self._ask(TableInfo, requests.Join(code, wait, leave))

    async def watch(self, code: str, *, leave: bool = False) -> TableInfo:
        """Look on. `leave` is as in `join`."""
        return await self._ask(TableInfo, requests.Watch(code, leave))

    async def leave(self) -> None:
        """Give up the seat for good. In a match a house bot takes it, if others play on."""
        await self.request(requests.Leave())

    async def configure(self, rules: RulesLike | None = None, **settings: float | None) -> None:
        await self.request(requests.Configure(_changes(rules), **settings))

    async def add_bot(self, level: str = "normal") -> None:
        await self.request(requests.AddBot(level))

    async def remove(self, name: str) -> None:
        """Send a player, house bot or spectator away from the table."""
        await self.request(requests.Remove(name))

    async def admit(self, name: str) -> None:
        """Let in someone who is among the table's `barred` or `asking`."""
        await self.request(requests.Admit(name))

    async def turn_away(self, name: str) -> None:
        """Say no to someone who is among the table's `asking`."""
        await self.request(requests.TurnAway(name))

    async def split(self, *names: str) -> None:
        """Move these people to a new table like this one, by default those in `table.split`."""
        await self.request(requests.Split(list(names)))

    async def arrange(self, order: Sequence[int]) -> None:
        """Reseat everyone: `order` lists the present seats in their new order."""
        await self.request(requests.Arrange(list(order)))

    async def give_seat(self, seat: int, watcher: str) -> None:
        """Give a house bot's or an absent player's seat to a spectator, from the next deal on.

        A player who is back by then keeps the seat.
        """
        await self.request(requests.GiveSeat(seat, watcher))

    async def start(self, *, with_away: bool = False) -> None:
        """Start the match, or after one, a rematch. `with_away` deals in those who are away too."""
        await self.request(requests.Start(with_away))

    async def take_over(self) -> None:
        """From the line, sit down at a table that is `deserted`. That ends any match there."""
        await self.request(requests.TakeOver())

    async def stop(self) -> None:
        await self.request(requests.Stop())

    async def last_hand(self, *, cancel: bool = False) -> None:
        """Have the match end when a hand next does, or with `cancel` take that back."""
        await self.request(requests.LastHand(cancel))

    async def pause(self) -> None:
        """Halt the match and its clocks until `resume`."""
        await self.request(requests.Pause())

    async def resume(self) -> None:
        await self.request(requests.Resume())

    async def stand_in(self, name: str) -> None:
        """Have a house bot play at once for someone who is away, until they are back."""
        await self.request(requests.StandIn(name))

    async def make_host(self, name: str) -> None:
        """Hand the host's role to a seated player."""
        await self.request(requests.MakeHost(name))

    async def ready(self) -> None:
        """Ask to play the next match. A spectator thereby gets in line."""
        await self.request(requests.Ready())

    async def sit_out(self) -> None:
        """Miss the next match, and get in line for the one after it."""
        await self.request(requests.SitOut())

    async def go_on(self) -> None:
        """Say that the hand's result has been read; see `reads_results`."""
        await self.request(requests.GoOn())

    async def link_code(self) -> LinkCode:
        """A code with which another device becomes this player. It works once."""
        return await self._ask(LinkCode, requests.AskLinkCode())

    async def devices(self) -> tuple[Device, ...]:
        """Those that can play as this player, this one first."""
        return (await self._ask(Devices, requests.AskDevices())).devices

    async def sign_out_others(self) -> None:
        """Withdraw the tokens of this player's other devices, and any link code."""
        await self.request(requests.SignOutOthers())

    async def claim(self, yes: bool = True) -> None:
        """Answer an AreYou: say whether this person is the known player of their name."""
        await self.request(requests.ClaimName(yes))

    async def confirm(self, name: str, yes: bool = True) -> None:
        """Say whether one of the table's `claims` is true. Only a `person` may do so."""
        await self.request(requests.Confirm(name, yes))

    async def kept_rules(self) -> KeptRules:
        """This player's last rules as a host, and those kept by name. `configure` uses them."""
        return await self._ask(KeptRules, requests.AskKeptRules())

    async def keep_rules(self, name: str) -> None:
        """Keep this table's rules on the server, in place of any others of that name."""
        await self.request(requests.KeepRules(name))

    async def forget_rules(self, name: str) -> None:
        await self.request(requests.ForgetRules(name))

    async def standings(
        self, tonight: bool = False, versus: str | Sequence[str] | None = None
    ) -> Standings:
        """`versus` names two players, or one to compare with this one."""
        names = [versus] if isinstance(versus, str) else list(versus or ())
        return await self._ask(Standings, requests.AskStandings(tonight, names or None))

    async def chat(self, text: str) -> None:
        await self.request(requests.Say(text))

    async def rename(self, name: str) -> None:
        await self.request(requests.Rename(name))
        self._login.hello = structs.replace(self._login.hello, name=name)
        self.on_new_identity()

    async def set_language(self, language: str) -> None:
        """The server words what follows in that language, or in English if it lacks it."""
        self._login.hello = structs.replace(self._login.hello, language=language)
        await self.request(requests.SetLanguage(language))

    async def hint(self) -> Hint:
        return await self._ask(Hint, requests.AskHint())

    async def move(self, move: Move | str, seq: int | None = None) -> None:
        """Answer update `seq`, by default the latest. It counts once, even across a break."""
        if seq is None:
            seq = self.progress.seq if self.progress else 0
        is_resent = False
        while True:
            try:
                await self.request(requests.MakeMove(str(move), seq))
            except ConnectionLost:
                if self._reader.done():
                    raise
                is_resent = True
                continue
            except MoveRefused as refusal:
                # Stale on a second try means that the turn has been made.
                if not (is_resent and refusal.code == Code.STALE_MOVE):
                    raise
            return

    async def score_history(self) -> ScoreHistory:
        """The scores of this table's latest match at each deal, sampled if it is long."""
        return await self._ask(ScoreHistory, requests.AskScoreHistory())

    async def past_matches(self, before: int | None = None) -> PastMatches:
        """This player's latest finished matches here, or the latest with numbers below `before`."""
        return await self._ask(PastMatches, requests.AskPastMatches(before))

    async def record(self, match: int | None = None) -> Record:
        """The finished hands of this table's latest match, or of one of the `past_matches`."""
        page = await self._record_page(1, match)
        hands = page.record.hands
        for number in range(2, page.pages + 1):
            page = await self._record_page(number, match)
            if page.page != number:
                raise BadServer("the server sent another page of the record than was asked for")
            hands += page.record.hands
        return structs.replace(page.record, hands=hands)

    async def review(self, hand: int | None = None, player: str | None = None) -> Review:
        """The coach's review of a finished hand, by default of this player's latest.

        It can take a few seconds, during which other requests are answered.
        """
        return await self._ask(Review, requests.AskReview(hand, player))

    async def _record_page(self, number: int, match: int | None) -> RecordPage:
        while True:
            try:
                return await self._ask(RecordPage, requests.AskRecord(number, match))
            except Refusal as refusal:
                if refusal.code != Code.RATE_LIMITED:
                    raise
            await asyncio.sleep(1)  # A very long match has more pages than one burst allows.

    async def _ask(self, kind: type[_Answer], request: requests.Request) -> _Answer:
        answer = await self.request(request)
        if not isinstance(answer, kind):
            raise BadServer("the server said ok without answering")
        return answer


async def connect_solo(
    port: int,
    *,
    name: str,
    password: str,
    token: str | None = None,
    person: bool = False,
    reads_results: bool = False,
    language: str | None = None,
) -> Client:
    """Connect to the server that a solo game runs on loopback, which has no key."""
    hello = _hello(name, password, person, reads_results, language)
    login = Login(Address("127.0.0.1", port), hello, Token(token) if token else None, None)
    return await Client._log_in(login, RECONNECT_TIMEOUT)


def _hello(
    name: str, password: str | None, person: bool, reads_results: bool, language: str | None
) -> requests.Hello:
    hello = requests.Hello(
        list(VERSIONS),
        name,
        password=password,
        heartbeat=True,
        person=person,
        reads_results=reads_results,
        language=language,
    )
    return structs.replace(hello, heartbeat_seconds=PERSON_HEARTBEAT) if person else hello


def _changes(rules: RulesLike | None) -> requests.RuleChanges | None:
    if isinstance(rules, Rules):
        return rules.as_options()
    if isinstance(rules, str):
        return {"preset": rules}
    return None if rules is None else dict(rules)
