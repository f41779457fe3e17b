"""The search: a pattern is extended only by items before its last, in a database reduced to those."""

from typing import Annotated, NamedTuple

import numpy as np

from costsim import Array, Database, Output, Switch, kernel

from ..arrays import identity
from .excluded import Excluded, Outsiders, group_rows, nothing_excluded
from .prefix_tree import PrefixTree, empty_tree, mine_tree
from .table import (
    DROPPED,
    Occurrences,
    Renaming,
    Table,
    Tally,
    count_items,
    empty_table,
    reduce,
    rows_with_bit,
)


class Options(NamedTuple):
    c: Annotated[int, range(21), "how many of the first items are kept as bits; 0 gives arrays alone"] = 16
    reorder: Annotated[Switch, "number the items of each reduced database by their support in it"] = "on"


class Search(NamedTuple):
    """The settings, and working space with an element for each item."""

    support: int
    c: int
    reorder: str
    direction: int  # 1 for ascending supports, or -1
    tally: Tally
    renaming: Renaming
    keys: Array
    perfect: Array  # a stack of the items that are in every occurrence of the pattern


@kernel(checked=False)
def choose_items(search: Search, table: Table, kinds: int, total: int, held: int) -> tuple[Array, int]:
    """Sort the counted items into perfect, frequent and infrequent, and set up their renaming.

    Returns the frequent ones' names, and the new height of the stack of perfect ones.
    """
    counts, touched = search.tally
    bits, codes = search.renaming
    size = 0
    for item in touched[:kinds]:
        count = int(counts[item])
        counts[item], bits[item], codes[item] = 0, 0, DROPPED
        if count == total:
            search.perfect[held] = table.names[item]
            held += 1
        else:
            rank = search.direction * count if search.reorder == "on" else 0
            search.keys[size] = rank << 32 | int(item)
            size += count >= search.support
    if size > 1:
        search.keys[:size].sort()
    names = np.empty(size, np.int32)
    for code in range(size):
        item = search.keys[code] & 0xFFFFFFFF
        names[code] = table.names[item]
        if code < search.c:
            bits[item] = 1 << code
        else:
            codes[item] = code
    return names, held


@kernel(checked=False)
def expand_all(search: Search, tree: PrefixTree, found: Occurrences, held: int, out: Output) -> None:
    """Report a pattern and its extensions, each with every subset of its perfect extensions."""
    total, kinds, entries = count_items(found, search.tally)
    names, held = choose_items(search, found.table, kinds, total, held)
    if len(names) == 0:
        out.report_subsets(search.perfect[:held], total)
        return
    dense = min(search.c, len(names))
    table = empty_table(names, dense, len(found.rows) if dense < len(names) else 0, entries)
    table = reduce(found, search.renaming, table, tree, None)
    mine_tree(tree, names[:dense], total, search.perfect, held, search.support, out)
    if dense < len(names):
        delivered = table.tails.transpose(len(names))
        for item in range(dense, len(names)):
            out.push(names[item])
            expand_all(search, tree, Occurrences(table, delivered.row(item), item), held, out)
            out.pop()


@kernel(checked=False)
def reduce_closed(
    search: Search, outsiders: Outsiders, found: Occurrences, excluded: Excluded, names: Array, entries: int, room: int
) -> tuple[Table, Excluded]:
    """The pattern's database over the items `names`, and the excluded items of its rows."""
    table = empty_table(names, min(search.c, len(names)), len(found.rows), entries)
    homes = np.empty(len(found.rows), np.int32)
    table = reduce(found, search.renaming, table, None, homes)
    groups = group_rows(found.rows, homes, len(table.weights))
    return table, outsiders.merge(found, excluded, groups, table.weights, room)


@kernel(checked=False)
def expand_closed(search: Search, outsiders: Outsiders, found: Occurrences, excluded: Excluded, out: Output) -> None:
    """Report a pattern's closure and its extensions, if they are closed or maximal."""
    best, excluded_entries = outsiders.survey(found, excluded)
    if best == found.support():  # the closure holds an excluded item, so it belongs to that item's branch
        return
    total, kinds, entries = count_items(found, search.tally)
    names, held = choose_items(search, found.table, kinds, total, 0)
    for item in search.perfect[:held]:
        out.push(item)
    if out.target == "closed" or (len(names) == 0 and best < search.support):
        out.report(total)
    if len(names) > 0:
        table, merged = reduce_closed(search, outsiders, found, excluded, names, entries, excluded_entries)
        delivered = table.tails.transpose(len(names))
        for item in range(len(names)):
            rows = rows_with_bit(table, item) if item < table.dense else delivered.row(item)
            out.push(names[item])
            expand_closed(search, outsiders, Occurrences(table, rows, item), merged, out)
            out.pop()
    out.pop(held)


@kernel
def new_search(db: Database, support: int, c: int, reorder: str) -> Search:
    items = db.item_count()
    return Search(
        support=support,
        c=min(c, items),
        reorder=reorder,
        direction=-1 if db.descending else 1,
        tally=Tally(np.zeros(items, np.int32), np.empty(items + 1, np.int32)),
        renaming=Renaming(np.empty(items, np.int32), np.empty(items, np.int32)),
        keys=np.empty(items, np.int64),
        perfect=np.empty(items, np.int32),
    )


@kernel
def whole_table(db: Database) -> Table:
    size = db.transaction_count()
    return Table(identity(db.item_count()), 0, np.ones(size, np.int32), np.zeros(size, np.int32), db.transactions)


@kernel
def lcm(db: Database, support: int, out: Output, options: Options) -> None:
    items, size = db.item_count(), db.transaction_count()
    search = new_search(db, support, options.c, options.reorder)
    everything = Occurrences(whole_table(db), identity(size), items)
    if out.target == "all":
        expand_all(search, empty_tree(search.c), everything, 0, out)
    else:
        outsiders = Outsiders(out.target, support, search.tally, np.empty(items, np.int32))
        expand_closed(search, outsiders, everything, nothing_excluded(size), out)
