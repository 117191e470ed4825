"""The wording of each deal, turn and result, for a live table and for a replay alike."""

from collections.abc import Iterator, Sequence

from eights_protocol.game.cards import Card
from eights_protocol.game.events import (
    Cancelled,
    Dealt,
    Drew,
    Event,
    HandOver,
    MatchOver,
    MissedCall,
    Moved,
    Passed,
    Played,
    PlaysAgain,
    Reshuffled,
    Reversed,
    Skipped,
    WentDown,
    WentOut,
    counts_before,
)
from eights_protocol.game.hand import MAX_MOVES
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.parsing import rules_title
from eights_protocol.language import join, tr
from eights_protocol.text import listed, with_commas
from eights_text.card_display import card_row, suit_symbol
from eights_text.line import Line
from eights_text.match import deeds
from eights_text.player_names import PlayerNames
from eights_text.rules import level_notes, title_of
from eights_text.sentences import direction_word, finishing_place, game_range, ordinal, with_notes

# Translators: A note on a player who has one card left.
LAST_CARD = tr("last card!")


def hand_of_match(rules: Rules, number: int) -> str:
    """It follows the word "hand": "3", or "3 of 5"."""
    if not rules.hands:
        return str(number)
    # Translators: It follows the word "hand", as in "Hand 3 of 5".
    return tr("{number} of {hands}", number=number, hands=rules.hands)


def describe_deal(names: PlayerNames, deal: Dealt) -> Line:
    hand = hand_of_match(names.rules, deal.hand)
    return Line(deeds.deals(names, deal.dealer, hand, deal.starter), tone="strong")


def cards_left_after(events: Sequence[Event], counts: Sequence[int]) -> list[tuple[int, ...]]:
    """How many cards each seat held after each event, worked back from the last `counts`."""
    after_each = []
    for event in reversed(events):
        after_each.append(tuple(counts))
        counts = counts_before([event], counts)
    return after_each[::-1]


