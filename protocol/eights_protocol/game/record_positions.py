"""The positions in a match record. Hands and moves are counted from 1, as in a replay."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from eights_protocol.game.cards import Move, Shuffler
from eights_protocol.game.errors import BadPosition
from eights_protocol.game.events import Dealt
from eights_protocol.game.match import Match
from eights_protocol.game.record import Record
from eights_protocol.game.replay import RecordedShuffles, Replayer
from eights_protocol.game.view import View


class Decision(NamedTuple):
    """One move of a record, with what its player knew just before it."""

    hand: int
    move: int
    view: View
    played: Move


def decisions(record: Record) -> Iterator[Decision]:
    """Every move in order, forced ones included, in one pass over the record."""
    for match, moves in _dealt_hands(record):
        for number, move in enumerate(moves, 1):
            yield Decision(match.hand_number, number, match.view(match.hand.turn), move)
            match.play(move)


def view_at(record: Record, hand: int, move: int, seat: int | None = None) -> View:
    """What `seat`, by default the one on turn, knew just before that move.

    One more than the hand's last move gives the position in which the record leaves it.
    """
    match = _played_until(record, hand, move)
    return match.view(match.hand.turn if seat is None else seat)


def match_at(record: Record, hand: int, move: int, shuffle: Shuffler) -> Match:
    """The match just before that move, to play on from there with `shuffle` for later cards."""
    match = _played_until(record, hand, move)
    match.shuffle = match.hand.shuffle = shuffle
    return match


def _played_until(record: Record, hand: int, move: int) -> Match:
    if not 1 <= hand <= len(record.hands):
        raise BadPosition(f"there is no hand {hand}; the record has {len(record.hands)}")
    match, moves = next(islice(_dealt_hands(record), hand - 1, None))
    if not 1 <= move <= len(moves) + 1:
        raise BadPosition(f"there is no move {move}; hand {hand} has {len(moves)}")
    for earlier in moves[: move - 1]:
        match.play(earlier)
    return match


def _dealt_hands(record: Record) -> Iterator[tuple[Match, list[Move]]]:
    """Each hand as it was dealt, and its moves, which the replayer has by then found legal."""
    replayer = Replayer(record)
    for written, replayed in zip(record.hands, replayer.hands, strict=True):
        dealt = replayed.events[0]
        assert isinstance(dealt, Dealt)
        match = Match(
            replayer.rules,
            len(record.players),
            record.dealer,
            RecordedShuffles([written.deck, *written.reshuffles]),
            sheet=dealt.scores,
            hands_played=dealt.hand - 1,
        )
        yield match, [turn.move for turn in replayed.turns]
