"""The search: a pattern is extended only by items before its last, in a database reduced to those."""

from typing import Annotated, NamedTuple

import numpy as np

from costsim import Array, Database, Lists, Output, kernel

from ..arrays import identity
from .excluded import Excluded, best_excluded, count_excluded, group_rows
from .prefix_tree import PrefixTree, empty_tree, mine_tree
from .table import DROPPED, Renaming, Table, Tally, count_items, empty_tally, reduce, rows_with_bit


class Options(NamedTuple):
    c: Annotated[int, range(21), "how many of the first items are kept as bits; 0 gives arrays alone"] = 12


class Search(NamedTuple):
    """The settings, and working space with an element for each item."""

    support: int
    c: int
    tally: Tally
    renaming: Renaming
    perfect: Array  # a stack of the items that are in every occurrence of the pattern
    excluded_supports: Array


@kernel(checked=False)
def choose_items(search: Search, table: Table, kinds: int, total: int, held: int) -> tuple[Array, int]:
    """Sort the counted items into perfect, frequent and infrequent, and set up their renaming.

    Returns the frequent ones' names, and the new height of the stack of perfect ones.
    """
    counts, touched = search.tally
    bits, codes = search.renaming
    size = 0
    for item in touched[:kinds]:
        count = counts[item]
        counts[item], bits[item], codes[item] = 0, 0, DROPPED
        if count == total:
            search.perfect[held] = table.names[item]
            held += 1
        elif count >= search.support:
            touched[size] = item
            size += 1
    touched[:size].sort()
    names = np.empty(size, np.int32)
    for code, item in enumerate(touched[:size]):
        names[code] = table.names[item]
        if code < search.c:
            bits[item] = 1 << code
        else:
            codes[item] = code
    return names, held


@kernel
def empty_table(names: Array, dense: int, rows: int, entries: int) -> Table:
    tails = Lists(np.empty(entries + 1, np.int32), np.empty(rows + 1, np.int64))
    return Table(names, dense, np.empty(rows, np.int32), np.empty(rows, np.int32), tails)


@kernel(checked=False)
def expand_all(
    search: Search, tree: PrefixTree, table: Table, rows: Array, end: int, held: int, out: Output
) -> None:
    """Report the pattern that occurs in `rows`, and its extensions by items before `end`."""
    total, kinds, entries = count_items(table, rows, end, search.tally)
    names, held = choose_items(search, table, kinds, total, held)
    if len(names) == 0:
        out.report_subsets(search.perfect[:held], total)
        return
    dense = min(search.c, len(names))
    reduced = empty_table(names, dense, len(rows) if dense < len(names) else 0, entries)
    reduced = reduce(table, rows, end, search.renaming, reduced, tree, rows[:0])
    mine_tree(tree, names[:dense], total, search.perfect, held, search.support, out)
    if dense < len(names):
        occurrences = reduced.tails.transpose(len(names))  # occurrence deliver
        for item in range(dense, len(names)):
            out.push(names[item])
            expand_all(search, tree, reduced, occurrences.row(item), item, held, out)
            out.pop()


@kernel(checked=False)
def merge_excluded(
    search: Search,
    table: Table,
    excluded: Excluded,
    groups: Lists,
    end: int,
    weights: Array,
    entries: int,
    target: str,
) -> Excluded:
    """The frequent excluded items of merged rows: their intersection for closed sets, else weighted union."""
    starts = np.empty(groups.length() + 1, np.int64)
    merged = Excluded(np.empty(entries, np.int32), np.empty(entries, np.int32), starts)
    counts, touched = search.tally
    starts[0] = size = 0
    for row in range(groups.length()):
        kinds, _ = count_excluded(table, excluded, groups.row(row), end, search.tally)
        least = weights[row] if target == "closed" else 1
        for item in touched[:kinds]:
            count = counts[item]
            counts[item] = 0
            merged.items[size], merged.weights[size] = item, count
            size += (count >= least) & (search.excluded_supports[item] >= search.support)
        starts[row + 1] = size
    return merged


@kernel(checked=False)
def expand_closed(
    search: Search, table: Table, excluded: Excluded, rows: Array, end: int, out: Output
) -> None:
    """Report the closure of the pattern that occurs in `rows`, and its closed or maximal extensions."""
    best, excluded_entries = best_excluded(table, excluded, rows, end, search.tally, search.excluded_supports)
    total = 0
    for row in rows:
        total += table.weights[row]
    if best == total:  # the closure holds an excluded item, so it belongs to that item's branch
        return
    total, kinds, entries = count_items(table, rows, end, search.tally)
    names, held = choose_items(search, table, kinds, total, 0)
    for item in search.perfect[:held]:
        out.push(item)
    if out.target == "closed" or (len(names) == 0 and best < search.support):
        out.report(total)
    if len(names) > 0:
        dense = min(search.c, len(names))
        homes = np.empty(len(rows), np.int32)
        reduced = reduce(
            table, rows, end, search.renaming, empty_table(names, dense, len(rows), entries), None, homes
        )
        groups = group_rows(rows, homes, len(reduced.weights))
        merged = merge_excluded(
            search, table, excluded, groups, end, reduced.weights, excluded_entries, out.target
        )
        del homes, groups
        occurrences = reduced.tails.transpose(len(names))
        for item in range(len(names)):
            holders = rows_with_bit(reduced, item) if item < dense else occurrences.row(item)
            out.push(names[item])
            expand_closed(search, reduced, merged, holders, item, out)
            out.pop()
    out.pop(held)


@kernel
def lcm(db: Database, support: int, out: Output, options: Options) -> None:
    items, size = db.item_count(), db.transaction_count()
    renaming = Renaming(np.empty(items, np.int32), np.empty(items, np.int32))
    perfect, supports = np.empty(items, np.int32), np.empty(items, np.int32)
    search = Search(support, min(options.c, items), empty_tally(items), renaming, perfect, supports)
    table = Table(identity(items), 0, np.ones(size, np.int32), np.zeros(size, np.int32), db.transactions)
    if out.target == "all":
        expand_all(search, empty_tree(search.c), table, identity(size), items, 0, out)
    else:
        nothing = Excluded(np.empty(0, np.int32), np.empty(0, np.int32), np.zeros(size + 1, np.int64))
        expand_closed(search, table, nothing, identity(size), items, out)
