"""What misses cost the core of one machine.

The probes keep a timeline on which every access hits L1. A machine runs `stall` behind it. The stall grows when
the reorder window or the store buffer fills behind a miss, and when a mispredicted branch waits for one.
"""

from typing import Any, NamedTuple

import numpy as np

from costsim.sim.events import depth_of, kind_of, source_of
from costsim.sim.outer import Request
from costsim.sim.state import FIRST_USE, LOAD, MISPREDICT, ORDER_STEP, PREFETCH, RING, STORE, WRITE, inlined, record
from costsim.trace.kernel import kernel

CLOCK = record("stall", "now", "uops", "stores", "misses", "misses_done")  # `now` and the counts are of the last event
PENDING = record("limit", "done", "cause", "spare")
QUEUE = record("head", "tail", "limit", "done")  # the limit of the head, and when the tail is done
MISS = record("done", "cause")
STORE_BUFFER = 0  # the cause of a stall is a cell and a column: this one, or the number of a level
NO_LIMIT = 1 << 62
LOOK_AHEAD = 8  # events; a batch is followed by at least as many


class Window(NamedTuple):
    """Accesses that hold up the core once it is `size` uops, or stores, past them."""

    queue: Any
    pending: Any
    size: int
    hidden: int  # the least time that takes

    @inlined
    def add(self, position: int, now: int, done: int, cause: int) -> None:
        queue = self.queue
        if done > max(queue.done, now + self.hidden):  # else it cannot be the one that the core waits for
            entry = self.pending[queue.tail & (len(self.pending) - 1)]
            entry.limit, entry.done, entry.cause = position + self.size, done, cause
            queue.limit = min(queue.limit, position + self.size)
            queue.done = done
            queue.tail += 1

    @inlined
    def head(self) -> Any:
        return self.pending[self.queue.head & (len(self.pending) - 1)]

    @inlined
    def pop(self) -> None:
        queue = self.queue
        queue.head += 1
        queue.limit = self.head().limit if queue.head < queue.tail else NO_LIMIT


class Timeline(NamedTuple):
    clock: Any
    outer: Any  # the level beyond L1
    loads: Window
    stores: Window
    misses: Any  # the ring
    prefetches: Any  # for each slot of L1, when a prefetch arrives and from where
    owed: Any  # for each slot of L1, whether a victim cache gave up the line dirty; None without one
    latencies: Any  # of each level, and of memory
    share: int  # 1/65536ths of a miss's duration: the buffers for misses serve that many at once
    stalls: Any  # by cause
    columns: int
    first_uses: Any  # timely and late, by cell
    wrong_path_room: int  # how long a branch can wait before its wrong path has filled the window
    wrong_paths: Any  # by branch

    @inlined
    def wait(self, done: int, now: int, cause: int) -> None:
        """The core cannot pass `now` on the shared timeline before `done`."""
        longer = max(done - now - self.clock.stall, 0)
        self.clock.stall += longer
        self.stalls[cause] += longer

    @inlined
    def retire(self, window: Window, before: int, position: int, now: int) -> None:
        """The core has gone from `before` to `position` since the last event, at what is taken to be an even pace."""
        if position >= window.queue.limit:
            pace = int(np.uint64(max(now - self.clock.now, 0)) // np.uint64(position - before))
            while position >= window.queue.limit:
                entry = window.head()
                self.wait(entry.done, self.clock.now + pace * (entry.limit - before), entry.cause)
                window.pop()

    @inlined
    def drain(self, window: Window, until: int, now: int) -> None:
        """Wait for the accesses that are done by `until` one by one, so that each bears its part of the stall."""
        while window.queue.head < window.queue.tail and window.head().done <= until:
            self.wait(window.head().done, now, window.head().cause)
            window.pop()

    @inlined
    def accept(self, event: Any) -> None:
        clock, kind, uops = self.clock, kind_of(event), event.order // ORDER_STEP
        self.retire(self.loads, clock.uops, uops, event.now)
        self.retire(self.stores, clock.stores, event.stores, event.now)
        clock.now, clock.uops, clock.stores = event.now, uops, event.stores
        source = self.misses[source_of(event)]
        time = max(event.ready + clock.stall, source.done + depth_of(event))
        # The common kinds are named, so that LLVM drops what the others need.
        if kind == LOAD:
            self.access(event, LOAD, time)
        elif kind == WRITE:
            self.access(event, WRITE, time)
        elif kind < MISPREDICT:
            self.access(event, kind, time)
        elif kind == MISPREDICT:
            room = max(self.wrong_path_room - (event.ready - event.now), 0)
            self.wrong_paths[event.cell] += min(time - event.ready - clock.stall, room)
            self.drain(self.loads, time, event.ready)
            self.wait(time, event.ready, source.cause)
        else:
            self.finish(event.ready)

    @inlined
    def access(self, event: Any, kind: int, time: int) -> None:
        clock = self.clock
        now = event.now + clock.stall
        request = Request(kind, event.address, int(event.cell), now, time)
        if kind == WRITE:
            done, level = self.outer.write(request._replace(kind=STORE))
            if done <= now + self.stores.hidden:  # it is gone before it could hold anything up
                return
        elif kind == FIRST_USE:
            prefetch = self.prefetches[event.slot]
            done, level = max(prefetch.done, time + self.latencies[0]), prefetch.cause
            self.first_uses[event.cell, int(done > time + self.latencies[0])] += 1
        else:
            done, level, dirty = self.outer.fetch(request)
            evicted = event.evicted
            if self.owed is not None:
                evicted |= int(self.owed[event.slot])
                self.owed[event.slot] = dirty
            if evicted >= 0:
                self.outer.evicted(request._replace(address=evicted & -2), evicted & 1 != 0)
            if kind == PREFETCH:
                self.prefetches[event.slot] = done, level
                return
        if kind != FIRST_USE:
            held = min(done - time, self.latencies[level])  # time in a queue is already counted there
            clock.misses_done = max(clock.misses_done, now) + (held * self.share >> 16)
            done = max(done, clock.misses_done)
        cause = int(event.cell) * self.columns + level
        if kind != WRITE:
            clock.misses += 1
            self.misses[clock.misses & (RING - 1)] = done, cause
        if kind in (LOAD, FIRST_USE):
            self.loads.add(clock.uops, now, done, cause)
        else:
            self.stores.add(event.stores, now, done, cause - level + STORE_BUFFER)

    @kernel(inline=False, checked=False)
    def finish(self, now: int) -> None:
        self.drain(self.loads, NO_LIMIT, now)
        self.drain(self.stores, NO_LIMIT, now)
        last = self.misses[0]
        for miss in self.misses:
            if miss.done > last.done:
                last = miss
        self.wait(last.done, now, last.cause)


@kernel(checked=False)
def consume(timeline: Timeline, events: Any, batch: Any) -> None:
    for at in range(batch[0], batch[1]):
        timeline.outer.expect(events[at + LOOK_AHEAD].address)
        timeline.accept(events[at])
