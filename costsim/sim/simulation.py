"""One execution's simulator: a core and L1, and the rest of each machine that shares them."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from costsim.machine.schema import Machine
from costsim.sim.assembly import Sites, new_front, new_timeline, set_up_core
from costsim.sim.events import EVENT, Queue
from costsim.sim.front import end_request, serve
from costsim.sim.timeline import consume
from costsim.trace.execution import compiled, prepare
from costsim.trace.kernel import Callback

BATCH = 1 << 15  # events


class Simulation:
    """Sets up `state` for the probes. All of `machines` must have the same `share_key`."""

    def __init__(self, state: Any, machines: Sequence[Machine], sites: Sites, waiting: Callable[[], None]) -> None:
        self.state = state
        set_up_core(state, machines[0], sites)
        front = new_front(state, machines[0], sites)
        self.timelines = [new_timeline(machine, sites, front.cache) for machine in machines]
        self._fan = Fan(self.timelines, waiting) if len(machines) > 1 else None
        self.front = front._replace(sink=self._fan.queue if self._fan else self.timelines[0])
        self._server = prepare(serve, self.front)
        state.serve_function, state.serve_box = compiled(self._server.program, waiting), self._server.box

    def finish(self, now: int, order: int, result: int) -> None:
        """End the run: `now` and `order` are the core's, and `result` is when the kernel's value is ready."""
        end_request(self.state, now, order, result)
        self._server.run()
        if self._fan:
            self._fan.deliver()

    def close(self) -> None:
        if self._fan:
            self._fan.close()


class Fan:
    """Hands each batch of events to every machine, on the host's other cores, while the kernel fills the next."""

    def __init__(self, timelines: Sequence[Any], waiting: Callable[[], None]) -> None:
        events = np.zeros(2 * BATCH, EVENT)
        self._batch = np.zeros(2, np.int64)
        self._cursor = np.array([0, BATCH])
        self.queue = Queue(events, self._cursor, Callback(self.deliver))
        self._calls = [prepare(consume, timeline, events, self._batch) for timeline in timelines]
        for call in self._calls:
            compiled(call.program, waiting)
        self._helpers = min(os.cpu_count() or 1, len(timelines)) - 1
        self._pool = ThreadPoolExecutor(max(self._helpers, 1))
        self._unserved = iter(self._calls[:0])
        self._busy: list[Future[None]] = []

    def _work(self) -> None:
        for call in self._unserved:
            call.enter()

    def _catch_up(self) -> None:
        self._work()
        for future in self._busy:
            future.result()

    def deliver(self) -> None:
        self._catch_up()
        filled, end = self._cursor
        self._batch[:] = end - BATCH, filled
        self._cursor[:] = end % (2 * BATCH), end % (2 * BATCH) + BATCH
        self._unserved = iter(self._calls)
        self._busy = [self._pool.submit(self._work) for _ in range(self._helpers)]

    def close(self) -> None:
        self._catch_up()
        self._pool.shutdown()
