"""What L1 and the core tell the rest of a machine. Nothing in an event depends on the levels beyond L1."""

from typing import Any, NamedTuple

import numpy as np

from costsim.sim.state import RING, inlined

NO_MISS = RING  # the place in a ring that stands for none


class Event(NamedTuple):
    address: int
    evicted: int  # the address of the line that left the slot, plus 1 if it was dirty; or -1
    now: int  # when the uop was issued, had there been no misses
    ready: int  # and when its operands were ready
    uops: int
    stores: int
    extra: int  # the TLB's delay; for a misprediction, how much longer the wrong path could run
    cell: int  # or the branch, for a misprediction
    slot: int  # in L1
    depth: int  # the time from the arrival of the miss that it waits for to its operands
    waits_for: int  # that miss's place in the ring
    number: int  # its own
    kind: int


_NARROW = {"kind": "u1", "cell": "u4", "slot": "u4", "number": "u2", "waits_for": "u2", "depth": "u4"}
EVENT = np.dtype((np.record, np.dtype([(name, _NARROW.get(name, "i8")) for name in Event._fields], align=True)))


class Queue(NamedTuple):
    """Collects events for several machines, which each take a batch at a time."""

    events: Any
    cursor: Any  # where the next goes, and where the batch ends
    deliver: Any  # a callback that takes the batch, and moves the cursor

    @inlined
    def accept(self, event: Event) -> None:
        self.events[self.cursor[0]] = event
        self.cursor[0] += 1
        if self.cursor[0] == self.cursor[1]:
            self.deliver()