class TurnNarrator:
    """Holds draws and the first cards of a set or run back, to tell a turn in one line.

    "North draws 2, plays 4♥ 4♣"
    """

    def __init__(self) -> None:
        self.drawer: int | None = None  # Whose draws are held back.
        self._draws = 0
        self._drawn: list[Card] = []
        self._set: list[Played] = []
        self._draws_this_turn = 0  # Told or not.
        self._is_before_first_move = True
        self._unanswered: Card | None = None  # The latest card, while nothing has come of it.

    def tell(
        self, names: PlayerNames, event: Event, cards_left: Sequence[int], drawn: Sequence[Card]
    ) -> Iterator[Line]:
        """`drawn` are the cards that the event gave its seat, if the reader may see them."""
        if isinstance(event, Moved):
            self._is_before_first_move = False
            is_free_draw = isinstance(event, Drew) and not event.owed
            self._draws_this_turn = self._draws_this_turn + 1 if is_free_draw else 0
        if isinstance(event, Drew | Passed | Reversed | PlaysAgain):
            self._unanswered = None
        match event:
            case Dealt() if names.rules.starter_acts:
                self._unanswered = event.starter
            case Drew(owed=0):
                yield from self._draw(names, event, drawn)
            case Drew() if event.count < event.owed:
                text = deeds.draws_part_of_debt(names, event.seat, event.count, event.owed)
                yield _with_cards(text, drawn)
            case Drew():
                yield _with_cards(deeds.draws_debt(names, event.seat, event.owed), drawn)
            case Played():
                self._set.append(event)
                if not event.more:
                    yield self._play(names, cards_left)
            case Skipped() | Passed(skipped=True):
                yield Line(deeds.is_skipped(names, event.seat))
            case Passed() if draws := self._take_draws():
                yield Line(deeds.draws_and_passes(names, event.seat, draws))
            case Passed():
                yield Line(deeds.passes(names, event.seat))
            case MissedCall():
                text = deeds.misses_call(names, event.seat, event.count)
                yield _with_cards(text, drawn)
            case WentDown():
                level = with_commas(level_notes(names.rules, event.level))
                text = deeds.drops(names, event.seat, level, event.count)
                yield Line(_with_cards(text, drawn), tone="strong")
            case PlaysAgain() if self._is_before_first_move:
                yield Line(deeds.plays_first(names, event.seat))
            case PlaysAgain():
                yield Line(deeds.plays_again(names, event.seat))
            case Reshuffled():
                yield Line(
                    tr(
                        "The pile is shuffled into a new stock of {count}",
                        "The pile is shuffled into a new stock of {count}",
                        count=event.count,
                    )
                )
            case Cancelled():
                yield Line(deeds.cancels(names, event.seat, event.count))
            case WentOut():
                yield Line(
                    deeds.goes_out(names, event.seat, finishing_place(event.place)), tone="strong"
                )
            case Reversed():
                direction = direction_word(event.direction)
                yield Line(tr("Play turns round and goes {direction}", direction=direction))

    def tell_held_back(self, names: PlayerNames) -> list[Line]:
        """A turn that has not ended, as far as it has got."""
        return [self._play(names, ())] if self._set else self._tell_draws(names)

    def _tell_draws(self, names: PlayerNames) -> list[Line]:
        seat, draws = self.drawer, self._take_draws()
        return [Line(deeds.draws(names, seat, draws))] if draws and seat is not None else []

    def _take_draws(self) -> Line | None:
        """The cards that were held back, or their number if the reader may not see them."""
        if self.drawer is None:
            return None
        are_known = len(self._drawn) == self._draws
        what = listed(self._drawn) if are_known else deeds.number_drawn(self._draws)
        self.drawer, self._draws, self._drawn = None, 0, []
        return Line(what)

    def _draw(self, names: PlayerNames, event: Drew, drawn: Sequence[Card]) -> list[Line]:
        self.drawer = event.seat
        self._draws += event.count
        self._drawn += drawn
        if names.rules.after_draw != "end" or self._draws_this_turn != names.rules.draw_limit:
            return []
        self._draws_this_turn = 0  # The turn is over, and no Passed will say so.
        return self._tell_draws(names)

    def _play(self, names: PlayerNames, counts: Sequence[int]) -> Line:
        """`counts` are the cards left by seat, or empty if the turn has not ended."""
        last, cards = self._set[-1], card_row(played.card for played in self._set)
        seat, cards_left = last.seat, counts[last.seat] if counts else None
        is_answer = self._answers_skip(names.rules)
        self._set, self._unanswered = [], last.card
        others_play_on = names.rules.plays_for_places and sum(map(bool, counts)) > 1
        does_suit_matter = cards_left or names.rules.has_levels or others_play_on
        suit = suit_symbol(last.suit) if last.wild and does_suit_matter else None
        is_last_card = cards_left == 1 and not names.rules.last_card_call
        if is_answer:
            named = Line(tr("{card} naming {suit}", card=cards, suit=suit)) if suit else cards
            text, is_last_card = deeds.answers_skip(names, seat, named), is_last_card or last.call
        else:
            text = deeds.plays(names, seat, self._take_draws(), cards, suit, calls=last.call)
        text = with_notes(text, [LAST_CARD] * is_last_card)
        return Line(text, tone="strong" if is_last_card or last.call else "normal")

    def _answers_skip(self, rules: Rules) -> bool:
        if not (rules.answer_skip and self._unanswered):
            return False
        before, first = rules.effect(self._unanswered), rules.effect(self._set[0].card)
        return bool(
            before and first and before.kind in ("skip", "reverse") and first.kind == "skip"
        )


def _with_cards(text: str, cards: Sequence[Card]) -> Line:
    return Line(tr("{text}: {cards}", text=text, cards=card_row(cards)) if cards else text)


def hand_result(
    names: PlayerNames, end: HandOver, history: Sequence[Event], order: str = "suit"
) -> Iterator[Line]:
    """The winner, what the others held, and what that settled. `history` is the whole hand."""
    yield hand_headline(names, end, history)
    yield from places_taken(names, end)
    for seat, cards in enumerate(end.hands):
        if cards:
            count = f" = {end.counts[seat]}" if do_counts_matter(names.rules, end) else ""
            row = card_row(cards, order)
            if seat == names.own_seat:
                yield Line("  ", tr("You had {cards}", cards=row), count)
            else:
                yield Line("  ", tr("{name} had {cards}", name=names.of(seat), cards=row), count)
    yield from what_hand_settled(names, end, history)


def hand_headline(names: PlayerNames, end: HandOver, history: Sequence[Event]) -> Line:
    sentences = [*_why_blocked(names.rules, end, history), _winner(names, deal_of(history), end)]
    return Line(join(" ", sentences), tone="strong")


