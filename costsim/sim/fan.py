"""Handing batches of events to every machine, on the host's other cores, while the kernel fills the next batch.

Which thread does what makes no difference to any count.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from costsim.sim.events import EVENT, Queue, Resolver, resolve_batch
from costsim.sim.state import aligned
from costsim.sim.timeline import LOOK_AHEAD, consume
from costsim.trace.execution import Call, compiled, prepare
from costsim.trace.kernel import Callback

BATCH = 1 << 15  # events


class Fan:
    def __init__(self, resolver: Resolver, timelines: Sequence[Any], waiting: Callable[[], None]) -> None:
        events = aligned(2 * BATCH + LOOK_AHEAD, EVENT)
        self._cursor, self._resolving, self._serving = (aligned(2, np.int64) for _ in range(3))
        self._cursor[:] = 0, BATCH
        self.queue = Queue(events, self._cursor, Callback(self.deliver))
        self._resolve = prepare(resolve_batch, resolver, events, self._resolving)
        self._calls = [prepare(consume, timeline, events, self._serving) for timeline in timelines]
        for call in (self._resolve, *self._calls):
            compiled(call.program, waiting)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._helpers = min(cores - 1, len(timelines))
        self._pool = ThreadPoolExecutor(max(self._helpers, 1))
        self._unserved: Iterator[Call] = iter(())
        self._busy: list[Future[None]] = []
        self._resolved = True

    def _work(self) -> None:
        for call in self._unserved:
            call.enter()

    def _resolve_and_work(self) -> None:
        self._resolve.enter()
        self._resolved = True
        for call in self._calls:
            call.enter()

    def _catch_up(self) -> None:
        self._work()
        for future in self._busy:
            future.result()

    def deliver(self) -> None:
        filled, end = self._cursor.tolist()
        self._cursor[:] = end % (2 * BATCH), end % (2 * BATCH) + BATCH
        helpers = self._helpers if filled == end else 0  # the last batch is not worth a thread
        # A lone helper that keeps up resolves too. Otherwise this thread does, while it would be waiting.
        delegate = helpers and len(self._calls) == 1 and all(future.done() for future in self._busy)
        if not self._resolved:
            self._catch_up()
        self._resolving[:] = end - BATCH, filled
        if not delegate:
            self._resolve.enter()
        self._catch_up()
        self._serving[:] = self._resolving
        if delegate:
            self._resolved, self._busy = False, [self._pool.submit(self._resolve_and_work)]
        else:
            self._unserved = iter(self._calls)
            self._busy = [self._pool.submit(self._work) for _ in range(helpers)]
        if not helpers:
            self._work()

    def close(self) -> None:
        self._catch_up()
        self._pool.shutdown()
