"""The full execution profile: every counter of some runs, as a table to read or as flat records."""

from collections.abc import Iterator, Sequence
from typing import Any

from costsim.experiments.results import Run
from costsim.machine.describe import format_parameter
from costsim.report.costs import issue_histogram
from costsim.report.groups import group_by
from costsim.report.words import counter_label, format_seconds

Rows = list[list[str]]
_SECTIONS = {
    "Time": ("ticks",),
    "Execution": ("instructions", "uops", "bogus_uops", "loads", "stores"),
    "Branches": ("branches", "mispredicts"),
    "Bus and memory": ("memory", "bus"),
    "Caches": ("L1", "L1I", "L2", "L3", "L4", "TLB", "TLB2"),
    "Automata": ("ap",),
}
_SECTION_OF = {prefix: section for section, prefixes in _SECTIONS.items() for prefix in prefixes}


def counter_names(runs: Sequence[Run]) -> list[str]:
    return list(dict.fromkeys(name for run in runs for name in run.counters))


def time_rows(runs: Sequence[Run]) -> Iterator[list[str]]:
    yield ["time", *(format_seconds(run.seconds) for run in runs)]
    if len(runs) > 1 and (best := min(run.seconds for run in runs)):
        yield ["against the fastest", *(f"{run.seconds / best:,.2f}×" for run in runs)]
    if any(run.native for run in runs):
        yield ["measured time", *(format_seconds(run.native.seconds) if run.native else "-" for run in runs)]


def counter_row(runs: Sequence[Run], name: str) -> list[str]:
    return [counter_label(name), *(f"{run.counters[name]:,}" if name in run.counters else "-" for run in runs)]


def result_rows(runs: Sequence[Run]) -> Rows:
    return [
        [name.replace("_", " "), *(f"{run.result[name]:,}" if name in run.result else "-" for run in runs)]
        for name in dict.fromkeys(name for run in runs for name in run.result)
    ]


def full_profile(runs: Sequence[Run]) -> dict[str, Rows]:
    """Rows by section. A row is a label, and a cell for each run."""
    names = group_by(counter_names(runs), lambda name: _SECTION_OF.get(name.partition(".")[0], "Other"))
    sections = {title: [counter_row(runs, name) for name in names.get(title, ())] for title in (*_SECTIONS, "Other")}
    sections["Time"][:0] = time_rows(runs)
    sections["Found"] = result_rows(runs)
    sections["Ticks by uops issued (derived)"] = _histogram_rows(runs)
    return {title: rows for title, rows in sections.items() if rows}


def _histogram_rows(runs: Sequence[Run]) -> Rows:
    histograms = [issue_histogram(run) for run in runs]
    issued = range(max(map(len, histograms)))
    counts = [[f"ticks with {n}", *(f"{h[n]:,}" if n < len(h) else "-" for h in histograms)] for n in issued]
    shares = [[f"share with {n}", *(f"{h[n] / sum(h):.1%}" if n < len(h) else "-" for h in histograms)] for n in issued]
    return counts + shares


def records(runs: Sequence[Run]) -> tuple[list[str], list[dict[str, Any]]]:
    """The names of the columns, and a record for each run. A record lacks what its run does not have."""
    parts = [_record(run) for run in runs]
    columns = dict.fromkeys(name for group in zip(*parts, strict=True) for part in group for name in part)
    return list(columns), [{name: value for part in each for name, value in part.items()} for each in parts]


def setup_record(run: Run) -> dict[str, Any]:
    setup = {"miner": run.miner, "machine": run.machine, "dataset": run.dataset.name}
    setup |= run.model_dump(include={"support", "target"}, exclude_none=True)
    taken = {*setup, *run.result, *run.counters, "seconds"}
    settings = {
        f"set.{path}" if path in taken else path: format_parameter(path, value) if isinstance(value, dict) else value
        for path, value in (run.point | run.overrides).items()
        if path != "support"
    }
    return setup | settings


def _record(run: Run) -> list[dict[str, Any]]:
    native = {"seconds": run.native.seconds, **(run.native.counters or {})} if run.native else {}
    return [
        setup_record(run),
        run.result,
        {"seconds": run.seconds},
        run.counters,
        {f"issued.{n}": ticks for n, ticks in enumerate(issue_histogram(run))},
        {f"native.{name}": value for name, value in native.items()},
    ]
