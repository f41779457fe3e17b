"""Runs side by side in the terminal, and each run by line, array or phase."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import Console

from costsim.experiments.results import Run, describe_settings
from costsim.machine.schema import LEVELS
from costsim.report.terminal import print_table, say

_ROWS = {
    "ticks": "ticks",
    "ticks.work": "  working",
    "ticks.branch": "  after mispredicts",
    **{f"ticks.{level}": f"  waiting for {level}" for level in LEVELS},
    "ticks.memory": "  waiting for memory",
    "ticks.store_buffer": "  store buffer full",
    "uops": "uops",
    "bogus_uops": "bogus uops",
    "loads": "loads",
    "stores": "stores",
    "branches": "branches",
    "mispredicts": "mispredicts",
    **{f"{level}.{kind}_misses": f"{level} {kind} misses" for level in LEVELS for kind in ("read", "write")},
    "L1I.read_misses": "L1I misses",
    **{f"{level}.fetch_misses": f"{level} fetch misses" for level in LEVELS},
    "TLB.misses": "TLB misses",
    "memory.demand_reads": "bus reads, demand",
    "memory.prefetch_reads": "bus reads, prefetch",
    "memory.writes": "bus writes",
    "memory.peak_bytes": "peak bytes",
}


def format_seconds(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:,.3f} {unit}"


def print_task(console: Console, run: Run) -> None:
    """The data, the resolved support and what was found."""
    if run.support is None:
        say(console, f"{run.dataset.name}: {run.dataset.transactions:,} references\n", "bold")
        return
    support, transactions = run.support or 0, run.dataset.transactions
    share = f"{100 * support / transactions:.4g}%" if 0 < support <= transactions else "more than all"
    kind = "frequent" if run.target == "all" else run.target
    say(console, f"{run.dataset.name}: {transactions:,} transactions, support {support:,} ({share})", "bold")
    say(
        console,
        f"{run.result['patterns']:,} {kind} itemsets, sum of supports {run.result['sum_support']:,}\n",
    )


def print_comparison(console: Console, runs: Iterable[Run]) -> None:
    """For each task and machine, a table with a column for each miner."""
    tasks: dict[str, dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        tasks[run.dataset.sha256 + run.task][run.machine].append(run)
    for machines in tasks.values():
        print_task(console, next(iter(machines.values()))[0])
        for machine, group in machines.items():
            if settings := {path: value for run in group for path, value in run.overrides.items()}:
                say(console, f"{machine} with {describe_settings(settings)}")
            print_table(console, [machine, *(run.miner for run in group)], list(_rows(group)))


def _rows(runs: Sequence[Run]) -> Iterator[list[str]]:
    yield ["time", *(format_seconds(run.seconds) for run in runs)]
    if len(runs) > 1 and (best := min(run.seconds for run in runs)):
        yield ["against the fastest", *(f"{run.seconds / best:,.2f}×" for run in runs)]
    for counter, label in _ROWS.items():
        if any(counter in run.counters for run in runs):
            yield [label, *(f"{run.counters.get(counter, 0):,}" for run in runs)]


def print_breakdown(console: Console, run: Run, by: str, top: int) -> None:
    """The `top` costliest lines, arrays or phases (0: all), then the rest in one row."""
    parts: Mapping[str, Mapping[str, int]] = run.arrays if by == "array" else run.phases
    if by == "line":
        parts = {f"{line.file}:{line.line} in {line.kernel}\n{line.text}": line.counters for line in run.lines}
    last = max(level for level in LEVELS if f"{level}.read_misses" in run.counters)
    counters = ["ticks", "memory.peak_bytes" if by == "array" else "mispredicts", f"{last}.read_misses"]
    if by != "line" and last != "L1":
        counters.insert(2, "L1.read_misses")
    ranked = sorted(parts.items(), key=lambda part: [-part[1].get(counter, 0) for counter in counters])
    if 0 < top < len(ranked):
        rest: Counter[str] = Counter()
        for _, part in ranked[top:]:
            rest.update(part)
        ranked[top:] = [(f"{len(ranked) - top:,} more", rest)]
    total = run.counters["ticks"] or 1
    rows = [
        [name, f"{part.get('ticks', 0) / total:.1%}", *(f"{part.get(counter, 0):,}" for counter in counters)]
        for name, part in [*ranked, ("total", run.counters)]
    ]
    say(console, f"{run.title}, by {by}", "bold")
    print_table(console, [by, "share", *(_ROWS[name].replace(" read ", " read\n") for name in counters)], rows)
