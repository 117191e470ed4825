"""Runs a table's matches: each deal and move is journalled, then told to everyone."""

import logging
from collections.abc import Sequence

from eights_protocol.codec import encode, own_update, shared_update
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.framing import frame
from eights_protocol.game.cards import Card, Move
from eights_protocol.game.errors import GameError
from eights_protocol.game.match import Match
from eights_protocol.game.replay import RecordedShuffles
from eights_protocol.game.rules import Rules
from eights_protocol.messages.replies import Notice
from eights_server.net.session import Session
from eights_server.storage.formats import MatchResult, MatchStart, StoredMatch
from eights_server.storage.journal import (
    Entry,
    HandDealt,
    HandFinished,
    MatchBegun,
    MatchEnded,
    Moved,
    StockRefilled,
)
from eights_server.table.house import House
from eights_server.table.seating import Seating

log = logging.getLogger(__name__)

_NO_CARDS = own_update((), (), ())


class Dealer:
    __slots__ = (
        "_code",
        "_hand_id",
        "_house",
        "_seating",
        "_shuffled",
        "_table_id",
        "_told",
        "match",
        "match_id",
        "seq",
    )

    def __init__(self, house: House, table_id: int, code: str, seating: Seating) -> None:
        self.match: Match | None = None
        self.match_id: int | None = None  # Outlives `match`, for the record.
        self.seq = 0
        self._house = house
        self._table_id = table_id
        self._code = code
        self._seating = seating
        self._hand_id = 0
        self._told = 0  # How many of the hand's events have gone out.
        self._shuffled: Sequence[Card] = ()  # The latest shuffle, until it is journalled.

    def running_match(self) -> Match:
        if self.match is None or self.match.winners:
            raise Refusal(Code.NO_MATCH, "no match is being played")
        return self.match

    def begin(self, rules: Rules) -> None:
        """Set up a match. `open_hand` then shows its first deal."""
        names = [seat.name for seat in self._seating.seats]
        first_dealer = self._house.lots.randrange(len(names))
        self.match = Match(rules, len(names), first_dealer, self._shuffle)
        self.match_id = self._house.journal.new_id()
        start = MatchStart(self._code, rules, names, first_dealer)
        self.write(MatchBegun(self.match_id, start))
        log.info("%s: %s start a %s match", self._code, ", ".join(names), rules.preset)

    def take_up(self, stored: StoredMatch) -> None:
        """Replay a stored match's last hand, telling nobody."""
        start = stored.start
        shuffles = RecordedShuffles([stored.hand.deck, *stored.hand.reshuffles])
        self.match = match = Match(
            start.rules,
            len(start.players),
            start.dealer,
            shuffles,
            sheet=stored.sheet,
            hands_played=stored.hand_number - 1,
        )
        for move in stored.hand.moves:
            match.play(Move(move))
        if stored.stopped:
            match.stop()
        match.shuffle = match.hand.shuffle = self._shuffle
        self.seq = stored.seq + len(stored.hand.moves) + stored.stopped
        self._hand_id = stored.hand_id
        self._told = len(match.hand.events)

    def open_hand(self) -> None:
        """Journal and tell the hand that the match has just dealt."""
        match = self.running_match()
        assert self.match_id is not None
        self._hand_id = hand_id = self._house.journal.new_id()
        deck, self._shuffled = self._shuffled, ()
        self.write(
            HandDealt(hand_id, self.match_id, match.hand_number, self.seq + 1, match.sheet, deck)
        )
        self._told = 0
        self._publish(match)

    def judge(self, session: Session, text: str, seq: int) -> None:
        """Make a client's move, or refuse it with nothing changed."""
        if session in self._seating.watchers:
            raise Refusal(Code.NOT_SEATED, "you are watching, not playing")
        if seq != self.seq:  # Before all else, so that any resent move is told the same.
            raise Refusal(Code.STALE_MOVE, "the game has moved on since you chose that move")
        match = self.running_match()
        if not match.hand.legal:
            raise Refusal(Code.NOT_YOUR_TURN, "the hand is over; wait for the next deal")
        if (on_turn := self._seating.seats[match.hand.turn]).session is not session:
            raise Refusal(Code.NOT_YOUR_TURN, f"it is {on_turn.name}'s turn, not yours")
        try:
            self.play(match, Move(text))
        except GameError as error:
            raise Refusal(Code.ILLEGAL_MOVE, str(error)) from None

    def play(self, match: Match, move: Move) -> None:
        mover = match.hand.turn
        drawn = match.play(move)
        self.write(Moved(self._hand_id, move))
        if self._shuffled:
            self.write(StockRefilled(self._hand_id, self._shuffled))
            self._shuffled = ()
        if not match.hand.legal:
            self.write(HandFinished(self._hand_id))
            if match.over:
                self._enter_result(match, match.hand_number, stopped=False)
        self._publish(match, mover, drawn)

    def stop(self) -> None:
        match = self.running_match()
        finished_hands = match.hand_number - (not match.hand.over)
        match.stop()
        self._enter_result(match, finished_hands, stopped=True)
        self._publish(match)

    def catch_up(self, session: Session) -> None:
        """Send one client the whole hand so far."""
        if self.match is None:
            return
        hand, seat = self.match.hand, self._seating.index_of(session)
        own = _NO_CARDS
        if seat is not None:
            own = own_update(hand.held[seat], (), hand.legal if seat == hand.turn else ())
        shared = shared_update(self.seq, hand.events, hand.position())
        self._house.post.send_frame(session, frame(shared + own))

    def write(self, entry: Entry) -> None:
        self._house.journal.entries[self._table_id].append(entry)

    def announce(self, text: str, but_not: Session | None = None) -> None:
        """Tell the table, and the log."""
        log.info("%s: %s", self._code, text)
        notice = encode(Notice(text))
        for session, _ in self._seating.audience():
            if session is not but_not:
                self._house.post.send_frame(session, notice)

    def _shuffle(self, cards: Sequence[Card]) -> Sequence[Card]:
        self._shuffled = self._house.shuffle(cards)
        return self._shuffled

    def _publish(self, match: Match, mover: int = -1, drawn: Sequence[Card] = ()) -> None:
        self.seq += 1
        hand, send = match.hand, self._house.post.send_frame
        shared = shared_update(self.seq, hand.events[self._told :], hand.position())
        self._told = len(hand.events)
        for index, seat in enumerate(self._seating.seats):
            if seat.session:
                own = own_update(
                    hand.held[index],
                    drawn if index == mover else (),
                    hand.legal if index == hand.turn else (),
                )
                send(seat.session, frame(shared + own))
        for watcher in self._seating.watchers:
            send(watcher, frame(shared + _NO_CARDS))

    def _enter_result(self, match: Match, hands: int, *, stopped: bool) -> None:
        assert self.match_id is not None
        names = [seat.name for seat in self._seating.seats]
        bots = [None if seat.owner else seat.level for seat in self._seating.seats]
        totals = match.sheet.totals
        result = MatchResult(names, bots, match.winners, totals, hands, stopped)
        self.write(MatchEnded(self.match_id, result))
        log.info(
            "%s: match %s, won by %s (%s)",
            self._code,
            "stopped" if stopped else "over",
            " and ".join(names[seat] for seat in match.winners),
            ", ".join(f"{name} {total}" for name, total in zip(names, totals, strict=True)),
        )
