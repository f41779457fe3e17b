"""Tree pseudo-LRU.

Each bit of the hardware's tree points away from the half that was used last. An odd number of ways leaves the extra one
in the upper half. In L1, whose hits must cost least, the stamps give the same victim with no bits to update. Beyond it,
a word for each set takes far less of the host's cache than stamps.
"""

from typing import Any, NamedTuple

import numpy as np

from costsim.sim.state import aligned, inlined, record
from costsim.trace.primitives import Fixed, largest, select, trailing_zeros

PACKED_WAYS = 16  # a word holds four levels of a tree, each as a bit for each way: whether that level points to it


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


class PackedPlru(NamedTuple):
    words: Any
    turns: Any  # for each way, the bits that its use turns on and off

    @inlined
    def victim(self, ways: Fixed, stamps: None, first: int) -> int:
        word = int(self.words[np.uint64(first) // np.uint64(ways)])
        word &= word >> 2 * PACKED_WAYS
        return first + trailing_zeros(word & word >> PACKED_WAYS)

    @inlined
    def used(self, ways: Fixed, slot: int) -> None:
        group = int(np.uint64(slot) // np.uint64(ways))
        turn = self.turns[slot - group * ways]
        self.words[group] = (self.words[group] | turn.on) & ~turn.off

    @inlined
    def filled(self, slot: int, stamp: int) -> None:
        pass


def packed(sets: int, ways: int) -> PackedPlru:
    words, turns = aligned(sets, np.int64), np.zeros((ways, 2), np.uint64)
    words[:] = -1
    for way in range(ways):
        half, level = range(ways), 0
        while len(half) > 1:
            lower, upper = half[: len(half) // 2], half[len(half) // 2 :]
            other, half = (upper, lower) if way in lower else (lower, upper)
            turns[way] |= np.array([sum(1 << level + bit for bit in part) for part in (other, half)], np.uint64)
            level += PACKED_WAYS
    return PackedPlru(words, turns.ravel().view(record("on", "off")))


def new(slots: int, seed: int) -> TreePlru:
    return TreePlru()
