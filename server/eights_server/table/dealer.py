"""Runs a table's matches. Each deal and move becomes a journal entry and an update for everyone."""

import logging
from collections.abc import Callable, Sequence

from eights_protocol.codec import encode
from eights_protocol.error_codes import Code, Refusal
from eights_protocol.game.cards import Card, Move
from eights_protocol.game.errors import GameError
from eights_protocol.game.match import Match
from eights_protocol.game.replay import RecordedShuffles
from eights_protocol.game.rules import Rules
from eights_protocol.messages.replies import Update
from eights_server.storage.formats import MatchResult, MatchStart, StoredMatch, StoredTable
from eights_server.storage.journal import (
    HandDealt,
    HandFinished,
    MatchBegun,
    MatchEnded,
    Moved,
    StockRefilled,
)
from eights_server.table.effects import Effects
from eights_server.table.randomness import Randomness
from eights_server.table.seating import Seating

log = logging.getLogger(__name__)


class Dealer:
    """It only reads `seating`, to know who plays and who listens."""

    __slots__ = (
        "_events_told",
        "_hand_id",
        "_latest_shuffle",
        "_new_id",
        "_randomness",
        "_seating",
        "_start",
        "match",
        "match_count",
        "match_id",
        "seq",
    )

    def __init__(self, seating: Seating, randomness: Randomness, new_id: Callable[[], int]) -> None:
        self.match: Match | None = None
        self.match_id: int | None = None  # Outlives `match`, for the record.
        self.match_count = 0
        self.seq = 0
        self._seating = seating
        self._randomness = randomness
        self._new_id = new_id
        self._hand_id = 0
        self._events_told = 0
        self._latest_shuffle: Sequence[Card] = ()  # Until it is journalled.

    def restore(self, table: StoredTable, stored: StoredMatch | None) -> None:
        """Replay the stored match's last hand, telling nobody."""
        self.match_id, self.match_count, self.seq = table.match_id, table.matches, table.seq
        if stored is None:
            return
        self._start = start = stored.start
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
        self._events_told = len(match.hand.events)

    def running_match(self) -> Match:
        if self.match is None or self.match.winners:
            raise Refusal(Code.NO_MATCH, "no match is being played")
        return self.match

    def clear_match(self) -> None:
        self.match = None

    def begin_match(self, code: str, rules: Rules, out: Effects) -> None:
        """`show_deal` must follow, once the table has said that a match is on."""
        names = [seat.name for seat in self._seating.seats]
        first_dealer = self._randomness.lots.randrange(len(names))
        self.match = Match(rules, len(names), first_dealer, self._shuffle)
        self.match_id = self._new_id()
        self.match_count += 1
        self._start = MatchStart(code, rules, names, first_dealer)
        out.entries.append(MatchBegun(self.match_id, self._start))
        log.info("%s: %s start a %s match", code, ", ".join(names), rules.preset)

    def deal_next_hand(self, out: Effects) -> None:
        self.running_match().deal()
        self.show_deal(out)

    def show_deal(self, out: Effects) -> None:
        match = self.running_match()
        assert self.match_id is not None
        self._hand_id = hand_id = self._new_id()
        deck, self._latest_shuffle = self._latest_shuffle, ()
        out.entries.append(
            HandDealt(hand_id, self.match_id, match.hand_number, self.seq + 1, match.sheet, deck)
        )
        self._events_told = 0
        self._send_update(match, out)

    def take_move(self, key: str, text: str, seq: int, out: Effects) -> Match:
        """Make a client's move, or refuse it with nothing changed."""
        if key in self._seating.spectators:
            raise Refusal(Code.NOT_SEATED, "you are watching, not playing")
        if seq != self.seq:  # Before all else, so that any resent move is told the same.
            raise Refusal(Code.STALE_MOVE, "the game has moved on since you chose that move")
        match = self.running_match()
        if not match.hand.legal:
            raise Refusal(Code.NOT_YOUR_TURN, "the hand is over; wait for the next deal")
        if (on_turn := self._seating.seats[match.hand.turn]).occupant != key:
            raise Refusal(Code.NOT_YOUR_TURN, f"it is {on_turn.name}'s turn, not yours")
        try:
            self.play(match, Move(text), out)
        except GameError as error:
            raise Refusal(Code.ILLEGAL_MOVE, str(error)) from None
        return match

    def play(self, match: Match, move: Move, out: Effects) -> None:
        mover = match.hand.turn
        drawn = match.play(move)
        out.entries.append(Moved(self._hand_id, move))
        if self._latest_shuffle:
            out.entries.append(StockRefilled(self._hand_id, self._latest_shuffle))
            self._latest_shuffle = ()
        if not match.hand.legal:
            out.entries.append(HandFinished(self._hand_id))
            if match.over:
                self._enter_result(match, match.hand_number, out, stopped=False)
        self._send_update(match, out, mover, drawn)

    def stop(self, out: Effects) -> Match:
        match = self.running_match()
        finished_hands = match.hand_number - (not match.hand.over)
        if not match.hand.over and match.sheet != match.sheet_at_deal:
            # Its points counted at once, so the record needs this hand to show the result.
            out.entries.append(HandFinished(self._hand_id))
            finished_hands += 1
        match.stop()
        self._enter_result(match, finished_hands, out, stopped=True)
        self._send_update(match, out)
        return match

    def catch_up(self, key: str, seat: int | None, out: Effects) -> None:
        """Send one client the whole hand so far."""
        if self.match is None:
            return
        hand = self.match.hand
        held = () if seat is None else tuple(hand.held[seat])
        legal = hand.legal if seat == hand.turn else ()
        out.send(key, Update(self.seq, tuple(hand.events), hand.position(), held, (), legal))

    def _shuffle(self, cards: Sequence[Card]) -> Sequence[Card]:
        self._latest_shuffle = self._randomness.shuffle(cards)
        return self._latest_shuffle

    def _send_update(
        self, match: Match, out: Effects, mover: int = -1, drawn: Sequence[Card] = ()
    ) -> None:
        self.seq = seq = self.seq + 1
        hand = match.hand
        events, position = tuple(hand.events[self._events_told :]), hand.position()
        self._events_told = len(hand.events)
        for index, seat in enumerate(self._seating.seats):
            if seat.occupant:
                new = tuple(drawn) if index == mover else ()
                legal = hand.legal if index == hand.turn else ()
                update = Update(seq, events, position, tuple(hand.held[index]), new, legal)
                out.messages.append((seat.occupant, encode(update)))
        if self._seating.spectators:
            without_cards = encode(Update(seq, events, position, (), (), ()))
            out.messages += [(key, without_cards) for key in self._seating.spectators]
        out.broadcasts += 1

    def _enter_result(self, match: Match, hands: int, out: Effects, *, stopped: bool) -> None:
        assert self.match_id is not None
        names = [seat.name for seat in self._seating.seats]
        bots = [None if seat.owner else seat.level for seat in self._seating.seats]
        totals = match.sheet.totals
        result = MatchResult(names, bots, match.winners, totals, hands, stopped)
        out.entries.append(MatchEnded(self.match_id, result))
        log.info(
            "%s: match %s, won by %s (%s)",
            self._start.code,
            "stopped" if stopped else "over",
            " and ".join(names[seat] for seat in match.winners),
            ", ".join(f"{name} {total}" for name, total in zip(names, totals, strict=True)),
        )
