"""The figures that some runs allow, by name, and saving them."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from costsim.errors import InputError
from costsim.experiments.curves import curves
from costsim.experiments.results import Run, describe_settings
from costsim.report import bars, plots
from costsim.report.costs import issue_histogram
from costsim.report.drawing import house_style
from costsim.report.groups import Comparison, across_machines, group_by, joined, other_settings, tasks

MOST_FIGURES = 10  # on a page or in a PDF, unless more are asked for
_MOST_ROWS = 12
# kind: how it is drawn, what it shows, and what it needs
KINDS: dict[str, tuple[Callable[[str, Any], Figure], str, str]] = {
    "sweep": (plots.sweep, "Time along one parameter. A ring marks where two miners change places.", "a sweep"),
    "heatmap": (plots.heat_map, "Time over two parameters.", "a sweep with two --vary"),
    "support": (plots.supports, "Time and peak memory as the support falls.", "runs at several supports"),
    "friendliness": (
        bars.friendliness,
        "Wide bars: ticks by the uops issued in them, derived from the totals. "
        "Under each: useful and bogus uops, then the time for which the bus is busy.",
        "runs on a model of a CPU",
    ),
    "causes": (bars.causes, "Time by cause.", "a run"),
    "machines": (
        plots.machines,
        "Each miner on each machine; darker is further behind.",
        "several miners on several machines",
    ),
    "writers": (bars.writers, "The cost of writing the patterns.", "one miner with several writers"),
    "measured": (plots.measured, "Simulated against measured time.", "results of `costsim measure`"),
}


@dataclass(frozen=True)
class Chart:
    """A figure that is not drawn yet: the `number`th of its kind."""

    kind: str
    number: int
    title: str
    data: Any

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.number}"

    @property
    def caption(self) -> str:
        return KINDS[self.kind][1]

    def draw(self) -> Figure:
        with house_style():
            figure = KINDS[self.kind][0](self.title, self.data)
            figure.draw_without_rendering()  # ticks are made on first use, and must be made in this style
            return figure

    def render(self, format: str) -> bytes:
        """The figure as `svg` or `png`: the same bytes every time."""
        stream = io.BytesIO()
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"] if format == "svg" else [])
        with house_style(self.name):
            KINDS[self.kind][0](self.title, self.data).savefig(stream, format=format, metadata=blank)
        return stream.getvalue()


def to_pdf(chosen: Sequence[Chart]) -> bytes:
    stream = io.BytesIO()
    with house_style(), PdfPages(stream, metadata={"CreationDate": None}) as pages:
        for chart in chosen:
            pages.savefig(KINDS[chart.kind][0](chart.title, chart.data))
    return stream.getvalue()


def charts(runs: Sequence[Run]) -> list[Chart]:
    """Every figure of the runs. The first is the main one."""
    found = group_by(_subjects(runs), lambda subject: subject[0])
    kinds = sorted(KINDS, key=lambda kind: kind != "measured")
    return [
        Chart(kind, number, title, data)
        for kind in kinds
        for number, (_, title, data) in enumerate(found.get(kind, ()), 1)
    ]


def choose(available: Sequence[Chart], name: str | None) -> list[Chart]:
    """The figure or the kind called `name`, or `all`. By default, the first few of each kind."""
    if name is None:
        first = {chart.name for chart in sorted(available, key=lambda chart: chart.number)[:MOST_FIGURES]}
        return [chart for chart in available if chart.name in first]
    if chosen := [chart for chart in available if name in ("all", chart.kind, chart.name)]:
        return chosen
    kinds = group_by(available, lambda chart: chart.kind)
    offer = ", ".join(kind if len(each) == 1 else f"{kind}-1 to {each[-1].name}" for kind, each in kinds.items())
    problem = f"the figure {name} needs {KINDS[name][2]}" if name in KINDS else f"there is no figure {name!r}"
    raise InputError(f"{problem}; these results have {offer}")


def _subjects(runs: Sequence[Run]) -> Iterator[tuple[str, str, Any]]:
    for family in curves(runs):
        if family.path != "support" and any(len(curve) > 1 for curve in family.runs.values()):
            yield "sweep", family.context, family
    for (title, *_), grid in group_by((run for run in runs if len(run.point) > 1), _grid).items():
        yield "heatmap", title, grid
    for title, group in group_by((run for run in runs if run.support), _all_but_support).items():
        if len({run.support for run in group}) > 1:
            yield "support", title, group
    for machines in tasks(runs):
        duel = across_machines(machines)
        for comparison in [duel] if duel else machines:
            yield from _bars("causes", comparison, lambda run: True)
        for comparison in machines:
            yield from _bars("friendliness", comparison, issue_histogram)
        if len(machines) > 1 and not duel:
            yield "machines", machines[0].task, machines
    for (title, _), group in group_by((run for run in runs if "writer" in run.options), _all_but_writer).items():
        if len(writers := {str(run.options["writer"]): run for run in group}) > 1:
            yield "writers", title, writers
    for title, group in group_by((run for run in runs if run.native), _host).items():
        yield "measured", title, group


def _bars(kind: str, comparison: Comparison, suits: Callable[[Run], object]) -> Iterator[tuple[str, str, Any]]:
    rows = [(name, comparison.runs[name]) for name in comparison.ranking if suits(comparison.runs[name])]
    for start in range(0, len(rows), _MOST_ROWS):
        yield kind, comparison.title, dict(rows[start : start + _MOST_ROWS])


def _grid(run: Run) -> tuple[str, ...]:
    paths = list(run.point)[:2]
    task = run.dataset.name if "support" in paths else run.task
    return joined(run.miner, task, run.machine, other_settings(run, "support", *paths)), *paths


def _all_but_support(run: Run) -> str:
    return joined(run.dataset.name, run.machine, other_settings(run, "support"))


def _all_but_writer(run: Run) -> tuple[str, str]:
    miner = run.miner.rpartition(":")[0] if "=" in run.miner.rpartition(":")[2] else run.miner
    options = {name: value for name, value in run.options.items() if name != "writer"}
    return joined(miner, run.task, run.machine, other_settings(run, "support", "writer")), describe_settings(options)


def _host(run: Run) -> str:
    assert run.native
    return joined(
        f"{run.machine} against {run.native.host or 'the host'}", run.native.build and f"{run.native.build} build"
    )
