"""Evict the line that arrived first."""

from typing import Any, NamedTuple

import numpy as np

from costsim.sim.replacement.lru import oldest
from costsim.sim.state import inlined
from costsim.trace.primitives import Fixed


class Fifo(NamedTuple):
    arrivals: Any

    @inlined
    def victim(self, ways: Fixed, stamps: Any, first: int) -> int:
        return oldest(ways, self.arrivals, first)

    @inlined
    def filled(self, slot: int, stamp: int) -> None:
        self.arrivals[slot] = stamp


def new(slots: int, seed: int) -> Fifo:
    return Fifo(np.zeros(slots, np.int64))
