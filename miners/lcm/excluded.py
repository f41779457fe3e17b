"""The items that a branch of the search may not add. They decide whether a pattern is closed or maximal.

Rows that are merged may differ in these items, so each row keeps them with weights of their own.
"""

from typing import NamedTuple

import numpy as np

from costsim import Array, Lists, kernel, trailing_zeros

from ..arrays import identity
from .table import Occurrences, Tally


class Excluded(NamedTuple):
    """For each row of a table, items by their number in the database."""

    items: Array
    weights: Array
    starts: Array


@kernel
def nothing_excluded(rows: int) -> Excluded:
    return Excluded(np.empty(0, np.int32), np.empty(0, np.int32), np.zeros(rows + 1, np.int64))


@kernel(checked=False)
def count_excluded(found: Occurrences, excluded: Excluded, tally: Tally) -> tuple[int, int]:
    """Count the items excluded earlier or after the last. Returns the counters in use and the entries met."""
    table, rows, last = found
    kinds = entries = 0
    wanted = -1 << min(last + 1, table.dense)
    for row in rows:
        weight = table.weights[row]
        mask = table.masks[row] & wanted
        while mask != 0:
            kinds = tally.add(table.names[trailing_zeros(mask)], weight, kinds)
            mask &= mask - 1
            entries += 1
        for item in reversed(table.tails.row(row)):
            if item <= last:
                break
            kinds = tally.add(table.names[item], weight, kinds)
            entries += 1
        for i in range(excluded.starts[row], excluded.starts[row + 1]):
            kinds = tally.add(excluded.items[i], excluded.weights[i], kinds)
            entries += 1
    return kinds, entries


class Outsiders(NamedTuple):
    """Working space for the excluded items of one pattern at a time."""

    target: str
    support: int
    tally: Tally
    supports: Array

    @kernel(checked=False)
    def survey(self, found: Occurrences, excluded: Excluded) -> tuple[int, int]:
        """Note each one's support together with the pattern. Returns the highest, and the entries met."""
        counts, touched = self.tally
        kinds, entries = count_excluded(found, excluded, self.tally)
        best = 0
        for item in touched[:kinds]:
            self.supports[item] = count = counts[item]
            counts[item] = 0
            best = max(best, count)
        return best, entries

    @kernel(checked=False)
    def merge(self, found: Occurrences, excluded: Excluded, groups: Lists, weights: Array, room: int) -> Excluded:
        """The frequent ones of each group of rows: their intersection if closed, or else weighted union."""
        starts = np.empty(groups.length() + 1, np.int64)
        merged = Excluded(np.empty(room, np.int32), np.empty(room, np.int32), starts)
        counts, touched = self.tally
        starts[0] = size = 0
        for group in range(groups.length()):
            kinds, _ = count_excluded(found._replace(rows=groups.row(group)), excluded, self.tally)
            least = weights[group] if self.target == "closed" else 1
            for item in touched[:kinds]:
                count = counts[item]
                counts[item] = 0
                merged.items[size], merged.weights[size] = item, count
                size += (count >= least) & (self.supports[item] >= self.support)
            starts[group + 1] = size
        return merged


@kernel(checked=False)
def group_rows(rows: Array, homes: Array, size: int) -> Lists:
    """The rows that were merged into each of `size` new ones."""
    groups = Lists(homes, identity(len(rows) + 1)).transpose(size)
    for i in range(len(rows)):
        groups.values[i] = rows[groups.values[i]]
    return groups
