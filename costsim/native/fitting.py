"""Fitting a model's physical parameters to the measured ticks of the microbenchmarks, by simulating them."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from costsim.machine.load import load_machine, parameter
from costsim.machine.schema import LEVELS, Machine
from costsim.native.microbenchmarks import Benchmark
from costsim.profiling import profile

ROUNDS = 4  # parameters lean on each other, so all are fitted again while any still moves


class Unknown(NamedTuple):
    path: str
    group: str  # of the benchmarks that it is fitted to
    values: Sequence[int]  # from the fastest machine to the slowest


def _geometric(first: float, last: float, ratio: float) -> list[int]:
    steps = int(math.log(last / first) / math.log(ratio))
    return list(dict.fromkeys(round(first * ratio**step) for step in range(steps + 1)))


def _unknowns(machine: Callable[[], Machine]) -> Iterator[Unknown]:
    """Each is fitted after those that its benchmarks also depend on. Bounds come from the fit so far."""
    yield Unknown("core.width", "width", range(16, 0, -1))
    yield Unknown("core.multiply_latency", "multiply", range(1, 41))
    yield Unknown("core.divide_latency", "divide", range(1, 201))
    yield Unknown("core.float_latency", "float", range(1, 41))
    yield Unknown("L1.latency", "L1 latency", range(1, min(_latencies(machine())[1], 12)))
    yield Unknown("core.forward_latency", "forwarding", range(1, 41))
    yield Unknown("core.mispredict_penalty", "penalty", range(1, 81))
    if machine().predictor.kind == "tage":
        yield Unknown("predictor.history", "history", (256, 128, 64, 32, 16, 8))
        yield Unknown("predictor.entries", "patterns", [1 << bits for bits in range(14, 5, -1)])
    for number, level in enumerate(LEVELS[1 : len(machine().caches)], 1):
        inner, _, outer = _latencies(machine())[number - 1 : number + 2]
        yield Unknown(f"{level}.latency", f"{level} latency", range(inner + 1, outer))
        if number == 1 and (tlb := machine().tlb):
            if machine().tlb2:
                yield Unknown("TLB2.latency", "TLB miss", range(41))
            if tlb.sets > 1:
                yield Unknown("TLB.entries", "TLB reach", range(256 // tlb.ways * tlb.ways, 0, -tlb.ways))
            yield Unknown("TLB.miss_latency", "page walk", range(301))
            if tlb2 := machine().tlb2:
                sizes = [entries // tlb2.ways * tlb2.ways for entries in (4096, 2048, 1024, 512)]
                yield Unknown("TLB2.entries", "TLB2 reach", sizes)
    yield Unknown("memory.latency", "memory latency", _geometric(_latencies(machine())[-2] + 1, 3000, 1.01))
    if machine().L1.prefetch.distance:
        yield Unknown("L1.prefetch.page_limit", "prefetching", (0, 4096))
        yield Unknown("L1.prefetch.distance", "prefetching", range(64, 0, -1))
    yield Unknown("memory.bandwidth", "memory bandwidth", [mega * 10**6 for mega in _geometric(400e3, 500, 1 / 1.02)])
    yield Unknown("core.outstanding_misses", "overlap", range(64, 0, -1))
    for level in LEVELS[1 : len(machine().caches)]:
        yield Unknown(f"{level}.transfer", f"{level} bandwidth", range(41))


def _latencies(machine: Machine) -> list[int]:
    return [level.latency for level in machine.caches] + [machine.memory.latency]


class Fit:
    """`machine` starts as the guess. `ticks` holds each benchmark's measurement."""

    def __init__(self, machine: Machine, benchmarks: Mapping[str, Benchmark], ticks: Mapping[str, float]) -> None:
        self.machine, self.ticks = machine, ticks
        self.fitted: dict[str, str] = {}  # each parameter's group of benchmarks
        arguments = cache(lambda name: benchmarks[name].arguments())
        self._simulate: Any = cache(
            lambda name, model: profile(benchmarks[name].kernel, *arguments(name), machine=model).counters["ticks"]
        )

    def run(self, progress: Callable[[str], None]) -> None:
        for _ in range(ROUNDS):
            before = self.machine
            for unknown in _unknowns(lambda: self.machine):
                if self._names(unknown):
                    progress(unknown.path)
                    self._settle(unknown)
            if self.machine == before:
                break

    def residuals(self) -> dict[str, float]:
        """How far each benchmark's simulated ticks lie above its measured ones, as a fraction."""
        return {name: self._simulate(name, self.machine) / ticks - 1 for name, ticks in self.ticks.items()}

    def _names(self, unknown: Unknown) -> list[str]:
        return [name for name in self.ticks if name.partition(":")[0] == unknown.group]

    def _errors(self, unknown: Unknown, index: int) -> list[float]:
        model = load_machine(self.machine, {unknown.path: unknown.values[index]})
        return [math.log(self._simulate(name, model) / self.ticks[name]) for name in self._names(unknown)]

    def _settle(self, unknown: Unknown) -> None:
        """Simulated ticks grow along `values`, so search outward from the guess for where they pass the truth."""
        values, errors = unknown.values, partial(self._errors, unknown)
        present = parameter(self.machine, unknown.path)
        guess = min(range(len(values)), key=lambda index: abs(values[index] - present))
        direction = -1 if sum(errors(guess)) > 0 else 1
        near = far = guess
        reach = 1
        while 0 <= far + direction < len(values) and sum(errors(far)) * direction < 0:
            near, far = far, min(max(far + direction * reach, 0), len(values) - 1)
            reach *= 3
        low, high = sorted((near, far))
        crossing = bisect_left(range(len(values)), True, low, high, key=lambda index: sum(errors(index)) >= 0)
        # A parameter that makes no difference keeps its guess.
        best = min((guess, crossing, max(crossing - 1, 0)), key=lambda index: round(math.hypot(*errors(index)), 3))
        self.machine = load_machine(self.machine, {unknown.path: values[best]})
        self.fitted[unknown.path] = unknown.group
