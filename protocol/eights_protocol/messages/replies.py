"""What a server may send. Text is checked, so whatever decodes is safe to print."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from eights_protocol.game.cards import Card, Move
from eights_protocol.game.events import Event
from eights_protocol.game.position import Position
from eights_protocol.game.record import Record
from eights_protocol.game.rules import MAX_PLAYERS, Rules
from eights_protocol.game.score_sheet import Game
from eights_protocol.language import tr
from eights_protocol.messages.requests import RequestId
from eights_protocol.names import level_name
from eights_protocol.table_settings import TableSettings
from eights_protocol.text import UNSAFE

MAX_TEXT_LENGTH = 2_000

Text = Annotated[str, Meta(pattern=rf"\A[^{UNSAFE}]*\Z", max_length=MAX_TEXT_LENGTH)]
Identifier = Annotated[str, Meta(pattern=r"\A[\w-]{1,64}\Z")]
TableState = Literal["waiting", "playing", "over"]
Intent = Literal["ready", "sitting_out"] | None  # For the next match.
Chance = Annotated[float, Meta(ge=0, le=1)]
Verdict = Literal["inaccuracy", "mistake", "blunder"]
MistakeKind = Literal[
    "call", "wild", "drawing", "suit", "blocking", "special", "shedding", "ending", "other"
]

LISTED_CODE_LENGTH = 4
PRIVATE_CODE_LENGTH = 6  # 64 million codes, against a few guesses a minute.


class Reply(Struct, tag_field="type", frozen=True):
    pass


class Welcome(Reply, frozen=True, tag="welcome"):
    version: int
    token: Identifier
    server: Identifier  # The same across restarts and addresses.
    table: Identifier | None = None  # The table that the token resumed.
    name: Text | None = None  # The player's, after a link code or a rename on another device.


class Ok(Reply, frozen=True, tag="ok"):
    id: RequestId


class Error(Reply, frozen=True, tag="error", omit_defaults=True):
    code: Identifier
    message: Text
    id: RequestId = None
    retry_after: float | None = None


class Player(Struct, frozen=True):
    name: Text
    owned: bool  # A person or a script has the right to this seat.
    present: bool  # Its owner is connected.
    bot: Text | None  # The level of the house bot that plays it now.
    left: bool = False  # Its owner left with no more to play, and it goes before the next match.
    silent: bool = False  # Its owner is connected, but has missed a heartbeat.
    reading: bool = False  # The next deal waits for its owner's `go_on`.
    intent: Intent = None
    out: bool = False  # The match goes on without it: it is knocked out, or out in the last hand.

    @property
    def is_away(self) -> bool:
        return self.owned and (self.silent or not self.present)


class Waiter(Struct, frozen=True):
    """Someone in line for a seat."""

    name: Text
    present: bool
    intent: Intent = None
    promised_seat: int | None = None  # It is theirs from the next deal.


class Claim(Struct, frozen=True):
    """Someone on a new device who says that they are a known player."""

    name: Text
    known_as: Text
    judge: Text | None  # Who may confirm it. With None, any other person with a seat or in line.


class NextDeal(Struct, frozen=True):
    """What the host's `start` would do now."""

    players: tuple[Text, ...] = ()  # It would deal these in, in the order of their seats.
    away: tuple[Text, ...] = ()  # These have seats, and would be left out for being away or silent.
    missing: int = 0  # How many more players the rules need.
    refusal: Text | None = None  # The message of its error, or None if it would deal.
    free_seats: int = 0  # How many more could sit down first, after those in line.
    with_away: tuple[Text, ...] = ()  # Those who are away, and whom `with_away` would deal in.


