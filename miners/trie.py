"""A trie of itemsets of one length, with its edges as sorted lists or as arrays indexed by item."""

from typing import NamedTuple

import numpy as np

from costsim import Array, kernel

from .arrays import accumulate

MISSING = 0  # no edge leads to node 0


class Trie(NamedTuple):
    """Nodes level by level. Node i of the first level is item i, and the last nodes are the sets, in order.

    A node's children run from `first[node]` to `first[node + 1]`. Indexed edges cover the items from its
    first child's to its last child's: `table[offsets[node] + item]` is the child for that item.
    """

    edges: str
    labels: Array
    first: Array
    offsets: Array
    table: Array

    @kernel(inline=True, checked=False)
    def child(self, node: int, item: int) -> int:
        low, high = self.first[node], self.first[node + 1] - 1
        if low > high or item < self.labels[low] or item > self.labels[high]:
            return MISSING
        if self.edges == "indexed":
            return self.table[self.offsets[node] + item]
        else:
            while low < high:
                middle = (low + high) >> 1
                if self.labels[middle] < item:
                    low = middle + 1
                else:
                    high = middle
            return low if self.labels[low] == item else MISSING


@kernel(checked=False)
def shared_lengths(sets: Array) -> Array:
    """How many leading items each of some distinct sets shares with the one before it."""
    shared = np.zeros(len(sets), np.int32)
    for row in range(1, len(sets)):
        length = 0
        while sets[row, length] == sets[row - 1, length]:
            length += 1
        shared[row] = length
    return shared


@kernel(checked=False)
def index_edges(labels: Array, first: Array) -> tuple[Array, Array]:
    offsets = np.empty(len(first) - 1, np.int64)
    size = 0
    for node in range(len(offsets)):
        if first[node] < first[node + 1]:
            low, high = int(labels[first[node]]), int(labels[first[node + 1] - 1])
            offsets[node] = size - low
            size += high - low + 1
    table = np.zeros(size, np.int32)
    for node in range(len(offsets)):
        for child in range(first[node], first[node + 1]):
            table[offsets[node] + labels[child]] = child
    return offsets, table


@kernel(checked=False)
def build_trie(sets: Array, item_count: int, edges: str) -> Trie:
    """The trie of the rows of `sets`, which are in dictionary order and hold at least two items each."""
    length = sets.shape[1]
    shared = shared_lengths(sets)
    size = item_count
    nodes = np.empty(len(sets), np.int32)  # how far down each set has come
    for row in range(len(sets)):
        size += length - max(shared[row], 1)
        nodes[row] = sets[row, 0]

    labels = np.empty(size, np.int32)
    first = np.zeros(size - len(sets) + 1, np.int32)
    first[0] = free = item_count
    for depth in range(1, length):
        for row in range(len(sets)):
            if shared[row] <= depth:
                labels[free] = sets[row, depth]
                first[nodes[row] + 1] += 1
                free += 1
            nodes[row] = free - 1
    accumulate(first)
    if edges == "indexed":
        offsets, table = index_edges(labels, first)
    else:
        offsets, table = np.empty(0, np.int64), np.empty(0, np.int32)
    return Trie(edges, labels, first, offsets, table)
