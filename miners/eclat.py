"""Eclat (Zaki): a depth-first search that joins the transaction sets of itemsets with a common prefix."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from costsim import Array, Database, Lists, Miner, Output, PairCounts, Switch, kernel, popcount

from .arrays import grown, identity

EarlyStop = Annotated[Switch, "abandon a join once it cannot be frequent"]
Pairs = Annotated[Switch, "count all pairs first, and join only the frequent ones"]


class ListOptions(NamedTuple):
    early_stop: EarlyStop = "off"
    pairs: Pairs = "off"
    merge: Annotated[Literal["branching", "branch-free"], "how sorted lists are merged"] = "branching"


class BitsetOptions(NamedTuple):
    early_stop: EarlyStop = "off"
    pairs: Pairs = "off"


class Family(NamedTuple):
    """The frequent extensions of one prefix by one item, each with its cover, diffset or bitset."""

    items: Array
    supports: Array
    sets: Lists


# A join writes the set of an itemset's extension, and returns its size and the support lost by extending.
# It may stop once more than `slack` is lost.
Join = Callable[[Array, Array, Array, int, Any], tuple[int, int]]


@kernel(checked=False)
def intersect(left: Array, right: Array, out: Array, slack: int, options: ListOptions) -> tuple[int, int]:
    i = j = size = 0
    while i < len(left) and j < len(right):
        a, b = left[i], right[j]
        if options.merge == "branch-free":
            out[size] = a
            size += a == b
            i += a <= b
            j += a >= b
        elif a < b:
            i += 1
        elif a > b:
            j += 1
        else:
            out[size] = a
            size += 1
            i += 1
            j += 1
        if options.early_stop == "on" and i - size > slack:
            break
    return size, len(left) - size


@kernel(checked=False)
def subtract(left: Array, right: Array, out: Array, slack: int, options: ListOptions) -> tuple[int, int]:
    i = j = size = 0
    while i < len(left) and j < len(right):
        a, b = left[i], right[j]
        if options.merge == "branch-free":
            out[size] = a
            size += a < b
            i += a <= b
            j += a >= b
        elif a > b:
            j += 1
        elif a < b:
            out[size] = a
            size += 1
            i += 1
        else:
            i += 1
            j += 1
        if options.early_stop == "on" and size > slack:
            break
    total = size + len(left) - i
    if total <= slack:
        out[size:total] = left[i:]
    return total, total


@kernel(inline=True)
def join_diffsets(left: Array, right: Array, out: Array, slack: int, options: ListOptions) -> tuple[int, int]:
    """d(Pxy) = d(Py) - d(Px), whereas from covers d(xy) = t(x) - t(y)."""
    return subtract(right, left, out, slack, options)


@kernel(checked=False)
def join_bitsets(left: Array, right: Array, out: Array, slack: int, options: BitsetOptions) -> tuple[int, int]:
    lost = 0
    for i in range(len(left)):
        word = left[i]
        common = word & right[i]
        out[i] = common
        lost += popcount(word ^ common)
        if options.early_stop == "on" and lost > slack:
            break
    return len(left), lost


@kernel(checked=False)
def search(
    family: Family,
    pairs: PairCounts | None,
    support: int,
    out: Output,
    join: Join,
    deeper: Join,
    options: Any,
) -> None:
    """Report each member of a family and its extensions, found by `join` at this level and `deeper` below."""
    members = len(family.items)
    items, supports = np.empty(members, np.int32), np.empty(members, np.int32)
    starts = np.empty(members + 1, np.int64)
    starts[0] = 0
    sets = np.empty(0, family.sets.values.dtype)
    for i in range(members):
        left, left_support = family.sets.row(i), family.supports[i]
        out.push(family.items[i])
        out.report(left_support)
        found = used = 0
        for j in range(i + 1, members):
            if pairs is not None and pairs.support(i, j) < support:
                continue
            right = family.sets.row(j)
            needed = used + max(len(left), len(right))
            if needed > len(sets):
                sets = grown(sets, used, needed)
            size, lost = join(left, right, sets[used:], left_support - support, options)
            if left_support - lost >= support:
                items[found], supports[found] = family.items[j], left_support - lost
                found += 1
                used += size
                starts[found] = used
        if found > 0:
            extensions = Family(items[:found], supports[:found], Lists(sets, starts))
            search(extensions, None, support, out, deeper, deeper, options)
        out.pop()


@kernel
def eclat(db: Database, sets: Lists, support: int, out: Output, join: Join, deeper: Join, options: Any) -> None:
    family = Family(identity(db.item_count()), db.supports, sets)
    if options.pairs == "on":
        search(family, db.count_pairs(), support, out, join, deeper, options)
    else:
        search(family, None, support, out, join, deeper, options)


@kernel(phase="build", checked=False)
def bitsets(db: Database) -> Lists:
    width = (db.transaction_count() + 63) >> 6
    words = np.zeros(db.item_count() * width, np.uint64)
    for tid in range(db.transaction_count()):
        bit = np.uint64(1) << np.uint64(tid & 63)
        for item in db.transaction(tid):
            words[int(item) * width + (tid >> 6)] |= bit
    starts = np.empty(db.item_count() + 1, np.int64)
    for i in range(len(starts)):
        starts[i] = i * width
    return Lists(words, starts)


@kernel
def eclat_cover(db: Database, support: int, out: Output, options: ListOptions) -> None:
    eclat(db, db.covers(), support, out, intersect, intersect, options)


@kernel
def eclat_diffset(db: Database, support: int, out: Output, options: ListOptions) -> None:
    eclat(db, db.covers(), support, out, subtract, join_diffsets, options)


@kernel
def eclat_bitset(db: Database, support: int, out: Output, options: BitsetOptions) -> None:
    eclat(db, bitsets(db), support, out, join_bitsets, join_bitsets, options)


COVER = Miner(eclat_cover, "Eclat, intersecting sorted lists of transaction ids", ListOptions())
DIFFSET = Miner(eclat_diffset, "Eclat, keeping only the ids that an extension loses", ListOptions())
BITSET = Miner(eclat_bitset, "Eclat, with one bit for each transaction", BitsetOptions())
