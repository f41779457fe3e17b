"""Costs by source line in Callgrind's format, for KCachegrind and callgrind_annotate."""

import re
from collections.abc import Mapping, Sequence

from costsim.experiments.results import Line, Run
from costsim.report.groups import group_by
from costsim.report.profile import counter_names
from costsim.report.words import one_line


def to_callgrind(runs: Sequence[Run]) -> str:
    """An event for each counter. With several runs, each function's name tells its run."""
    counters = counter_names(runs)
    numbers: dict[tuple[str, str], int] = {}

    def position(kind: str, name: str) -> str:
        known = (kind, name) in numbers
        number = numbers.setdefault((kind, name), len(numbers) + 1)
        return f"{kind}=({number})" + ("" if known else f" {one_line(name)}")

    def costs(counts: Mapping[str, int]) -> str:
        return " ".join([str(counts.get(counter, 0)) for counter in counters])

    totals = costs({counter: sum(run.counters.get(counter, 0) for run in runs) for counter in counters})
    text = [
        "# callgrind format",
        "version: 1",
        "creator: costsim",
        f"cmd: {one_line(f'{runs[0].title} ({runs[0].task})') if len(runs) == 1 else f'{len(runs)} runs'}",
        "positions: line",
        "events: " + " ".join(re.sub(r"\W", "_", counter, flags=re.ASCII) for counter in counters),
        f"summary: {totals}",
    ]
    for run in runs:
        suffix = f" [{run.title}; {run.task}]" * (len(runs) > 1)
        for (file, kernel), lines in group_by(_lines(run), lambda line: (line.file, line.kernel)).items():
            text += ["", position("fl", file), position("fn", kernel + suffix)]
            text += [f"{line.line} {costs(line.counters)}" for line in lines]
    return "\n".join([*text, "", f"totals: {totals}", ""])


def _lines(run: Run) -> list[Line]:
    """The run's lines, and one more for whatever they do not account for."""
    rest = dict(run.counters)
    for line in run.lines:
        for counter, count in line.counters.items():
            rest[counter] = rest.get(counter, 0) - count
    unplaced = Line(kernel=run.miner, file="???", line=0, text="", counters=rest)
    return [*run.lines, unplaced] if any(rest.values()) else run.lines
