"""nonordfp (Rácz): FP-growth in which a conditional tree is new counters over the same parent pointers."""

from typing import Annotated, NamedTuple

import numpy as np

from costsim import Array, Database, Miner, Output, Switch, kernel

from .arrays import identity
from .fp_tree import ROOT, FpTree, build_tree

# A conditional tree is projected when fewer than one in this many of its nodes are live.
PROJECTION_RATIO = 2


class Options(NamedTuple):
    projection: Annotated[Switch, "copy a conditional tree with few live nodes to compact arrays"] = "on"
    single_path: Annotated[Switch, "list the subsets of a tree that is one path"] = "on"


class Tree(NamedTuple):
    """Counters over some nodes. A node is live if its count is not 0.

    Projection leaves out infrequent items, so the nodes' items are called levels, and `names` maps them back.
    A level's slots run from `nodes.first[level]` to `ends[level]`: in a dense tree they are all of its nodes,
    and in a sparse one they index the list of its `live` nodes.
    """

    nodes: FpTree
    names: Array
    supports: Array
    ends: Array
    live: Array | None

    @kernel(inline=True, checked=False)
    def node(self, slot: int) -> int:
        if self.live is None:
            return slot
        else:
            return self.live[slot]

    @kernel(inline=True, checked=False)
    def add(self, node: int, count: int) -> None:
        nodes = self.nodes
        before = nodes.counts[node]
        nodes.counts[node] = before + count
        if self.live is not None and before == 0:
            level = nodes.items[node]
            self.live[self.ends[level]] = node
            self.ends[level] += 1


@kernel(checked=False)
def whole(nodes: FpTree, names: Array, supports: Array, aggregation: str) -> Tree:
    """A tree in which every node is live."""
    if aggregation == "dense":
        return Tree(nodes, names, supports, nodes.first[1:], None)
    else:
        return Tree(nodes, names, supports, nodes.first[1:], identity(nodes.first[len(names)]))


@kernel(checked=False)
def blank(tree: Tree, levels: int) -> Tree:
    """Room for the conditional trees of the first `levels` levels, one at a time."""
    first = tree.nodes.first
    size = first[levels - 1]
    supports = np.empty(levels, np.int32)
    if tree.live is None:
        nodes = tree.nodes._replace(counts=np.empty(size, np.int32))
        return Tree(nodes, tree.names, supports, first[1:], None)
    else:
        nodes = tree.nodes._replace(counts=np.zeros(size, np.int32))
        return Tree(nodes, tree.names, supports, first[:levels].copy(), np.empty(size, np.int32))


@kernel(checked=False)
def clear(tree: Tree, levels: int) -> None:
    first, counts = tree.nodes.first, tree.nodes.counts
    if tree.live is None:
        counts[: first[levels]] = 0
    else:
        for level in range(levels):
            for node in tree.live[first[level] : tree.ends[level]]:
                counts[node] = 0
            tree.ends[level] = first[level]
    counts[ROOT] = 1  # the root is on no level, so it must never seem to come alive


@kernel(checked=False)
def pass_up(source: Tree, level: int, target: Tree) -> tuple[int, int]:
    """Add the counts of a level's nodes to their parents'. Returns their sum, and how many are live."""
    total = live = 0
    for slot in range(source.nodes.first[level], source.ends[level]):
        node = source.node(slot)
        count = source.nodes.counts[node]
        target.add(source.nodes.parents[node], count)
        total += count
        live += count > 0
    return total, live


@kernel(checked=False)
def aggregate(tree: Tree, level: int, conditional: Tree, support: int) -> tuple[int, int]:
    """Count the ancestors of a level's nodes. Returns where frequent levels end, and their live nodes."""
    pass_up(tree, level, conditional)
    levels = size = 0
    for above in range(level - 1, -1, -1):
        total, live = pass_up(conditional, above, conditional)
        conditional.supports[above] = total
        if total >= support:
            levels = max(levels, above + 1)
            size += live
    return levels, size


