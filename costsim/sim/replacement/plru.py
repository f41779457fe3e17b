"""Tree pseudo-LRU.

Each bit of the hardware's tree points away from the half that was used last. So the stamps give the same victim with
no bits to update on a hit. An odd number of ways leaves the extra one in the upper half.
"""

from typing import Any, NamedTuple

from costsim.sim.state import inlined
from costsim.trace.primitives import Fixed, largest, select


@inlined
def _descend(ways: Any, stamps: Any, first: int) -> int:
    if ways == 1:
        return first
    lower, upper = ways // 2, ways - ways // 2
    lower_used_last = largest(lower, stamps, first) > largest(upper, stamps, first + lower)
    if lower == upper:
        return _descend(lower, stamps, first + select(lower_used_last, lower, 0))
    return _descend(upper, stamps, first + lower) if lower_used_last else _descend(lower, stamps, first)


class TreePlru(NamedTuple):
    @inlined
    def victim(self, ways: Fixed, stamps: Any, first: int) -> int:
        return _descend(ways, stamps, first)

    @inlined
    def filled(self, slot: int, stamp: int) -> None:
        pass


def new(slots: int, seed: int) -> TreePlru:
    return TreePlru()
