"""The items that a branch of the search may not add. They decide whether a pattern is closed or maximal.

Rows that are merged may differ in these items, so each row keeps them with weights of their own.
"""

from typing import NamedTuple

import numpy as np

from costsim import Array, Lists, kernel, trailing_zeros

from .table import Table, Tally


class Excluded(NamedTuple):
    """For each row of a table, items by their number in the database."""

    items: Array
    weights: Array
    starts: Array


@kernel(checked=False)
def count_excluded(table: Table, excluded: Excluded, rows: Array, end: int, tally: Tally) -> tuple[int, int]:
    """Count the items already excluded and those after `end`. Returns the counters in use and entries met."""
    kinds = entries = 0
    wanted = -1 << min(end + 1, table.dense)
    for row in rows:
        weight = table.weights[row]
        mask = table.masks[row] & wanted
        while mask != 0:
            kinds = tally.add(table.names[trailing_zeros(mask)], weight, kinds)
            mask &= mask - 1
            entries += 1
        for item in reversed(table.tails.row(row)):
            if item <= end:
                break
            kinds = tally.add(table.names[item], weight, kinds)
            entries += 1
        for i in range(excluded.starts[row], excluded.starts[row + 1]):
            kinds = tally.add(excluded.items[i], excluded.weights[i], kinds)
            entries += 1
    return kinds, entries


@kernel(checked=False)
def best_excluded(
    table: Table, excluded: Excluded, rows: Array, end: int, tally: Tally, supports: Array
) -> tuple[int, int]:
    """Note the support in `rows` of each excluded item there. Returns the highest, and the entries met."""
    kinds, entries = count_excluded(table, excluded, rows, end, tally)
    best = 0
    for item in tally.touched[:kinds]:
        supports[item] = count = tally.counts[item]
        tally.counts[item] = 0
        best = max(best, count)
    return best, entries


@kernel(checked=False)
def group_rows(rows: Array, homes: Array, size: int) -> Lists:
    """The rows that were merged into each of `size` new ones."""
    starts = np.empty(len(rows) + 1, np.int64)
    for i in range(len(starts)):
        starts[i] = i
    groups = Lists(homes, starts).transpose(size)
    for i in range(len(rows)):
        groups.values[i] = rows[groups.values[i]]
    return groups
