"""The ways to play cards in one turn, and what each does to the order of turns.

A play is a single card, a set of one rank or a run. A set or a run takes several moves, but only
the whole of it can be judged. So a level chooses among plays, makes the first move of the best, and
chooses again when it is asked for the next. A streak is all that a seat sheds, over extra turns,
before another seat moves.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

from eights_bots.variants import has_house_rules, is_preset
from eights_protocol.game.cards import SUITS, Card, Move, Suit
from eights_protocol.game.effects import NextTurn, cards_that_act, turn_after
from eights_protocol.game.position import seats_after
from eights_protocol.game.rules.card_roles import (
    CardRoles,
    cards_that_continue_a_set,
    cards_that_fit,
    cards_that_follow,
)
from eights_protocol.game.view import View

ABOUT_TO_GO_OUT = 2  # Cards in an opponent's hand.
STREAK_STEPS = 100  # Positions tried in one search for a streak, which few hands come near.
# A position costs as much as the hand is long, and every play has its own search. So where a table
# makes up its own rules, all the searches for one move share this many positions times cards.
STREAK_WORK = 30_000
PLAYS_WITH_SETS = 8  # For each legal move, roughly, in a large hand.
SHORT_WORK = 64  # A hand of 64, or of 32 with one card that brings the turn back, and so on.

# A large hand has millions of runs, so the search for them is cut short. It goes deep first.
RUN_STEPS = 240  # Runs tried for all the legal moves together,
LATER_RUN_STEPS = 16  # and for each card that could begin a later turn of a streak.
RUN_ENDINGS = 4  # The runs that are kept for each first card.
COST_OF_RUNS = 4  # They make a position of a streak about this many times as costly.


class Play(NamedTuple):
    first: Move  # The move to make now.
    last: Move  # What the next card must follow, without a mark.
    cards: tuple[Card, ...]  # Empty for a draw or a pass.

    def kept(self, held: Sequence[Card]) -> list[Card]:
        kept = list(held)
        for card in self.cards:
            kept.remove(card)
        return kept


def shortest_rival_hand(view: View) -> int:
    return min(view.counts[seat] for seat in view.opponents)


def plain_by_suit(view: View, cards: Sequence[Card]) -> dict[Suit, list[Card]]:
    """Those of the seat's `cards` that are not wild."""
    wild = view.wild_cards()
    return {suit: [c for c in cards if c.suit == suit and c not in wild] for suit in SUITS}


def effect_kinds(view: View, cards: Sequence[Card]) -> list[str]:
    effects = view.roles().effects
    return [effects[card].kind for card in cards if card in effects] if effects else []


def without_missed_calls(legal: Sequence[Move]) -> Sequence[Move]:
    """To forget the last-card call only costs cards, so no level considers it."""
    for move in legal:
        if move.call:
            return [move for move in legal if move.call or move.more or not move.card]
    return legal


def every_play(view: View) -> list[Play]:
    """Of sets and runs, only the longest few."""
    plays: list[Play] = []
    for move in without_missed_calls(view.legal):
        if move.more and view.position.may_run(view.rules):
            steps = RUN_STEPS // sum(legal.more for legal in view.legal)
            plays += _runs_from(move, view.hand, view.roles(), steps)
        elif move.more:
            plays += _sets_from(move, view.hand, view.roles())
        elif move.card:
            plays.append(_single_card(move))
    return plays


def sensible_plays(view: View) -> list[Play]:
    """The plays that keep a card to go out on, if any do: the longest that each rank begins."""
    plays, roles = every_play(view), view.roles()
    if roles.barred_last:
        plays = [play for play in plays if can_still_finish(play.kept(view.hand), roles)] or plays
    if not view.rules.sets:
        return plays
    largest = {p.cards[0].rank: len(p.cards) for p in sorted(plays, key=lambda p: len(p.cards))}
    return [play for play in plays if len(play.cards) == largest[play.cards[0].rank]]