class TableInfo(TableSettings, Reply, frozen=True, tag_field="type", tag="table"):
    code: Identifier
    seat: int | None
    players: Annotated[tuple[Player, ...], Meta(max_length=MAX_PLAYERS)]
    host: int | None
    state: TableState
    match: int  # How many matches have been started here.
    watchers: tuple[Text, ...]
    screens: tuple[Text, ...] = ()  # The watchers who cannot be given a seat.
    barred: tuple[Text, ...] = ()  # Removed by the host, and kept out.
    asking: tuple[Text, ...] = ()  # Waiting for the host's consent to come in.
    line: tuple[Waiter, ...] = ()  # The next to be dealt in comes first.
    place: int | None = None  # Yours in `line`.
    paused: bool = False
    claims: tuple[Claim, ...] = ()
    next_deal: NextDeal = NextDeal()
    time_left: float | None = None  # As in Update.
    last_hand: bool = False  # The match ends when a hand next does, or has ended so.
    result_notes: tuple[Text, ...] = ()  # Where the standings differ from what the table shows.
    split: tuple[Text, ...] = ()  # Those whom `split` would move, if it named nobody.
    crowded: bool = False  # They could be moved, and more want to play than a match has seats.
    acting_for: Text | None = None  # The host's name, while seat `host` only acts for them.
    deserted: bool = False  # Nobody is there to run the table, so those in line may `take_over`.


class Update(Reply, frozen=True, tag="update", omit_defaults=True):
    seq: int
    events: tuple[Event, ...]
    view: Position
    hand: tuple[Card, ...]
    drawn: tuple[Card, ...]
    legal: tuple[Move, ...]
    # Seconds until a house bot plays this turn, or None if no clock runs. Each `update` and `table`
    # replaces the last figure, which counts down from its arrival unless the table is paused.
    time_left: float | None = None


class Left(Reply, frozen=True, tag="left"):
    """You are no longer at a table."""

    reason: Identifier
    message: Text


class Admitted(Reply, frozen=True, tag="admitted"):
    """The host of a table that refused you now lets you in."""

    code: Identifier


class Listing(Struct, frozen=True):
    code: Identifier
    state: TableState
    preset: Text
    players: tuple[Text, ...]
    seats: int
    open: bool  # `join` would find a seat, and somebody is there.
    title: Text = ""  # The preset, and how the rules differ from it.
    present: int = 0  # How many players are connected.
    people: int = 0  # How many of those are persons.
    waiting: int = 0  # How many are in line.


class Tables(Reply, frozen=True, tag="tables"):
    tables: tuple[Listing, ...]
    total: int
    any_private: bool = False  # People have a table that only its code leads to.


class Chat(Reply, frozen=True, tag="chat"):
    name: Text
    seat: int | None
    text: Text
    number: int = 0  # It counts the table's lines, so that a client knows one that it has heard.


class EarlierChat(Reply, frozen=True, tag="earlier_chat"):
    """What was said at the table before you came, or came back."""

    lines: tuple[Chat, ...]


class Notice(Reply, frozen=True, tag="notice", omit_defaults=True):
    text: Text
    important: bool = False  # It should stay in view until it has been read.


class Hint(Reply, frozen=True, tag="hint"):
    seq: int
    move: Move
    reason: Text
    points_at: tuple[Card, ...] = ()  # The player's own cards that the reason names.


class RecordPage(Reply, frozen=True, tag="record"):
    record: Record
    page: int
    pages: int


class ScoreHistory(Reply, frozen=True, tag="score_history"):
    """A match's scores up to its latest deal."""

    hands: tuple[int, ...]  # How many had been played at each of the deals that it shows.
    totals: tuple[tuple[int, ...], ...]  # At each of those, by seat.
    games: tuple[Game, ...]  # At the latest deal. They go back further than a sheet's.


class PastMatch(Struct, frozen=True):
    number: int  # In the server's history.
    ended_ago: float  # In seconds, so that no two clocks need agree.
    preset: Text
    title: Text  # The preset, and how the rules differ from it.
    players: tuple[Text, ...]  # At its end.
    house_bots: tuple[int, ...]  # Their seats.
    seat: int | None  # The asker's.
    winners: tuple[int, ...]
    totals: tuple[int, ...]
    hands: int

    def __post_init__(self) -> None:
        seats = range(len(self.players))
        named = {self.seat or 0, *self.winners, *self.house_bots}
        if len(self.totals) != len(seats) or not named <= set(seats):
            raise ValueError("its seats do not fit its players")


class PastMatches(Reply, frozen=True, tag="past_matches"):
    matches: tuple[PastMatch, ...]  # The latest first.
    next_before: int | None  # The `before` that asks for older ones, if there are any.


# A smaller loss is no mistake. A move that loses only against best play is reported with this loss.
LEAST_LOSS = 0.01