@kernel(checked=False)
def project(tree: Tree, levels: int, size: int, support: int, aggregation: str) -> Tree:
    """Copy the `size` live nodes of the frequent levels, merging equal siblings. Uses up `tree`."""
    old = tree.nodes
    names, supports = np.empty(levels, np.int32), np.empty(levels, np.int32)
    items, parents = np.empty(size + 1, np.int32), np.empty(size + 1, np.int32)
    counts, first = np.empty(size + 1, np.int32), np.empty(levels + 1, np.int32)
    image = old.counts  # once read, a count gives way to the node's copy, or to its nearest ancestor's
    last_child = np.zeros(size + 1, np.int32)
    image[ROOT] = ROOT
    kept, free = 0, ROOT + 1
    for level in range(levels):
        frequent = tree.supports[level] >= support
        start = free
        for slot in range(old.first[level], tree.ends[level]):
            node = tree.node(slot)
            count = old.counts[node]
            if count > 0:
                copy = parent = image[old.parents[node]]
                if frequent:
                    copy = last_child[parent]
                    if copy >= start:
                        counts[copy] += count
                    else:
                        last_child[parent] = copy = free
                        items[copy], parents[copy], counts[copy] = kept, parent, count
                        free += 1
                image[node] = copy
        if frequent:
            names[kept], supports[kept], first[kept] = tree.names[level], tree.supports[level], start
            kept += 1
    first[kept] = free
    return whole(FpTree(items, parents, counts, first), names[:kept], supports, aggregation)


@kernel(checked=False)
def is_single_path(tree: Tree, levels: int, support: int) -> bool:
    """Whether one path holds all the support of every frequent level. The last level must be frequent."""
    nodes = tree.nodes
    slot = nodes.first[levels - 1]
    while nodes.counts[tree.node(slot)] == 0:
        slot += 1
    node = tree.node(slot)
    for level in range(levels - 1, -1, -1):
        if tree.supports[level] >= support:
            while node >= nodes.first[level + 1]:
                node = nodes.parents[node]
            if node < nodes.first[level] or nodes.counts[node] != tree.supports[level]:
                return False
    return True


@kernel(checked=False)
def report_path(tree: Tree, levels: int, support: int, out: Output) -> None:
    """Any subset of a path has the support of its deepest node."""
    above = np.empty(levels, np.int32)
    length = 0
    for level in range(levels):
        if tree.supports[level] >= support:
            out.push(tree.names[level])
            out.report_subsets(above[:length], tree.supports[level])
            out.pop()
            above[length] = tree.names[level]
            length += 1


@kernel(checked=False)
def grow(tree: Tree, levels: int, support: int, out: Output, aggregation: str, options: Options) -> None:
    if options.single_path == "on" and is_single_path(tree, levels, support):
        report_path(tree, levels, support, out)
        return
    conditional = blank(tree, levels)
    # From the root down, so that clearing one conditional tree's levels clears all that the last one used.
    for level in range(levels):
        if tree.supports[level] >= support:
            out.push(tree.names[level])
            out.report(tree.supports[level])
            clear(conditional, level)
            frequent, size = aggregate(tree, level, conditional, support)
            if frequent > 0:
                if options.projection == "on" and size * PROJECTION_RATIO < tree.nodes.first[frequent]:
                    compact = project(conditional, frequent, size, support, aggregation)
                    grow(compact, len(compact.names), support, out, aggregation, options)
                    del compact
                else:
                    grow(conditional, frequent, support, out, aggregation, options)
            out.pop()


@kernel
def nonordfp(db: Database, support: int, out: Output, aggregation: str, options: Options) -> None:
    names = identity(db.item_count())
    if len(names) > 0:
        tree = whole(build_tree(db, None), names, db.supports, aggregation)
        grow(tree, len(names), support, out, aggregation, options)


@kernel
def nonordfp_dense(db: Database, support: int, out: Output, options: Options) -> None:
    nonordfp(db, support, out, "dense", options)


@kernel
def nonordfp_sparse(db: Database, support: int, out: Output, options: Options) -> None:
    nonordfp(db, support, out, "sparse", options)


DENSE = Miner(nonordfp_dense, "FP-growth on arrays, sweeping every earlier node", Options(), order="descending")
SPARSE = Miner(nonordfp_sparse, "FP-growth on arrays, visiting live nodes only", Options(), order="descending")
