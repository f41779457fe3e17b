"""The transactions as a miner sees them: frequent items only, renumbered by support."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from costsim.trace.kernel import kernel

Array = NDArray[Any]


class Lists(NamedTuple):
    """Lists of varying length, end to end in one array."""

    values: Array
    starts: Array  # one more than there are lists

    @kernel(inline=True)
    def length(self) -> int:
        return len(self.starts) - 1

    @kernel(inline=True, checked=False)
    def row(self, index: int) -> Array:
        return self.values[self.starts[index] : self.starts[index + 1]]

    @kernel(checked=False)
    def transpose(self, width: int) -> "Lists":
        """For each value below `width`, the ascending numbers of the lists that hold it."""
        # Shifted by one, so that filling a list moves its start into place as the next one's.
        starts = np.zeros(width + 2, np.int64)
        for value in self.values:
            starts[value + 2] += 1
        for i in range(2, width + 2):
            starts[i] += starts[i - 1]
        holders = np.empty(len(self.values), np.int32)
        for index in range(self.length()):
            for value in self.row(index):
                slot = starts[value + 1]
                holders[slot] = index
                starts[value + 1] = slot + 1
        return Lists(holders, starts[: width + 1])


class PairCounts(NamedTuple):
    """The support of every pair of items, in a triangular array."""

    counts: Array
    offsets: Array

    @kernel(inline=True)
    def support(self, low: int, high: int) -> int:
        return self.counts[self.offsets[low] + high]


class Database(NamedTuple):
    """Transactions over the items 0, 1, 2 ..., all frequent. Each is ascending, and none is empty."""

    transactions: Lists
    supports: Array  # of each item
    descending: bool  # whether item 0 is the most frequent, or the least

    @kernel(inline=True)
    def item_count(self) -> int:
        return len(self.supports)

    @kernel(inline=True)
    def transaction_count(self) -> int:
        return self.transactions.length()

    @kernel(inline=True)
    def transaction(self, tid: int) -> Array:
        return self.transactions.row(tid)

    @kernel(phase="build")
    def covers(self) -> Lists:
        """For each item, the ascending ids of the transactions that hold it."""
        return self.transactions.transpose(self.item_count())

    @kernel(checked=False)
    def count_pairs(self) -> PairCounts:
        offsets = np.empty(self.item_count(), np.int64)
        size = 0
        for item in range(self.item_count()):
            offsets[item] = size - item - 1
            size += self.item_count() - item - 1
        counts = np.zeros(size, np.int32)
        for tid in range(self.transaction_count()):
            items = self.transaction(tid)
            for i in range(len(items) - 1):
                offset = offsets[items[i]]
                for high in items[i + 1 :]:
                    counts[offset + high] += 1
        return PairCounts(counts, offsets)


@kernel(checked=False)
def _rank_items(counts: Array, support: int, descending: bool) -> Array:
    """The frequent items by support, and among equals by id."""
    keys = np.empty(len(counts), np.int64)
    size = 0
    for item, count in enumerate(counts):
        if count >= support:
            keys[size] = (-int(count) if descending else int(count)) << 32 | item
            size += 1
    keys[:size].sort()
    ranked = np.empty(size, np.int32)
    for code in range(size):
        ranked[code] = keys[code] & 0xFFFFFFFF
    return ranked


@kernel(phase="prepare", checked=False)
def recode(source: Lists, item_count: int, support: int, descending: bool) -> tuple[Database, Array]:
    """Count, filter and renumber the items. Also returns the inverse: each new item's id in `source`."""
    counts = np.zeros(item_count, np.int32)
    for item in source.values:
        counts[item] += 1
    originals = _rank_items(counts, support, descending)

    codes = np.full(item_count, -1, np.int32)
    supports = np.empty(len(originals), np.int32)
    total = 0
    for code, item in enumerate(originals):
        codes[item] = code
        supports[code] = counts[item]
        total += int(counts[item])

    items = np.empty(total + 1, np.int32)
    starts = np.empty(source.length() + 1, np.int64)
    starts[0] = size = kept = 0
    for tid in range(source.length()):
        start = size
        for item in source.row(tid):
            code = codes[item]
            items[size] = code
            size += code >= 0
        if size > start:
            items[start:size].sort()
            kept += 1
            starts[kept] = size
    return Database(Lists(items[:total], starts[: kept + 1]), supports, descending), originals
