"""Running a kernel on simulated machines."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from costsim.attribution import Ledger
from costsim.attribution import LineCost as LineCost
from costsim.machine.load import load_machine
from costsim.machine.schema import Machine
from costsim.sim.assembly import Sites
from costsim.sim.assembly import share_key as share_key
from costsim.sim.predictors import PREDICTORS
from costsim.sim.simulation import Simulation
from costsim.sim.state import ORDER_STEP, STATE, STATE_OFFSET
from costsim.trace.calls import result_codes
from costsim.trace.execution import bind, compiled, rewrite, unbind
from costsim.trace.isolation import IsolatedCall
from costsim.trace.kernel import Kernel
from costsim.trace.program import Program
from costsim.trace.tracer import COST_RULES as COST_RULES
from costsim.trace.tracer import TRACED, Tables

Progress = Callable[[str, int], None]  # the stage, "compiling" or "simulating", and the uops so far


@dataclass(frozen=True)
class Profile:
    """A kernel's result and its cost. Each breakdown sums to `counters`, and leaves out zeros."""

    value: Any
    machine: Machine = field(repr=False)
    counters: dict[str, int]
    lines: list[LineCost] = field(repr=False)
    arrays: dict[str, dict[str, int]] = field(repr=False)
    phases: dict[str, dict[str, int]] = field(repr=False)
    sources: dict[str, tuple[int, list[str]]] = field(repr=False)  # each kernel's first line number, and its lines

    @property
    def seconds(self) -> float:
        return self.counters["ticks"] / self.machine.clock

    def _repr_html_(self) -> str:
        from costsim.report.page import profile_html

        return profile_html(self)


def profile(
    kernel: Any,
    /,
    *args: Any,
    machine: str | os.PathLike[str] | Machine = "pentium4",
    overrides: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> Profile:
    """Run `kernel(*args, **keywords)` on a simulated machine, from cold caches."""
    kernel, args = unbind(kernel, args)
    return profile_many(kernel, bind(kernel, args, keywords), [load_machine(machine, overrides)], progress)[0]


def profile_many(
    kernel: Any, args: Sequence[Any], machines: Sequence[Machine], progress: Progress | None = None
) -> list[Profile]:
    """Profile one call on several machines. Those with the same `share_key` share an execution."""
    kernel, args = unbind(kernel, args)
    args = bind(kernel, args, {})
    groups: dict[Any, list[Machine]] = defaultdict(list)
    for machine in dict.fromkeys(machines):
        groups[share_key(machine)].append(machine)
    profiles: dict[Machine, Profile] = {}
    for number, group in enumerate(groups.values(), 1):
        # Each execution must see the arguments as they were given, so only the last writes to them.
        shared = _execute(kernel, args, group, progress or (lambda *_: None), writes=number == len(groups))
        profiles.update(zip(group, shared, strict=True))
    return [profiles[machine] for machine in machines]


def code_hash(kernel: Any, args: Sequence[Any], machine: Machine) -> str:
    """A digest of the code that a call would run: not of comments, paths or the host.

    It is the same for every machine. Naming the one that will run the call saves rewriting it twice.
    """
    kernel, args = unbind(kernel, args)
    program = _traced(kernel, bind(kernel, args, {}), machine)
    work = [[(place.phase, *item) for (place, _), *item in segment.work.items()] for segment in program.tables.segments]
    return hashlib.sha256(repr((program.own_text(), work, _sites(program.tables).branches)).encode()).hexdigest()


def _traced(kernel: Kernel, args: Sequence[Any], machine: Machine) -> Program:
    return rewrite(kernel, args, TRACED, PREDICTORS[machine.predictor.kind].mispredicts)


def _sites(tables: Tables) -> Sites:
    accesses = np.zeros(tables.stride, np.int64)
    accesses[: len(tables.accesses)] = [site.address for site in tables.accesses]
    segments = [(part.uops, part.loads, part.stores, part.repeats) for part in tables.segments]
    return Sites(tables.cells, accesses, [site.address for site in tables.branches], segments)


def _execute(
    kernel: Kernel, args: Sequence[Any], machines: list[Machine], progress: Progress, writes: bool
) -> list[Profile]:
    program = _traced(kernel, args, machines[0])
    tables = program.tables
    compiled(program, lambda: progress("compiling", 0))
    call = IsolatedCall(program, args)
    state = call.arena.record(STATE_OFFSET, STATE)
    simulation = Simulation(
        state, machines, _sites(tables)._replace(reach=len(call.arena.bytes)), lambda: progress("compiling", 0)
    )
    try:
        call.run(lambda: progress("simulating", int(state.checkpoint) // ORDER_STEP))
        now, order, *_ = outputs = call.outputs()
        readies = [atom for atom, code in zip(outputs, result_codes(program.root), strict=True) if code == "r"]
        simulation.finish(now, order, max(readies))
    finally:
        simulation.close()
        if writes:
            stores = [index for index, site in enumerate(tables.accesses) if site.role == "store"]
            written = state.accesses[: tables.cells].reshape(-1, tables.stride)[:, stores].any(axis=1)
            call.write_back(set(np.flatnonzero(written).tolist()))
    value, sources = call.result(), _sources(program)
    profiles = []
    for machine, timeline in zip(machines, simulation.timelines, strict=True):
        ledger = Ledger(tables, call.arena.run, simulation, timeline, machine)
        profiles.append(
            Profile(value, machine, ledger.totals(), ledger.lines(), ledger.arrays(), ledger.phases(), sources)
        )
    return profiles


def _sources(program: Program) -> dict[str, tuple[int, list[str]]]:
    sources = [variant.kernel.source for variant in program.variants if variant.traced and not variant.place]
    return {
        source.name: (source.first_line, [line.rstrip("\n") for line in source.lines])
        for source in sorted(sources, key=lambda source: source.name)
    }
