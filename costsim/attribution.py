"""Turning a simulation's tables into totals, and into counters by line, array and phase."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from costsim.machine.schema import Machine
from costsim.sim.counters import cell_counters
from costsim.sim.simulation import Simulation
from costsim.sim.state import TICK
from costsim.sim.timeline import Timeline
from costsim.trace.source import Place
from costsim.trace.tracer import Tables

NO_ARRAY = "(no array)"
_FIRST = (
    "ticks",
    "uops",
    "bogus_uops",
    "loads",
    "stores",
    "branches",
    "mispredicts",
    "ticks.work",
    "ticks.branch",
)
_ROLES = {
    "load": ("loads", "L1.reads"),
    "store": ("stores", "L1.writes"),
    "split load": ("L1.reads",),
    "split store": ("L1.writes",),
}


@dataclass(frozen=True)
class LineCost:
    kernel: str
    file: str  # without its folder
    line: int
    text: str
    counters: dict[str, int]


class _Charge(NamedTuple):
    place: Place
    array: str
    counter: str
    amount: int


class Ledger:
    """Every count of a run, by place and array. Times stay in fractions of a tick until they are summed."""

    def __init__(self, tables: Tables, run: Any, simulation: Simulation, timeline: Timeline, machine: Machine) -> None:
        self._tables, self._state = tables, simulation.state
        self._units = {"bogus_uops": TICK // machine.core.width, "ticks.work": TICK, "ticks.branch": TICK}
        self._names = [*_FIRST, "L1.reads", "L1.writes"]
        charges = [*self._core(timeline), *self._cells(simulation, timeline)]
        shared = sum(charge.amount for charge in charges if charge.counter in ("ticks.work", "ticks.branch"))
        assert shared == self._state.operands.time, "the lines' ticks do not add up to the core's clock"
        for (name, place), size in zip(tables.arrays, run.held_at_peak.tolist(), strict=False):
            charges.append(_Charge(place, name, "memory.peak_bytes", size))
        self._names.append("memory.peak_bytes")
        self._charges = [charge for charge in charges if charge.amount]

    def _core(self, timeline: Timeline) -> Iterator[_Charge]:
        tables, state = self._tables, self._state
        rows = state.segments[: len(tables.segments)]
        for segment, runs, cost in zip(
            tables.segments, rows["runs"].tolist(), rows["cost"]["time"].tolist(), strict=True
        ):
            left, uops = cost * runs, segment.uops
            for (place, counter), count in segment.work.items() if runs else ():
                yield _Charge(place, NO_ARRAY, counter, count * runs)
                if counter == "uops":
                    share = left * count // uops
                    left, uops = left - share, uops - count
                    yield _Charge(place, NO_ARRAY, "ticks.work", share)
        rows = state.branches[: len(tables.branches)].tolist()
        penalty = int(state.penalty.time)
        for site, (_, mispredicts, stall, wrong_path), longer in zip(
            tables.branches, rows, timeline.wrong_paths.tolist(), strict=True
        ):
            yield _Charge(site.place, NO_ARRAY, "mispredicts", mispredicts)
            yield _Charge(site.place, NO_ARRAY, "bogus_uops", wrong_path + longer)
            counter = "ticks.work" if site.role == "window" else "ticks.branch"
            yield _Charge(site.place, NO_ARRAY, counter, stall + mispredicts * penalty)
        # The last results are ready some time after the last uop issues.
        yield _Charge(tables.start, NO_ARRAY, "ticks.work", int(state.operands.time - state.dispatch.time))

    def _cells(self, simulation: Simulation, timeline: Timeline) -> Iterator[_Charge]:
        tables = self._tables
        accesses = self._state.accesses[: tables.cells]
        cells = np.concatenate([[0], np.flatnonzero(accesses)])
        sites = [tables.accesses[cell % tables.stride] for cell in cells.tolist()]
        arrays = [tables.arrays[cell // tables.stride][0] or NO_ARRAY for cell in cells.tolist()]
        for site, array, count in zip(sites, arrays, accesses[cells].tolist(), strict=True):
            for counter in _ROLES.get(site.role, ()):
                yield _Charge(site.place, array, counter, count)
        counts, times = cell_counters(simulation.front, simulation.resolver.tlb, timeline, cells)
        self._units |= dict.fromkeys(times, TICK)
        for counter, column in (counts | times).items():
            self._names.append(counter)
            for at in np.flatnonzero(column).tolist():
                yield _Charge(sites[at].place, arrays[at], counter, int(column[at]))

    def _group(self, key: Callable[[_Charge], Hashable]) -> dict[Any, dict[str, int]]:
        """Counters by key. Times are rounded as they accumulate, so that the groups sum to the total."""
        sums: dict[Any, Counter[str]] = defaultdict(Counter)
        for charge in self._charges:
            sums[key(charge)][charge.counter] += charge.amount
        so_far: Counter[str] = Counter()
        groups = {}
        for group in sorted(sums):
            counters = sums[group]
            for name, unit in self._units.items():
                before = (so_far[name] + unit // 2) // unit
                so_far[name] += counters[name]
                counters[name] = (so_far[name] + unit // 2) // unit - before
            counters["ticks"] = sum(count for name, count in counters.items() if name.startswith("ticks."))
            groups[group] = {name: counters[name] for name in self._names if counters[name]}
        return {group: counters for group, counters in groups.items() if counters}

    def totals(self) -> dict[str, int]:
        return dict.fromkeys(self._names, 0) | self._group(lambda charge: 0).get(0, {})

    def lines(self) -> list[LineCost]:
        def key(charge: _Charge) -> Hashable:
            place = charge.place
            return place.kernel, os.path.basename(place.path), place.line, place.text

        return [LineCost(*line, counters) for line, counters in self._group(key).items()]  # type: ignore[call-arg]

    def arrays(self) -> dict[str, dict[str, int]]:
        return self._group(lambda charge: charge.array)

    def phases(self) -> dict[str, dict[str, int]]:
        order = {"prepare": 0, "build": 1, "mine": 2, "output": 3}
        groups = self._group(lambda charge: (order.get(charge.place.phase, len(order)), charge.place.phase))
        return {phase: counters for (_, phase), counters in groups.items()}
