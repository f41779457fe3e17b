"""The sets and ways that every cache is made of."""

from typing import Any, NamedTuple

import numpy as np

from costsim.sim.replacement import new_policy, plru
from costsim.sim.state import DIRTY, PREFETCHED, aligned, inlined, record
from costsim.trace.primitives import Fixed, find_between, rarely

EMPTY = -1
# By cell. Hits and misses are by kind of request: LOAD, STORE, PREFETCH.
COUNTS = record(("hits", "i8", 3), ("misses", "i8", 3), "prefetches", "timely", "late", "unused", "writebacks")


@inlined
def set_of(line: int, sets: int) -> int:
    return int(np.uint64(line) % np.uint64(sets)) if rarely(sets & (sets - 1)) else line & (sets - 1)


class Sets(NamedTuple):
    tags: Any  # the number of the line in each slot
    stamps: Any  # when it was last used; None if the policy hears of each use instead
    sets: int
    ways: Fixed
    shift: int  # from an address to a line
    policy: Any
    vacant: Any  # how many slots are empty

    @inlined
    def line_of(self, address: int) -> int:
        return address >> (self.shift & 63)

    @inlined
    def first_slot(self, line: int) -> int:
        return set_of(line, self.sets) * self.ways

    @inlined
    def find(self, line: int) -> int:
        """The slot that holds a line, or -1."""
        first = self.first_slot(line)
        way = find_between(self.ways, self.tags, first, line, line)
        return first + way if way < self.ways else -1

    @inlined
    def victim(self, line: int) -> int:
        """The slot that a new line is to take, by `fill`."""
        first = self.first_slot(line)
        if self.vacant[0]:
            way = find_between(self.ways, self.tags, first, EMPTY, EMPTY)
            if way < self.ways:
                self.vacant[0] -= 1
                return first + way
        return self.policy.victim(self.ways, self.stamps, first)

    @inlined
    def use(self, slot: int, stamp: int) -> None:
        if self.stamps is None:
            self.policy.used(self.ways, slot)
        else:
            self.stamps[slot] = stamp

    @inlined
    def fill(self, slot: int, line: int, stamp: int) -> None:
        self.tags[slot] = line
        self.use(slot, stamp)
        self.policy.filled(slot, stamp)

    @inlined
    def touch(self, address: int, stamp: int) -> tuple[int, bool]:
        """Use a line of a cache that has nothing to write back. Returns its slot, and whether it was there."""
        line = self.line_of(address)
        slot = self.find(line)
        if slot >= 0:
            self.use(slot, stamp)
            return slot, True
        slot = self.victim(line)
        self.fill(slot, line, stamp)
        return slot, False


def new_sets(tags: Any, ways: int, line: int, policy: str = "lru", seed: int = 0, stamps: Any = None) -> Sets:
    """Empty sets over `tags`. Give `stamps` if something else is to write them too."""
    slots, vacant = len(tags), aligned(1, np.int64)
    tags[:], vacant[0] = EMPTY, slots
    if stamps is None and policy == "plru" and ways <= plru.PACKED_WAYS:
        chooser = plru.packed(slots // ways, ways)
    else:
        chooser, stamps = new_policy(policy, slots, seed), aligned(slots, np.int64) if stamps is None else stamps
    return Sets(tags, stamps, slots // ways, Fixed(ways), line.bit_length() - 1, chooser, vacant)


class Cache(NamedTuple):
    """A level's lines, with what is known of each."""

    sets: Sets
    status: Any  # DIRTY, and PREFETCHED until the line's first use
    counts: Any
    prefetcher: Any
    page_mask: int  # the bits of an address that a prefetch may not change

    @inlined
    def release(self, slot: int, cell: int) -> bool:
        """Account for the line that is leaving a slot, and say whether it was dirty."""
        status = int(self.status[slot])
        self.status[slot] = 0
        self.counts[cell].unused += status // PREFETCHED
        return status & DIRTY != 0

    @inlined
    def drop(self, slot: int, cell: int) -> bool:
        """Release a line, and leave its slot empty."""
        self.sets.tags[slot] = EMPTY
        self.sets.vacant[0] += 1
        return self.release(slot, cell)

    @inlined
    def worth_prefetching(self, target: int, trigger: int) -> bool:
        return (
            target >= 0 and (target ^ trigger) & self.page_mask == 0 and self.sets.find(self.sets.line_of(target)) < 0
        )
