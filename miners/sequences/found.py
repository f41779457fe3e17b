"""The sequences that were found, and the listing of all of them or of the maximal ones."""

from typing import NamedTuple

import numpy as np

from costsim import Array, Listing, Lists, Role, kernel

from ..arrays import grown
from .tree import ROOT, Tree


class Found(NamedTuple):
    """The labels of `sequences` are nodes of `itemsets`. With a sequence, it holds all of its subsequences."""

    itemsets: Tree
    sequences: Tree
    candidates: int


@kernel(phase="maximal", checked=False)
def mark_subsequences(found: Found, hidden: Array) -> None:
    """Mark each sequence that another one exceeds by a single item."""
    itemsets, sequences, _ = found
    path_space, item_space = sequences.path_space(), itemsets.path_space()
    for node in range(1, sequences.size()):
        path = sequences.path(node, path_space)
        for position in range(len(path)):
            itemset = path[position]
            items = itemsets.path(itemset, item_space)
            for dropped in range(len(items)):
                path[position] = itemsets.without(items, dropped)
                hidden[sequences.without(path, position if path[position] == ROOT else -1)] = 1
            path[position] = itemset


@kernel(phase="output", checked=False)
def list_sequences(found: Found, target: str) -> Listing:
    itemsets, sequences, _ = found
    hidden = np.zeros(sequences.size(), np.uint8)
    if target == "maximal":
        mark_subsequences(found, hidden)
    path_space, item_space = sequences.path_space(), itemsets.path_space()
    longest = len(path_space) * len(item_space)
    tokens, starts = np.empty(0, np.int64), np.zeros(sequences.size(), np.int64)
    supports = np.empty(sequences.size(), np.int32)
    size = used = 0
    for node in range(1, sequences.size()):
        if hidden[node] == 0:
            if used + longest > len(tokens):
                tokens = grown(tokens, used, used + longest)
            role = Role.FIRST
            for itemset in sequences.path(node, path_space):
                for item in itemsets.path(itemset, item_space):
                    tokens[used] = int(item) * Role.COUNT + role
                    used += 1
                    role = Role.NEXT
                role = Role.LATER
            supports[size] = sequences.supports[node]
            size += 1
            starts[size] = used
    return Listing(Lists(tokens[:used], starts[: size + 1]), supports[:size])
