"""Tells a replayed match with every card shown: each deal, turn and result, then the winner."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from eights_protocol.game.cards import Card
from eights_protocol.game.events import MatchOver, Moved
from eights_protocol.game.record import Fault, Forfeit, Mover, PlayerFault
from eights_protocol.game.record.replay import ReplayedHand, Replayer
from eights_protocol.game.rules import Rules
from eights_protocol.language import tr
from eights_protocol.names import level_name, shown_name
from eights_protocol.text import printable, with_commas
from eights_text.card_display import card_row
from eights_text.layout import aligned
from eights_text.line import BLANK, Line, Part
from eights_text.match.narration import (
    TurnNarrator,
    cards_left_after,
    deal_of,
    describe_deal,
    end_of,
    hand_result,
    match_heading,
    match_result,
)
from eights_text.match.position import KNOCKED_OUT
from eights_text.match.scores import draw_grid, score_grid
from eights_text.player_names import PlayerNames
from eights_text.sentences import with_notes

COLUMNS_ACROSS = 8  # Of the final sheet, which goes on below if it has more.
UNFINISHED_HAND = tr("The hand is unfinished and is not scored.")

# Translators: These two are the subject of a sentence, as {player}.
_HELPERS = {"stand_in": tr("A stand-in"), "clock": tr("The turn clock")}


def tell_match(match: Replayer, forfeit: Forfeit | None = None) -> Iterator[str]:
    """Line by line. It goes through the hands once, and reads the final sheet only after them."""
    return (line.text for line in _tell_match(match, forfeit))


def describe_fault(fault: PlayerFault) -> str:
    name = shown_name(fault.name)
    faults: dict[Fault, str] = {
        "left": tr("{name} left, and loses", name=name),
        "removed": tr("{name} was removed, and gets no win", name=name),
        "stood_in": tr("{name} gets no win, since others mostly played that seat", name=name),
        "stalled": tr("{name} kept the table waiting, and forfeits", name=name),
        "removed_leader": tr("{name} removed a player who was not behind, and forfeits", name=name),
        "stopped": tr("{name} gets no win, since their side stopped the match", name=name),
        "abandoned": tr("{name} gets no win, since the match was abandoned", name=name),
    }
    return faults[fault.reason]


def _named(players: Sequence[str], rules: Rules) -> PlayerNames:
    return PlayerNames([shown_name(name) for name in players], rules)


def _tell_match(match: Replayer, forfeit: Forfeit | None) -> Iterator[Line]:
    players = match.players
    names = _named(players, match.rules)
    yield match_heading(names)
    if bots := [
        with_notes(names.of(s), [level_name(shown_name(level))])
        for s, level in enumerate(match.bots)
        if level
    ]:
        yield Line(tr("House bots: {names}.", names=with_commas(bots)))
    has_hands = False
    for hand in match.hands:
        has_hands = True
        yield BLANK
        for before, now in zip(players, hand.players, strict=True):
            if before != now:
                yield Line(_new_name(before, now, hand.movers))
        yield from _tell_hand(hand, match.rules)
        players = match.players
    names = _named(players, match.rules)
    yield from (BLANK, Line(tr("Score sheet")))
    for part in score_grid(names, match.sheet, games=match.games).split(COLUMNS_ACROSS):
        yield from (*_indented(draw_grid(part)), BLANK)
    yield from match_outcome(names, match, forfeit, has_hands=has_hands)


def match_outcome(
    names: PlayerNames, match: Replayer, forfeit: Forfeit | None, *, has_hands: bool
) -> Iterator[Line]:
    """How a match ended, once all its hands have been replayed."""
    if forfeit:
        name, reason = names.of(forfeit.seat), printable(forfeit.reason)
        if forfeit.seat == names.own_seat:
            yield Line(tr("You forfeit the match: {reason}", reason=reason))
        else:
            yield Line(tr("{name} forfeits the match: {reason}", name=name, reason=reason))
    elif match.winners and not has_hands:
        yield Line(tr("The match was stopped before any score."))
    elif match.winners:
        end = MatchOver(match.winners, bool(match.sheet.running), match.sheet)
        yield match_result(names, end, was_last_hand=match.last_hand)
    else:
        yield Line(tr("The match is unfinished."))
    for fault in match.faults:
        # Translators: {ruling} is a whole clause, such as "Ann left, and loses".
        yield Line(tr("In the standings, {ruling}.", ruling=describe_fault(fault)))


def _tell_hand(hand: ReplayedHand, rules: Rules) -> Iterator[Line]:
    deal, end = deal_of(hand.events), end_of(hand.events)
    names = _named(hand.players, rules)
    yield describe_deal(names, deal)
    yield from _by_seat(
        names, [card_row(cards, "suit") if cards else KNOCKED_OUT for cards in hand.dealt]
    )
    yield from (BLANK, *numbered_turns(hand, rules), BLANK)
    yield from _moves_made_by_others(names, hand)
    names = _named(hand.names_at_end(), rules)
    if end is None:
        yield Line(UNFINISHED_HAND)
        left = zip(hand.counts, _final_sizes(hand), strict=True)
        facts = [
            # Translators: {points} is what the cards that a player still holds are worth.
            tr("{points} in hand", points=f"{count:3}") if size else tr("out", context="note")
            for count, size in left
        ]
        yield from _by_seat(names, facts)
    else:
        yield from (*hand_result(names, end, hand.events), BLANK)
        yield from _indented(draw_grid(score_grid(names, end.scores, points=end.points)))


def _new_name(before: str, now: str, movers: Iterable[Mover]) -> str:
    if any((mover.first_name, mover.name) == (before, now) for mover in movers):
        return tr("{before} is now called {now}.", before=shown_name(before), now=shown_name(now))
    return tr(
        "{now} now plays in the seat of {before}.", now=shown_name(now), before=shown_name(before)
    )


def who_moves(mover: Mover, before: Mover) -> str:
    """Nothing, if the deal has named this mover."""
    name = shown_name(mover.name)
    if mover.role in _HELPERS:
        return tr("{player} plays for {name}", player=_HELPERS[mover.role], name=name)
    if mover.name != before.name:
        return _new_name(before.name, mover.name, [mover])
    return tr("{name} is back", name=name) if before.role in _HELPERS else ""


def _moves_made_by_others(names: PlayerNames, hand: ReplayedHand) -> Iterator[Line]:
    """So that nobody reads "Cy wins" without learning who played Cy's cards."""
    if not hand.movers:
        return
    changes = {mover.move: mover for mover in hand.movers}
    current: dict[int, Mover] = {}
    made: Counter[tuple[int, str]] = Counter()
    for number, turn in enumerate(hand.turns, 1):
        if number in changes:
            current[turn.seat] = changes[number]
        if (mover := current.get(turn.seat)) and mover.role in _HELPERS:
            made[turn.seat, _HELPERS[mover.role]] += 1
        elif mover and mover.name != hand.players[turn.seat] and not mover.first_name:
            made[turn.seat, shown_name(mover.name)] += 1
    totals = Counter(turn.seat for turn in hand.turns)
    for (seat, who), count in made.items():
        yield Line(
            tr(
                "{player} made {made} of {name}'s {count} move.",
                "{player} made {made} of {name}'s {count} moves.",
                player=who,
                made=count,
                name=names.of(seat),
                count=totals[seat],
            )
        )


