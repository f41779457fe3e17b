"""Each item's list of its k best closed sets.

A set's rank is its support, and then its branch: the earlier the better. Within a branch, a set found later loses
a tie. Together these are one total order, whichever thread searches which branch.
"""

from typing import Any, NamedTuple

import numpy as np

from costsim import Array, LimitError, Listing, Lists, Role, kernel

from ..arrays import grown

LAST_BRANCH = (1 << 31) - 1
# A set in a log is its support, branch and length; its items; and a link for each item that took it.
# A link is the place of the set, and of that item's link before, or 0.
_FIELDS = 3
LONGEST_LOG = (1 << 30) - 1
_CURSOR = np.dtype([("used", np.int64)])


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
    empty: Array  # places in each heap
    latest: Array  # a row with each item's last link in that thread's log
    cursor: Any

    @kernel(inline=True, checked=False)
    def raise_bar(self, item: int, bar: int) -> None:
        if bar > self.bars[item]:
            self.bars[item] = bar

    @kernel(checked=False)
    def offer(self, item: int, rank: int) -> bool:
        if rank <= self.bars[item]:
            return False
        heap = self.ranks[item]
        self.empty[item] = place = max(self.empty[item] - 1, 0)  # a heap fills from its leaves
        child = 2 * place + 1
        while child < len(heap):
            child += int(heap[min(child + 1, len(heap) - 1)] < heap[child])
            if heap[child] >= rank:
                break
            heap[place] = heap[child]
            place, child = child, 2 * child + 1
        heap[place] = rank
        self.raise_bar(item, heap[0])
        return True

    @kernel(inline=True, checked=False)
    def enter(self, log: Array, owners: Array, items: Array, support: int, branch: int) -> Array:
        """Offer a set to the lists of `owners`, and log it if any takes it. Returns the log, which may have grown."""
        at = int(self.cursor["used"])
        first = link = at + _FIELDS + len(items)
        if first + 2 * len(owners) > len(log):
            if at > LONGEST_LOG:
                raise LimitError("one thread has found 4 GiB of sets: lower k, or raise the support")
            log = grown(log, at, first + 2 * len(owners))
        for owner in owners:
            if self.offer(owner, rank_of(support, branch)):
                log[link], log[link + 1] = at, self.latest[0, owner]
                self.latest[0, owner] = link
                link += 2
        if link > first:
            log[at], log[at + 1], log[at + 2] = support, branch, len(items)
            log[at + _FIELDS : first] = items
            log[at + _FIELDS : first].sort()
            self.cursor["used"] = link
        return log


@kernel
def empty_heaps(bars: Array, k: int) -> Heaps:
    ranks, empty = np.zeros((len(bars), k), np.int64), np.full(len(bars), k, np.int32)
    return Heaps(bars, ranks, empty, np.zeros((1, len(bars)), np.int32), np.zeros(1, _CURSOR)[0])


class Logs(NamedTuple):
    """What the threads found."""

    logs: Lists
    latest: Array  # a row for each thread

    @kernel(inline=True, checked=False)
    def rank(self, at: int) -> int:
        return rank_of(self.logs.values[at], self.logs.values[at + 1])

    @kernel(inline=True, checked=False)
    def items(self, at: int) -> Array:
        return self.logs.values[at + _FIELDS : at + _FIELDS + self.logs.values[at + 2]]

    @kernel(checked=False)
    def taken_by(self, owner: int, bar: int, places: Array) -> int:
        """Find the sets that an item took and that reach its final bar, latest first. Returns how many."""
        size = 0
        for thread, link in enumerate(self.latest[:, owner]):
            log = self.logs.row(thread)
            while link != 0:
                places[size] = at = self.logs.starts[thread] + log[link]
                size += self.rank(at) >= bar
                link = log[link + 1]
        return size


@kernel(phase="collect", checked=False)
def deal(found: Logs, bars: Array, k: int) -> Listing:
    """Give each item the k best of the sets that it took."""
    most = len(found.logs.values) // 2 + 1
    places, chosen, ends = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(len(bars), np.int64)
    ranks = np.empty(k + 1, np.int64)
    lines = room = 0
    for owner, bar in enumerate(bars):
        best, held = chosen[lines:], 0
        for at in reversed(places[: found.taken_by(owner, bar, places)]):
            slot, rank = held, found.rank(at)  # an insertion sort, as they were found in nearly this order
            while slot > 0 and ranks[slot - 1] < rank:
                best[slot], ranks[slot] = best[slot - 1], ranks[slot - 1]
                slot -= 1
            best[slot], ranks[slot] = at, rank
            held = min(held + 1, k)
        for at in best[:held]:
            room += 1 + len(found.items(at))
        ends[owner] = lines = lines + held

    tokens, starts, supports = np.empty(room, np.int64), np.zeros(lines + 1, np.int64), np.empty(lines, np.int32)
    line = used = 0
    for owner, end in enumerate(ends):
        for at in chosen[line:end]:
            tokens[used] = owner * Role.COUNT + Role.OWNER
            role = Role.FIRST
            for item in found.items(at):
                used += 1
                tokens[used] = int(item) * Role.COUNT + role
                role = Role.NEXT
            used += 1
            supports[line] = found.logs.values[at]
            line += 1
            starts[line] = used
    return Listing(Lists(tokens, starts), supports)
