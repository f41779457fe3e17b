"""Hardware counters, in user mode, through Linux's perf_event."""

from collections.abc import Sequence
from functools import cache
from typing import Any

# Named as perf names them. A group is counted together, and is small enough to fit any CPU's counters.
GROUPS = (
    ("cycles", "instructions", "branches", "branch-misses"),
    ("cache-misses", "L1-dcache-load-misses", "LLC-load-misses"),
)
_NEVER_ZERO = ("cycles", "instructions", "branches")  # some hypervisors answer 0 for what they do not count


def _events() -> dict[str, Any]:
    from py_perf_event import Cache, CacheId, CacheOp, CacheResult, Hardware

    return {
        "cycles": Hardware.CPU_CYCLES,
        "instructions": Hardware.INSTRUCTIONS,
        "branches": Hardware.BRANCH_INSTRUCTIONS,
        "branch-misses": Hardware.BRANCH_MISSES,
        "cache-misses": Hardware.CACHE_MISSES,
        "L1-dcache-load-misses": Cache(CacheId.L1D, CacheOp.READ, CacheResult.MISS),
        "LLC-load-misses": Cache(CacheId.LL, CacheOp.READ, CacheResult.MISS),
    }


class Counters:
    """A meter for one group of events, on the thread that makes it."""

    def __init__(self, names: Sequence[str]) -> None:
        from py_perf_event import Measure

        self._names = names
        self._group = Measure([_events()[name] for name in names])
        self._group.enable()
        self._sums = [0] * (len(names) + 1)

    def _add(self, sign: int) -> None:
        read = self._group.read()
        values = [*read.measurements, read.time_enabled_ns - read.time_running_ns]
        self._sums = [total + sign * value for total, value in zip(self._sums, values, strict=True)]

    def start(self) -> None:
        self._add(-1)

    def stop(self) -> None:
        self._add(1)

    def counts(self) -> dict[str, int]:
        """Nothing, rather than a guess, if the group was off the CPU's counters for part of the time."""
        *counts, unscheduled = self._sums
        pairs = zip(self._names, counts, strict=True)
        return {name: count for name, count in pairs if not unscheduled and (count or name not in _NEVER_ZERO)}


@cache
def available() -> tuple[list[list[str]], str | None]:
    """The groups, cut to the events that this host has; and if it has none, why."""
    working, reason = set(), None
    for name in (name for group in GROUPS for name in group):
        try:
            Counters([name])
            working.add(name)
        except ImportError:
            return [], "they need Linux and the `counters` extra (the py-perf-event package)"
        except PermissionError:
            reason = "the system forbids them; `sysctl kernel.perf_event_paranoid=2` allows them"
        except OSError:
            reason = reason or "this CPU or virtual machine offers none"
    groups = [[name for name in group if name in working] for group in GROUPS]
    return [group for group in groups if group], None if working else reason


def counterpart(event: str, simulated: dict[str, int], cpu: str) -> tuple[str, int] | None:
    """The simulated count that is nearest in meaning to an event on a kind of CPU, and its formula."""
    last = max(name.partition(".")[0] for name in simulated if name.endswith(".write_misses"))
    # AMD's cache-misses are those of L2, and Intel's those of the last level. Both count stores.
    outer = "L2" if "AMD" in cpu and last > "L2" else last
    names = {
        "cycles": ["ticks"],
        "instructions": ["uops"],
        "branches": ["branches"],
        "branch-misses": ["mispredicts"],
        "L1-dcache-loads": ["loads"],
        "L1-dcache-load-misses": ["L1.read_misses", "L1.write_misses", "L1.prefetches"],  # it counts all fills
        "LLC-load-misses": [f"{last}.read_misses"],
        "cache-misses": [f"{outer}.read_misses", f"{outer}.write_misses"],
    }.get(event)
    return (" + ".join(names), sum(simulated[name] for name in names)) if names else None