def numbered_turns(hand: ReplayedHand, rules: Rules, side: int | None = None) -> Iterator[Line]:
    """Each turn beside the number of its first move, by which an error would name it.

    From one seat's `side`, only the cards that it drew are named.
    """
    names = _named(hand.players, rules)
    movers = [Mover(0, seat, name, "player") for seat, name in enumerate(hand.players)]
    changes = {mover.move: mover for mover in hand.movers}
    narrator, moves_made, first_move = TurnNarrator(), 0, 1
    drawn: Sequence[Card] = ()  # By the latest move, a penalty or a new level's cards included.
    counts = cards_left_after(hand.events, _final_sizes(hand))
    for event, cards_left in zip(hand.events, counts, strict=True):
        if isinstance(event, Moved):
            if mover := changes.get(moves_made + 1):
                for line in narrator.tell_held_back(names):
                    yield Line(f"{first_move:6}  ", line)
                first_move = moves_made + 1
                if news := who_moves(mover, movers[mover.seat]):
                    yield Line(" " * 8, news)
                movers[mover.seat] = mover
                names = _named([each.name for each in movers], rules)
            drawn = hand.turns[moves_made].drawn if side in (None, event.seat) else ()
            moves_made += 1
            for line in narrator.tell(names, event, cards_left, drawn):
                yield Line(f"{first_move:6}  ", line)
                first_move = moves_made + 1
        else:
            for line in narrator.tell(names, event, cards_left, drawn):
                yield Line(" " * 8, line)
    for line in narrator.tell_held_back(names):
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