def acting_kinds(view: View, play: Play) -> list[str]:
    """The effects that the play has. In a run, only those of its last rank count."""
    return effect_kinds(view, cards_that_act(play.cards))


def can_still_finish(kept: Sequence[Card], roles: CardRoles) -> bool:
    """Whether a player who is left with `kept` can go out without drawing."""
    return not kept or not roles.barred_last.issuperset(kept)


@cache
def _single_card(move: Move) -> Play:
    assert move.card
    return Play(move, move.unmarked, (move.card,))


def _sets_from(first: Move, held: Sequence[Card], roles: CardRoles) -> Iterator[Play]:
    """The whole set, and the set less any one card, with each choice of the card to end on."""
    assert first.card
    same_rank = cards_that_continue_a_set(roles, first.card.rank)
    others = [card for card in _single_card(first).kept(held) if card in same_rank]
    for held_back in (0, 1):
        for last, *spared in dict.fromkeys(permutations(others, 1 + held_back)):
            between = list(others)
            for card in (last, *spared):
                between.remove(card)
            cards = (first.card, *between, last)
            if len(cards) < len(held) or last not in roles.barred_last:
                yield Play(first, Move(last), cards)


def _runs_from(first: Move, held: Sequence[Card], roles: CardRoles, steps: int) -> list[Play]:
    """The best few runs or sets, each with another last card.

    A run that leaves a card to go out on is better than one that does not, and then the longer is.
    """
    assert first.card
    copies, barred = Counter(held), roles.barred_last
    finishers = sum(card not in barred for card in held) - (first.card not in barred)
    # Going by the hand, and not by a set's order, makes every process find the same runs.
    followers: dict[Card, list[Card]] = {}
    best: dict[Card, tuple[bool, int, tuple[Card, ...]]] = {}
    untried: list[tuple[tuple[Card, ...], int]] = [((first.card,), finishers)]
    for _ in range(steps):
        if not untried:
            break
        run, finishers = untried.pop()
        if (top := run[-1]) not in followers:
            allowed = cards_that_follow(roles, top, True)
            followers[top] = [card for card in copies if card in allowed]
        for card in followers[top]:
            goes_out = len(run) + 1 == len(held)
            if run.count(card) < copies[card] and not (goes_out and card in barred):
                longer, left = (*run, card), finishers - (card not in barred)
                found = goes_out or left > 0, len(longer), longer
                best[card] = max(found, best.get(card, found))
                untried.append((longer, left))
    kept = sorted(best.values(), reverse=True)[:RUN_ENDINGS]
    return [Play(first, Move(run[-1]), run) for *_, run in kept]


def count_runs(cards: Sequence[Card], roles: CardRoles) -> int:
    """The groups into which runs link plain `cards`. To shed them takes as many turns at least."""
    apart, groups = set(cards), 0
    while apart:
        groups += 1
        linked = {apart.pop()}
        while linked:
            linked |= apart & cards_that_follow(roles, linked.pop(), True)
            apart -= linked
    return groups


def next_turn(view: View, play: Play) -> NextTurn:
    """Who moves once the cards of `play` are down, and facing what."""
    position = view.position
    if not play.cards:
        return NextTurn(view.next_seat, position.direction, 0, False, [])
    earlier = view.set_so_far if position.in_set else ()
    takes_a_place = view.rules.plays_for_places and len(play.cards) == len(view.hand)
    return _next_turn(view, earlier + play.cards, view.debt, (view.seat,) * takes_a_place)


def seat_after_skip(view: View, turn: NextTurn) -> int:
    """Who has the next real turn. Few players hold an answer to a skip, so it presumes none."""
    if not turn.skip_pending:
        return turn.seat
    return seats_after(turn.seat, turn.direction, len(view.counts), view.position.out)[0]


def longest_streak(view: View, play: Play, *, if_unanswered: bool = False) -> int:
    return sum(len(turn.cards) for turn in streak_turns(view, play, if_unanswered))


