"""Tells a replayed match with every card shown: each deal, turn and result, then the winner."""

from collections.abc import Iterable, Iterator, Sequence

from eights_client.text.card_display import card_row
from eights_client.text.layout import aligned
from eights_client.text.line import BLANK, Line, Part
from eights_client.text.player_names import PlayerNames
from eights_client.text.results_in_words import hand_result, match_result
from eights_client.text.score_grid import draw_grid, score_grid
from eights_client.text.table_in_words import match_heading
from eights_client.text.turns_in_words import TurnNarrator, cards_left_after, describe_deal
from eights_protocol.game.events import Dealt, Drew, HandOver, MatchOver, Passed, Played
from eights_protocol.game.replay import Replay, ReplayedHand, Replayer
from eights_protocol.safe_text import printable

COLUMNS_ACROSS = 8  # Of the final sheet, which goes on below if it has more.
LONGEST_NAME = 40  # Past any name that a server gives; each is repeated on many lines.


def tell_match(match: Replay | Replayer, players: Sequence[str]) -> Iterator[str]:
    """Line by line. It goes through the hands once, and reads the final sheet only after them."""
    shown = [printable(name)[:LONGEST_NAME] or "Player" for name in players]
    return (line.text for line in _tell_match(PlayerNames(shown, match.rules), match))


def _tell_match(names: PlayerNames, match: Replay | Replayer) -> Iterator[Line]:
    yield match_heading(names)
    for hand in match.hands:
        yield from _tell_hand(names, hand)
    yield from (BLANK, Line("Score sheet"))
    for part in score_grid(names, match.sheet, games=match.games).split(COLUMNS_ACROSS):
        yield from (*_indented(draw_grid(part)), BLANK)
    if match.winners:
        was_stopped = bool(match.sheet.running)
        yield match_result(names, MatchOver(match.winners, was_stopped, match.sheet))
    else:
        yield Line("The match is unfinished.")


def _tell_hand(names: PlayerNames, hand: ReplayedHand) -> Iterator[Line]:
    deal = next(event for event in hand.events if isinstance(event, Dealt))
    end = next((event for event in hand.events if isinstance(event, HandOver)), None)
    yield from (BLANK, describe_deal(names, deal))
    yield from _by_seat(names, [card_row(cards, "suit") for cards in hand.dealt])
    yield from (BLANK, *_numbered_turns(names, hand), BLANK)
    if end is None:
        yield Line("The hand is unfinished and is not scored.")
        yield from _by_seat(names, [f"{count:3} in hand" for count in hand.counts])
    else:
        yield from (*hand_result(names, end, hand.events), BLANK)
        yield from _indented(draw_grid(score_grid(names, end.scores, points=end.points)))


def _numbered_turns(names: PlayerNames, hand: ReplayedHand) -> Iterator[Line]:
    """Each turn beside the number of its first move, by which an error would name it."""
    narrator, moves_made, first_move = TurnNarrator(), 0, 1
    counts = cards_left_after(hand.events, _final_sizes(hand))
    for event, cards_left in zip(hand.events, counts, strict=True):
        if isinstance(event, Played | Drew | Passed):
            drawn = hand.turns[moves_made].drawn
            moves_made += 1
            for line in narrator.tell(names, event, cards_left, drawn):
                yield Line(f"{first_move:6}  ", line)
                first_move = moves_made + 1
        else:
            for line in narrator.tell(names, event, cards_left, ()):
                yield Line(" " * 8, line)
    for line in narrator.tell_draws(names):
        yield Line(f"{first_move:6}  ", line)


def _final_sizes(hand: ReplayedHand) -> list[int]:
    sizes = [len(cards) for cards in hand.dealt]
    for turn in hand.turns:
        sizes[turn.seat] += len(turn.drawn) - (turn.move.card is not None)
    return sizes


def _by_seat(names: PlayerNames, facts: Sequence[Part]) -> Iterator[Line]:
    return _indented(aligned([(names.of(seat), fact) for seat, fact in enumerate(facts)], gap=2))


def _indented(lines: Iterable[Line]) -> Iterator[Line]:
    return (Line("  ", line) for line in lines)
