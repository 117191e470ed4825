"""Card counting: the odds of what another seat holds, from what it could not follow."""

from collections import Counter
from functools import cached_property
from math import perm

from eights_protocol.game.card_sets import ANY_CARD, BIT, CardSet, cached_set
from eights_protocol.game.deduction import deduce
from eights_protocol.game.view import View


class CardOdds:
    """One seat's estimates. They presume that the others draw and spend eights only when stuck."""

    def __init__(self, view: View) -> None:
        self._view = view
        once = twice = 0
        for card in view.hand + view.pile:
            twice |= once & BIT[card]
            once |= BIT[card]
        has_twins = view.rules.deck_count(len(view.counts)) > 1
        in_play = cached_set(view.rules.roles().cards)
        self.unseen: CardSet = in_play & ~(twice if has_twins else once)
        self._unseen_twice: CardSet = in_play & ~once if has_twins else 0
        self._grouped: dict[int, list[tuple[CardSet, int, int]]] = {}

    def count_unseen(self, cards: CardSet) -> int:
        return (cards & self.unseen).bit_count() + (cards & self._unseen_twice).bit_count()

    def chance_of_none(self, seat: int, cards: CardSet) -> float:
        """The chance that `seat` holds not one of `cards`."""
        chance = 1.0
        for may_be, size, choices in self._groups(seat):
            others = choices - self.count_unseen(may_be & cards)
            if others < size:
                return 0.0
            chance *= perm(others, size) / perm(choices, size)
        return chance

    def expected(self, seat: int, cards: CardSet) -> float:
        """How many of `cards` the seat holds on average."""
        held = 0.0
        for may_be, size, choices in self._groups(seat):
            held += size * (self.count_unseen(may_be & cards) - held) / choices
        return held

    @cached_property
    def _held(self) -> list[list[CardSet]]:
        view = self._view
        return deduce(view.rules, view.history, view.counts, presume=True).held

    def _groups(self, seat: int) -> list[tuple[CardSet, int, int]]:
        """A seat's cards in groups that are alike, oldest first.

        Each has what its cards may be, how many they are, and how many cards the older groups
        leave them to choose from. Every set contains the ones before it, which makes both
        formulas above exact.
        """
        if seat not in self._grouped:
            groups = self._grouped[seat] = []
            may_be = taken = 0
            for own_set, size in Counter(self._held[seat]).items():
                may_be |= own_set
                if self.count_unseen(may_be) < taken + size:  # A presumption was wrong.
                    may_be = ANY_CARD
                groups.append((may_be, size, self.count_unseen(may_be) - taken))
                taken += size
        return self._grouped[seat]
