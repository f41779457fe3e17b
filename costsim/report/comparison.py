"""Runs side by side in the terminal, and each run by line, array or phase."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import Console

from costsim.experiments.results import Failure, Run, describe_settings
from costsim.report.costs import last_misses
from costsim.report.explain import explain
from costsim.report.groups import comparisons
from costsim.report.profile import counter_names, counter_row, full_profile, result_rows, time_rows
from costsim.report.terminal import print_table, print_wrapped, say
from costsim.report.words import HEADLINES, counter_label
from costsim.report.words import format_seconds as format_seconds


def print_task(console: Console, run: Run) -> None:
    """The data, the resolved support and what was found."""
    if run.support is None:
        say(console, f"{run.dataset.name}: {run.dataset.transactions:,} references\n", "bold")
        return
    support, transactions = run.support or 0, run.dataset.transactions
    share = f"{100 * support / transactions:.4g}%" if 0 < support <= transactions else "more than all"
    kind = "frequent" if run.target == "all" else run.target
    say(console, f"{run.dataset.name}: {transactions:,} transactions, support {support:,} ({share})", "bold")
    found = f"{run.result['patterns']:,} {kind} patterns, sum of supports {run.result['sum_support']:,}"
    say(console, found + " (approximate)" * bool(run.result.get("approximate")) + "\n")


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
    yield from time_rows(runs)
    if any(run.result != runs[0].result for run in runs):
        yield from result_rows(runs)
    names = counter_names(runs)
    times = [name for name in names if name.partition(".")[0] == "ticks"]
    for name in dict.fromkeys([*times, *(name for name in HEADLINES if name in names)]):
        yield counter_row(runs, name)


def print_profile(console: Console, runs: Sequence[Run]) -> None:
    """Every counter, with a column for each miner."""
    for comparison in comparisons(runs):
        rows = []
        for section, body in full_profile(list(comparison.runs.values())).items():
            rows += [[section, *[""] * len(comparison.runs)], *([f"  {label}", *cells] for label, *cells in body)]
        say(console, comparison.title, "bold")
        print_table(console, ["", *comparison.runs], rows)


def print_explanations(console: Console, runs: Sequence[Run]) -> None:
    for explanation in explain(runs):
        verdict, _, reasons = str(explanation).partition("\n")
        say(console, verdict, "bold")
        print_wrapped(console, reasons)
        say(console)


def print_failures(console: Console, failures: Iterable[Failure]) -> None:
    for failure in failures:
        say(console, f"Failed: {failure.title} ({failure.task}): {failure.error}")


def print_breakdown(console: Console, run: Run, by: str, top: int) -> None:
    """The `top` costliest lines, arrays or phases (0: all), then the rest in one row."""
    parts: Mapping[str, Mapping[str, int]] = run.arrays if by == "array" else run.phases
    if by == "line":
        parts = {f"{line.file}:{line.line} in {line.kernel}\n{line.text}": line.counters for line in run.lines}
    last = last_misses(run.counters)
    counters = ["ticks", "memory.peak_bytes" if by == "array" else "mispredicts", last]
    if by != "line" and last != "L1.read_misses":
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
    print_table(console, [by, "share", *(counter_label(name).replace(" read ", " read\n") for name in counters)], rows)
