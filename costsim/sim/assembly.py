"""Building the simulator's state from a machine model."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from costsim.machine import schema
from costsim.machine.schema import Machine
from costsim.sim.cache import COUNTS, EMPTY, Cache, new_sets
from costsim.sim.events import EVENT, Direct, Resolver
from costsim.sim.front import Front
from costsim.sim.outer import BURST, LEVEL_CLOCK, MEMORY_COUNTS, Inner, Level, Link, Memory
from costsim.sim.predictors import PREDICTORS
from costsim.sim.prefetchers import new_prefetcher
from costsim.sim.ready import DEPTH_MASK
from costsim.sim.state import FIRST_SLOT, HINTS, ORDER_STEP, RING, TICK, aligned, new_record
from costsim.sim.timeline import CLOCK, MISS, NO_LIMIT, PENDING, QUEUE, Timeline, Window
from costsim.sim.tlb import new_tlb
from costsim.trace.primitives import Fixed


class Sites(NamedTuple):
    """What the simulator needs to know of the code that it runs."""

    cells: int
    accesses: Any  # the address of each access, padded to a power of two
    branches: list[int]  # the address of each branch
    segments: Sequence[tuple[int, int, int, bool]]  # uops, loads, stores, and whether it ends a loop's body
    reach: int = 1 << 62  # all addresses lie below it


def reaches_l1(machine: Machine) -> bool:
    """Whether some level's evictions also remove lines from L1."""
    return any(cache.inclusion == "inclusive" for cache in machine.caches[1:])


def share_key(machine: Machine) -> Hashable:
    """Equal for machines that one execution can serve: nothing but L1 misses tells them apart."""
    if reaches_l1(machine):
        return machine
    core = machine.core.model_copy(update={"outstanding_misses": 0, "store_buffer": 0})
    return core, machine.predictor, machine.L1, machine.tlb, machine.tlb2


