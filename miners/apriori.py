"""Apriori (Agrawal and Srikant): level by level, counting a trie of candidates in a pass over the data."""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from costsim import Array, Database, Lists, Miner, Output, Switch, kernel

from .sorting import sort_transactions
from .trie import MISSING, Trie, build_trie, shared_lengths


class Options(NamedTuple):
    prune: Annotated[Switch, "drop candidates that have an infrequent subset"] = "off"
    cache: Annotated[Switch, "keep equal transactions once, with a weight"] = "on"
    edges: Annotated[Literal["sorted", "indexed"], "how a trie node finds its children"] = "sorted"


class Level(NamedTuple):
    """Itemsets of one length, a row each, in dictionary order."""

    sets: Array
    supports: Array


@kernel(phase="build", checked=False)
def cache_transactions(db: Database) -> tuple[Lists, Array]:
    """The distinct transactions long enough to hold a candidate, and how often each occurs."""
    order, shared = sort_transactions(db)
    items = np.empty(len(db.transactions.values), np.int32)
    starts, weights = np.empty(len(order) + 1, np.int64), np.empty(len(order), np.int32)
    starts[0] = size = kept = 0
    for i, tid in enumerate(order):
        transaction = db.transaction(tid)
        if len(transaction) < 3:
            continue
        if shared[i] == len(transaction):
            weights[kept - 1] += 1
        else:
            items[size : size + len(transaction)] = transaction
            size += len(transaction)
            weights[kept] = 1
            kept += 1
            starts[kept] = size
    return Lists(items[:size], starts[: kept + 1]), weights[:kept]


@kernel(checked=False)
def frequent_pairs(db: Database, support: int) -> Level:
    pairs = db.count_pairs()
    size = 0
    for count in pairs.counts:
        size += count >= support
    level = Level(np.empty((size, 2), np.int32), np.empty(size, np.int32))
    row = 0
    for low in range(db.item_count()):
        for high in range(low + 1, db.item_count()):
            count = pairs.support(low, high)
            if count >= support:
                level.sets[row, 0], level.sets[row, 1], level.supports[row] = low, high, count
                row += 1
    return level


@kernel(checked=False)
def has_all_subsets(trie: Trie, candidate: Array) -> bool:
    """Whether `trie` holds the subsets one item shorter, other than the two the candidate was made from."""
    for omitted in range(len(candidate) - 2):
        start = int(omitted == 0)
        node = candidate[start]
        for i in range(start + 1, len(candidate)):
            if i != omitted:
                node = trie.child(node, candidate[i])
                if node == MISSING:
                    return False
    return True


@kernel(checked=False)
def generate_candidates(sets: Array, known: Trie | None) -> Array:
    """Join the sets that differ only in their last item, and prune by the trie of `sets` if it is given."""
    length = sets.shape[1]
    shared = shared_lengths(sets)
    room = elders = 0
    for common in shared:
        elders = elders + 1 if common == length - 1 else 0
        room += elders
    candidates = np.empty((room, length + 1), np.int32)
    size = 0
    for row in range(len(sets)):
        sibling = row + 1
        while sibling < len(sets) and shared[sibling] == length - 1:
            candidate = candidates[size]
            candidate[:length] = sets[row]
            candidate[length] = sets[sibling, length - 1]
            if known is None or has_all_subsets(known, candidate):
                size += 1
            sibling += 1
    return candidates[:size]


@kernel(checked=False)
def count_below(trie: Trie, node: int, items: Array, missing: int, weight: int, counts: Array) -> None:
    """Add `weight` to each leaf, `missing` levels below `node`, that some of `items` lead to."""
    child, end = trie.first[node], trie.first[node + 1]
    i, stop = 0, len(items) - missing + 1
    if trie.edges == "indexed":
        if child == end:
            return
        low, high, offset = trie.labels[child], trie.labels[end - 1], trie.offsets[node]
        while i < stop and items[i] <= high:
            item = items[i]
            i += 1
            if item >= low:
                child = trie.table[offset + item]
                if child != MISSING:
                    descend(trie, child, items[i:], missing - 1, weight, counts)
    else:
        while i < stop and child < end:
            item, label = items[i], trie.labels[child]
            if label < item:
                child += 1
            elif label > item:
                i += 1
            else:
                i += 1
                descend(trie, child, items[i:], missing - 1, weight, counts)
                child += 1


@kernel(inline=True, checked=False)
def descend(trie: Trie, node: int, items: Array, missing: int, weight: int, counts: Array) -> None:
    if missing == 0:
        counts[node] += weight
    else:
        count_below(trie, node, items, missing, weight, counts)


@kernel(checked=False)
def count_candidates(candidates: Array, trie: Trie, transactions: Lists, weights: Array | None) -> Array:
    missing = candidates.shape[1] - 1
    counts = np.zeros(len(trie.labels), np.int32)
    for tid in range(transactions.length()):
        items = transactions.row(tid)
        weight = 1 if weights is None else weights[tid]
        for i in range(len(items) - missing):
            count_below(trie, items[i], items[i + 1 :], missing, weight, counts)
    return counts[len(counts) - len(candidates) :]


@kernel(checked=False)
def keep_frequent(candidates: Array, supports: Array, support: int) -> Level:
    size = 0
    for row in range(len(candidates)):
        if supports[row] >= support:
            candidates[size, :] = candidates[row]
            supports[size] = supports[row]
            size += 1
    return Level(candidates[:size], supports[:size])


@kernel(checked=False)
def report_level(level: Level, out: Output) -> None:
    depth = 0
    for row, common in enumerate(shared_lengths(level.sets)):
        out.pop(depth - common)
        for item in level.sets[row, common:]:
            out.push(item)
        depth = level.sets.shape[1]
        out.report(level.supports[row])
    out.pop(depth)


@kernel
def apriori(db: Database, support: int, out: Output, options: Options) -> None:
    for item in range(db.item_count()):
        out.push(item)
        out.report(db.supports[item])
        out.pop()
    level = frequent_pairs(db, support)
    if options.cache == "on":
        transactions, weights = cache_transactions(db)
    else:
        transactions, weights = db.transactions, None
    while len(level.sets) > 0:
        report_level(level, out)
        if options.prune == "on":
            candidates = generate_candidates(level.sets, build_trie(level.sets, db.item_count(), options.edges))
        else:
            candidates = generate_candidates(level.sets, None)
        if len(candidates) == 0:
            break
        trie = build_trie(candidates, db.item_count(), options.edges)
        level = keep_frequent(candidates, count_candidates(candidates, trie, transactions, weights), support)


APRIORI = Miner(apriori, "Breadth-first search, counting candidates in a trie", Options())
