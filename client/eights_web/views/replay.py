"""A finished match as frames for the page's viewer. Each is what a live page would have shown.

Frames come in reels: a stretch of one hand, from one seat's side or with all cards shown.
Neighbouring frames are nearly alike, so a reel is compressed, to about a twentieth.
"""

import gzip
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec import json, structs

from eights_protocol.errors import BadRecord
from eights_protocol.game.cards import Move
from eights_protocol.game.record import Mover, Record
from eights_protocol.game.record.positions import RecordedHand
from eights_protocol.game.record.replay import Replayer
from eights_protocol.language import reader_language, tr
from eights_protocol.messages.local_match import LocalMatch, local_table
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import ScoreHistory, TableInfo
from eights_protocol.messages.score_history import score_history
from eights_protocol.names import shown_name
from eights_text.line import Line
from eights_text.match.transcript import match_outcome, who_moves
from eights_text.player_names import PlayerNames
from eights_text.reporter import Reporter
from eights_text.rules import title_of
from eights_web.views.motions import motions
from eights_web.views.parts import Json, lines_view
from eights_web.views.play import play_view
from eights_web.views.result import score_parts

MAX_HANDS = 500  # The bridge keeps the match while a page watches it.
REEL_FRAMES = 200  # Most hands fit in one reel, and no reel is too much for a page's link.

_NOTHING_TO_TAP: Json = {"advice": ""}
_NOTHING_TO_TAP |= dict.fromkeys(("can_draw", "can_pass", "can_call", "is_own_turn"), False)


class Reel(NamedTuple):
    side: int | None  # None shows all cards.
    hand: int  # Counted from 1.
    part: int  # Counted from 0.

    def __str__(self) -> str:
        return f"{'all' if self.side is None else self.side}/{self.hand}/{self.part}"


class _Ending(NamedTuple):
    is_stopped: bool
    lines: list[Json]
    forfeit: Line | None


class Replay:
    """Raises BadRecord. It takes time to make, as each reel does, and both can be pickled."""

    def __init__(self, record: Record, only_side: int | None = None) -> None:
        """It can be watched with all cards shown, and from `only_side` or else from any."""
        check_length(len(record.hands))
        replayer = Replayer(record)
        self._hands = hands = [RecordedHand.of(record, replayer.rules, h) for h in replayer.hands]
        self._history = score_history(len(hands), lambda deal: hands[deal - 1].sheet)
        self._names = names = PlayerNames(list(map(shown_name, replayer.players)), replayer.rules)
        outcome = list(match_outcome(names, replayer, record.forfeit, has_hands=True))
        forfeit = outcome[0] if record.forfeit else None
        self._ending = _Ending(record.stopped or bool(forfeit), lines_view(outcome), forfeit)
        self._sides = list(names.seats) if only_side is None else [only_side]

    def view(self, side: int | None) -> Json:
        """The viewer opens from `side`."""
        return {
            "title": title_of(self._names.rules),
            "players": [self._names.of(seat) for seat in self._names.seats],
            "moves": [len(hand.written.moves) for hand in self._hands],
            "reel_frames": REEL_FRAMES,
            "sides": self._sides,
            "side": side,
        }

    def reels(self) -> list[Reel]:
        return [
            Reel(side, hand.number, part)
            for side in (None, *self._sides)
            for hand in self._hands
            for part in range(len(hand.written.moves) // REEL_FRAMES + 1)
        ]

    def job(self, reel: Reel, order: str) -> Callable[[], str]:
        """It makes one of the `reels`, as gzipped JSON in base64."""
        ending = self._ending if reel.hand == len(self._hands) else None
        return partial(_packed, self._hands[reel.hand - 1], reel, order, self._history, ending)


def check_length(hands: int) -> None:
    if not hands:
        raise BadRecord(tr("that match has no hand to show"))
    if hands > MAX_HANDS:
        raise BadRecord(
            tr(
                "that match has {count:,} hand, and a page shows at most {most}",
                "that match has {count:,} hands, and a page shows at most {most}",
                count=hands,
                most=MAX_HANDS,
            )
        )


def _packed(
    hand: RecordedHand, reel: Reel, order: str, history: ScoreHistory, ending: _Ending | None
) -> str:
    first, story, frames = reel.part * REEL_FRAMES, list[Json](), []
    steps = _steps(hand, reel.side, order, is_stopped=bool(ending and ending.is_stopped))
    for move, (local, progress, lines) in enumerate(islice(steps, first + REEL_FRAMES)):
        story += lines_view(lines)
        forfeit = None
        if ending and move == len(hand.written.moves):
            story, forfeit = story + ending.lines, ending.forfeit
        if move >= first:
            frames.append(_frame(local, progress, history, order, forfeit) | {"told": len(story)})
    text = json.encode({"story": story, "frames": frames}, enc_hook=reader_language().plain)
    return b64encode(gzip.compress(text, mtime=0)).decode()


def _frame(
    local: LocalMatch, progress: Progress, history: ScoreHistory, order: str, forfeit: Line | None
) -> Json:
    side, table, is_over = local.table.seat, _watched(local.table), progress.position.turn is None
    progress = structs.replace(progress, table=table)
    play = play_view(table, progress, order, face_up=local.match.hand.held if side is None else ())
    parts = score_parts(table, progress, history, order, forfeit=forfeit) if is_over else {}
    return {
        "play": play | _NOTHING_TO_TAP | {"own_seat": side},
        "motions": list(motions(progress)),
        "result": parts.get("result"),
    }


def _watched(table: TableInfo) -> TableInfo:
    """The reader may look from anyone's side, so every player is named, and none is "you"."""
    return structs.replace(table, seat=None)


def _steps(
    hand: RecordedHand, side: int | None, order: str, *, is_stopped: bool
) -> Iterator[tuple[LocalMatch, Progress, list[Line]]]:
    """After the deal and after each move, with what a reader at the table was told of it."""
    movers = [Mover(0, seat, name, "player") for seat, name in enumerate(hand.players)]
    changes = {mover.move: mover for mover in hand.written.movers}
    taken = {mover.seat for mover in changes.values() if mover.role != "bot"}
    levels = [None if seat in taken else level for seat, level in enumerate(hand.bots)]

    def seated() -> TableInfo:
        return local_table(hand.rules, [shown_name(each.name) for each in movers], side, levels)

    local, reporter = LocalMatch(hand.deal(), seated()), Reporter()
    for number, move in enumerate([None, *hand.written.moves]):
        news = ""
        if mover := changes.get(number):
            news, movers[mover.seat] = who_moves(mover, movers[mover.seat]), mover
            local.table = seated()
        progress = local.play(Move(move)) if move else local.progress
        if is_stopped and number == len(hand.written.moves) and not local.match.over:
            end = local.stop()
            progress = structs.replace(
                end, events=progress.events + end.events, drawn=progress.drawn
            )
        reporter.table = _watched(local.table)
        told = reporter.take_progress(progress, order).turns
        yield local, progress, [Line(news, tone="notice"), *told]
