"""AprioriAll (Agrawal and Srikant, 1995): find the itemsets, rewrite the data with them, find the sequences."""

import numpy as np

from costsim import Array, Customers, Listing, kernel

from ..arrays import grown
from .counting import count_sequences, count_sets, frequent_singles, transform, with_pairs
from .found import Found, list_sequences
from .tree import MISSING, Tree, subtree, with_level


@kernel(phase="candidates", checked=False)
def join(tree: Tree, level: int, shape: str) -> tuple[Array, Array]:
    """The parents and labels of the candidates that extend the nodes from `level` on.

    A node is joined with its siblings, and a candidate is kept if it is frequent without any one of its labels.
    """
    parents, labels = np.empty(0, np.int32), np.empty(0, np.int32)
    space, shorter = tree.path_space(), tree.path_space()
    size = 0
    for node in range(level, tree.size()):
        path, parent = tree.path(node, space), tree.parents[node]
        for position in range(len(path) - 1):
            shorter[position] = tree.without(path, position)
        low, high = node + 1 if shape == "sets" else int(tree.first[parent]), int(tree.first[parent + 1])
        needed = size + high - low
        if needed > len(labels):
            parents, labels = grown(parents, size, needed), grown(labels, size, needed)
        for label in tree.labels[low:high]:
            position = 0
            while position < len(path) - 1 and tree.child(shorter[position], label) != MISSING:
                position += 1
            parents[size], labels[size] = node, label
            size += int(position == len(path) - 1)
    return parents[:size], labels[:size]


@kernel(phase="candidates", checked=False)
def leading_to(tree: Tree, level: int) -> Tree:
    """The first level, and the paths to the nodes from `level` on."""
    wanted = np.zeros(tree.size(), np.uint8)
    wanted[: tree.first[1]] = 1
    wanted[level:] = 1
    for node in range(tree.size() - 1, 0, -1):
        wanted[tree.parents[node]] |= wanted[node]
    return subtree(tree, wanted, 1)


@kernel(phase="candidates")
def levelwise(customers: Customers, support: int, shape: str) -> tuple[Tree, int]:
    """The frequent sets or sequences, and how many candidates of two or more labels there were."""
    tree = frequent_singles(customers, support)
    level = tree.size()
    candidates = (level - 1) * (level - 2) // 2 if shape == "sets" else (level - 1) * (level - 1)
    tree = with_pairs(tree, customers, support, shape)
    while level < tree.size():
        parents, labels = join(tree, level, shape)
        if len(labels) == 0:
            break
        candidates += len(labels)
        level = tree.size()
        tree = with_level(tree, parents, labels, np.zeros_like(labels))
        if shape == "sets":
            counts = count_sets(leading_to(tree, level), customers)
        else:
            counts = count_sequences(leading_to(tree, level), customers)
        tree.supports[level:] = counts[len(counts) - len(labels) :]
        tree = subtree(tree, tree.supports, support)
    return tree, candidates


@kernel
def find_sequences(customers: Customers, support: int) -> Found:
    itemsets, candidate_sets = levelwise(customers, support, "sets")
    sequences, candidate_sequences = levelwise(transform(customers, itemsets), support, "sequences")
    return Found(itemsets, sequences, candidate_sets + candidate_sequences)


@kernel
def apriori_all(customers: Customers, support: int, target: str) -> Listing:
    return list_sequences(find_sequences(customers, support), target)
