"""One or two levels of TLB. Only accesses that leave L1 look in them.

A TLB's sets are too wide to search for each miss. So a hash table finds its pages, and each set is a ring in order of
use, in which the oldest entry becomes the newest by one turn.
"""

from typing import Any, NamedTuple

import numpy as np

from costsim.machine.schema import Machine
from costsim.sim.cache import EMPTY, set_of
from costsim.sim.state import TICK, aligned, inlined, record
from costsim.trace.primitives import rarely

_ENTRY = record("page", "older", "newer", "chained")  # `chained` is the next of its bucket
_BUCKETS = 1 << 13  # each holds an entry's number plus one, or 0


class Tlb(NamedTuple):
    entries: Any
    buckets: Any
    newest: Any  # of each set
    shift: int
    misses: Any  # by cell
    outer: Any  # the next level, or None
    outer_latency: int  # of a hit there, or of the page walk

    @inlined
    def delay(self, address: int, cell: int) -> int:
        page = address >> (self.shift & 63)
        group = set_of(page, len(self.newest))
        link = int(self.buckets[page & (_BUCKETS - 1)])
        while link:
            if self.entries[link - 1].page == page:
                self.renew(link - 1, group)
                return 0
            link = int(self.entries[link - 1].chained)
        self.replace(page, group)
        self.misses[cell] += 1
        if self.outer is None:
            return self.outer_latency
        return max(self.outer_latency, self.outer.delay(address, cell))

    @inlined
    def renew(self, number: int, group: int) -> None:
        entries, newest = self.entries, self.newest[group]
        if number != newest:
            entry = entries[number]
            older, newer = entry.older, entry.newer
            entries[older].newer, entries[newer].older = newer, older
            oldest = entries[newest].newer
            entry.older, entry.newer = newest, oldest
            entries[newest].newer = entries[oldest].older = self.newest[group] = number

    @inlined
    def replace(self, page: int, group: int) -> None:
        number = self.newest[group] = int(self.entries[self.newest[group]].newer)
        entry = self.entries[number]
        bucket = entry.page & (_BUCKETS - 1)
        link = int(self.buckets[bucket])
        if not rarely(link != number + 1):
            self.buckets[bucket] = entry.chained
        elif entry.page != EMPTY:
            while self.entries[link - 1].chained != number + 1:
                link = int(self.entries[link - 1].chained)
            self.entries[link - 1].chained = entry.chained
        entry.page, entry.chained = page, self.buckets[page & (_BUCKETS - 1)]
        self.buckets[page & (_BUCKETS - 1)] = number + 1


def new_tlb(machine: Machine, cells: int) -> Tlb | None:
    if machine.tlb is None:
        return None
    tlb, latency, shift = None, machine.tlb.miss_latency, machine.tlb.page.bit_length() - 1
    for level in filter(None, (machine.tlb2, machine.tlb)):
        entries, rings = aligned(level.entries, _ENTRY), np.arange(level.entries).reshape(-1, level.ways)
        entries["page"] = EMPTY
        entries["older"], entries["newer"] = np.roll(rings, 1, axis=1).ravel(), np.roll(rings, -1, axis=1).ravel()
        newest = aligned(level.sets, np.int64)
        newest[:] = rings[:, 0]
        tlb = Tlb(entries, aligned(_BUCKETS, np.uint32), newest, shift, aligned(cells, np.int64), tlb, latency * TICK)
        latency = getattr(level, "latency", 0)
    return tlb
