"""`costsim.replay`."""

import hashlib
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from costsim.errors import InputError
from costsim.experiments.plan import resolve_overrides
from costsim.experiments.results import DatasetRecord, Run
from costsim.machine.load import MachineSpec, load_machine, machine_label, to_document
from costsim.machine.schema import Machine
from costsim.replaying.driver import FETCHES, LOADS, STORES, STRADDLING, Player, play
from costsim.replaying.formats import read_trace
from costsim.sim.assembly import Sites
from costsim.sim.cache import new_sets
from costsim.sim.counters import cell_counters, levels_of
from costsim.sim.simulation import Simulation
from costsim.sim.state import ORDER_STEP, STATE, TICK, new_record, record

_CELLS = STRADDLING + 1
_TOTALS = record("uops", "fetch_misses", ("references", "i8", _CELLS))


def replay(
    trace: str | os.PathLike[str],
    machine: MachineSpec = "cachegrind",
    overrides: Mapping[str, Any] | None = None,
    *,
    encoding: str | None = None,
) -> Run:
    """Run a Valgrind Lackey or Dinero trace (`-` is standard input) through a machine's caches."""
    path, model = os.fspath(trace), load_machine(machine, overrides)
    simulation = Simulation(
        new_record(STATE), [model], Sites(_CELLS, np.arange(_CELLS), [], []), lambda: None, direct=True
    )
    player = _new_player(simulation, model)
    digest, count = hashlib.sha256(), 0
    for references in read_trace(path, encoding):
        play(player, references)
        digest.update(references)
        count += len(references)
    if not count:
        raise InputError(f"{path} holds no references; run Lackey with --trace-mem=yes")
    uops = int(player.totals.uops)
    simulation.finish(uops * player.slot, (uops + 1) * ORDER_STEP, 0)
    counters = _counters(simulation, player)
    return Run(
        miner="replay",
        machine=machine_label(machine, model),
        overrides=resolve_overrides(model, overrides or {}),
        dataset=DatasetRecord(name=path, transactions=count, sha256=digest.hexdigest()),
        counters=counters,
        seconds=counters["ticks"] / model.clock,
        model=to_document(model),
    )


def _new_player(simulation: Simulation, machine: Machine) -> Player:
    timeline, code = simulation.timelines[0], machine.L1I
    outer_counts: Any = None
    for level in list(levels_of(timeline))[-2::-1]:
        outer_counts = level.cache.counts, outer_counts
    return Player(
        state=simulation.state,
        timeline=timeline,
        data=simulation.front.cache,
        code=new_sets(np.empty(code.sets * code.ways, np.int64), code.ways, code.line) if code else None,
        outer_counts=outer_counts,
        rules=machine.trace_rules,
        longest=min(cache.line for cache in (machine.L1, code or machine.L1)),
        slot=TICK // machine.core.width,
        totals=new_record(_TOTALS),
    )


def _counters(simulation: Simulation, player: Player) -> dict[str, int]:
    state, totals = simulation.state, player.totals
    counts, times = cell_counters(simulation.front, simulation.resolver.tlb, player.timeline, np.arange(_CELLS))
    times = {"ticks.work": state.operands.time, **times}
    ticks = {name: (int(np.sum(column)) + TICK // 2) // TICK for name, column in times.items()}
    counters = {
        "ticks": sum(count for name, count in ticks.items() if name.startswith("ticks.")),
        "uops": totals.uops,
        "bogus_uops": 0,
        "loads": totals.references[LOADS],
        "stores": totals.references[STORES],
        "branches": 0,
        "mispredicts": 0,
        "instructions": totals.references[FETCHES],
        "L1I.read_misses": totals.fetch_misses,
        "L1.reads": state.accesses[LOADS],
        "L1.writes": state.accesses[STORES],
    }
    for name, column in counts.items():
        level, _, what = name.partition(".")
        counters[name] = column.sum()
        if what in ("reads", "read_misses") and level not in ("L1", "memory"):
            counters[f"{level}.{'fetches' if what == 'reads' else 'fetch_misses'}"] = column[FETCHES]
            counters[name] -= column[FETCHES]
    return {name: int(count) for name, count in (counters | ticks | {"memory.peak_bytes": 0}).items()}
