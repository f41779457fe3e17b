"""Replacement policies, one to a file.

A cache stamps a slot whenever it is used, which is all that a hit has to do. A policy is a NamedTuple with two kernels:

    victim(ways, stamps, first)   the slot to evict from the full set that starts at slot `first`
    filled(slot, stamp)           a new line has arrived

One that keeps its own state in place of the stamps, as `plru.PackedPlru` does, also has `used(ways, slot)`.
"""

from typing import Any

from costsim.sim.replacement import fifo, lru, plru, random

_POLICIES: dict[str, Any] = {"lru": lru, "fifo": fifo, "plru": plru, "random": random}


def new_policy(name: str, slots: int, seed: int) -> Any:
    return _POLICIES[name].new(slots, seed)
