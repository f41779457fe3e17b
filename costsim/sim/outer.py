"""The cache levels beyond L1, and memory. Each holds the next, so a hierarchy compiles to straight code.

Every level answers three requests:

    fetch(request)             send a line inward. Returns when it arrives, which level had it, and if it is dirty
    write(request)             a store that passed through the level inside. Returns when it is done, and where
    evicted(request, dirty)    a line has left a level inside, or its changes have
"""

from typing import Any, NamedTuple

import numpy as np

from costsim.sim.cache import EMPTY, Cache
from costsim.sim.state import DIRTY, PREFETCH, PREFETCHED, STORE, inlined, record
from costsim.trace.kernel import kernel
from costsim.trace.primitives import rarely, select, will_write

LEVEL_CLOCK = record("stamp", "arrival")
BURST = record("start", "end", "pending")
MEMORY_COUNTS = record("demand_reads", "prefetch_reads", "writes", "demand_time", "prefetch_time")


class Request(NamedTuple):
    kind: int  # LOAD, STORE or PREFETCH
    address: int
    cell: int
    now: int  # when its uop was issued
    time: int  # when its address is known


class Link(NamedTuple):
    """A port or a bus, which carries one line at a time."""

    busy: Any  # until when
    transfer: int

    @inlined
    def claim(self, request: Request) -> int:
        """When a request gets its turn.

        Requests come in program order, not in order of time. Queueing them by when they were issued holds the rate
        to the limit, without making one wait behind an earlier request whose address is still unknown.
        """
        turn = max(self.busy[0], request.now)
        self.busy[0] = turn + self.transfer
        return max(turn, request.time)


class Memory(NamedTuple):
    number: int  # L1 is level 0
    latency: int
    bus: Link
    burst: Any  # the latest run of transfers, and until when some transaction is `pending`
    counts: Any
    inclusion: str = "inclusive"

    @inlined
    def expect(self, address: int) -> None:
        pass

    @inlined
    def transact(self, request: Request, duration: int) -> int:
        burst = self.burst
        start = self.bus.claim(request)
        # Requests whose addresses become known together still go one by one.
        joins = (burst.start <= start) & (start < burst.end)
        burst.start = select(joins, burst.start, start)
        start = select(joins, burst.end, start)
        burst.end = start + self.bus.transfer
        end = start + duration
        longer = max(end - max(start, burst.pending), 0)
        burst.pending = max(burst.pending, end)
        if request.kind == PREFETCH:
            self.counts[request.cell].prefetch_time += longer
        else:
            self.counts[request.cell].demand_time += longer
        return end

    @inlined
    def fetch(self, request: Request) -> tuple[int, int, bool]:
        if request.kind == PREFETCH:
            self.counts[request.cell].prefetch_reads += 1
        else:
            self.counts[request.cell].demand_reads += 1
        return self.transact(request, self.latency), self.number, False

    @inlined
    def write(self, request: Request) -> tuple[int, int]:
        self.counts[request.cell].writes += 1
        return self.transact(request._replace(kind=STORE), self.bus.transfer), self.number

    @inlined
    def evicted(self, request: Request, dirty: bool) -> None:
        if dirty:
            self.write(request)


class Inner(NamedTuple):
    """The levels inside an inclusive one, innermost last."""

    cache: Cache
    owed: Any  # for L1, the lines that were dirty when they came in; else None
    rest: Any

    @kernel(checked=False)
    def invalidate(self, address: int, size: int, cell: int) -> bool:
        """Drop a block of addresses, and say whether any of it was dirty."""
        sets = self.cache.sets
        dirty = False
        for line in range(sets.line_of(address), sets.line_of(address + size)):
            slot = sets.find(line)
            if slot >= 0:
                dirty |= self.cache.drop(slot, cell)
                if self.owed is not None:
                    dirty |= self.owed[slot] != 0
        if self.rest is not None:
            dirty |= self.rest.invalidate(address, size, cell)
        return dirty


