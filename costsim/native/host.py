"""What Linux tells of this computer's CPU."""

import os
import platform
from functools import cache
from pathlib import Path

from costsim.machine.units import parse_size


def _cpu() -> int:
    """The one that is measured. On hybrid chips the performance cores come first."""
    return min(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0


def pin_thread() -> None:
    """Keep the calling thread on one core, so that its caches and its kind of counters stay the same."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {_cpu()})


@cache
def caches() -> dict[str, dict[str, int]]:
    """The size, ways and line of each level of data cache. Empty where the system does not tell."""
    found = {}
    for folder in sorted(Path(f"/sys/devices/system/cpu/cpu{_cpu()}/cache").glob("index*")):
        try:
            kind, level, size, ways, line = (
                (folder / name).read_text().strip()
                for name in ("type", "level", "size", "ways_of_associativity", "coherency_line_size")
            )
        except OSError:
            continue
        if kind != "Instruction" and int(ways):
            found[f"L{level}"] = {"size": parse_size(size), "ways": int(ways), "line": int(line)}
    return found


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())
