"""The solo rating: Elo's, against house levels whose own ratings never move.

It is worked out from the history each time, and has nothing to do with the standings.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from eights_protocol.game.rules import Rules
from eights_server.storage.database import StorageError
from eights_server.storage.history import FinishedMatch, History

# Each gap is Elo's for two-player `classic` on the ladder in docs/reference/strength.md.
LEVEL_RATINGS = {"random": 730, "easy": 850, "normal": 1000, "hard": 1130, "expert": 1270}
FIRST_LEVEL = "normal"
FIRST_RATING = LEVEL_RATINGS[FIRST_LEVEL]
LOWEST_RATING = 100
FIRST_STAKE = 160  # Elo's K. It shrinks as the matches add up, so that the rating settles.
LEAST_STAKE = 32
MOST_LUCK = 3  # On the ladder, a gap counts for about a third among four players or in one hand.


class SoloMatch(NamedTuple):
    number: int
    finished: FinishedMatch
    levels: Sequence[str | None]  # By seat, with None for the player and for their own bots.
    rating: int  # After it.
    change: int | None  # None if it is not rated.
    suggested: str  # The level to play next.

    @property
    def seat(self) -> int:
        return self.levels.index(None)


def solo_matches(history: History) -> list[SoloMatch]:
    """The oldest first. A damaged one is left out, and added to the history's `problems`."""
    matches, rating, rated, suggested = [], FIRST_RATING, 0, FIRST_LEVEL
    for number in history.solo_numbers():
        try:
            finished = history.match(number)
        except StorageError as error:
            history.problems.append(error)
            continue
        start, result = finished.start, finished.result
        levels, before = start.bots or result.bots, rating
        is_against_house = levels.count(None) == 1 and set(levels) <= {None, *LEVEL_RATINGS}
        if is_against_house and not rated:  # Whoever begins with `easy` knows best.
            suggested = max(filter(None, levels), key=LEVEL_RATINGS.__getitem__)
        counts = result.has_result and bool(result.credited())
        if is_rated := is_against_house and counts and not result.has_hint:
            rated += 1
            rating = rating_after(rating, rated, start.rules, levels, result.winners)
            suggested = level_after(suggested, rating)
        if None in levels:
            change = rating - before if is_rated else None
            matches.append(SoloMatch(number, finished, levels, rating, change, suggested))
    return matches


def rating_after(
    rating: int, count: int, rules: Rules, levels: Sequence[str | None], winners: Sequence[int]
) -> int:
    """After the player's rated match number `count`. Their seat is the one without a level.

    >>> rating_after(1000, 1, Rules(), [None, "normal", "normal", "normal"], winners=[0])
    1120
    """
    ratings = [LEVEL_RATINGS[level] if level else rating for level in levels]
    is_one_deal = rules.most_hands == 1 and not rules.has_levels
    luck = MOST_LUCK if is_one_deal else min(len(levels) - 1, MOST_LUCK)
    strengths = {
        side: 10 ** (sum(ratings[seat] for seat in side) / len(side) / (400 * luck))
        for side in map(rules.side, range(len(levels)))
    }
    own, winning = rules.side(levels.index(None)), set(map(rules.side, winners))
    surprise = (own in winning) / len(winning) - strengths[own] / sum(strengths.values())
    stake = max(LEAST_STAKE, FIRST_STAKE / sqrt(count))
    return max(LOWEST_RATING, round(rating + stake * surprise))


def level_after(suggested: str, rating: int) -> str:
    """A level stays until the rating reaches another's. The nearest would flip with each result."""
    low, high = sorted([LEVEL_RATINGS[suggested], rating])
    reached = [level for level, its_rating in LEVEL_RATINGS.items() if low <= its_rating <= high]
    return min(reached, key=lambda level: abs(LEVEL_RATINGS[level] - rating))
