"""TD-FP-growth (Wang, Tang, Han and Liu): one tree, whose counts and links are reused from the top down."""

from collections.abc import Callable

import numpy as np

from costsim import Array, Database, Miner, Output, kernel

from .arrays import identity
from .fp_tree import ROOT, FpTree, build_tree

NODE = np.dtype([("item", np.int32), ("parent", np.int32), ("count", np.int32), ("link", np.int32)])
ENTRY = np.dtype([("support", np.int32), ("head", np.int32)])  # of a header table
END = ROOT  # of a chain of links: the root is on none


@kernel(checked=False)
def by_insertion(tree: FpTree, ends: Array) -> Array:
    """The address that each node would get if the transactions were inserted one by one, as they come."""
    addresses = np.zeros(len(tree.parents), np.int32)
    last = ROOT
    for end in ends:
        node, before = end, last
        while node != ROOT and addresses[node] == 0:
            last += 1
            node = tree.parents[node]
        node = end
        for address in range(last, before, -1):
            addresses[node] = address
            node = tree.parents[node]
    return addresses


@kernel
def by_item(tree: FpTree, ends: Array) -> Array:
    """Addresses that keep the nodes of each item together."""
    return identity(len(tree.parents))


@kernel(phase="build", checked=False)
def build(db: Database, layout: Callable[[FpTree, Array], Array]) -> tuple[Array, Array]:
    ends = np.empty(db.transaction_count(), np.int32)
    tree = build_tree(db, ends)
    addresses = layout(tree, ends)
    nodes = np.empty(len(addresses), NODE)
    for i in range(ROOT + 1, len(nodes)):
        node = nodes[addresses[i]]
        node["item"], node["parent"], node["count"] = (
            tree.items[i],
            addresses[tree.parents[i]],
            tree.counts[i],
        )

    header = np.zeros(db.item_count(), ENTRY)
    for address in range(len(nodes) - 1, ROOT, -1):
        node = nodes[address]
        entry = header[node["item"]]
        node["link"], entry["head"] = entry["head"], address
        entry["support"] += node["count"]
    return nodes, header


@kernel(inline=True, checked=False)
def climb(nodes: Array, address: int, count: int, header: Array) -> None:
    """Add `count` to a node and its ancestors, and link those that had none into `header`."""
    while address != ROOT:
        node = nodes[address]
        entry = header[node["item"]]
        before = node["count"]
        if before == 0:
            node["link"], entry["head"] = entry["head"], address
        node["count"] = before + count
        entry["support"] += count
        address = node["parent"]


@kernel(checked=False)
def grow(nodes: Array, header: Array, support: int, out: Output) -> None:
    """Leaves the nodes of `header` with a count of 0, so those above an item are free when its turn comes."""
    for item in range(len(header)):
        item_support, address = header[item]["support"], header[item]["head"]
        frequent = item_support >= support
        conditional = np.zeros(item if frequent else 0, ENTRY)
        while address != END:
            node = nodes[address]
            if frequent:
                climb(nodes, node["parent"], node["count"], conditional)
            node["count"] = 0
            address = node["link"]
        if frequent:
            out.push(item)
            out.report(item_support)
            grow(nodes, conditional, support, out)
            out.pop()


@kernel
def td_fp_classic(db: Database, support: int, out: Output) -> None:
    nodes, header = build(db, by_insertion)
    grow(nodes, header, support, out)


@kernel
def td_fp_compact(db: Database, support: int, out: Output) -> None:
    nodes, header = build(db, by_item)
    grow(nodes, header, support, out)


CLASSIC = Miner(td_fp_classic, "Top-down FP-growth, with nodes in order of insertion", order="descending")
COMPACT = Miner(td_fp_compact, "Top-down FP-growth, with each item's nodes together", order="descending")
