"""One or two levels of TLB. Only accesses that leave L1 look in them."""

from typing import Any, NamedTuple

import numpy as np

from costsim.machine.schema import Machine
from costsim.sim.cache import Sets, new_sets
from costsim.sim.state import TICK, inlined


class Tlb(NamedTuple):
    pages: Sets
    misses: Any  # by cell
    outer: Any  # the next level, or None
    outer_latency: int  # of a hit there, or of the page walk

    @inlined
    def delay(self, address: int, stamp: int, cell: int) -> int:
        _, hit = self.pages.touch(address, stamp)
        if hit:
            return 0
        self.misses[cell] += 1
        if self.outer is None:
            return self.outer_latency
        return max(self.outer_latency, self.outer.delay(address, stamp, cell))


def new_tlb(machine: Machine, cells: int) -> Tlb | None:
    if machine.tlb is None:
        return None
    tlb, latency = None, machine.tlb.miss_latency
    for level in (machine.tlb2, machine.tlb):
        if level:
            tlb = Tlb(
                new_sets(level.sets, level.ways, machine.tlb.page),
                np.zeros(cells, np.int64),
                tlb,
                latency * TICK,
            )
            latency = getattr(level, "latency", 0)
    return tlb
