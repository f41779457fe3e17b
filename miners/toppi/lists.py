"""Each item's list of its k best closed sets.

A set's rank is its support, and then its branch: the earlier the better. Within a branch, a set found later loses
a tie. Together these are one total order, whichever thread searches which branch.
"""

from typing import Any, NamedTuple

import numpy as np

from costsim import Array, Listing, Lists, Role, kernel

from ..arrays import grown, identity

LAST_BRANCH = (1 << 31) - 1
_FIELDS = 3  # before a set's items in a log: its support, its branch and its length
CURSOR = np.dtype([("used", np.int64), ("sets", np.int64)])


@kernel(inline=True)
def rank_of(support: int, branch: int) -> int:
    return int(support) << 31 | LAST_BRANCH - int(branch)


@kernel(inline=True)
def least_support(bar: int, branch: int) -> int:
    """The support that a set of this branch needs to pass a bar."""
    return (int(bar) - (LAST_BRANCH - int(branch)) >> 31) + 1


class Heaps(NamedTuple):
    """A set is of use to an item only if it ranks above the item's bar.

    Threads share the bars without a lock. Any bar that was ever written is valid, so a lost write only prunes less.
    """

    bars: Array
    ranks: Array  # of one thread: for each item a heap of k, lowest first
    cursor: Any  # in that thread's log

    @kernel(inline=True, checked=False)
    def raise_bar(self, item: int, bar: int) -> None:
        if bar > self.bars[item]:
            self.bars[item] = bar

    @kernel(checked=False)
    def offer(self, item: int, rank: int) -> bool:
        if rank <= self.bars[item]:
            return False
        heap = self.ranks[item]
        place, child = 0, 1
        while child < len(heap):
            child += int(heap[min(child + 1, len(heap) - 1)] < heap[child])
            if heap[child] >= rank:
                break
            heap[place] = heap[child]
            place, child = child, 2 * child + 1
        heap[place] = rank
        self.raise_bar(item, heap[0])
        return True

    @kernel(checked=False)
    def keep(self, log: Array, items: Array, support: int, branch: int) -> Array:
        """Append a set to the log, which may have to grow."""
        used = int(self.cursor["used"])
        end = used + _FIELDS + len(items)
        if end > len(log):
            log = grown(log, used, end)
        log[used], log[used + 1], log[used + 2] = support, branch, len(items)
        log[used + _FIELDS : end] = items
        log[used + _FIELDS : end].sort()
        self.cursor["used"] = end
        self.cursor["sets"] += 1
        return log


@kernel(inline=True, checked=False)
def _items(log: Array, at: int) -> Array:
    return log[at + _FIELDS : at + _FIELDS + log[at + 2]]


@kernel(inline=True, checked=False)
def _owners(log: Array, at: int, scope: str) -> Array:
    """The items in whose lists a logged set may be."""
    if scope == "every item":
        return _items(log, at)
    else:
        return log[at + 1 : at + 2]


@kernel(phase="collect", checked=False)
def deal(log: Array, sets: int, bars: Array, k: int, scope: str) -> Listing:
    """Give each item the k best of the logged sets."""
    # An entry is a set that reached the final bar of one of its owners.
    owners, places = np.empty(len(log), np.int32), np.empty(len(log), np.int64)
    at = size = room = 0
    for _ in range(sets):
        rank = rank_of(log[at], log[at + 1])
        for owner in _owners(log, at, scope):
            owners[size], places[size] = owner, at
            reached = int(rank >= bars[owner])
            size += reached
            room += reached * (1 + log[at + 2])
        at += _FIELDS + int(log[at + 2])
    entries = Lists(owners[:size], identity(size + 1)).transpose(len(bars))

    tokens, starts, supports = np.empty(room, np.int64), np.zeros(size + 1, np.int64), np.empty(size, np.int32)
    best, ranks = np.empty(min(k, size) + 1, np.int64), np.empty(min(k, size) + 1, np.int64)
    lines = used = 0
    for owner in range(len(bars)):
        held = 0
        for entry in entries.row(owner):  # an insertion sort, as they were found in nearly this order
            at, slot = places[entry], held
            rank = rank_of(log[at], log[at + 1])
            while slot > 0 and ranks[slot - 1] < rank:
                best[slot], ranks[slot] = best[slot - 1], ranks[slot - 1]
                slot -= 1
            best[slot], ranks[slot] = at, rank
            held = min(held + 1, k)
        for at in best[:held]:
            tokens[used] = owner * Role.COUNT + Role.OWNER
            role = Role.FIRST
            for item in _items(log, at):
                used += 1
                tokens[used] = int(item) * Role.COUNT + role
                role = Role.NEXT
            used += 1
            supports[lines] = log[at]
            lines += 1
            starts[lines] = used
    return Listing(Lists(tokens[:used], starts[: lines + 1]), supports[:lines])
