"""Evict the line that was used longest ago."""

from typing import Any, NamedTuple

from costsim.sim.state import inlined
from costsim.trace.primitives import Fixed, find_between, smallest


@inlined
def oldest(ways: Fixed, stamps: Any, first: int) -> int:
    stamp = smallest(ways, stamps, first)
    return first + find_between(ways, stamps, first, stamp, stamp)


class Lru(NamedTuple):
    @inlined
    def victim(self, ways: Fixed, stamps: Any, first: int) -> int:
        return oldest(ways, stamps, first)

    @inlined
    def filled(self, slot: int, stamp: int) -> None:
        pass


def new(slots: int, seed: int) -> Lru:
    return Lru()
