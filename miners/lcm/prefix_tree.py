"""The complete prefix tree: a vertex for every bitmap of c items, whose parent lacks its highest bit."""

from typing import NamedTuple

import numpy as np

from costsim import Array, Output, kernel


class PrefixTree(NamedTuple):
    """One tree serves a whole search. Between uses its weights are 0, except the root's, which never is."""

    weights: Array
    heights: Array  # how many bits each vertex has, up to its highest
    vertices: Array  # those with a weight: the ones of height h lie from 2^h to `ends[h]`
    ends: Array
    supports: Array  # of each bit

    @kernel(inline=True, checked=False)
    def add(self, vertex: int, weight: int) -> None:
        height, before = self.heights[vertex], self.weights[vertex]
        end = self.ends[height]
        self.vertices[end] = vertex
        self.ends[height] = end + (before == 0)
        self.weights[vertex] = before + weight

    @kernel(inline=True, checked=False)
    def with_highest(self, bit: int) -> Array:
        return self.vertices[2 << bit : self.ends[bit + 1]]


@kernel(phase="build")
def empty_tree(bits: int) -> PrefixTree:
    weights, heights = np.zeros(1 << bits, np.int32), np.empty(1 << bits, np.uint8)
    ends = np.empty(bits + 1, np.int32)
    for height in range(bits + 1):
        heights[1 << height >> 1 : 1 << height] = height
        ends[height] = 1 << height
    weights[0] = 1
    return PrefixTree(weights, heights, np.empty(2 << bits, np.int32), ends, np.empty(bits, np.int32))


@kernel(checked=False)
def mine_tree(tree: PrefixTree, names: Array, total: int, perfect: Array, held: int, support: int, out: Output) -> None:
    """Report the pattern, of support `total`, and its extensions by the items `names`. Empties the tree.

    The tree holds the bitmaps of the pattern's occurrences, and `perfect[:held]` its perfect extensions.
    """
    frequent = 0
    for bit in range(len(names) - 1, -1, -1):
        count = 0
        for vertex in tree.with_highest(bit):
            weight = tree.weights[vertex]
            count += weight
            tree.add(vertex ^ 1 << bit, weight)
        tree.supports[bit] = count
        if count == total:
            perfect[held] = names[bit]
            held += 1
        elif count >= support:
            frequent |= 1 << bit
    tree.weights[0] = 1
    out.report_subsets(perfect[:held], total)

    # From the lowest bit up, so that the vertices below a bit are free to hold its conditional tree.
    for bit in range(len(names)):
        wanted = frequent >> bit & 1
        lower = wanted * (frequent & (1 << bit) - 1)
        for vertex in tree.with_highest(bit):
            if lower != 0:
                tree.add(vertex & lower, tree.weights[vertex])
            tree.weights[vertex] = 0
        tree.ends[bit + 1] = 2 << bit
        if wanted:
            out.push(names[bit])
            mine_tree(tree, names[: tree.heights[lower]], tree.supports[bit], perfect, held, support, out)
            out.pop()
