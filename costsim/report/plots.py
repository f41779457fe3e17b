"""Figures of curves, grids and points."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from costsim.experiments.curves import Curves
from costsim.experiments.results import Run
from costsim.machine.describe import format_parameter
from costsim.report.drawing import height_of, label_ticks, line_style, new_figure, scale_values, wrap
from costsim.report.groups import Comparison, group_by
from costsim.report.words import short_count, short_seconds, three_digits

_CROSSOVER: dict[str, Any] = {"marker": "o", "markersize": 8, "color": "black", "fillstyle": "none", "linestyle": ""}
Series = Mapping[str, Sequence[tuple[float, float]]]


def supports(title: str, runs: Sequence[Run]) -> Figure:
    """Time and peak memory against support."""
    miners = group_by(sorted(runs, key=lambda run: run.support or 0), lambda run: run.miner)
    figure = new_figure(title, 3.5, _key(miners))
    panels: list[tuple[str, Callable[[Run], float], Callable[[float], str]]] = [
        ("simulated time", lambda run: run.seconds, short_seconds),
        ("peak memory", lambda run: run.counters.get("memory.peak_bytes", 0), lambda size: f"{short_count(size)}B"),
    ]
    values = _in_order(run.support for run in runs)
    for axes, (label, measure, show) in zip(figure.subplots(2, sharex=True), panels, strict=True):
        series = {name: [(run.support or 0, measure(run)) for run in each] for name, each in miners.items()}
        _draw_curves(axes, series, label, show)
    _label_bottom(axes, "support", values, [f"{value:,}" for value in values])
    axes.invert_xaxis()  # the task grows to the right
    return figure


def sweep(title: str, family: Curves) -> Figure:
    """Time along one parameter, with a ring where two miners change places."""
    path, crossovers = family.path, family.crossovers
    values = _in_order(run.point[path] for runs in family.runs.values() for run in runs)
    places = values if _numeric(values) else list(range(len(values)))
    place = dict(zip(map(repr, values), places, strict=True))
    series = {name: [(place[repr(r.point[path])], r.seconds) for r in runs] for name, runs in family.runs.items()}
    figure = new_figure(title, 2.3, _key(series) + [(Line2D([], [], **_CROSSOVER), "crossover")] * bool(crossovers))
    axes = figure.subplots()
    _draw_curves(axes, series, "simulated time", short_seconds)
    _label_bottom(axes, path, places, [format_parameter(path, value) for value in values])
    rings = []
    for each in crossovers:
        ends = place[repr(each.before)], place[repr(each.after)]
        rings.append(
            _meeting(axes, *([(x, dict(series[name])[x]) for x in ends] for name in (each.winner, each.loser)))
        )
    if rings:
        axes.plot(*zip(*rings, strict=True), **_CROSSOVER)
    return figure


def _meeting(axes: Axes, *segments: Sequence[tuple[float, float]]) -> Any:
    """Where two segments over the same interval cross, as they are drawn."""
    one, other = (axes.transScale.transform(np.array(segment, float)) for segment in segments)
    before, after = one[:, 1] - other[:, 1]
    return axes.transScale.inverted().transform(one[0] + (one[1] - one[0]) * before / (before - after))


def _key(names: Iterable[str], **style: Any) -> list[tuple[Any, str]]:
    return [(Line2D([], [], **line_style(index, **style)), name) for index, name in enumerate(names)]


def _draw_curves(axes: Axes, series: Series, label: str, show: Callable[[float], str]) -> None:
    for index, points in enumerate(series.values()):
        axes.plot(*zip(*points, strict=True), **line_style(index), markevery=1 + len(points) // 25)
    scale_values(axes, axes.yaxis, (y for points in series.values() for _, y in points), show)
    axes.set_ylabel(label)
    axes.grid(axis="y")


def _label_bottom(axes: Axes, name: str, places: Sequence[float], labels: Sequence[str]) -> None:
    steps = np.diff(places)
    logarithmic = places[0] > 0 and len(places) > 2 and steps[-1] > 1.5 * steps[0]
    if logarithmic:
        axes.set_xscale("log")
    drawn = [math.log(place) if logarithmic else place for place in places]
    kept = [0]
    for index, at in enumerate(drawn):
        if at - drawn[kept[-1]] > (drawn[-1] - drawn[0]) / 11:
            kept.append(index)
    label_ticks(axes.xaxis, [places[index] for index in kept], [labels[index] for index in kept], len(kept))
    axes.set_xlabel(wrap(name, 40))


def _numeric(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _in_order(values: Iterable[Any]) -> list[Any]:
    distinct = list({repr(value): value for value in values}.values())
    return sorted(distinct) if _numeric(distinct) else distinct


def heat_map(title: str, runs: Sequence[Run]) -> Figure:
    """One miner's time over the first two parameters of a grid."""
    paths = list(runs[0].point)[:2]
    columns, rows = ([format_parameter(path, v) for v in _in_order(run.point[path] for run in runs)] for path in paths)
    times = np.full((len(rows), len(columns)), np.nan)
    for run in runs:
        column, row = (format_parameter(path, run.point[path]) for path in paths)
        times[rows.index(row), columns.index(column)] = run.seconds
    figure = new_figure(title, 1.3 + min(len(rows), 10) * max(0.22, *(height_of(wrap(row, 18)) for row in rows)))
    axes = figure.subplots()
    mesh = axes.pcolormesh(range(len(columns)), range(len(rows)), times, cmap="Blues", shading="nearest")
    show = FuncFormatter(lambda seconds, _: short_seconds(seconds))
    bar = figure.colorbar(mesh, location="top", format=show, label="simulated time", aspect=30)
    bar.ax.locator_params(nbins=3)
    bar.solids.set(rasterized=False, edgecolor="face")  # type: ignore[union-attr]
    label_ticks(axes.xaxis, range(len(columns)), columns, 10)
    label_ticks(axes.yaxis, range(len(rows)), rows, 10)
    axes.set(xlabel=wrap(paths[0], 36), ylabel=wrap(paths[1], 20))
    return figure