class Mistake(Struct, frozen=True):
    """A move that the coach is sure was worse than another, with what its seat could see."""

    move: int  # Its number in the hand, counted from 1.
    position: Position
    cards: tuple[Card, ...]  # The seat's own, in the order received.
    legal: tuple[Move, ...]
    played: Move
    best: Move
    chance: Chance  # Of winning the hand after `best`.
    loss: Chance  # How much of that `played` gave up.
    verdict: Verdict
    reason: Text  # Empty if no plain fact tells the two moves apart.
    mover: Text | None = None  # Who made the move, if the seat's player did not.
    proved: bool = False  # With best play on both sides, `best` wins the hand and `played` loses.
    kind: MistakeKind = "other"  # What the reason is about. It is "other" if there is none.
    points_at: tuple[Card, ...] = ()  # Those of `cards` that the reason names.


class Review(Reply, frozen=True, tag="review"):
    """One seat's play in one hand."""

    hand: int
    seat: int
    players: Annotated[tuple[Text, ...], Meta(max_length=MAX_PLAYERS)]
    rules: Rules
    choices: int  # The seat's moves that were not forced.
    error_rate: Chance | None  # Their mean loss. None for `expert`, which plays as the coach does.
    mistakes: tuple[Mistake, ...]  # The costliest first.
    won: bool | None  # None if the hand was not played out.
    deal_chance: Chance | None  # How often equal players win from this seat with these cards.
    out: tuple[int, ...] = ()  # The seats that were knocked out before this hand.
    # With `places`, the players that the seat finished ahead of. Each chance is then that of
    # finishing ahead of any one opponent.
    ahead_of: int | None = None
    by_others: int = 0  # How many of the choices a house bot made in the player's place.

    def __post_init__(self) -> None:
        seats = len(self.players)
        positions = [mistake.position for mistake in self.mistakes]
        is_dealt_in = 0 <= self.seat < seats and self.seat not in self.out
        if (
            not is_dealt_in
            or (self.out and len(self.out) > seats - 2)
            or any(each.turn != self.seat or not each.fits(self.rules, seats) for each in positions)
        ):
            raise ValueError("its seats do not fit its players")


_HOUSE_BOTS = "house bots ("  # Then the level, and a closing parenthesis.


def house_bots_name(level: str) -> str:
    return f"{_HOUSE_BOTS}{level})"


class Standing(Struct, frozen=True):
    name: Text
    played: int
    won: int
    rating: float
    provisional: bool  # The rating is still uncertain.
    you: bool = False

    @property
    def is_house_bots(self) -> bool:
        return self.name.startswith(_HOUSE_BOTS)

    @property
    def shown_name(self) -> str:
        """The house bots' `name` is English, since it is stored and typed."""
        if not self.is_house_bots:
            return self.name
        return tr("house bots ({level})", level=level_name(self.name[len(_HOUSE_BOTS) : -1]))


class Standings(Reply, frozen=True, tag="standings"):
    rows: tuple[Standing, ...]  # The best first, and at the end your own if it is not among them.
    players: int  # How many there are in all.
    matches: int  # How many matches the rows are about.


class LinkCode(Reply, frozen=True, tag="link_code"):
    code: Identifier
    seconds: int  # Until it expires.


class Device(Struct, frozen=True):
    kind: Identifier  # "browser", "terminal", "script" or "unknown".
    you: bool
    linked_ago: float | None  # In seconds, so that no two clocks need agree.
    seen_ago: float | None  # Since it last connected.


class Devices(Reply, frozen=True, tag="devices"):
    devices: tuple[Device, ...]  # The asker's own, and then the most recently connected.


class AreYou(Reply, frozen=True, tag="are_you"):
    """The question whether you are a known player, and later what has become of it."""

    name: Text
    state: Literal["asked", "withdrawn", "claimed", "declined", "confirmed", "denied"]


class NamedRules(Struct, frozen=True):
    name: Text
    rules: Rules


class KeptRules(Reply, frozen=True, tag="kept_rules"):
    last: Rules | None  # The latest that you chose as the host of another table.
    named: tuple[NamedRules, ...]  # The latest first.


class Pong(Reply, frozen=True, tag="pong"):
    pass


REPLIES = tuple(Reply.__subclasses__())
