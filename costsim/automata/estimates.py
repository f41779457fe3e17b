"""Estimates for what is not simulated: more transactions, and more cores."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence

from costsim.experiments.results import Run
from costsim.mining.patterns import Pattern

SERIAL_PHASES = ("prepare", "build")


def phase_seconds(run: Run, scale: float = 1) -> dict[str, float]:
    """A run's time by phase, and the board's by part, for `scale` times as many transactions of the same kind.

    What passes over the data grows in proportion. On a board, the host's phase `mine` never does.
    """
    tick = run.seconds / run.counters["ticks"]
    ticks = {phase: counters.get("ticks", 0) for phase, counters in run.phases.items() if phase != "board"}
    board = run.phases.get("board", {})
    ticks |= {name.removeprefix("ticks."): count for name, count in board.items() if name.startswith("ticks.")}
    growing = (*SERIAL_PHASES, "streaming" if board else "mine")
    return {part: count * tick * (scale if part in growing else 1) for part, count in ticks.items()}


def eclat_tasks(patterns: Iterable[Pattern]) -> list[int]:
    """The joins that Eclat makes under each item, with the items in ascending order of support."""
    patterns = list(patterns)
    ranked = sorted((support, items[0]) for items, support in patterns if len(items) == 1)
    ranks = {item: rank for rank, (_, item) in enumerate(ranked)}
    families = Counter(tuple(sorted(ranks[item] for item in items)[:-1]) for items, _ in patterns)
    joins = list(reversed(range(len(ranks))))
    for prefix, members in families.items():
        if prefix:
            joins[prefix[0]] += members * (members - 1) // 2
    return joins


def busiest_share(tasks: Sequence[int], cores: int) -> float:
    """The share of the work that falls to the busiest core, if each task in turn goes to the first that is free."""
    loads = [0] * cores
    for task in tasks:
        heapq.heapreplace(loads, loads[0] + task)
    return max(loads) / sum(tasks) if any(tasks) else 1


def multicore_seconds(alone: Run, sharing: Run, share: float, scale: float = 1) -> dict[str, float]:
    """Time by phase on several cores. `sharing` ran on one core's part of the cache and the bandwidth."""
    parallel = {
        phase: seconds * share for phase, seconds in phase_seconds(sharing, scale).items() if phase not in SERIAL_PHASES
    }
    return phase_seconds(alone, scale) | parallel
