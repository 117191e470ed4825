"""Describes each move as numbers near 1 for the expert's network.

The weights are fitted to exactly these numbers: after any change, run benchmarks/fit_expert.py.
"""

from collections.abc import Sequence

from eights_protocol.game.card_sets import ANY_CARD, EIGHTS, FOLLOWS, OF_RANK, OF_SUIT
from eights_protocol.game.cards import DRAW, SUITS, WILD_RANK, Card, Move, Suit
from eights_protocol.game.deduction import RECALL
from eights_protocol.game.events import Drew, Played
from eights_protocol.game.view import View
from eights_server.bots.card_counting import CardOdds
from eights_server.bots.match_chances import stakes_for
from eights_server.bots.simple_levels import plays

PLAIN_OF_SUIT = {suit: cards & ~EIGHTS for suit, cards in OF_SUIT.items()}
LONG_HAND = 24  # Longer hands are too rare to fit, so they are described as this long.


def candidates(view: View) -> list[Move]:
    """The moves worth telling apart: all eights are alike, and a hand must come to an end."""
    distinct = {(move.card.rank, move.suit): move for move in plays(view) if move.card}
    moves = list(distinct.values()) or list(view.legal)
    if distinct and DRAW in view.legal and not view.rules.reshuffle:
        moves.append(DRAW)
    return moves


def describe(view: View, moves: Sequence[Move]) -> list[list[float]]:
    features = _Features(view)
    shared = features.rules() + features.standing() + features.cards()
    return [shared + features.after(move) for move in moves]


