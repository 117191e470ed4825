from collections import Counter
from itertools import chain, combinations

import pytest

from eights_arena.tournament.seating import draw_tables


def assert_balanced(tables, entries, size, leeway):
    assert len(set(tables)) == len(tables)
    assert {len(set(table)) for table in tables} == {size}
    had = Counter(chain.from_iterable(tables))
    assert len({had[entry] for entry in range(entries)}) == 1
    met = Counter(pair for table in tables for pair in combinations(table, 2))
    meetings = [met[pair] for pair in combinations(range(entries), 2)]
    assert min(meetings) >= 1
    assert max(meetings) - min(meetings) <= leeway


@pytest.mark.parametrize(("entries", "size"), [(3, 3), (5, 4), (9, 4), (12, 3), (10, 8)])
def test_a_few_entries_play_at_every_possible_table(entries, size):
    assert draw_tables(entries, size, 500) == list(combinations(range(entries), size))


@pytest.mark.parametrize(
    ("entries", "size", "deals", "leeway"),
    [(6, 3, 1, 1), (12, 4, 5, 1), (12, 4, 500, 1), (30, 4, 500, 2), (11, 8, 250, 1)],
)
def test_more_have_as_many_tables_each_and_nearly_even_company(entries, size, deals, leeway):
    tables = draw_tables(entries, size, deals)
    assert_balanced(tables, entries, size, leeway)
    assert len(tables) * size <= 36 * entries
    assert draw_tables(entries, size, deals, tables) == tables


@pytest.mark.parametrize(("before", "after"), [(16, 17), (16, 15), (9, 10)])
def test_most_tables_stay_when_an_entry_comes_or_goes(before, after):
    earlier = [table for table in draw_tables(before, 4, 500) if max(table) < after]
    tables = draw_tables(after, 4, 500, earlier)
    assert_balanced(tables, after, 4, leeway=4)
    assert len(set(tables) & set(earlier)) >= 0.4 * len(tables)


def test_many_latecomers_do_not_keep_to_themselves():
    assert_balanced(draw_tables(20, 4, 100, draw_tables(10, 4, 100)), 20, 4, leeway=3)
