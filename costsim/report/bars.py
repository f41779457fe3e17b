"""Figures with a row of bars for each run."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from costsim.experiments.results import Run
from costsim.report.costs import MAIN_CAUSES, issue_histogram, seconds_by_cause, tick_seconds, ticks_by_cause
from costsim.report.drawing import fill_style, height_of, new_figure, wrap
from costsim.report.words import short_count, short_seconds

Style = dict[str, Any]
_STEPS = [1, 2, 2.5, 5, 10]
_UOPS = {"uops": ("useful uops", "#222222", ""), "bogus_uops": ("bogus uops", "#f4a340", "///////")}
_BUS = {
    "bus.demand_ticks": ("bus demand", "#4c9f70", "xxxxxx"),
    "bus.prefetch_ticks": ("bus prefetch", "#e3f2e6", "...."),
}


def friendliness(title: str, runs: Mapping[str, Run]) -> Figure:
    """Ticks by uops issued, useful and bogus uops, and the time on the bus."""
    histograms = [issue_histogram(run) for run in runs.values()]
    width = max(map(len, histograms)) - 1
    shades: list[Style] = [
        {"facecolor": colormaps["Blues"](0.85 * n / width), "edgecolor": "black"} for n in range(width + 1)
    ]
    narrow: dict[str, Style] = {
        name: {"facecolor": c, "hatch": h, "edgecolor": "black"} for name, (_, c, h) in (_UOPS | _BUS).items()
    }
    key = [(Patch(**shade), f"{n} issued" if n else "stalled") for n, shade in enumerate(shades)]
    key += [(Patch(**narrow[name]), label) for name, (label, *_) in (_UOPS | _BUS).items()]
    figure, axes, tops = _rows(
        title, [f"{name}: {short_seconds(run.seconds)}" for name, run in runs.items()], 0.31, key
    )
    figure.set_figheight(figure.get_figheight() + 0.3)
    for top, run, histogram in zip(tops, runs.values(), histograms, strict=True):
        _stack(axes, top, 0.16, histogram, shades)
        for offset, names, per_tick in ((0.175, _UOPS, width), (0.25, _BUS, 1)):
            lengths = [run.counters.get(name, 0) / per_tick for name in names]
            _stack(axes, top + offset, 0.06, lengths, [narrow[name] for name in names])
    _finish(axes, "ticks", short_count)
    above = axes.secondary_xaxis("top", functions=(lambda t: np.multiply(t, width), lambda u: np.divide(u, width)))
    above.set_xlabel(f"uops ({width} fill a tick)")
    above.xaxis.set(
        major_locator=MaxNLocator(5, steps=_STEPS), major_formatter=FuncFormatter(lambda uops, _: short_count(uops))
    )
    return figure


def causes(title: str, runs: Mapping[str, Run]) -> Figure:
    """Time by cause."""
    labels = [f"{name}: {short_seconds(run.seconds)}" for name, run in runs.items()]
    return _stacked_times(title, labels, [seconds_by_cause(run) for run in runs.values()])


def writers(title: str, runs: Mapping[str, Run]) -> Figure:
    """The time that each writer spends on output, by cause."""
    labels, times = [], []
    for name, run in runs.items():
        output = run.phases.get("output", {})
        ticks = output.get("ticks", 0)
        each, share = ticks / (run.result.get("patterns") or 1), ticks / (run.counters.get("ticks") or 1)
        labels.append(f"{name}: {each:,.0f} ticks/pattern, {share:.1%} of run")
        times.append({cause: count * tick_seconds(run) for cause, count in ticks_by_cause(output).items()})
    return _stacked_times(f"{title}: output", labels, times)


def _stacked_times(title: str, labels: Sequence[str], times: Sequence[Mapping[str, float]]) -> Figure:
    parts = list(dict.fromkeys([*MAIN_CAUSES, *(part for each in times for part in each)]))
    styles = [fill_style(index) for index in range(len(parts))]
    key = [(Patch(**style), part) for style, part in zip(styles, parts, strict=True)]
    figure, axes, tops = _rows(title, labels, 0.16, key)
    for top, each in zip(tops, times, strict=True):
        _stack(axes, top, 0.16, [each.get(part, 0) for part in parts], styles)
    _finish(axes, "simulated time", lambda seconds: short_seconds(seconds) if seconds else "0")
    return figure


def _rows(title: str, labels: Sequence[str], room: float, key: list[Any]) -> tuple[Figure, Axes, list[float]]:
    """Axes measured downward in inches, with `room` under each label, and where each room begins."""
    labels = [wrap(label) for label in labels]
    ends = list(accumulate(height_of(label) + room + 0.08 for label in labels))
    figure = new_figure(title, ends[-1] + 0.45, key)
    axes = figure.subplots()
    axes.set(ylim=(ends[-1] + 0.05, 0), yticks=[])
    tops = [end - room for end in ends]
    for label, top in zip(labels, tops, strict=True):
        axes.text(0.012, top - 0.02, label, transform=axes.get_yaxis_transform(), va="bottom", in_layout=False)
    return figure, axes, tops


def _stack(axes: Axes, top: float, height: float, lengths: Sequence[float], styles: Sequence[Style]) -> None:
    for end, length, style in zip(accumulate(lengths), lengths, styles, strict=False):
        if length:
            axes.add_patch(Rectangle((end - length, top), length, height, in_layout=False, **style))


def _finish(axes: Axes, label: str, show: Any) -> None:
    axes.set(xlabel=label, xlim=(0, max(axes.dataLim.x1, 0) * 1.02 or 1))
    axes.xaxis.set(
        major_locator=MaxNLocator(5, steps=_STEPS), major_formatter=FuncFormatter(lambda value, _: show(value))
    )