def _why_blocked(rules: Rules, end: HandOver, history: Sequence[Event]) -> Iterator[str]:
    if not end.blocked:
        return
    if sum(isinstance(event, Moved) for event in history) >= MAX_MOVES:
        yield tr(
            "Blocked: the limit is {count:,} moves.",
            "Blocked: the limit is {count:,} moves.",
            count=MAX_MOVES,
        )
    else:
        yield tr("Blocked: nobody can go on.")
    # A winner with no cards had taken a place before the block.
    if end.winners and end.hands[end.winners[0]]:
        yield (
            tr("The lowest level decides.")
            if rules.has_levels
            # Translators: A count is the value of the cards that a player still holds.
            else tr("The lowest count decides.")
        )


def do_counts_matter(rules: Rules, end: HandOver) -> bool:
    return rules.scores_cards or (end.blocked and not rules.has_levels)


def what_hand_settled(
    names: PlayerNames, end: HandOver, history: Sequence[Event]
) -> Iterator[Line]:
    deal = deal_of(history)
    for seat in end.scores.knocked_out():
        if seat not in deal.scores.knocked_out():
            yield Line(deeds.is_knocked_out(names, seat, end.scores.totals[seat]), tone="strong")
    if names.rules.has_columns:
        were_running = {game.number for game in deal.scores.running}
        for game in end.scores.games:
            if game.winners and game.number in were_running:
                yield Line(deeds.win_game(names, game.winners, game.number), tone="strong")


def deal_of(history: Sequence[Event]) -> Dealt:
    return next(event for event in history if isinstance(event, Dealt))


def end_of(history: Sequence[Event]) -> HandOver | None:
    """Only the end of the match can follow it."""
    return next((event for event in history[-2:] if isinstance(event, HandOver)), None)


def places_taken(names: PlayerNames, end: HandOver) -> list[Line]:
    points = end.points
    if not names.rules.plays_for_places or len(points) == 2:
        return []
    places = sorted(
        (1 + sum(other > own for other in points), seat) for seat, own in enumerate(points)
    )
    taken = with_commas(join(" ", [ordinal(place), names.of(seat)]) for place, seat in places)
    # Translators: {places} is "1st Ann, 2nd Bo".
    return [Line(tr("Places: {places}.", places=taken))]


def match_result(names: PlayerNames, end: MatchOver, *, was_last_hand: bool = False) -> Line:
    """`was_last_hand` says that the host had called last hand."""
    if not end.has_result:
        return Line(tr("The match was stopped before any score, so nobody wins it."), tone="strong")
    games = end.scores.games_won
    most_games = tuple(seat for seat, won in enumerate(games) if won == max(games))
    if len({names.rules.side(seat) for seat in end.winners}) > 1:
        result = deeds.share_match(names, end.winners)
    elif any(games) and most_games != end.winners:
        result = deeds.win_on_points(names, end.winners)
    else:
        result = deeds.win_match(names, end.winners)
    if not end.stopped:
        return Line(result, tone="strong")
    how = tr("That was the last hand.") if was_last_hand else tr("The match was stopped.")
    return Line(how, " ", result, tone="strong")


def _winner(names: PlayerNames, deal: Dealt, end: HandOver) -> str:
    rules, hand = names.rules, deal.hand
    if not end.winners and rules.has_levels:
        return tr("The lowest level is tied, so nobody wins hand {hand}.", hand=hand)
    if not end.winners:
        return tr("The lowest count is tied, so nobody wins hand {hand}.", hand=hand)
    if not rules.scores_cards or rules.lowest_wins:
        return deeds.win_hand(names, end.winners, hand)
    winner = end.winners[0]
    # Translators: It fills {points} in "You win hand 2, for {points}."
    points = tr("{count} point", "{count} points", context="won", count=end.points[winner])
    if rules.has_columns and (games := deal.scores.next_win_enters(winner)):
        # Translators: "20 points in games 1-3".
        points = tr("{points} in {games}", points=points, games=game_range(games))
    return deeds.win_points(names, end.winners, hand, points)


def match_heading(names: PlayerNames, *, as_typed: bool = True) -> Line:
    """Options are named only `as_typed`, for plain lines, which a script may read."""
    own_side = next((side for side in names.sides if names.own_seat in side), None)
    if own_side is None and len(names.sides) > 2:
        who = names.of_all(names.seats)
    else:
        first = own_side or names.sides[0]
        others = [seat for seat in names.seats if seat not in first]
        # Translators: Each side is a label or a list of them, such as "You and Ann".
        who = tr("{side} against {others}", side=names.of_all(first), others=names.of_all(others))
    if not as_typed:
        return Line(tr("{group}: {names}", group=title_of(names.rules), names=who), tone="strong")
    title = rules_title(names.rules)
    return Line(tr("Crazy Eights, {rules}: {players}.", rules=title, players=who), tone="strong")