def machines(title: str, comparisons: Sequence[Comparison]) -> Figure:
    """Miners by machines. A cell's shade is its time against the fastest on that machine."""
    names = list(dict.fromkeys(name for each in comparisons for name in each.runs))
    times = np.array([[c.runs[name].seconds if name in c.runs else np.nan for c in comparisons] for name in names])
    ratios = np.maximum(times, 1e-12) / np.maximum(np.nanmin(times, axis=0), 1e-12)
    shades = np.log(ratios) / max(np.log(np.nanmax(ratios)), math.log(2))
    row = max(0.3, *(height_of(wrap(name, 18)) + 0.04 for name in names))
    figure = new_figure(f"{title}: time against each machine's fastest", 0.75 + row * len(names))
    # Beyond what a column holds, the figure grows: the numbers stay legible.
    figure.set_figwidth(max(figure.get_figwidth(), 1.2 + 0.36 * len(comparisons)))
    axes = figure.subplots()
    places = range(len(comparisons)), range(len(names))
    axes.pcolormesh(*places, shades, cmap="Blues", vmin=0, vmax=1, shading="nearest", edgecolor="white")
    for (y, x), ratio in np.ndenumerate(ratios):
        if not np.isnan(ratio):
            text = f"{three_digits(ratio)}×" + f"\n{short_seconds(float(times[y, x]))}" * (len(comparisons) <= 4)
            colour = "white" if shades[y, x] > 0.6 else "black"
            axes.text(x, y, text, ha="center", va="center", color=colour, size=6.5, in_layout=False)
    label_ticks(axes.xaxis, places[0], [each.machine for each in comparisons], len(comparisons))
    label_ticks(axes.yaxis, places[1], names, len(names))
    axes.set(xlim=(-0.5, len(comparisons) - 0.5), ylim=(len(names) - 0.5, -0.5))
    return figure


def measured(title: str, runs: Sequence[Run]) -> Figure:
    """Simulated against measured time."""
    series = {
        name: [(run.native.seconds, run.seconds) for run in each if run.native]
        for name, each in group_by(runs, lambda run: run.miner).items()
    }
    diagonal: dict[str, Any] = {"color": "#888888", "linewidth": 0.6}
    figure = new_figure(title, 2.8, [*_key(series, linestyle=""), (Line2D([], [], **diagonal), "equal")])
    axes = figure.subplots()
    times = [time for points in series.values() for point in points for time in point]
    axes.plot(*[[min(times) * 0.8, max(times) * 1.05]] * 2, **diagonal)
    for index, points in enumerate(series.values()):
        axes.plot(*zip(*points, strict=True), **line_style(index, linestyle="", markersize=5))
    for axis in (axes.xaxis, axes.yaxis):
        scale_values(axes, axis, times, short_seconds)
    axes.set(xlabel="measured time", ylabel="simulated time")
    return figure