class Level(NamedTuple):
    number: int
    cache: Cache
    latency: int
    port: Link
    clock: Any  # the latest stamp, and the latest of all arrivals
    arrivals: Any  # when each line is here, and the level it came from, in the low bits; None if it only takes victims
    inclusion: str
    write_policy: str  # "back" or "through"
    allocation: str  # "allocate" or "around"
    pairing: str  # "paired" or "single"
    inner: Any  # if it is inclusive
    outer: Any

    @inlined
    def expect(self, address: int) -> None:
        """Tell the host that the set of an address will be needed soon."""
        sets = self.cache.sets
        first = sets.first_slot(sets.line_of(address))
        will_write(sets.tags, sets.tags.itemsize * first)
        if sets.stamps is None:
            will_write(sets.policy.words, 8 * int(np.uint64(first) // np.uint64(sets.ways)))
        else:
            will_write(sets.stamps, 8 * first)
        will_write(self.cache.status, first)
        self.outer.expect(address)
        if self.outer.inclusion == "victim" and sets.stamps is None:  # and the set that its victim would go to
            victim = sets.tags[sets.policy.victim(sets.ways, None, first)]
            self.outer.expect(max(victim, 0) << (sets.shift & 63))

    @inlined
    def stamp(self) -> int:
        if self.cache.sets.stamps is None:
            return 0
        self.clock.stamp += 1
        return self.clock.stamp

    @inlined
    def install(self, request: Request, arrival: int, source: int, dirty: bool) -> int:
        cache = self.cache
        shift = cache.sets.shift & 63
        slot = cache.sets.victim(request.address >> shift)
        old = int(cache.sets.tags[slot])
        if old != EMPTY:
            was_dirty = cache.release(slot, request.cell)
            if self.inclusion == "inclusive":
                was_dirty |= self.inner.invalidate(old << shift, 1 << shift, request.cell)
            cache.counts[request.cell].writebacks += was_dirty
            self.outer.evicted(request._replace(address=old << shift), was_dirty)
        cache.sets.fill(slot, request.address >> shift, self.stamp())
        cache.status[slot] = dirty
        if self.arrivals is not None:
            self.arrivals[slot] = arrival << 4 | source
            self.clock.arrival = max(self.clock.arrival, arrival)
        return slot

    @inlined
    def prefetch(self, request: Request, address: int) -> None:
        ahead = request._replace(kind=PREFETCH, address=address)
        arrival, source, dirty = self.outer.fetch(ahead)
        self.cache.status[self.install(ahead, arrival, source, dirty)] |= PREFETCHED
        self.cache.counts[request.cell].prefetches += 1

    @kernel(inline=False, checked=False)
    def look_ahead(self, request: Request, missed: bool) -> None:
        cache = self.cache
        if self.pairing == "paired" and missed:
            other = request.address ^ (1 << (cache.sets.shift & 63))
            if cache.sets.find(cache.sets.line_of(other)) < 0:
                self.prefetch(request, other)
        target, step, count = cache.prefetcher.propose(request.address, request.cell)
        for _ in range(count):
            if cache.worth_prefetching(target, request.address):
                self.prefetch(request, target)
            target += step

    @inlined
    def access(self, request: Request, slot: int, storing: bool) -> tuple[int, int, bool, bool]:
        """Use the line in `slot`, or fetch it if that is -1. Returns what `fetch` does, and whether to look ahead."""
        cache = self.cache
        counts = cache.counts[request.cell]
        arrival, source, dirty = self.port.claim(request) + self.latency, self.number, False
        missed = trains = slot < 0
        if missed:
            counts.misses[request.kind] += 1
            fetched, source, dirty = self.outer.fetch(request)
            arrival = max(arrival, fetched)
            if self.inclusion != "victim":
                self.install(request, arrival, source, dirty | storing)
                dirty = False
        else:
            counts.hits[request.kind] += 1
            late = False
            if self.arrivals is not None and self.clock.arrival > arrival:
                due = self.arrivals[slot]
                late = due >> 4 > arrival
                arrival, source = max(arrival, due >> 4), select(late, due & 15, source)
            cache.sets.use(slot, self.stamp())
            if rarely(cache.status[slot] & PREFETCHED):
                cache.status[slot] &= DIRTY
                counts.late += late
                counts.timely += not late
                trains = True
            if storing:
                cache.status[slot] |= DIRTY
        return arrival, source, dirty, trains

    @inlined
    def fetch(self, request: Request) -> tuple[int, int, bool]:
        slot = self.cache.sets.find(self.cache.sets.line_of(request.address))
        arrival, source, dirty, trains = self.access(request, slot, False)
        if self.inclusion == "victim" and slot >= 0:
            dirty = self.cache.drop(slot, request.cell)
        if (self.cache.prefetcher.active or self.pairing == "paired") and trains:
            self.look_ahead(request, slot < 0)
        return arrival, source, dirty

    @inlined
    def write(self, request: Request) -> tuple[int, int]:
        slot = self.cache.sets.find(self.cache.sets.line_of(request.address))
        if (self.allocation == "around" or self.inclusion == "victim") and slot < 0:
            self.cache.counts[request.cell].misses[STORE] += 1
            return self.outer.write(request)
        arrival, source, _, trains = self.access(request, slot, self.write_policy == "back")
        if self.write_policy == "through":
            written, where = self.outer.write(request)
            if written > arrival:
                arrival, source = written, where
        if (self.cache.prefetcher.active or self.pairing == "paired") and trains:
            self.look_ahead(request, slot < 0)
        return arrival, source

    @inlined
    def evicted(self, request: Request, dirty: bool) -> None:
        cache = self.cache
        if self.inclusion != "victim" and not dirty:
            return
        keeps = dirty & (self.write_policy == "back")
        slot = cache.sets.find(cache.sets.line_of(request.address))
        if self.inclusion == "victim" and slot < 0:
            slot = self.install(request, 0, self.number, False)
        if keeps and slot >= 0:
            cache.status[slot] |= DIRTY
        elif dirty:
            self.outer.evicted(request, True)