class _Features:
    """What the descriptions of one turn's moves have in common."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.odds = odds = CardOdds(view)
        players = len(view.counts)
        self.next = view.next_seat
        self.previous = (view.seat - view.direction) % players
        # With two players these are all the same seat.
        self.second = (self.next + view.direction) % players if players > 2 else self.next
        self.closest = min(view.opponents, key=view.counts.__getitem__)
        self.unseen = odds.count_unseen(ANY_CARD)
        self.unseen_of = {suit: odds.count_unseen(PLAIN_OF_SUIT[suit]) for suit in SUITS}
        self.next_holds = {suit: odds.expected(self.next, PLAIN_OF_SUIT[suit]) for suit in SUITS}
        self.next_lacks = {
            suit: odds.chance_of_none(self.next, PLAIN_OF_SUIT[suit]) for suit in SUITS
        }
        self.next_run, self.next_choice = _habits(view, self.next)

    def rules(self) -> list[float]:
        rules = self.view.rules
        return [
            1 / rules.draw_limit if rules.draw_limit else 0,
            rules.free_draw,
            rules.reshuffle,
            rules.specials,
            rules.partners,
            rules.values == "hollywood",
            rules.scoring == "penalty",
            (len(self.view.counts) - 2) / 4,
        ]

    def standing(self) -> list[float]:
        view = self.view
        worth = stakes_for(view.rules, view.scores, view.seat).of_going_out
        return [
            *worth[view.seat][::2],
            *worth[self.next],
            *worth[self.closest][::2],
            worth[self.previous][1],
        ]

    def cards(self) -> list[float]:
        view, odds, counts = self.view, self.odds, self.view.counts
        return [
            *_size(counts[view.seat] - 1),
            *_size(counts[self.next]),
            *(1 / counts[seat] for seat in (self.second, self.previous, self.closest)),
            min(view.stock, 40) / 20,
            1 / (1 + view.stock / 3),
            view.stock == 0,
            min(view.debt, 6) / 4,
            odds.count_unseen(EIGHTS) / 3,
            odds.chance_of_none(self.next, EIGHTS),
            odds.chance_of_none(self.closest, EIGHTS),
            min(self.next_run, 8) / 4,
        ]

    def after(self, move: Move) -> list[float]:
        view, kept = self.view, list(self.view.hand)
        if move.card:
            kept.remove(move.card)
        rank, suit = (move.card or view.top).rank, move.suit or view.suit
        acts = view.rules.specials and move.card is not None
        return [
            move.card is None,
            move.card is not None and rank == WILD_RANK,
            min(view.rules.points[move.card], 20) / 10 if move.card else 0,
            acts and rank == "2",
            acts and rank == "Q",
            acts and rank == "A",
            suit != view.suit,
            suit == self.next_choice,
            *self._pressure(rank, suit),
            *self._own_cards(kept, rank, suit),
        ]

    def _pressure(self, rank: str, suit: Suit) -> list[float]:
        """How hard the others will find it to follow."""
        odds, follows = self.odds, FOLLOWS[suit][rank]
        stuck = odds.chance_of_none(self.next, follows)
        outs = odds.count_unseen(follows)
        draws = min((self.unseen - self.view.counts[self.next] + 1) / (outs + 1), self.view.stock)
        return [
            stuck,
            odds.chance_of_none(self.next, follows & ~EIGHTS),
            min(draws, 12) / 4,
            min(draws, 12) / 4 * stuck,
            outs == 0,
            *(
                stuck if seat == self.next else odds.chance_of_none(seat, follows)
                for seat in (self.second, self.previous, self.closest)
            ),
        ]

    def _own_cards(self, kept: list[Card], rank: str, suit: Suit) -> list[float]:
        """What is left in hand, and how well it answers whatever comes back."""
        view, odds = self.view, self.odds
        lengths = dict.fromkeys(SUITS, 0)
        ranks = []
        answered = 0
        for card in kept:
            if card.suit and card.rank != WILD_RANK:
                lengths[card.suit] += 1
                ranks.append(card.rank)
                answered |= OF_SUIT[card.suit] | OF_RANK[card.rank]
        switches = OF_RANK[rank] & ~EIGHTS & ~OF_SUIT[suit]
        replies = PLAIN_OF_SUIT[suit] | switches
        unanswered = ~answered & ~EIGHTS
        eights = len(kept) - len(ranks)
        row: list[float] = [
            min(eights, 4) / 2,
            eights > 0,
            len(ranks) <= 1,
            min(sum(map(view.rules.points.__getitem__, kept)), 200) / 60,
            min(len(ranks) - len(set(ranks)), 8) / 3,
            min(ranks.count(rank), 3) / 2,
            min(ranks.count("2"), 2) * view.rules.specials,
            min(ranks.count("Q") + ranks.count("A"), 2) * view.rules.specials,
            sum(map(bool, lengths.values())) / 3,
            odds.count_unseen(unanswered) / self.unseen * 2,
            odds.count_unseen(replies & unanswered) / (odds.count_unseen(replies) or 1),
            odds.chance_of_none(self.next, replies & unanswered),
            odds.chance_of_none(self.next, replies & answered),
            odds.chance_of_none(self.next, switches),
        ]
        # The suit to follow comes first and then the longest, so that no suit is special.
        for each in sorted(SUITS, key=lambda s: (s != suit, -lengths[s], self.unseen_of[s])):
            row += (
                min(lengths[each], 8) / 3,
                lengths[each] == 0,
                min(self.unseen_of[each], 14) / 6,
                min(self.next_holds[each], 8) / 2,
                self.next_lacks[each],
                bool(switches & OF_SUIT[each] & odds.unseen),
            )
        return row


def _size(cards: int) -> list[float]:
    return [min(cards, LONG_HAND) / 6, 2 / (1 + cards), cards == 1, cards == 2]


def _habits(view: View, seat: int) -> tuple[int, Suit | None]:
    """How many cards `seat` has played since it last drew, and the suit it last changed to."""
    run, choice, suit = 0, None, None
    for event in view.history[-RECALL:]:
        if type(event) is Played:
            if event.seat == seat:
                if run and (event.suit != suit or event.card.rank == WILD_RANK):
                    choice = event.suit
                run += 1
            suit = event.suit
        elif type(event) is Drew and event.seat == seat:
            run, choice = 0, None
    return run, choice
