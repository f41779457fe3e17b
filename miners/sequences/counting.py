"""The passes over the data. A customer supports a pattern once, however often it occurs."""

from typing import NamedTuple

import numpy as np

from costsim import Array, Customers, Lists, kernel

from ..arrays import grown, identity
from .tree import MISSING, ROOT, Tree, bare_tree, with_level


@kernel(phase="count", checked=False)
def frequent_singles(customers: Customers, support: int) -> Tree:
    counts, seen = np.zeros(customers.width, np.int32), np.full(customers.width, -1, np.int32)
    for customer in range(customers.length()):
        low, high = customers.entries(customer)
        for item in customers.transactions.values[low:high]:
            counts[item] += seen[item] != customer
            seen[item] = customer
    labels = identity(customers.width)
    size = 0
    for item, count in enumerate(counts):
        labels[size], counts[size] = item, count
        size += int(count >= support)
    return with_level(bare_tree(), np.zeros(size, np.int32), labels[:size], counts[:size])


@kernel(phase="count", checked=False)
def with_pairs(singles: Tree, customers: Customers, support: int, shape: str) -> Tree:
    """Add the frequent pairs. Every pair is a candidate, so they are counted in an array, a row at a time."""
    values, starts = customers.transactions
    covers = customers.transactions.transpose(customers.width)
    owners = np.empty(customers.transactions.length(), np.int32)
    for customer in range(customers.length()):
        owners[customers.bounds[customer] : customers.bounds[customer + 1]] = customer
    counts, touched = np.zeros(customers.width, np.int32), np.empty(customers.width + 1, np.int32)
    seen = np.zeros(customers.width, np.int64)
    parents, labels, supports = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.int32)
    size = visit = 0
    for node in range(1, singles.size()):
        item = singles.labels[node]
        kinds, customer = 0, -1
        for tid in covers.row(item):
            new = owners[tid] != customer
            customer = owners[tid]
            visit += int(new)
            if shape == "sets":
                low, high = starts[tid], starts[tid + 1]
                while low < high and values[low] <= item:
                    low += 1
            else:
                low = starts[tid + 1]
                high = starts[customers.bounds[customer + 1]] if new else low
            for other in values[low:high]:
                touched[kinds] = other
                kinds += int(counts[other] == 0)
                counts[other] += seen[other] != visit
                seen[other] = visit

        frequent = 0
        for other in touched[:kinds]:
            touched[frequent] = other
            keep = int(counts[other] >= support)
            frequent += keep
            counts[other] *= keep
        touched[:frequent].sort()
        if size + frequent > len(labels):
            needed = size + frequent
            parents, labels = grown(parents, size, needed), grown(labels, size, needed)
            supports = grown(supports, size, needed)
        for other in touched[:frequent]:
            parents[size], labels[size], supports[size] = node, other, counts[other]
            counts[other] = 0
            size += 1
    return with_level(singles, parents[:size], labels[:size], supports[:size])


@kernel(checked=False)
def _first_level(itemsets: Tree, width: int) -> Array:
    """The node of each item. The root has too many children to search."""
    nodes = np.full(width, MISSING, np.int32)
    for node in range(1, itemsets.first[1]):
        nodes[itemsets.labels[node]] = node
    return nodes


@kernel(checked=False)
def _subsets(itemsets: Tree, singles: Array, node: int, items: Array, found: Array, size: int) -> int:
    """Append to `found[:size]` the nodes under `node` that add only some of `items`. Returns the new size."""
    for i in range(len(items)):
        child = int(singles[items[i]]) if node == ROOT else itemsets.child(node, items[i])
        if child != MISSING:
            found[size] = child
            size += 1
            if i + 1 < len(items) and itemsets.first[child] < itemsets.first[child + 1]:
                size = _subsets(itemsets, singles, child, items[i + 1 :], found, size)
    return size


@kernel(phase="transform", checked=False)
def transform(customers: Customers, itemsets: Tree) -> Customers:
    """Replace each transaction by the nodes of the itemsets that it holds."""
    count, singles = customers.transactions.length(), _first_level(itemsets, customers.width)
    values = np.empty(len(customers.transactions.values) + itemsets.size(), np.int32)
    starts = np.empty(count + 1, np.int64)
    starts[0] = size = 0
    for tid in range(count):
        if size + itemsets.size() > len(values):
            values = grown(values, size, size + itemsets.size())
        size = _subsets(itemsets, singles, ROOT, customers.transactions.row(tid), values, size)
        starts[tid + 1] = size
    return Customers(Lists(values[:size], starts), customers.bounds, itemsets.size())


@kernel(phase="count", checked=False)
def count_sets(itemsets: Tree, customers: Customers) -> Array:
    """The support of each node."""
    counts, seen = np.zeros(itemsets.size(), np.int32), np.full(itemsets.size(), -1, np.int32)
    found, singles = np.empty(itemsets.size(), np.int32), _first_level(itemsets, customers.width)
    for customer in range(customers.length()):
        for tid in range(customers.bounds[customer], customers.bounds[customer + 1]):
            for node in found[: _subsets(itemsets, singles, ROOT, customers.transactions.row(tid), found, 0)]:
                counts[node] += seen[node] != customer
                seen[node] = customer
    return counts


class History(NamedTuple):
    """Where each itemset occurs among the entries of one customer. Earlier customers have lower entries."""

    earliest: Array  # for each itemset
    latest: Array
    following: Array  # for each entry, the next one of the same itemset
    ends: Array  # for each entry, where its transaction ends


@kernel(checked=False)
def _count_below(tree: Tree, node: int, start: int, history: History, counts: Array) -> None:
    """Count the sequences under `node`, whose earliest match ended before the entry `start`."""
    low, high = tree.first[node], tree.first[node + 1]
    if tree.first[low] == tree.first[high]:  # only leaves
        for child in range(low, high):
            counts[child] += history.latest[tree.labels[child]] >= start
        return
    for child in range(low, high):
        label = tree.labels[child]
        if history.latest[label] >= start:
            counts[child] += 1
            entry = history.earliest[label]
            while entry < start:
                entry = history.following[entry]
            _count_below(tree, child, history.ends[entry], history, counts)


@kernel(phase="count", checked=False)
def count_sequences(tree: Tree, customers: Customers) -> Array:
    """The support of each node among transformed customers. Node i of the first level must be itemset i."""
    values, starts = customers.transactions
    counts = np.zeros(tree.size(), np.int32)
    earliest, latest = np.zeros(customers.width, np.int64), np.full(customers.width, -1, np.int64)
    history = History(earliest, latest, np.empty(len(values), np.int64), np.empty(len(values), np.int64))
    for customer in range(customers.length()):
        low, high = customers.entries(customer)
        for tid in range(customers.bounds[customer], customers.bounds[customer + 1]):
            for entry in range(starts[tid], starts[tid + 1]):
                itemset = values[entry]
                if latest[itemset] < low:
                    earliest[itemset] = entry
                else:
                    history.following[latest[itemset]] = entry
                latest[itemset] = entry
                history.ends[entry] = starts[tid + 1]
        for entry in range(low, high):
            itemset = values[entry]
            if earliest[itemset] == entry:
                counts[itemset] += 1
                _count_below(tree, itemset, history.ends[entry], history, counts)
    return counts
