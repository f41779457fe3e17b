"""Sweeps in the terminal: a row for each point, with knees and crossovers marked."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from rich.console import Console

from costsim.errors import InputError
from costsim.experiments.curves import Curves, curves
from costsim.experiments.results import Run
from costsim.machine.describe import format_parameter
from costsim.machine.documents import suggest
from costsim.report.terminal import print_table, say
from costsim.report.words import format_seconds


def print_sweep(console: Console, runs: Sequence[Run], counter: str | None = None) -> None:
    """Tables of `counter` along each sweep's first parameter, and the findings along all of them.

    The default is ticks, or seconds where the clock varies.
    """
    known = dict.fromkeys(["seconds", *(name for run in runs for name in run.counters)])
    if counter is not None and counter not in known:
        print_sweep(console, runs)  # a slip of the finger should not cost the sweep
        raise InputError(f"there is no counter {counter!r}; {suggest(counter, known)}")
    sweeps = defaultdict(list)
    for run in runs:
        sweeps[tuple(run.point)].append(run)
    for paths, sweep in sweeps.items():
        shown = counter or ("seconds" if "clock" in paths else "ticks")
        for family in sorted(curves(sweep), key=lambda family: paths.index(family.path)):
            findings = _findings(family)
            if family.path == paths[0]:
                say(console, f"{family.context}: {shown}", "bold")
                _print_curves(console, family, shown)
            elif findings:
                say(console, f"{family.context}: along {family.path}", "bold")
            if findings:
                say(console, "\n".join(findings) + "\n")


def _print_curves(console: Console, family: Curves, counter: str) -> None:
    show = partial(format_parameter, family.path)
    knees = {(knee.miner, show(knee.value)) for knee in family.knees}
    crossed = {show(crossover.after) for crossover in family.crossovers}
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for miner, runs in family.runs.items():
        for run in runs:
            value = show(run.point[family.path])
            number = f"{run.counters[counter]:,}" if counter in run.counters else "-"
            text = format_seconds(run.seconds) if counter == "seconds" else number
            cells[value][miner] = ("* " if (miner, value) in knees else "") + text
    rows = [
        [value + " ×" * (value in crossed), *(row.get(miner, "-") for miner in family.runs)]
        for value, row in cells.items()
    ]
    print_table(console, [family.path, *family.runs], rows)


def _findings(family: Curves) -> list[str]:
    show = partial(format_parameter, family.path)
    return [
        *(f"* knee: {knee.miner} {knee.bend} at {family.path}={show(knee.value)}" for knee in family.knees),
        *(
            f"× crossover: {each.winner} overtakes {each.loser} from {show(each.before)} to {show(each.after)}"
            for each in family.crossovers
        ),
    ]
