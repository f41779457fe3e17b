"""L1 and the TLB: what the probes call when an access is not a plain hit. Its output is events."""

from typing import Any, NamedTuple

from costsim.sim.cache import EMPTY, Cache, Sets
from costsim.sim.events import NO_MISS, RING, Event
from costsim.sim.ready import DEPTH_BITS
from costsim.sim.state import (
    END,
    FIRST_SLOT,
    FIRST_USE,
    HINTS,
    MISPREDICT,
    ORDER_STEP,
    PREFETCH,
    STORE,
    TICK,
    WRITE,
    inlined,
)
from costsim.trace.kernel import kernel
from costsim.trace.primitives import select

_DEPTH_MASK = (1 << DEPTH_BITS) - 1


class Front(NamedTuple):
    state: Any
    cache: Cache
    write: str  # "back" or "through"
    allocation: str  # "allocate" or "around", on a store that misses
    combining: Sets | None
    tlb: Any
    sink: Any  # takes events
    misses: Any  # how many there have been
    history: Any  # the ready time and the uop of each in the ring
    window: int

    @inlined
    def event(self, kind: int) -> Event:
        """The present request, with the miss that it waits for."""
        state = self.state
        ready = max(state.operands.time, state.dispatch.time)
        miss = state.operands.miss >> DEPTH_BITS
        recent = (miss > max(self.misses[0] - RING, 0)) & (miss <= self.misses[0])
        waits_for = select(recent, miss & (RING - 1), NO_MISS)
        # A chain cannot be longer than the time it took, which also holds if its depth has overflowed.
        depth = min((state.operands.miss & _DEPTH_MASK) * TICK, max(ready - self.history[waits_for].ready, 0))
        uops = state.order // ORDER_STEP
        return Event(
            kind,
            state.address,
            state.cell,
            0,
            -1,
            state.dispatch.time,
            ready,
            uops,
            state.stores,
            0,
            waits_for,
            depth,
            0,
        )

    @inlined
    def send(self, event: Event) -> None:
        """Send a demand access. Whatever reads its line from now on waits for it."""
        self.misses[0] += 1
        number = self.misses[0] & (RING - 1)
        self.history[number] = event.ready, event.uops
        delay = 0
        if event.kind != WRITE:
            self.state.fills[FIRST_SLOT + event.slot].miss = self.misses[0] << DEPTH_BITS
        if self.tlb is not None and event.kind != FIRST_USE:
            delay = self.tlb.delay(event.address, self.misses[0], event.cell)
        self.sink.accept(event._replace(number=number, extra=delay))

    @inlined
    def make_room(self, line: int, stamp: int) -> tuple[int, int]:
        """Put a line in L1. Returns its slot, and what was there as an event gives it."""
        cache = self.cache
        slot = cache.sets.victim(line)
        old = cache.sets.tags[slot]
        dirty = cache.drop(slot, self.state.cell)
        cache.counts[self.state.cell].writebacks += dirty
        cache.sets.fill(slot, line, stamp)
        return slot, select(old == EMPTY, -1, (old << (cache.sets.shift & 63)) + dirty)

    @inlined
    def look_up(self, kind: int) -> tuple[int, bool]:
        """A demand access. Returns its slot (-1 for a store that goes around), and whether a line was waited for."""
        state, cache = self.state, self.cache
        line = cache.sets.line_of(state.address)
        slot = cache.sets.find(line)
        evicted = -1
        if slot >= 0:
            cache.sets.stamps[slot] = state.order
            if not cache.prefetched[slot]:
                return slot, False
            cache.prefetched[slot] = 0
            kind = FIRST_USE
        else:
            cache.counts[state.cell].misses[kind] += 1
            if self.allocation == "around" and kind == STORE:
                return -1, False
            slot, evicted = self.make_room(line, state.order)
        self.send(self.event(kind)._replace(slot=slot, evicted=evicted))
        return slot, True

    @inlined
    def prefetch(self) -> None:
        state, cache = self.state, self.cache
        target, step, count = cache.prefetcher.propose(state.address, state.cell)
        for rank in range(count):
            if cache.worth_prefetching(target, state.address):
                line = cache.sets.line_of(target)
                slot, evicted = self.make_room(line, state.order + 1 + rank)
                cache.prefetched[slot] = 1
                cache.counts[state.cell].prefetches += 1
                # Without hints, its first use comes back here.
                state.hints[line & (HINTS - 1)] = 0
                self.sink.accept(self.event(PREFETCH)._replace(address=target, slot=slot, evicted=evicted))
            target += step

    @inlined
    def access(self) -> None:
        state, cache = self.state, self.cache
        line = cache.sets.line_of(state.address)
        storing = state.kind == STORE
        if self.combining is not None and storing:
            buffer, merged = self.combining.touch(state.address, state.order)
            state.hints[HINTS + (line & (HINTS - 1))] = FIRST_SLOT + len(cache.dirty) + buffer
            if merged:
                return
        slot, trains = self.look_up(state.kind)
        state.slot = FIRST_SLOT + slot
        if slot >= 0:
            state.hints[line & (HINTS - 1)] = FIRST_SLOT + slot
        if storing:
            if self.write == "through" or slot < 0 or cache.sets.tags[slot] != line:
                self.send(self.event(WRITE))
            else:
                cache.dirty[slot] = 1
        if trains:
            self.prefetch()

    @inlined
    def mispredict(self) -> None:
        """A mispredicted branch whose condition comes from a miss: the wrong path lasts until that arrives."""
        state = self.state
        event = self.event(MISPREDICT)
        state.settled = min(state.operands.miss >> DEPTH_BITS, self.misses[0]) << DEPTH_BITS | _DEPTH_MASK
        if event.waits_for != NO_MISS and event.uops - self.history[event.waits_for].uops < self.window:
            room = state.wrong_path_limit - state.wrong_path - (event.ready - event.now)
            self.sink.accept(event._replace(extra=max(room, 0)))


@kernel(checked=False)
def serve(front: Front) -> None:
    kind = front.state.kind
    if kind <= STORE:
        front.access()
    elif kind == MISPREDICT:
        front.mispredict()
    else:
        front.sink.accept(front.event(kind))


def end_request(state: Any, now: int, order: int, result: int) -> None:
    """Make the last request, which waits for all that is in flight."""
    state.kind, state.order = END, order
    state.dispatch = now, 0
    state.operands = max(result, now, state.finished.time, state.window_end.time), 0
