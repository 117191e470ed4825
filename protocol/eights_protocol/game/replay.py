"""Plays a record again on the engine, checking every shuffle and move on the way."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence

from msgspec import Struct

from eights_protocol.game.cards import DECK, Card, Move
from eights_protocol.game.errors import BadRecord, GameError
from eights_protocol.game.events import Event
from eights_protocol.game.match import Match
from eights_protocol.game.options import read_rules
from eights_protocol.game.record import HandRecord, Record
from eights_protocol.game.rules import Rules
from eights_protocol.game.score_sheet import Game, Sheet


class Turn(Struct, frozen=True):
    seat: int
    legal: tuple[Move, ...]
    move: Move
    drawn: Sequence[Card]


class ReplayedHand(Struct, frozen=True):
    dealt: list[tuple[Card, ...]]
    turns: list[Turn]
    events: list[Event]
    winners: tuple[int, ...]
    blocked: bool
    counts: tuple[int, ...]


class Replay(Struct, frozen=True):
    rules: Rules
    hands: list[ReplayedHand]
    games: list[Game]  # Every game, where a sheet keeps only the latest.
    sheet: Sheet
    winners: tuple[int, ...]


class RecordedShuffles:
    """A shuffler that gives back written shuffles in turn, each checked against its cards."""

    def __init__(self, shuffles: Iterable[Sequence[str]] = ()) -> None:
        self.waiting = deque(shuffles)

    def __call__(self, cards: Sequence[Card]) -> list[Card]:
        if not self.waiting:
            raise BadRecord("the discards are reshuffled here, but no reshuffle is recorded")
        written = [Card(text) for text in self.waiting.popleft()]
        missing, extra = Counter(cards) - Counter(written), Counter(written) - Counter(cards)
        if missing or extra:
            is_deal = tuple(cards[: len(DECK)]) == DECK  # Two decks can leave 52 discards too.
            what = "deck is wrong" if is_deal else "reshuffle is not the discards"
            lists = {"it lacks": missing, "it has too many of": extra}
            details = (f"{says} {' '.join(list(of)[:5])}" for says, of in lists.items() if of)
            raise BadRecord(f"the {what}: {'; '.join(details)}")
        return written


def replay(record: Record) -> Replay:
    """Raise BadRecord, naming the hand and move, unless the whole record is a legal match."""
    players = len(record.players)
    try:
        rules = read_rules(record.rules, players=players)
    except GameError as error:
        raise BadRecord(f"rules: {error}") from None
    if record.dealer >= players:
        raise BadRecord(f"dealer {record.dealer} is not a seat from 0 to {players - 1}")

    shuffles = RecordedShuffles()
    sheet = Sheet.blank(rules, players)
    games = {game.number: game for game in sheet.games}
    hands: list[ReplayedHand] = []
    match: Match | None = None
    for number, written in enumerate(record.hands, 1):
        shuffles.waiting.extend([written.deck, *written.reshuffles])
        try:
            if match is None:
                match = Match(rules, players, record.dealer, shuffles)
            elif match.over or match.hand.over:
                match.deal()
            else:
                raise BadRecord(f"hand {number - 1} is not over")
        except GameError as error:
            raise BadRecord(f"hand {number}, before move 1: {error}") from None
        hands.append(_replay_hand(match, written))
        if shuffles.waiting:
            last = len(written.moves)
            raise BadRecord(f"hand {number}, after move {last}: a reshuffle is left over")
        sheet = match.sheet
        games.update((game.number, game) for game in sheet.games)

    is_decided = record.stopped or not sheet.running
    winners = sheet.leaders(rules) if is_decided else ()
    return Replay(rules, hands, list(games.values()), sheet, winners)


def _replay_hand(match: Match, written: HandRecord) -> ReplayedHand:
    hand = match.hand
    dealt = [tuple(cards) for cards in hand.held]
    turns = []
    for number, text in enumerate(written.moves, 1):
        seat, legal = hand.turn, hand.legal
        try:
            move = Move(text)
            turns.append(Turn(seat, legal, move, match.play(move)))
        except GameError as error:
            raise BadRecord(f"hand {match.hand_number}, move {number}: {error}") from None
    return ReplayedHand(dealt, turns, hand.events, hand.winners, hand.blocked, hand.counts())
