"""One self-contained HTML page, and the fragments that notebooks show."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from costsim.experiments.results import Failure, Results, Run, describe_settings
from costsim.report.costs import MAIN_CAUSES, last_misses, ticks_by_cause
from costsim.report.explain import explain
from costsim.report.groups import comparisons, group_by
from costsim.report.profile import full_profile
from costsim.report.words import counter_label, format_seconds, one_line

if TYPE_CHECKING:
    from costsim.profiling import Profile

# A page of thousands of runs lists them all, and has the details of the first few.
MOST_COMPARISONS, MOST_SOURCES = 12, 36
_NOTEBOOK_ROWS = 30


class Cell(NamedTuple):
    text: str
    value: float | None = None  # what a number sorts by


class Table(NamedTuple):
    headers: list[str]
    rows: list[list[Cell]]


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("costsim.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
    )
    environment.filters["seconds"] = format_seconds
    return environment


def to_html(runs: Sequence[Run], failures: Sequence[Failure] = (), figure: str | None = None) -> str:
    from costsim.report.figures import charts, choose

    available, compared = charts(runs), comparisons(runs)
    drawings = [(chart, chart.render("svg").decode()) for chart in choose(available, figure)]
    explanations = list(islice(explain(runs), MOST_COMPARISONS + 1))
    traced = [run for run in runs if run.lines or run.arrays]
    names = list(dict.fromkeys(run.dataset.name for run in runs))
    context = {
        "title": ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else ""),
        "runs": runs,
        "failures": failures,
        "explanations": explanations[:MOST_COMPARISONS],
        "more_explanations": len(explanations) > MOST_COMPARISONS,
        # Matplotlib has escaped the text.
        "figures": [(chart, Markup(svg[svg.index("<svg") :])) for chart, svg in drawings],
        "figure_count": len(available),
        "overview": _overview(runs),
        "profiles": [(each, full_profile(list(each.runs.values()))) for each in compared[:MOST_COMPARISONS]],
        "profile_count": len(compared),
        "sources": [_details(run) for run in _each_miner_first(traced)],
        "source_count": len(traced),
    }
    return _templates().get_template("page.html").render(context)


def results_html(results: Results) -> str:
    runs = results.runs
    notes = [f"Failed: {each.title} ({each.task}): {each.error}" for each in results.failures]
    if len(runs) > _NOTEBOOK_ROWS:
        notes.append(f"The first {_NOTEBOOK_ROWS} of {len(runs):,} runs; to_frame() has them all.")
    return _fragment([_overview(runs[:_NOTEBOOK_ROWS])], list(islice(explain(runs), 3)), notes)


def run_html(run: Run) -> str:
    return _fragment([_overview([run]), *_hottest_lines(run)])


def profile_html(profile: "Profile") -> str:
    totals = [_time(profile.seconds), *_totals(profile.counters)]
    return _fragment([Table(["time", *_TOTALS], [totals]), *_hottest_lines(profile)])


def _fragment(tables: list[Table], explanations: Sequence[Any] = (), notes: Sequence[str] = ()) -> str:
    return _templates().get_template("notebook.html").render(tables=tables, explanations=explanations, notes=notes)


def _time(seconds: float) -> Cell:
    return Cell(format_seconds(seconds), seconds)


def _count(count: int) -> Cell:
    return Cell(f"{count:,}", count)


def _share(part: int, whole: int) -> Cell:
    return Cell(f"{part / (whole or 1):.1%}", part / (whole or 1))


_TOTALS = [*MAIN_CAUSES, "uops", "mispredicts", "last-level misses", "peak bytes"]


def _totals(counters: Mapping[str, int]) -> list[Cell]:
    causes = ticks_by_cause(counters)
    counts = ("uops", "mispredicts", last_misses(counters), "memory.peak_bytes")
    return [
        *(_share(causes[cause], causes.total()) for cause in MAIN_CAUSES),
        *(_count(counters.get(name, 0)) for name in counts),
    ]


def _overview(runs: Sequence[Run]) -> Table:
    columns = {"miner": [Cell(run.miner) for run in runs], "machine": [Cell(run.machine) for run in runs]}
    if len({run.task for run in runs}) > 1:
        columns["task"] = [Cell(run.task) for run in runs]
    for path in dict.fromkeys(path for run in runs for path in run.overrides if path != "support"):
        columns[f"{path} "] = [_setting(path, run.overrides) for run in runs]
    columns["time"] = [_time(run.seconds) for run in runs]
    if any(run.native for run in runs):
        columns["measured"] = [_time(run.native.seconds) if run.native else Cell("-", -1) for run in runs]
    rows = [[*cells, *_totals(run.counters)] for run, *cells in zip(runs, *columns.values(), strict=True)]
    return Table([*columns, *_TOTALS], rows)


def _setting(path: str, overrides: Mapping[str, Any]) -> Cell:
    if path not in overrides:
        return Cell("-")
    value = overrides[path]
    return Cell(describe_settings({path: value})[len(path) + 1 :], value if type(value) in (int, float) else None)


def _each_miner_first(runs: Sequence[Run]) -> list[Run]:
    miners = group_by(runs, lambda run: run.miner)
    return [run for each in miners.values() for run in each[: max(1, MOST_SOURCES // len(miners))]]


def _columns(counters: Mapping[str, int], *extra: str) -> list[str]:
    return list(dict.fromkeys(["ticks", "L1.read_misses", last_misses(counters), *extra]))


def _breakdown(name: str, parts: Mapping[str, Mapping[str, int]], totals: Mapping[str, int], extra: str) -> Table:
    columns = _columns(totals, extra)
    rows = [
        [
            Cell(part),
            _share(counts.get("ticks", 0), totals.get("ticks", 0)),
            *(_count(counts.get(c, 0)) for c in columns),
        ]
        for part, counts in sorted(parts.items(), key=lambda item: -item[1].get("ticks", 0))
    ]
    return Table([name, "share", *map(counter_label, columns)], rows)


def _hottest_lines(run: "Run | Profile") -> list[Table]:
    parts = {f"{line.file}:{line.line}  {line.text}": line.counters for line in run.lines}
    headers, rows = _breakdown("costliest lines", parts, run.counters, "mispredicts")
    return [Table(headers, rows[:8])] if rows else []


def _details(run: Run) -> dict[str, Any]:
    parts = (("array", run.arrays, "memory.peak_bytes"), ("phase", run.phases, "mispredicts"))
    columns = _columns(run.counters, "mispredicts")
    return {
        "run": run,
        "tables": [_breakdown(name, each, run.counters, extra) for name, each, extra in parts if each],
        "headers": [counter_label(column) for column in columns],
        "kernels": sorted(_kernels(run, columns), key=lambda kernel: -kernel["share"]),
    }


def _kernels(run: Run, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Each kernel's source, with the costs of its lines."""
    total = run.counters.get("ticks") or 1
    for (name, file), lines in group_by(run.lines, lambda line: (line.kernel, line.file)).items():
        first, source = run.sources.get(name, (1, []))
        texts = dict(enumerate(source, first))
        if any(texts.get(line.line, "").strip() != line.text.strip() for line in lines):  # a namesake's source
            texts = {line.line: line.text for line in lines}
        costs = {line.line: line.counters for line in lines}
        rows = [
            (
                number,
                text.expandtabs(4),
                (counts := costs.get(number, {})).get("ticks", 0) / total,
                [f"{counts[column]:,}" if counts.get(column) else "" for column in columns],
            )
            for number, text in sorted(texts.items())
        ]
        yield {"name": name, "file": file, "share": sum(row[2] for row in rows), "rows": rows}
