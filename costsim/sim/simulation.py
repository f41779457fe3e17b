"""One execution's simulator: a core and L1, and the rest of each machine that shares them."""

from collections.abc import Callable, Sequence
from typing import Any

from costsim.machine.schema import Machine
from costsim.sim.assembly import Sites, new_direct, new_front, new_resolver, new_timeline, reaches_l1, set_up_core
from costsim.sim.fan import Fan
from costsim.sim.front import end_request, serve
from costsim.trace.execution import compiled, prepare


class Simulation:
    """Sets up `state` for the probes. All of `machines` must have the same `share_key`.

    Unless `direct`, or an inclusive level needs it, the timelines lag behind L1 until `finish`.
    """

    def __init__(
        self, state: Any, machines: Sequence[Machine], sites: Sites, waiting: Callable[[], None], direct: bool = False
    ) -> None:
        self.state = state
        set_up_core(state, machines[0], sites)
        front, self.resolver = new_front(state, machines[0], sites), new_resolver(machines[0], sites)
        self.timelines = [new_timeline(machine, sites, front.cache) for machine in machines]
        self._fan = None if direct or reaches_l1(machines[0]) else Fan(self.resolver, self.timelines, waiting)
        self.front = front._replace(sink=self._fan.queue if self._fan else new_direct(self.resolver, *self.timelines))
        self._server = prepare(serve, self.front)
        state.serve_function, state.serve_box = compiled(self._server.program, waiting), self._server.box

    def finish(self, now: int, order: int, result: int) -> None:
        """End the run: `now` and `order` are the core's, and `result` is when the kernel's value is ready."""
        end_request(self.state, now, order, result)
        self._server.run()
        if self._fan:
            self._fan.deliver()
        self.close()

    def close(self) -> None:
        if self._fan:
            self._fan.close()
        if self._server.errors:  # the kernel knows only that its probe failed
            raise self._server.errors.pop()
