"""Draws who shares a table with whom.

Where it is cheap, as it always is for pairs, every possible table plays. Otherwise every entry gets
the same number of tables, at which it meets every other about equally often.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations, permutations
from math import ceil, comb
from random import Random

# Each table starts its bots' processes, so it should have many deals.
TABLES_PER_ENTRY = 36
DEALS_PER_TABLE = 8
CHEAP_TABLES_PER_ENTRY = 60  # Exact balance is worth a few more.
MEETINGS = 2  # Of two entries, on average, however few the deals are.

_SWAPS_PER_TABLE = 400
_WORTH_OF_A_KEPT_TABLE = 3  # In meetings that a swap would even out.
_COST_OF_A_REPEAT = 100

Table = tuple[int, ...]  # The numbers of its entries, in order.


def draw_tables(entries: int, size: int, deals: int, earlier: Sequence[Table] = ()) -> list[Table]:
    """`deals` is for each entry. Tables of an `earlier` draw stay, as far as balance allows."""
    had = Counter(chain.from_iterable(earlier))
    wanted = min(TABLES_PER_ENTRY, max([deals // DEALS_PER_TABLE, *had.values()]))
    each = ceil(max(wanted, MEETINGS * (entries - 1) / (size - 1)) / size) * size  # Whole tables.
    if comb(entries - 1, size - 1) <= max(1.5 * each, min(deals, CHEAP_TABLES_PER_ENTRY)):
        return list(combinations(range(entries), size))
    if all(had[entry] == each for entry in range(entries)):
        return list(earlier)
    rng, kept = Random(0), [frozenset(table) for table in earlier]
    tables = _filled(kept, [each] * entries, size, rng)
    _even_out(tables, set(kept), entries, rng)
    return sorted({tuple(sorted(table)) for table in tables})


def _filled(
    kept: list[frozenset[int]], lacking: list[int], size: int, rng: Random
) -> list[frozenset[int]]:
    """Take tables that were `kept`, and then new ones, until no entry is `lacking` any."""
    tables = []

    def take(table: frozenset[int]) -> None:
        tables.append(table)
        for entry in table:
            lacking[entry] -= 1

    for table in rng.sample(kept, len(kept)):
        if all(lacking[entry] for entry in table):
            take(table)
    while max(lacking) * size > sum(lacking):  # A latecomer needs others to sit with.
        for entry in tables.pop():
            lacking[entry] += 1
    while any(lacking):
        neediest = sorted(range(len(lacking)), key=lambda e: (-lacking[e], rng.random()))[:size]
        take(frozenset(neediest))
    return tables


def _even_out(
    tables: list[frozenset[int]], kept: set[frozenset[int]], entries: int, rng: Random
) -> None:
    """Swap entries between tables, unless the sum of the squares of their meetings would grow."""
    met, copies = [[0] * entries for _ in range(entries)], Counter[frozenset[int]]()

    def count(table: frozenset[int], change: int) -> None:
        copies[table] += change
        for one, other in permutations(table, 2):
            met[one][other] += change

    def cost(table: frozenset[int], changed: frozenset[int]) -> int:
        repeats = (copies[changed] > 0) - (copies[table] > 1)
        return _COST_OF_A_REPEAT * repeats + _WORTH_OF_A_KEPT_TABLE * (table in kept)

    for table in tables:
        count(table, 1)
    for _ in range(_SWAPS_PER_TABLE * len(tables)):
        here, there = rng.randrange(len(tables)), rng.randrange(len(tables))
        first, second = tables[here], tables[there]
        only_first, only_second = sorted(first - second), sorted(second - first)
        if len(only_first) < 2:
            continue
        a, b = rng.choice(only_first), rng.choice(only_second)
        gain = sum(met[a][x] - met[b][x] - 1 for x in only_first if x != a)
        gain += sum(met[b][x] - met[a][x] - 1 for x in only_second if x != b)
        swapped = first ^ {a, b}, second ^ {a, b}
        if gain >= cost(first, swapped[0]) + cost(second, swapped[1]):
            tables[here], tables[there] = swapped
            for table, change in zip((first, second, *swapped), (-1, -1, 1, 1), strict=True):
                count(table, change)
