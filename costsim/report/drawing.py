"""What all figures share: one column's width, styles that survive greyscale, and text that stays text."""

import io
import textwrap
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from costsim.report.words import one_line

WIDTH = 3.4  # inches
LINE = 0.125  # the height of a line of text
FULL_LINE = 50  # characters across the figure
_FONT = "DejaVu Sans"
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9", "#777777", "#6a3d9a"]
_MARKERS = "os^Dv<>Ph*"
_DASHES = ["-", "--", "-.", ":"]
_FILLS = ["#1f4e79", "#f4a340", "#dce9f5", "#4c9f70", "#ffffff", "#b58bc4", "#666666", "#f3e58a"]
_HATCHES = ["", "/////", "", "....", "xxxxx", "\\\\\\\\\\", "", "||||"]
_STYLE = {
    "font.family": [_FONT, "sans-serif"],
    "font.size": 7,
    "figure.titlesize": 7.5,
    "axes.titlesize": 7,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e2e2e2",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.4,
    "legend.frameon": False,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
    "patch.linewidth": 0.4,
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "savefig.dpi": 300,
}


def house_style(name: str = "") -> AbstractContextManager[None]:
    """Figures are drawn and saved within this. `name` keeps apart the ids of the SVGs on one page."""
    return matplotlib.style.context(["default", {**_STYLE, "svg.hashsalt": f"costsim {name}"}])


class _Figure(Figure):
    """Shows itself in a notebook, whether or not pyplot has been started."""

    def _repr_png_(self) -> bytes:
        stream = io.BytesIO()
        self.savefig(stream, format="png", dpi=150)
        return stream.getvalue()


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont(_FONT)).get_charmap())


def wrap(text: str, width: int = FULL_LINE) -> str:
    """`text` folded, with the characters that the font lacks spelled out."""
    text = "".join(c if ord(c) in _glyphs() else ascii(c)[1:-1] for c in one_line(text))
    return "\n".join(textwrap.wrap(text, width))


def height_of(*texts: str) -> float:
    return LINE * sum(text.count("\n") + 1 for text in texts)


def new_figure(title: str, height: float, key: Sequence[tuple[Any, str]] = ()) -> Figure:
    """A figure with `height` inches left between its title and its key."""
    title, labels = wrap(title), [wrap(label, FULL_LINE - 6) for _, label in key]
    longest = max(map(len, labels), default=1)
    columns = max(1, min(4, (FULL_LINE + 7) // (longest + 7)))
    rows = -(-len(labels) // columns)
    legend = height_of(*labels) + 0.04 * rows if columns == 1 else 0.16 * rows
    figure = _Figure((WIDTH, height + height_of(title) + legend + 0.2), layout="constrained")
    figure.suptitle(title)
    if key:
        figure.legend([handle for handle, _ in key], labels, loc="outside lower center", ncols=columns)
    return figure


def line_style(index: int, **changes: Any) -> dict[str, Any]:
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "markerfacecolor": "white" if index % 2 else _COLOURS[index % len(_COLOURS)],
        **changes,
    }


def fill_style(index: int) -> dict[str, Any]:
    return {"facecolor": _FILLS[index % len(_FILLS)], "hatch": _HATCHES[index % len(_HATCHES)], "edgecolor": "black"}


def scale_values(axes: Axes, axis: Axis, values: Iterable[float], show: Callable[[float], str]) -> None:
    """Logarithmic where the values span more than a factor of ten, and otherwise linear from zero."""
    low, high = min(values := list(values)), max(values)
    name = "x" if axis is axes.xaxis else "y"
    if low > 0 and high > 10 * low:
        axes.set(**{f"{name}scale": "log"})
        axis.set_major_locator(LogLocator(subs=(1, 3) if high < 300 * low else (1,), numticks=8))
        axis.set_minor_locator(NullLocator())
    else:
        axes.set(**{f"{name}lim": (0, 1.08 * high or 1)})
        axes.locator_params(name, nbins=5)  # type: ignore[arg-type]
    axis.set_major_formatter(FuncFormatter(lambda value, _: show(value) if value else "0"))


def label_ticks(axis: Axis, places: Sequence[float], labels: Sequence[str], most: int) -> None:
    """Label at most `most` of the places; along the bottom, slanted if they would touch."""
    step = -(-len(places) // most)
    places, labels = places[::step], [wrap(label, 18) for label in labels[::step]]
    crowded = axis is axis.axes.xaxis and (max(map(len, labels)) + 1) * len(labels) > 36
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(places, labels, **slant)
    axis.set_minor_locator(NullLocator())
