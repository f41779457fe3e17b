"""L1: what the probes call when an access is not a plain hit. Its output is events."""

from typing import Any, NamedTuple

from costsim.sim.cache import EMPTY, Cache
from costsim.sim.ready import DEPTH_BITS, DEPTH_MASK, make_ready, write_ready
from costsim.sim.state import (
    DIRTY,
    END,
    FIRST_COMBINING,
    FIRST_SLOT,
    FIRST_USE,
    HINTS,
    LOAD,
    MISPREDICT,
    PREFETCH,
    PREFETCHED,
    STORE,
    WRITE,
    inlined,
)
from costsim.trace.kernel import kernel
from costsim.trace.primitives import Fixed, find_between, rarely, select


class Front(NamedTuple):
    state: Any
    cache: Cache
    write: str  # "back" or "through"
    allocation: str  # "allocate" or "around", on a store that misses
    combining: Fixed  # how many buffers
    sink: Any  # takes events

    @inlined
    def emit(self, kind: int, address: int, slot: int, evicted: int) -> None:
        state, event = self.state, self.sink.next_event()
        event.ready, event.miss, event.now = state.operands.time, state.operands.miss, state.dispatch.time
        event.order, event.stores, event.cell = state.order + kind, state.stores, state.cell
        event.address, event.evicted, event.slot = address, evicted, slot
        self.sink.push()

    @inlined
    def send(self, kind: int, slot: int, evicted: int) -> None:
        """Ask for a line. Whatever reads it from now on waits for it."""
        state = self.state
        state.misses += 1
        write_ready(state.fills[FIRST_SLOT + slot], make_ready(0, state.misses << DEPTH_BITS))
        self.emit(kind, state.address, slot, evicted)

    @inlined
    def make_room(self, line: int, stamp: int) -> tuple[int, int]:
        """Put a line in L1. Returns its slot, and what was there as an event gives it."""
        cache = self.cache
        slot = cache.sets.victim(line)
        old = cache.sets.tags[slot]
        dirty = False
        if self.write == "back" or cache.prefetcher.active:
            dirty = cache.release(slot, self.state.cell)
            cache.counts[self.state.cell].writebacks += dirty
        cache.sets.fill(slot, line, stamp)
        return slot, select(old == EMPTY, -1, (old << (cache.sets.shift & 63)) + dirty)

    @inlined
    def point_to(self, line: int, slot: int) -> None:
        self.state.slot = self.state.hints[line & (HINTS - 1)] = FIRST_SLOT + slot

    @inlined
    def look_up(self, kind: int, line: int) -> tuple[int, bool]:
        """A demand access. Returns its slot (-1 for a store that goes around), and whether a line was waited for."""
        state, cache = self.state, self.cache
        self.sink.expect(state.address)
        slot = cache.sets.find(line)
        if slot < 0:
            cache.counts[state.cell].misses[kind] += 1
            if self.allocation == "around" and kind == STORE:
                return -1, False
            slot, evicted = self.make_room(line, state.order)
            self.point_to(line, slot)
            self.send(kind, slot, evicted)
            return slot, True
        cache.sets.stamps[slot] = state.order
        if kind == LOAD or self.write == "back":
            self.point_to(line, slot)
        if cache.prefetcher.active and cache.status[slot] & PREFETCHED:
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
                state.hints[line & (HINTS - 1)] = 0  # so that its first use comes back here
                self.emit(PREFETCH, target, slot, evicted)
            target += step

    @inlined
    def combines(self, line: int) -> bool:
        """Whether a store finds its line in a buffer. If not, it takes the oldest."""
        state = self.state
        buffer = find_between(self.combining, state.tags, FIRST_COMBINING, line, line)
        found = rarely(buffer < self.combining)  # the probe would have seen it, but for a clash of hints
        if not found:
            buffer = state.oldest_buffer
            state.oldest_buffer = select(buffer + 1 < self.combining, buffer + 1, 0)
            state.tags[FIRST_COMBINING + buffer] = line
        state.hints[HINTS + (line & (HINTS - 1))] = FIRST_COMBINING + buffer
        return found

    @inlined
    def access(self, kind: int) -> None:
        cache = self.cache
        line = cache.sets.line_of(self.state.address)
        if self.combining and kind == STORE and self.combines(line):
            return
        slot, trains = self.look_up(kind, line)
        if kind == STORE:
            if self.write == "through" or slot < 0 or cache.sets.tags[slot] != line:
                self.emit(WRITE, self.state.address, 0, -1)
            else:
                cache.status[slot] = DIRTY
        if cache.prefetcher.active and trains:
            self.prefetch()


@inlined
def serve(front: Front) -> None:
    # Each call names its kind, so that LLVM drops what the others need.
    state = front.state
    if state.kind == LOAD:
        front.access(LOAD)
    elif state.kind == STORE:
        front.access(STORE)
    elif state.kind == MISPREDICT:  # whose condition comes from a miss: the wrong path lasts until that arrives
        state.settled = min(state.operands.miss >> DEPTH_BITS, state.misses) << DEPTH_BITS | DEPTH_MASK
        front.emit(MISPREDICT, 0, 0, -1)
    else:
        front.emit(END, 0, 0, -1)


def end_request(state: Any, now: int, order: int, result: int) -> None:
    """Make the last request, which waits for all that is in flight."""
    state.kind, state.order = END, order
    state.dispatch = now, 0
    state.operands = max(result, now, state.finished.time, state.window_end.time), 0
