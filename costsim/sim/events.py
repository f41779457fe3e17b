"""What L1 and the core tell the rest of a machine. Nothing in an event depends on the levels beyond L1.

Events are handled in batches where they can be: three short loops run much faster on the host than one long one.
"""

from typing import Any, NamedTuple

from costsim.sim.ready import DEPTH_BITS, DEPTH_MASK
from costsim.sim.state import FIRST_USE, LOAD, ORDER_STEP, RING, STORE, TICK, WRITE, inlined, record
from costsim.trace.kernel import kernel
from costsim.trace.primitives import rarely, select, will_write

EVENT = record(
    "ready",  # when its operands were ready, had there been no misses
    "miss",  # the miss that they wait for, as in a ready time; once resolved, as `source_of` and `depth_of` read it
    "now",  # when its uop was issued
    "order",  # the uop's number, plus the kind of event
    "stores",
    "address",
    "evicted",  # the address of the line that left its slot, plus 1 if it was dirty; or -1
    ("cell", "u4"),  # or the branch, for a misprediction
    ("slot", "u4"),  # in L1
)
NO_MISS = RING  # the place in the ring that stands for none
_AHEAD = 32 * EVENT.itemsize
_LONGEST_DEPTH = 1023  # ticks. A longer chain is on the shared timeline already, and its depth may have overflowed


@inlined
def kind_of(event: Any) -> int:
    return event.order & (ORDER_STEP - 1)


@inlined
def source_of(event: Any) -> int:
    return event.miss & (2 * RING - 1)


@inlined
def depth_of(event: Any) -> int:
    """The time from its source's arrival to its own issue."""
    return event.miss // (2 * RING)


class Resolver(NamedTuple):
    """Finds the miss that each event waits for, and adds the TLB's delay."""

    tlb: Any
    misses: Any  # how many there have been

    @inlined
    def resolve(self, event: Any, misses: int) -> int:
        kind, source = kind_of(event), event.miss >> DEPTH_BITS
        age = misses - source
        misses += kind in (LOAD, STORE, FIRST_USE)  # these bring a line that others may wait for
        delay = 0
        if self.tlb is not None and kind in (LOAD, STORE, WRITE):
            delay = self.tlb.delay(event.address, event.cell)
        depth = min(event.miss & DEPTH_MASK, _LONGEST_DEPTH) * TICK + delay
        event.ready = max(event.ready, event.now) + delay
        event.miss = depth * (2 * RING) + select((age >= 0) & (age < RING), source & (RING - 1), NO_MISS)
        return misses


@kernel(checked=False)
def resolve_batch(resolver: Resolver, events: Any, batch: Any) -> None:
    misses = resolver.misses[0]
    for at in range(batch[0], batch[1]):
        misses = resolver.resolve(events[at], misses)
    resolver.misses[0] = misses


class Direct(NamedTuple):
    """Hands each event to one machine at once, as an inclusive level needs: it may evict from L1."""

    resolver: Resolver
    event: Any
    timeline: Any

    @inlined
    def expect(self, address: int) -> None:
        self.timeline.outer.expect(address)

    @inlined
    def next_event(self) -> Any:
        return self.event

    @kernel(inline=False, checked=False)
    def push(self) -> None:
        self.resolver.misses[0] = self.resolver.resolve(self.event, self.resolver.misses[0])
        self.timeline.accept(self.event)


class Queue(NamedTuple):
    """Collects events for any number of machines, which each take a batch at a time."""

    events: Any
    cursor: Any  # where the next goes, and where the batch ends
    deliver: Any  # a callback that takes the batch, and moves the cursor

    @inlined
    def expect(self, address: int) -> None:
        pass

    @inlined
    def next_event(self) -> Any:
        event = self.events[self.cursor[0]]
        will_write(event, _AHEAD)  # another core had its line last
        return event

    @inlined
    def push(self) -> None:
        self.cursor[0] += 1
        if rarely(self.cursor[0] == self.cursor[1]):
            self.deliver()
