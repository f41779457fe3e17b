"""The fast path: what the macros would report, worked out from bitsets of the stream's transactions."""

from functools import cached_property

import numpy as np

from costsim.automata.stream import DIGITS, SEPARATOR
from costsim.mining.database import Array, Database, Lists
from costsim.trace.kernel import kernel
from costsim.trace.primitives import popcount, trailing_zeros


class Index:
    """A stream, read back. Its padding counts as transactions, as it does on the board."""

    def __init__(self, stream: Array, item_count: int, width: int) -> None:
        self._item_count = item_count
        self._ends = np.flatnonzero(stream == SEPARATOR)[:-1]
        digits = stream[stream < DIGITS]
        items = digits if width == 1 else digits[::2].astype(np.uint16) * DIGITS + digits[1::2]
        self.transactions = Lists(items, (self._ends - np.arange(len(self._ends))) // width)

    @cached_property
    def _bitsets(self) -> Array:
        bitsets = np.zeros((self._item_count, (len(self._ends) + 62) // 64), np.uint64)
        _fill(self.transactions, bitsets)
        return bitsets

    def supports(self, sets: Array) -> Array:
        """For each row of `sets`, the transactions that hold it."""
        sizes = np.diff(self.transactions.starts)
        if sets.shape[1] == 2 and max(int(sizes @ sizes), self._item_count**2) < len(sets) * (len(sizes) // 32 + 1):
            return _count_pairs(Database(self.transactions, np.empty(self._item_count, np.int32), True), sets)
        return _count_sets(self._bitsets, sets)

    def cycles_reached(self, sets: Array, target: int) -> Array:
        """For sets that reach `target`, the cycle in which the second counter does: one after the separator."""
        return self._ends[_holders(self._bitsets, sets, target) + 1] + 1


@kernel(checked=False)
def _fill(transactions: Lists, bitsets: Array) -> None:
    for tid in range(transactions.length()):
        for item in transactions.row(tid):
            bitsets[item, tid >> 6] |= np.uint64(1) << np.uint64(tid & 63)


@kernel(checked=False)
def _count_pairs(db: Database, sets: Array) -> Array:
    pairs = db.count_pairs()
    supports = np.empty(len(sets), np.int32)
    for row in range(len(sets)):
        supports[row] = pairs.support(sets[row, 0], sets[row, 1])
    return supports


@kernel(checked=False)
def _count_sets(bitsets: Array, sets: Array) -> Array:
    """Keeps the nonzero words of each prefix, which the next set mostly shares."""
    length, width = sets.shape[1], bitsets.shape[1]
    words, places = np.empty((length, width), np.uint64), np.empty((length, width), np.int64)
    sizes = np.full(length, width, np.int64)
    for place in range(width):
        words[0, place], places[0, place] = ~np.uint64(0), place
    supports = np.empty(len(sets), np.int32)
    for row in range(len(sets)):
        shared = 0
        while row > 0 and shared < length - 1 and sets[row, shared] == sets[row - 1, shared]:
            shared += 1
        for depth in range(shared, length - 1):
            bits, size = bitsets[sets[row, depth]], 0
            for i in range(sizes[depth]):
                word = words[depth, i] & bits[places[depth, i]]
                words[depth + 1, size], places[depth + 1, size] = word, places[depth, i]
                size += word != 0
            sizes[depth + 1] = size
        bits, support = bitsets[sets[row, length - 1]], 0
        for i in range(sizes[length - 1]):
            support += popcount(words[length - 1, i] & bits[places[length - 1, i]])
        supports[row] = support
    return supports


@kernel
def _holders(bitsets: Array, sets: Array, rank: int) -> Array:
    """For each set, the number of the `rank`-th transaction that holds it."""
    tids = np.empty(len(sets), np.int64)
    for row in range(len(sets)):
        left, place, word = rank, -1, np.uint64(0)
        while left > popcount(word):
            left -= popcount(word)
            place += 1
            word = ~np.uint64(0)
            for item in sets[row]:
                word &= bitsets[item, place]
        for _ in range(left - 1):
            word &= word - np.uint64(1)
        tids[row] = 64 * place + trailing_zeros(word)
    return tids
