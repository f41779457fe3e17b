"""Runs, or their breakdowns, as a pandas DataFrame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from costsim.errors import InputError
from costsim.experiments.results import Run
from costsim.report.profile import records, setup_record

if TYPE_CHECKING:
    from pandas import DataFrame


def to_frame(runs: Sequence[Run], by: str | None) -> "DataFrame":
    if by not in (None, "line", "array", "phase"):
        raise InputError(f"cannot break runs down by {by!r}; choose line, array or phase")
    try:
        from pandas import DataFrame
    except ImportError:
        raise InputError("a DataFrame needs pandas: pip install pandas") from None
    if by is None:
        columns, rows = records(runs)
        return DataFrame(rows, columns=columns)
    return DataFrame([row for run in runs for row in _rows(run, by)])


def _rows(run: Run, by: str) -> list[dict[str, Any]]:
    if by == "line":
        parts = [(line.model_dump(exclude={"counters"}), line.counters) for line in run.lines]
    else:
        parts = [({by: name}, counters) for name, counters in (run.arrays if by == "array" else run.phases).items()]
    setup, zeros = setup_record(run), dict.fromkeys(run.counters, 0)
    return [setup | part | zeros | counters for part, counters in parts]
