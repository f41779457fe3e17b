"""A prefix tree that holds itemsets, or sequences of them, with their supports."""

from typing import NamedTuple

import numpy as np

from costsim import Array, LimitError, kernel, select

from ..arrays import accumulate

ROOT = 0
MISSING = -1


class Tree(NamedTuple):
    """Nodes level by level, each level in dictionary order. Children run from `first[node]` to `first[node + 1]`."""

    parents: Array
    labels: Array
    supports: Array
    first: Array

    @kernel(inline=True)
    def size(self) -> int:
        return len(self.labels)

    @kernel(inline=True, checked=False)
    def child(self, node: int, label: int) -> int:
        low = int(self.first[node])
        span = self.first[node + 1] - low
        if span == 0:
            return MISSING
        while span > 1:
            half = span >> 1
            low += select(self.labels[low + half] <= label, half, 0)
            span -= half
        return select(self.labels[low] == label, low, MISSING)

    @kernel(checked=False)
    def path(self, node: int, space: Array) -> Array:
        """The labels from the root to a node, written at the end of `space`."""
        at = len(space)
        while node != ROOT:
            at -= 1
            space[at] = self.labels[node]
            node = self.parents[node]
        return space[at:]

    @kernel(checked=False)
    def without(self, path: Array, skipped: int) -> int:
        """The node of a path less one position. It must be in the tree."""
        node = ROOT
        for position, label in enumerate(path):
            if position != skipped:
                node = self.child(node, label)
        return node

    @kernel(checked=False)
    def path_space(self) -> Array:
        """Room for the longest path."""
        depth, node = 0, self.size() - 1
        while node != ROOT:
            node = self.parents[node]
            depth += 1
        return np.empty(depth, np.int32)


@kernel(checked=False)
def make_tree(parents: Array, labels: Array, supports: Array) -> Tree:
    first = np.zeros(len(parents) + 1, np.int32)
    first[0] = 1
    for parent in parents[1:]:
        first[parent + 1] += 1
    accumulate(first)
    return Tree(parents, labels, supports, first)


@kernel
def bare_tree() -> Tree:
    return make_tree(np.zeros(1, np.int32), np.zeros(1, np.int32), np.zeros(1, np.int32))


@kernel(checked=False)
def _joined(head: Array, tail: Array) -> Array:
    both = np.empty(len(head) + len(tail), np.int32)
    both[: len(head)] = head
    both[len(head) :] = tail
    return both


@kernel
def with_level(tree: Tree, parents: Array, labels: Array, supports: Array) -> Tree:
    if tree.size() + len(labels) >= 1 << 31:
        raise LimitError("there are over 2^31 candidate sequences: raise the support")
    return make_tree(_joined(tree.parents, parents), _joined(tree.labels, labels), _joined(tree.supports, supports))


@kernel(checked=False)
def subtree(tree: Tree, scores: Array, least: int) -> Tree:
    """The root, and the nodes with at least that score. No node may score more than its parent."""
    parents, labels, supports = np.zeros_like(tree.labels), np.zeros_like(tree.labels), np.zeros_like(tree.labels)
    numbers = np.zeros_like(tree.labels)
    size = 1
    for node in range(1, tree.size()):
        numbers[node] = size
        parents[size] = numbers[tree.parents[node]]
        labels[size], supports[size] = tree.labels[node], tree.supports[node]
        size += int(scores[node] >= least)
    return make_tree(parents[:size], labels[:size], supports[:size])


@kernel(checked=False)
def union(left: Tree, right: Tree) -> tuple[Tree, Array, Array]:
    """Merge two trees, adding supports. Also returns where the nodes of each went."""
    room = left.size() + right.size()
    parents, labels, supports = np.zeros(room, np.int32), np.zeros(room, np.int32), np.zeros(room, np.int32)
    from_left, from_right = np.zeros_like(left.labels), np.zeros_like(right.labels)
    i = j = size = 1
    while i < left.size() or j < right.size():
        a, b = _rank(left, from_left, i), _rank(right, from_right, j)
        parents[size], labels[size] = min(a, b) >> 31, min(a, b) & 0x7FFFFFFF
        if a <= b:
            supports[size] += left.supports[i]
            from_left[i] = size
            i += 1
        if b <= a:
            supports[size] += right.supports[j]
            from_right[j] = size
            j += 1
        size += 1
    return make_tree(parents[:size], labels[:size], supports[:size]), from_left, from_right


@kernel(inline=True, checked=False)
def _rank(tree: Tree, numbers: Array, node: int) -> int:
    """A node's parent in the union, and then its label. The node past the last comes after all others."""
    return int(numbers[tree.parents[node]]) << 31 | int(tree.labels[node]) if node < tree.size() else 1 << 62
