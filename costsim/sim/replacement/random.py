"""Evict a way chosen by a seeded 32-bit linear congruential generator."""

from typing import Any, NamedTuple

import numpy as np

from costsim.sim.state import inlined
from costsim.trace.primitives import Fixed


class Random(NamedTuple):
    word: Any

    @inlined
    def victim(self, ways: Fixed, stamps: Any, first: int) -> int:
        word = (self.word[0] * 1664525 + 1013904223) & 0xFFFFFFFF
        self.word[0] = word
        return first + (word * ways >> 32)

    @inlined
    def filled(self, slot: int, stamp: int) -> None:
        pass


def new(slots: int, seed: int) -> Random:
    return Random(np.array([seed], np.int64))
