"""A conditional database, and how a smaller one is made from some of its rows."""

from typing import NamedTuple

import numpy as np

from costsim import Array, Lists, kernel, trailing_zeros

from .prefix_tree import PrefixTree

DROPPED = -1
_MULTIPLIER = 0x1E3779B1


class Table(NamedTuple):
    """Transactions with weights. Items below `dense` are bits of a mask; the rest are in sorted lists."""

    names: Array  # each item's number in the database
    dense: int
    weights: Array
    masks: Array
    tails: Lists


class Occurrences(NamedTuple):
    """The rows that hold a pattern. Only items before its `last` may extend it."""

    table: Table
    rows: Array
    last: int

    @kernel(checked=False)
    def support(self) -> int:
        total = 0
        for row in self.rows:
            total += self.table.weights[row]
        return total


class Tally(NamedTuple):
    """Counters that are 0 between uses, and a list of those in use, so that no use pays for them all."""

    counts: Array
    touched: Array

    @kernel(inline=True, checked=False)
    def add(self, item: int, weight: int, kinds: int) -> int:
        """Count an item when `kinds` counters are in use, and return how many are afterwards."""
        before = self.counts[item]
        self.counts[item] = before + weight
        self.touched[kinds] = item
        return kinds + (before == 0)


class Renaming(NamedTuple):
    """What each item of a table becomes in the next one."""

    bits: Array  # its bit of the mask, or 0
    codes: Array  # its number in a list, or DROPPED

    @kernel(inline=True, checked=False)
    def put(self, item: int, mask: int, tail: Array, length: int) -> tuple[int, int]:
        """Add an item to a row's mask or list, or to neither, without a branch."""
        tail[length] = code = self.codes[item]
        return mask | self.bits[item], length + (code != DROPPED)


@kernel
def empty_table(names: Array, dense: int, rows: int, entries: int) -> Table:
    tails = Lists(np.empty(entries + 1, np.int32), np.empty(rows + 1, np.int64))
    return Table(names, dense, np.empty(rows, np.int32), np.empty(rows, np.int32), tails)


@kernel(checked=False)
def count_items(found: Occurrences, tally: Tally) -> tuple[int, int, int]:
    """Count the extensions. Returns the pattern's support, the counters in use and the entries met."""
    table, rows, last = found
    kinds = min(last, table.dense)
    for item in range(kinds):
        tally.touched[item] = item
    wanted = (1 << kinds) - 1
    total = entries = 0
    for row in rows:
        weight = table.weights[row]
        total += weight
        mask = table.masks[row] & wanted
        while mask != 0:
            tally.counts[trailing_zeros(mask)] += weight
            mask &= mask - 1
            entries += 1
        for item in table.tails.row(row):
            if item >= last:
                break
            kinds = tally.add(item, weight, kinds)
            entries += 1
    return total, kinds, entries


@kernel(inline=True, checked=False)
def rename_row(table: Table, row: int, last: int, renaming: Renaming, tail: Array) -> tuple[int, int]:
    """The new mask of a row's items before `last`, and the length of their new list, written to `tail`."""
    old = table.masks[row] & (1 << min(last, table.dense)) - 1
    mask = length = 0
    while old != 0:
        mask, length = renaming.put(trailing_zeros(old), mask, tail, length)
        old &= old - 1
    for item in table.tails.row(row):
        if item >= last:
            break
        mask, length = renaming.put(item, mask, tail, length)
    if length > 1:
        tail[:length].sort()
    return mask, length


@kernel(inline=True, checked=False)
def find_slot(table: Table, slots: Array, mask: int, tail: Array) -> int:
    """Where a row is, or belongs, in a hash table of row numbers plus one."""
    code = int(mask)
    for item in tail:
        code = code * 61 + int(item) & 0xFFFFFFFF
    slot = code * _MULTIPLIER >> 24 & len(slots) - 1
    while slots[slot] != 0:
        row = slots[slot] - 1
        other = table.tails.row(row)
        if table.masks[row] == mask and len(other) == len(tail):
            i = 0
            while i < len(tail) and tail[i] == other[i]:
                i += 1
            if i == len(tail):
                break
        slot = slot + 1 & len(slots) - 1
    return slot


@kernel(checked=False)
def reduce(found: Occurrences, renaming: Renaming, new: Table, tree: PrefixTree | None, homes: Array | None) -> Table:
    """Database reduction: fill `new` with the renamed rows, merging equal ones, and return the part used.

    Given a tree, every mask is added to it, and rows that are only a mask are left out. Given `homes`, it
    receives the new number of each row.
    """
    table, rows, last = found
    capacity = 1
    while capacity < 2 * len(new.weights):
        capacity *= 2
    slots = np.zeros(capacity, np.int32)
    values, starts = new.tails
    starts[0] = size = used = 0
    for i, row in enumerate(rows):
        weight = table.weights[row]
        mask, length = rename_row(table, row, last, renaming, values[used:])
        if tree is not None:
            tree.add(mask, weight)
            if length == 0:
                continue
        slot = find_slot(new, slots, mask, values[used : used + length])
        if slots[slot] == 0:
            new.weights[size], new.masks[size] = weight, mask
            used += length
            size += 1
            slots[slot], starts[size] = size, used
        else:
            new.weights[slots[slot] - 1] += weight
        if homes is not None:
            homes[i] = slots[slot] - 1
    return Table(new.names, new.dense, new.weights[:size], new.masks, Lists(values[:used], starts[: size + 1]))


@kernel(checked=False)
def rows_with_bit(table: Table, bit: int) -> Array:
    rows = np.empty(len(table.weights), np.int32)
    size = 0
    for row in range(len(rows)):
        rows[size] = row
        size += table.masks[row] >> bit & 1
    return rows[:size]
