"""L1 and the TLB: what the probes call when an access is not a plain hit. Its output is events."""

from typing import Any, NamedTuple

from costsim.sim.cache import EMPTY, Cache, Sets
from costsim.sim.events import NO_MISS, Event
from costsim.sim.ready import DEPTH_BITS
from costsim.sim.state import (
    DIRTY,
    END,
    FIRST_SLOT,
    FIRST_USE,
    HINTS,
    LOAD,
    MISPREDICT,
    ORDER_STEP,
    PREFETCH,
    PREFETCHED,
    RING,
    STORE,
    TICK,
    WRITE,
    inlined,
)
from costsim.trace.kernel import kernel
from costsim.trace.primitives import select

_DEPTH_MASK = (1 << DEPTH_BITS) - 1
_LONGEST_DEPTH = 1023  # ticks. A longer chain is on the shared timeline already, and its depth may have overflowed


class Front(NamedTuple):
    state: Any
    cache: Cache
    write: str  # "back" or "through"
    allocation: str  # "allocate" or "around", on a store that misses
    combining: Sets | None
    tlb: Any
    sink: Any  # takes events
    window: int

    @inlined
    def event(self, kind: int) -> Event:
        """The present request, with the miss that it waits for."""
        state = self.state
        miss = state.operands.miss >> DEPTH_BITS
        age = state.misses - miss
        return Event(
            address=state.address,
            evicted=-1,
            now=state.dispatch.time,
            ready=max(state.operands.time, state.dispatch.time),
            uops=state.order // ORDER_STEP,
            stores=state.stores,
            extra=0,
            cell=state.cell,
            slot=0,
            depth=min(state.operands.miss & _DEPTH_MASK, _LONGEST_DEPTH) * TICK,
            waits_for=select((age >= 0) & (age < RING), miss & (RING - 1), NO_MISS),
            number=0,
            kind=kind,
        )

    @inlined
    def send(self, kind: int, slot: int, evicted: int) -> None:
        """Send a demand access. Whatever reads its line from now on waits for it."""
        state = self.state
        miss, delay = state.misses + 1, 0
        if self.tlb is not None and kind != FIRST_USE:
            delay = self.tlb.delay(state.address, miss, state.cell)
        event = self.event(kind)._replace(slot=slot, evicted=evicted, number=miss & (RING - 1), extra=delay)
        state.misses = miss
        state.miss_uops[event.number] = event.uops
        if kind != WRITE:
            state.fills[FIRST_SLOT + slot].miss = miss << DEPTH_BITS
        self.sink.accept(event)

    @inlined
    def make_room(self, line: int, stamp: int) -> tuple[int, int]:
        """Put a line in L1. Returns its slot, and what was there as an event gives it."""
        cache = self.cache
        slot = cache.sets.victim(line)
        old = cache.sets.tags[slot]
        dirty = cache.release(slot, self.state.cell)
        if self.write == "back":
            cache.counts[self.state.cell].writebacks += dirty
        cache.sets.fill(slot, line, stamp)
        return slot, select(old == EMPTY, -1, (old << (cache.sets.shift & 63)) + dirty)

    @inlined
    def look_up(self, kind: int, line: int) -> tuple[int, bool]:
        """A demand access. Returns its slot (-1 for a store that goes around), and whether a line was waited for."""
        state, cache = self.state, self.cache
        slot = cache.sets.find(line)
        if slot < 0:
            cache.counts[state.cell].misses[kind] += 1
            if self.allocation == "around" and kind == STORE:
                return -1, False
            slot, evicted = self.make_room(line, state.order)
            self.send(kind, slot, evicted)
            return slot, True
        cache.sets.stamps[slot] = state.order
        if cache.status[slot] & PREFETCHED:
            cache.status[slot] = 0
            self.send(FIRST_USE, slot, -1)
            return slot, True
        return slot, False

    @kernel(checked=False)
    def prefetch(self) -> None:
        state, cache = self.state, self.cache
        target, step, count = cache.prefetcher.propose(state.address, state.cell)
        for rank in range(count):
            if cache.worth_prefetching(target, state.address):
                line = cache.sets.line_of(target)
                slot, evicted = self.make_room(line, state.order + 1 + rank)
                cache.status[slot] = PREFETCHED
                cache.counts[state.cell].prefetches += 1
                # Without hints, its first use comes back here.
                state.hints[line & (HINTS - 1)] = 0
                self.sink.accept(self.event(PREFETCH)._replace(address=target, slot=slot, evicted=evicted))
            target += step

    @inlined
    def access(self, kind: int) -> None:
        state, cache = self.state, self.cache
        line = cache.sets.line_of(state.address)
        if self.combining is not None and kind == STORE:
            buffer, merged = self.combining.touch(state.address, state.order)
            state.hints[HINTS + (line & (HINTS - 1))] = FIRST_SLOT + len(cache.status) + buffer
            if merged:
                return
        slot, trains = self.look_up(kind, line)
        state.slot = FIRST_SLOT + slot
        if slot >= 0:
            state.hints[line & (HINTS - 1)] = FIRST_SLOT + slot
        if kind == STORE:
            if self.write == "through" or slot < 0 or cache.sets.tags[slot] != line:
                self.send(WRITE, 0, -1)
            else:
                cache.status[slot] = DIRTY
        if trains:
            self.prefetch()

    @inlined
    def mispredict(self) -> None:
        """A mispredicted branch whose condition comes from a miss: the wrong path lasts until that arrives."""
        state = self.state
        event = self.event(MISPREDICT)
        state.settled = min(state.operands.miss >> DEPTH_BITS, state.misses) << DEPTH_BITS | _DEPTH_MASK
        if event.waits_for != NO_MISS and event.uops - state.miss_uops[event.waits_for] < self.window:
            room = state.wrong_path_limit - state.wrong_path - (event.ready - event.now)
            self.sink.accept(event._replace(extra=max(room, 0)))


@kernel(inline=True, checked=False)
def serve(front: Front) -> None:
    # Each call names its kind, so that LLVM drops what the others need.
    kind = front.state.kind
    if kind == LOAD:
        front.access(LOAD)
    elif kind == STORE:
        front.access(STORE)
    elif kind == MISPREDICT:
        front.mispredict()
    else:
        front.sink.accept(front.event(END))


def end_request(state: Any, now: int, order: int, result: int) -> None:
    """Make the last request, which waits for all that is in flight."""
    state.kind, state.order = END, order
    state.dispatch = now, 0
    state.operands = max(result, now, state.finished.time, state.window_end.time), 0
