"""Repeated native runs of a kernel, under the conditions that the model assumes."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, Protocol

import numpy as np

from costsim.native import host
from costsim.trace.execution import compiled, in_thread, rewrite
from costsim.trace.isolation import IsolatedCall
from costsim.trace.kernel import Callback, Kernel
from costsim.trace.tracer import FAITHFUL


class Meter(Protocol):
    """Something that counts while a kernel runs. It is started and stopped on the kernel's own thread."""

    def start(self) -> None: ...
    def stop(self) -> None: ...


class Stopwatch:
    def __init__(self) -> None:
        self.nanoseconds = 0

    def start(self) -> None:
        self.nanoseconds -= time.perf_counter_ns()

    def stop(self) -> None:
        self.nanoseconds += time.perf_counter_ns()


@cache
def _ballast() -> Any:
    sizes = [level["size"] for level in host.caches().values()]
    return np.zeros(3 * max(sizes, default=32 << 20) // 8, np.int64)


def empty_the_caches() -> None:
    """Each part is used several times: a last level may keep its old lines against those that are used but once."""
    for part in np.array_split(_ballast(), 24):
        for _ in range(3):
            part += 1


class Trial:
    """A native call that can be repeated: in the simulator's layout, on small pages, from cold caches.

    The arguments are copied for each run and never written to. The time spent in callbacks is left out.
    """

    def __init__(self, kernel: Kernel, args: Sequence[Any], build: str = FAITHFUL) -> None:
        self.meters: list[Meter] = []
        args = self._wrap(tuple(args))
        self.call = IsolatedCall(rewrite(kernel, args, build), args, huge_pages=False)
        compiled(self.call.program)
        self.run()  # touches its memory, so that no later run pays for page faults

    def _wrap(self, thing: Any) -> Any:
        if isinstance(thing, tuple):
            items = map(self._wrap, thing)
            return thing._make(items) if hasattr(thing, "_make") else tuple(items)
        if not isinstance(thing, Callback):
            return thing

        def unmetered(*args: Any) -> int:
            with _switched(self.meters[::-1], on=False):
                return thing(*args)

        return Callback(unmetered)

    def run(self, open_meters: Callable[[], Sequence[Meter]] = tuple) -> float:
        """The seconds of one run."""
        stopwatch = Stopwatch()

        def metered() -> int:
            host.pin_thread()
            self.meters = [*open_meters(), stopwatch]
            self.call.reset()
            empty_the_caches()
            with _switched(self.meters, on=True):
                return self.call.enter()

        if in_thread(metered, lambda: None, self.call.stop):
            raise self.call.error()
        return stopwatch.nanoseconds / 1e9


@contextmanager
def _switched(meters: Sequence[Meter], on: bool) -> Iterator[None]:
    for meter in meters:
        meter.start() if on else meter.stop()
    try:
        yield
    finally:
        for meter in reversed(meters):
            meter.stop() if on else meter.start()
