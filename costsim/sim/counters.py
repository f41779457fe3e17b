"""Reading the counters of a finished simulation. Each is an array over cells, or over branches."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from costsim.sim.front import Front
from costsim.sim.outer import Level
from costsim.sim.state import LOAD, PREFETCH, PREFETCHED, STORE
from costsim.sim.timeline import STORE_BUFFER, Timeline

Columns = dict[str, Any]


def levels_of(timeline: Timeline) -> Iterator[Any]:
    """From L2 outward, ending with memory."""
    level = timeline.outer
    while isinstance(level, Level):
        yield level
        level = level.outer
    yield level


def cell_counters(front: Front, tlb: Any, timeline: Timeline, cells: Any) -> tuple[Columns, Columns]:
    """Counts, and times in fractions of a tick, for some cells. What is left at the end goes to the first."""
    *levels, memory = levels_of(timeline)
    first = np.arange(len(cells)) == 0
    counts: Columns = {}
    for number, cache in enumerate([front.cache, *(level.cache for level in levels)], 1):
        rows = cache.counts[cells]
        asked = rows["hits"] + rows["misses"]
        timely, late = timeline.first_uses[cells].T if number == 1 else (rows["timely"], rows["late"])
        named = {
            "reads": asked[:, LOAD],
            "writes": asked[:, STORE],
            "read_misses": rows["misses"][:, LOAD],
            "write_misses": rows["misses"][:, STORE],
            "prefetch_requests": asked[:, PREFETCH],
            "prefetch_misses": rows["misses"][:, PREFETCH],
            "writebacks": rows["writebacks"],
            "prefetches": rows["prefetches"],
            "prefetches_timely": timely,
            "prefetches_late": late,
            "prefetches_unused": rows["unused"],
            "prefetches_resident": first * np.count_nonzero(cache.status & PREFETCHED),
        }
        if number == 1:  # the probes count its accesses, and no level lies inside it
            named = {name: column for name, column in named.items() if name not in _OUTER_ONLY}
        counts |= {f"L{number}.{name}": column for name, column in named.items()}
    name = "TLB"
    while tlb:
        counts[f"{name}.misses"] = tlb.misses[cells]
        tlb, name = tlb.outer, "TLB2"
    rows = memory.counts[cells]
    counts |= {f"memory.{name}": rows[name] for name in ("demand_reads", "prefetch_reads", "writes")}

    stalls = timeline.stalls.reshape(-1, timeline.columns)[cells]
    times = {f"ticks.L{level.number + 1}": stalls[:, level.number] for level in levels}
    times["ticks.memory"] = stalls[:, memory.number]
    times["ticks.store_buffer"] = stalls[:, STORE_BUFFER]
    times |= {f"bus.{kind}_ticks": rows[f"{kind}_time"] for kind in ("demand", "prefetch")}
    return counts, times


_OUTER_ONLY = ("reads", "writes", "prefetch_requests", "prefetch_misses")