def streak_turns(view: View, play: Play, if_unanswered: bool = False) -> tuple[Play, ...]:
    """The turns, from `play` on, in which the seat sheds most before another seat moves.

    With `if_unanswered`, a player who may answer a skip is taken to pass.
    """

    def comes_back(turn: NextTurn) -> bool:
        return view.seat == (seat_after_skip(view, turn) if if_unanswered else turn.seat)

    best: tuple[Play, ...] = (play,)
    if not comes_back(next_turn(view, play)):
        return best
    untried = [(best, play.kept(view.hand))]
    fewest = len(view.hand) - len(play.cards), True
    for _ in range(_streak_steps(view)):
        if not untried or not fewest[0]:
            break
        turns, held = untried.pop()
        for follower in _followers(view, turns[-1].last, held):
            goes_on = comes_back(_next_turn(view, follower.cards, 0))
            # Of two that are as long, the better does not end in a turn with nothing to play.
            if (left := (len(held) - len(follower.cards), goes_on)) < fewest:
                best, fewest = (*turns, follower), left
            if goes_on:
                untried.append(((*turns, follower), follower.kept(held)))
    return best


def can_follow(view: View, play: Play) -> bool:
    """Whether the seat keeps a card with which it could begin a turn after `play`."""
    return any(_followers(view, play.last, play.kept(view.hand)))


def has_short_searches(view: View) -> bool:
    """Whether the searches for streaks take a few milliseconds at most, whatever the rules.

    Each way to play a card that may bring the turn back about doubles them.
    """
    roles = view.roles()
    ways = sum(
        len(roles.moves[card])
        for card in view.hand
        if card in roles.effects and roles.effects[card].kind not in ("pickup", "cancel")
    )
    return (len(view.hand) << ways) * (COST_OF_RUNS if view.rules.runs else 1) <= SHORT_WORK


def plays_that_go_out(view: View, plays: Sequence[Play]) -> list[Play]:
    """The plays after which the seat can shed every card before another seat moves."""
    return [play for play in plays if longest_streak(view, play) == len(view.hand)]


def is_certain_win(view: View, play: Play) -> bool:
    """Whether the play leaves only wild cards, and fewer cards than any opponent holds."""
    if has_house_rules(view.rules) or view.rules.roles().effects:
        return False  # A player may then lose a turn, or shed several cards in one.
    kept = play.kept(view.hand)
    return all(map(view.is_wild, kept)) and len(kept) < shortest_rival_hand(view)


def _streak_steps(view: View) -> int:
    rules = view.rules
    if is_preset(rules) and not rules.runs:  # Few of their cards bring the turn back.
        return STREAK_STEPS
    plays = len(view.legal) * (PLAYS_WITH_SETS if rules.sets else 1)
    cost = len(view.hand) * (COST_OF_RUNS if rules.runs else 1)
    return min(STREAK_STEPS, 1 + STREAK_WORK // (plays * cost))


def _next_turn(
    view: View, cards: Sequence[Card], debt: int, going_out: tuple[int, ...] = ()
) -> NextTurn:
    players, direction, out = len(view.counts), view.position.direction, view.position.out
    return turn_after(view.rules, cards, view.seat, direction, debt, players, out + going_out)


def _followers(view: View, last: Move, held: Sequence[Card]) -> Iterator[Play]:
    """Each card that could begin a new turn on `last`, alone and with its set or its runs."""
    roles = view.roles()
    fitting = cards_that_fit(roles, last)
    for card in dict.fromkeys(card for card in held if card in fitting):
        plays = [Play(move, move, (card,)) for move in roles.moves[card]]
        if view.rules.runs and card not in roles.wild:
            plays += _runs_from(Move.of(card, more=True), held, roles, LATER_RUN_STEPS)
        elif view.rules.sets and card not in roles.wild:
            same_rank = cards_that_continue_a_set(roles, card.rank)
            if others := [other for other in plays[0].kept(held) if other in same_rank]:
                plays.append(Play(Move.of(card, more=True), Move(others[-1]), (card, *others)))
        for play in plays:
            if len(play.cards) < len(held) or play.cards[-1] not in roles.barred_last:
                yield play