def set_up_core(state: Any, machine: Machine, sites: Sites) -> None:
    core = machine.core
    slot = TICK // core.width
    latencies = {
        name: getattr(core, f"{name}_latency") for name in ("forward", "multiply", "divide", "float", "float_divide")
    }
    for name, ticks in {"l1": machine.L1.latency, **latencies}.items():
        state[f"{name}_latency"] = ticks * TICK, ticks
    state.penalty.time = core.mispredict_penalty * TICK
    state.wrong_path = (core.mispredict_penalty - core.refill) * TICK
    state.wrong_path_limit = core.window * slot
    # Work stays in flight for one to two spacings, so the window is its true size on average.
    state.checkpoint_spacing = max(core.window * 2 // 3, 1) * ORDER_STEP
    state.settled = DEPTH_MASK
    state.issue_times["time"] = np.arange(len(state.issue_times)) * slot
    state.segments["cost"]["time"][: len(sites.segments)] = [
        max(uops * slot, loads * TICK // core.load_ports, stores * TICK // core.store_ports, repeats * TICK)
        for uops, loads, stores, repeats in sites.segments
    ]
    keys = PREDICTORS[machine.predictor.kind].set_up(state, machine.predictor, sites.branches)
    state.branches["key"][: len(keys)] = keys


def _line_type(machine: Machine, sites: Sites) -> Any:
    """The narrowest that holds the number of any line, even one that every prefetcher has run past the end for."""
    ahead = [(cache.prefetch, max(cache.prefetch.threshold, cache.line)) for cache in machine.caches]
    reach = sites.reach + sum(step * (model.distance + model.degree + 1) for model, step in ahead)
    return np.int32 if reach // machine.L1.line < 1 << 31 else np.int64


def _new_cache(model: schema.Cache, sites: Sites, tags: Any, status: Any, stamps: Any = None) -> Cache:
    return Cache(
        sets=new_sets(tags, model.ways, model.line, model.replacement, model.seed, stamps),
        status=status,
        counts=np.zeros(sites.cells, COUNTS),
        prefetcher=new_prefetcher(model, sites.accesses, tags.dtype),
        page_mask=-model.prefetch.page_limit,
    )


def _allocation(model: schema.Cache) -> str:
    return "allocate" if model.write_allocate else "around"


def new_front(state: Any, machine: Machine, sites: Sites) -> Front:
    """L1, as yet with nowhere to send events. Its lines lie in `state`, where the probes see them."""
    model = machine.L1
    lines = slice(FIRST_SLOT, FIRST_SLOT + model.sets * model.ways)
    state.line_shift = model.line.bit_length() - 1
    state.store_hints = HINTS if model.write == "through" else 0
    state.tags[:FIRST_SLOT] = EMPTY
    return Front(
        state=state,
        cache=_new_cache(model, sites, state.tags[lines], state.status[lines], state.stamps[lines]),
        write=model.write,
        allocation=_allocation(model),
        combining=Fixed(model.combining_buffers),
        sink=None,
    )


def new_resolver(machine: Machine, sites: Sites) -> Resolver:
    return Resolver(new_tlb(machine, sites.cells), aligned(1, np.int64))


def new_direct(resolver: Resolver, timeline: Timeline) -> Direct:
    return Direct(resolver, new_record(EVENT), timeline)


def _new_window(size: int, per_tick: int, events_each: int) -> Window:
    queue = new_record(QUEUE)
    queue.limit = NO_LIMIT
    return Window(queue, np.zeros(2 << (size * events_each).bit_length(), PENDING), size, size * TICK // per_tick)


def _new_outer(machine: Machine, sites: Sites, number: int, inner: Inner) -> Level | Memory:
    if number == len(machine.caches):
        transfer = machine.caches[-1].line * machine.clock * TICK // machine.memory.bandwidth
        bus = Link(aligned(1, np.int64), transfer)
        return Memory(
            number,
            machine.memory.latency * TICK,
            bus,
            new_record(BURST),
            np.zeros(sites.cells, MEMORY_COUNTS),
        )
    model = machine.caches[number]
    lines = model.sets * model.ways
    cache = _new_cache(model, sites, aligned(lines, _line_type(machine, sites)), aligned(lines, np.uint8))
    return Level(
        number=number,
        cache=cache,
        latency=model.latency * TICK,
        port=Link(aligned(1, np.int64), model.transfer * TICK),
        clock=new_record(LEVEL_CLOCK),
        arrivals=aligned(lines, np.int64) if model.inclusion != "victim" or cache.prefetcher.active else None,
        inclusion=model.inclusion,
        write_policy=model.write,
        allocation=_allocation(model),
        pairing="paired" if model.paired else "single",
        inner=inner if model.inclusion == "inclusive" else None,
        outer=_new_outer(machine, sites, number + 1, Inner(cache, None, inner)),
    )


def new_timeline(machine: Machine, sites: Sites, l1: Cache) -> Timeline:
    core, columns = machine.core, len(machine.caches) + 1
    takes_victims = any(cache.inclusion == "victim" for cache in machine.caches[1:2])
    owed = np.zeros(len(l1.status), np.uint8) if takes_victims else None
    return Timeline(
        clock=new_record(CLOCK),
        outer=_new_outer(machine, sites, 1, Inner(l1, owed, None)),
        loads=_new_window(core.window, core.width, 1),
        stores=_new_window(core.store_buffer, core.store_ports, 2),
        misses=np.zeros(RING + 1, MISS),
        prefetches=np.zeros(len(l1.status), MISS),
        owed=owed,
        latencies=np.array([cache.latency for cache in machine.caches] + [machine.memory.latency]) * TICK,
        share=65536 // core.outstanding_misses,
        stalls=np.zeros(sites.cells * columns, np.int64),
        columns=columns,
        first_uses=np.zeros((sites.cells, 2), np.int64),
        wrong_path_room=core.window * (TICK // core.width) - (core.mispredict_penalty - core.refill) * TICK,
        wrong_paths=np.zeros(len(sites.branches), np.int64),
    )
