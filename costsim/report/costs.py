"""Quantities derived from a run's counters."""

from collections import Counter
from collections.abc import Mapping
from math import comb

from costsim.experiments.results import Run
from costsim.machine.schema import LEVELS

MAIN_CAUSES = ("work", "branches", "memory")
_CAUSES = {
    "ticks.work": "work",
    "ticks.branch": "branches",
    **dict.fromkeys((f"ticks.{part}" for part in (*LEVELS, "memory", "store_buffer")), "memory"),
}


def ticks_by_cause(counters: Mapping[str, int]) -> Counter[str]:
    """Work, branches and memory; any other part of `ticks` is a cause of its own."""
    causes: Counter[str] = Counter()
    for name, count in counters.items():
        if name.startswith("ticks."):
            causes[_CAUSES.get(name) or name[6:].replace("_", " ")] += count
    if (rest := counters.get("ticks", 0) - causes.total()) > 0:
        causes["other"] += rest
    return causes


def seconds_by_cause(run: Run) -> dict[str, float]:
    return {cause: ticks * tick_seconds(run) for cause, ticks in ticks_by_cause(run.counters).items()}


def tick_seconds(run: Run) -> float:
    return run.seconds / (run.counters.get("ticks") or 1)


def last_misses(counters: Mapping[str, int]) -> str:
    """The counter of read misses in the outermost cache."""
    return max((name for level in LEVELS if (name := f"{level}.read_misses") in counters), default="L1.read_misses")


def issue_histogram(run: Run) -> list[int]:
    """Ticks by the uops issued in them, from 0 to the core's width; empty if the run does not tell.

    The model has no loop over ticks, so this is an estimate that keeps the totals of ticks and uops. A stall issues
    nothing, a wrong path issues at full width, and in a working tick every slot is equally likely to be filled.
    """
    model = run.model or {}
    cpu = model.get("host", model)
    core = cpu.get("core") if isinstance(cpu, dict) else None
    width = core.get("width") if isinstance(core, dict) else None
    ticks, work, uops = (run.counters.get(name, 0) for name in ("ticks", "ticks.work", "uops"))
    if not isinstance(width, int) or not 0 < width <= 64 or not 0 < work <= ticks or uops > width * (work + 1):
        return []
    filled = min(uops / (width * work), 1)
    busy = [int(work * comb(width, n) * filled**n * (1 - filled) ** (width - n)) for n in range(1, width + 1)]
    busy[-1] += min(run.counters.get("bogus_uops", 0) // width, ticks - work)
    return [ticks - sum(busy), *busy]
