"""The prompt's words and the toolbar under it, both computed from the screen's state."""

from collections.abc import Iterator

from eights_protocol.language import tr, worded
from eights_protocol.messages.progress import Progress
from eights_terminal.screen_state import ScreenState
from eights_text.layout import cells, clip
from eights_text.match.narration import hand_of_match
from eights_text.match.scores import next_win
from eights_text.rules import has_house_rules
from eights_text.sentences import game_range
from eights_text.table.waiting import place_in_line

LONGEST_NAME = 12

# When the toolbar is too narrow, the parts that matter least are dropped first.
_TIP, _PRESET, _HAND, _NEXT_WIN, _CODE, _SCORE, _PLACE, _STATE = range(8)
_Part = tuple[int, str]


def prompt_text(screen: ScreenState) -> str:
    return f"{worded(_prompt_word(screen))}> "


def _prompt_word(screen: ScreenState) -> str:
    if screen.replay:
        return tr("replay", context="prompt")
    if not screen.connected:
        return tr("offline", context="prompt")
    if screen.is_paused:
        return tr("paused", context="state")
    if screen.is_reading and screen.practice and not screen.awaiting_suit:
        return ""
    if screen.is_reading and screen.is_playing and not screen.practice:
        return tr("next hand", context="prompt")
    if screen.awaiting_suit:
        return tr("suit", context="prompt")
    if screen.legal:
        return tr("your turn", context="state")
    if screen.table is None:
        return "" if screen.solo else tr("lobby", context="state")
    if screen.seat is None or (
        screen.turn is not None and screen.progress and screen.progress.is_out
    ):
        return tr("watching", context="prompt")
    return tr("waiting", context="prompt") if screen.is_playing else tr("table", context="prompt")


def toolbar_text(screen: ScreenState, width: int, now: float) -> str:
    if screen.replay:
        side = "side WHO" if screen.replay.side is None else "all"
        # Translators: What the arrow keys step by in a replay. "Move" and "hand" are nouns.
        by_move, by_hand = tr("←→ move"), tr("↑↓ hand")
        keys = [(5, by_move), (3, by_hand), (0, side), (2, "play"), (1, "mistakes")]
        return _fitted([*keys, (6, "help"), (4, "done")], width)
    if practice := screen.practice:
        parts = [(_STATE, practice.title), (_PLACE, practice.tip)]
        if practice.kind == "takeover":
            parts[1:1] = _parts(screen, now)
        return _fitted(parts, width)
    # Translators: The Tab key completes a half-typed command. The toolbar has little room.
    return _fitted([*_parts(screen, now), (_TIP, tr("Tab completes"))], width)


def _fitted(parts: list[_Part], width: int) -> str:
    """The parts in a row, less those with the lowest numbers that do not fit."""
    parts = [(rank, worded(part)) for rank, part in parts]
    while cells(text := " " + " · ".join(part for _, part in parts)) > width and len(parts) > 1:
        parts.remove(min(parts))
    return clip(text, width).text


def _parts(screen: ScreenState, now: float) -> Iterator[_Part]:
    table, progress = screen.table, screen.progress
    if table:
        if not screen.solo:
            yield _CODE, table.code
        preset, is_changed = table.rules.preset, has_house_rules(table.rules)
        yield _PRESET, tr("{preset} with changes", preset=preset) if is_changed else preset
    if progress:
        number = hand_of_match(progress.table.rules, progress.hand_number)
        yield _HAND, tr("hand {number}", number=number)
    if table and table.last_hand and screen.is_playing:
        yield _PLACE, tr("last hand", context="state")
    if table and table.place is not None:
        yield _PLACE, place_in_line(table.place)
    if state := _state(screen, now):
        yield _STATE, state
    if progress:
        yield _SCORE, _score(screen, progress)
        if games := next_win(progress):
            # Translators: {games} is "game 2" or "games 1-3".
            yield _NEXT_WIN, tr("next win counts in {games}", games=game_range(games))


def _state(screen: ScreenState, now: float) -> str:
    table = screen.table
    if not screen.connected:
        return tr("reconnecting", context="state")
    if table is None:
        return "" if screen.solo else tr("lobby", context="state")
    if not screen.is_playing:
        return (
            tr("match over", context="state")
            if table.state == "over"
            else tr("not started", context="state")
        )
    if screen.is_paused:
        return tr("paused", context="state")
    if screen.turn is None:
        return (
            tr("hand over", context="state")
            if screen.practice or any(p.reading for p in table.players)
            else tr("dealing", context="state")
        )
    if screen.turn == screen.seat:
        turn = tr("your turn", context="state")
    else:
        turn = tr("{name}'s turn", context="state", name=_short_name(screen, screen.turn))
    if not screen.turn_ends:
        return turn
    # Translators: Whose turn it is, and the seconds that are left of it.
    return tr("{turn} {seconds}s", turn=turn, seconds=screen.seconds_left(now))


def _score(screen: ScreenState, progress: Progress) -> str:
    """The user's score in each running game, or their level; for a spectator, the leader's."""
    sheet = progress.scores
    seat = sheet.leaders(progress.table.rules)[0] if screen.seat is None else screen.seat
    if level := progress.position.level(seat):
        # Translators: {name} may be the label "You", so use no verb.
        return tr("{name} at level {level}", name=_short_name(screen, seat), level=level)
    scores = [game.scores[seat] for game in sheet.running] or [sheet.totals[seat]]
    return f"{_short_name(screen, seat)} {'/'.join(map(str, scores))}"


def _short_name(screen: ScreenState, seat: int) -> str:
    return clip(screen.names.of(seat), LONGEST_NAME).text
