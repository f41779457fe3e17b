"""Native times and hardware counters beside the simulation's, in the terminal."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.console import Console

from costsim.experiments.results import Native, Run
from costsim.native.counters import counterpart
from costsim.native.measuring import quartiles
from costsim.report.comparison import format_seconds, print_task
from costsim.report.terminal import print_table, say


def print_measurements(console: Console, runs: Sequence[Run]) -> None:
    print_task(console, runs[0])
    for machine in dict.fromkeys(run.machine for run in runs):
        pairs = [(run, run.native) for run in runs if run.machine == machine and run.native]
        print_table(console, ["", *(run.miner for run, _ in pairs)], list(_rows(pairs)))
    first = pairs[0][1]
    say(console, f"Native: the {first.build} build on {first.host}, {len(first.samples)} runs from cold caches.")
    for line in [*verdicts(pairs), *dict.fromkeys(f"Note: {note}." for _, native in pairs for note in native.notes)]:
        say(console, line)


def _rows(pairs: list[tuple[Run, Native]]) -> Iterator[list[str]]:
    yield ["native, median", *(format_seconds(native.seconds) for _, native in pairs)]
    for label, end in (("  lower quartile", 0), ("  upper quartile", 1)):
        yield [label, *(format_seconds(quartiles(native.samples)[end]) for _, native in pairs)]
    yield [f"simulated, {pairs[0][0].machine}", *(format_seconds(run.seconds) for run, _ in pairs)]
    yield ["  over native", *(f"{run.seconds / native.seconds:,.2f}×" for run, native in pairs)]
    for event in dict.fromkeys(event for _, native in pairs for event in native.counters or ()):
        counts = [(native.counters or {}).get(event) for _, native in pairs]
        yield [event, *("missing" if count is None else f"{count:,}" for count in counts)]
        simulated = [counterpart(event, run.counters, native.host or "") for run, native in pairs]
        if simulated[0]:
            yield [f"  simulated {simulated[0][0]}", *(f"{pair[1]:,}" for pair in simulated if pair)]


def verdicts(pairs: list[tuple[Run, Native]]) -> Iterator[str]:
    """Each miner against the next slower one. Where their middle halves overlap, neither wins."""
    for (faster, quick), (slower, slow) in pairwise(sorted(pairs, key=lambda pair: pair[1].seconds)):
        if min(len(quick.samples), len(slow.samples)) < 3 or quartiles(quick.samples)[1] >= quartiles(slow.samples)[0]:
            yield f"{faster.miner} and {slower.miner} are too close to call."
        else:
            yield f"{faster.miner} is {slow.seconds / quick.seconds:,.2f}× as fast as {slower.miner}."
