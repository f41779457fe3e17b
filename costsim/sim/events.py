"""What L1 and the core tell the rest of a machine. Nothing in an event depends on the levels beyond L1."""

from typing import Any, NamedTuple

from costsim.sim.state import inlined, record

RING = 1024  # how many of the latest misses a value can wait for
NO_MISS = RING  # the place in a ring that stands for none


class Event(NamedTuple):
    kind: int
    address: int
    cell: int  # or the branch, for a misprediction
    slot: int  # in L1
    evicted: int  # the address of the line that left the slot, plus 1 if it was dirty; or -1
    now: int  # when the uop was issued, had there been no misses
    ready: int  # and when its operands were ready
    uops: int
    stores: int
    number: int  # its place in the ring
    waits_for: int  # the place of the miss that its operands depend on
    depth: int  # the time from that miss's arrival to these operands
    extra: int  # the TLB's delay; for a misprediction, how much longer the wrong path could run


EVENT = record(*Event._fields)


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
