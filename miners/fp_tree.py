"""The FP-tree of a database, built from sorted transactions so that no list of siblings is searched."""

from typing import NamedTuple

import numpy as np

from costsim import Array, Database, kernel

from .arrays import accumulate
from .sorting import sort_transactions

ROOT = 0


class FpTree(NamedTuple):
    """Parallel arrays of nodes. Those of one item run from `first[item]` to `first[item + 1]`."""

    items: Array
    parents: Array
    counts: Array
    first: Array


@kernel(phase="build", checked=False)
def build_tree(db: Database, ends: Array | None) -> FpTree:
    """If `ends` is given, it receives the node at which each transaction ends."""
    order, shared = sort_transactions(db)
    first = np.zeros(db.item_count() + 1, np.int32)
    first[0] = ROOT + 1
    for i, tid in enumerate(order):
        for item in db.transaction(tid)[shared[i] :]:
            first[item + 1] += 1
    accumulate(first)

    size = first[db.item_count()]
    tree = FpTree(np.empty(size, np.int32), np.empty(size, np.int32), np.zeros(size, np.int32), first)
    free = first.copy()
    path = np.empty(db.item_count() + 1, np.int32)
    path[0] = ROOT
    for i, tid in enumerate(order):
        items = db.transaction(tid)
        node = path[shared[i]]
        for depth in range(shared[i], len(items)):
            item, parent = items[depth], node
            node = free[item]
            free[item] = node + 1
            tree.items[node], tree.parents[node] = item, parent
            path[depth + 1] = node
        tree.counts[node] += 1
        if ends is not None:
            ends[tid] = node
    for node in range(size - 1, ROOT, -1):
        tree.counts[tree.parents[node]] += tree.counts[node]
    return tree
