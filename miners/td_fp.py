"""TD-FP-growth (Wang, Tang, Han and Liu): one tree, whose counts and links are reused from the top down."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

import numpy as np

from costsim import Array, Database, Miner, Output, kernel

from .arrays import identity
from .fp_tree import ROOT, FpTree, build_tree

NODE = np.dtype([("item", np.int32), ("parent", np.int32), ("count", np.int32), ("link", np.int32)])
ENTRY = np.dtype([("support", np.int32), ("head", np.int32)])  # of a header table
END = ROOT  # of a chain of links: the root is on none


class Options(NamedTuple):
    aggregate: Annotated[Literal["climb", "levels"], "take each count to the root, or up a level at a time"] = "climb"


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
    return nodes, link_all(nodes, db.item_count())


@kernel(checked=False)
def link_all(nodes: Array, items: int) -> Array:
    """The header table of the whole tree."""
    header = np.zeros(items, ENTRY)
    for address in range(len(nodes) - 1, ROOT, -1):
        node = nodes[address]
        entry = header[node["item"]]
        node["link"], entry["head"] = entry["head"], address
        entry["support"] += node["count"]
    return header


@kernel(inline=True, checked=False)
def add(nodes: Array, address: int, count: int, header: Array) -> int:
    """Add `count` to a node, and link it into `header` if it had none. Returns its parent."""
    node = nodes[address]
    entry = header[node["item"]]
    before = node["count"]
    if before == 0:
        node["link"], entry["head"] = entry["head"], address
    node["count"] = before + count
    entry["support"] += count
    return node["parent"]


@kernel(inline=True, checked=False)
def pass_up(nodes: Array, header: Array) -> None:
    """From the last item to the first, add each linked node's count to its parent."""
    for entry in reversed(header):
        address = entry["head"]
        while address != END:
            node = nodes[address]
            if node["parent"] != ROOT:
                add(nodes, node["parent"], node["count"], header)
            address = node["link"]


@kernel(checked=False)
def grow(nodes: Array, header: Array, support: int, out: Output, options: Options) -> None:
    """Leaves the nodes of `header` with a count of 0, so those above an item are free when its turn comes."""
    for item in range(len(header)):
        item_support, address = header[item]["support"], header[item]["head"]
        frequent = item_support >= support
        conditional = np.zeros(item if frequent else 0, ENTRY)
        while address != END:
            node = nodes[address]
            if frequent:
                above, count = node["parent"], node["count"]
                while above != ROOT:
                    above = add(nodes, above, count, conditional)
                    if options.aggregate == "levels":
                        break
            node["count"] = 0
            address = node["link"]
        if frequent:
            if options.aggregate == "levels":
                pass_up(nodes, conditional)
            out.push(item)
            out.report(item_support)
            grow(nodes, conditional, support, out, options)
            out.pop()


@kernel
def td_fp_classic(db: Database, support: int, out: Output, options: Options) -> None:
    nodes, header = build(db, by_insertion)
    grow(nodes, header, support, out, options)


@kernel
def td_fp_compact(db: Database, support: int, out: Output, options: Options) -> None:
    nodes, header = build(db, by_item)
    grow(nodes, header, support, out, options)


CLASSIC = Miner(td_fp_classic, "Top-down FP-growth, with nodes in order of insertion", Options(), order="descending")
COMPACT = Miner(td_fp_compact, "Top-down FP-growth, with each item's nodes together", Options(), order="descending")
