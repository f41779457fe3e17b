"""Run automata.yaml, and write automata.md: the Automata Processor against CPUs."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click
from markdown_tables import FOLDER, table, write_report

import costsim
from costsim.automata.estimates import (
    SERIAL_PHASES,
    busiest_share,
    eclat_tasks,
    multicore_seconds,
    phase_seconds,
)
from costsim.cli.progress import show_progress
from costsim.experiments.config import read_config
from costsim.experiments.plan import Task
from costsim.experiments.runner import Runner
from costsim.machine.describe import format_parameter

CORES = 6
BOARD = "apriori-ap"
RIVALS = {
    "Apriori": ("apriori", 1),
    "Apriori, 6 cores*": ("apriori", CORES),
    "Eclat": ("eclat-bitset", 1),
    "Eclat, 6 cores*": ("eclat-bitset", CORES),
}
SLIDES_SPEEDUPS = {"Apriori": 129, "Eclat, 6 cores*": 49}
FULL_SIZES = {10: 10_000_000, 40: 500_000, 100: 20_000_000}  # transactions, by their mean length
PARTS = ("streaming", "symbol_replacement", "reconfiguration", "reporting")


class Case(NamedTuple):
    """The runs on one dataset at one support, taken to a number of transactions."""

    runs: list[costsim.Run]
    eclat_joins: list[int]  # under each item
    transactions: int

    @property
    def scale(self) -> float:
        return self.transactions / self.runs[0].dataset.transactions

    @property
    def family(self) -> str:
        settings = self.runs[0].dataset.generate
        return f"T{settings['length']:g}" if settings else "pumsb"

    @property
    def title(self) -> str:
        name = self.family + (f"D{short(self.transactions)}" if self.runs[0].dataset.generate else "")
        origin = f" (extrapolated from {short(self.runs[0].dataset.transactions)})" if self.scale != 1 else ""
        return f"{name} at {self.runs[0].support_given}{origin}"

    def run(self, miner: str, **point: object) -> costsim.Run:
        return next(run for run in self.runs if run.miner == miner and run.point == point)

    def values(self, path: str) -> list[float]:
        return [run.point[path] for run in self.runs if run.miner == BOARD and path in run.point]

    def board(self, **point: object) -> dict[str, float]:
        return phase_seconds(self.run(BOARD, **point), self.scale)

    def rival(self, name: str) -> dict[str, float]:
        miner, cores = RIVALS[name]
        if cores == 1:
            return phase_seconds(self.run(miner), self.scale)
        sharing = next(run for run in self.runs if run.miner == miner and "L3.size" in run.point)
        share = 1 / cores if miner == "apriori" else busiest_share(self.eclat_joins, CORES)
        return multicore_seconds(self.run(miner), sharing, share, self.scale)

    def speedup(self, name: str, without: Sequence[str] = ()) -> float:
        return total(self.rival(name), without) / total(self.board(), without)


def total(parts: dict[str, float], without: Sequence[str] = ()) -> float:
    return sum(seconds for part, seconds in parts.items() if part not in without)


def short(count: int) -> str:
    return f"{count // 10**6}M" if count >= 10**6 else f"{count // 1000}K"


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def milliseconds(seconds: float) -> str:
    return figure(1000 * seconds)


def gather(tasks: Sequence[Task], results: costsim.Results) -> list[Case]:
    datasets = {task.dataset.sha256: task.dataset for task in tasks}
    groups = defaultdict(list)
    for run in results:
        groups[run.dataset.sha256, run.support].append(run)
    cases = []
    for (digest, support), runs in groups.items():
        joins = eclat_tasks(costsim.mine(datasets[digest], support, "eclat-bitset"))
        cases.append(Case(runs, joins, runs[0].dataset.transactions))
    return cases


def extrapolated(cases: Sequence[Case]) -> list[Case]:
    """Each generated task at its full size, from the largest that was simulated."""
    largest = {
        (case.family, case.runs[0].support_given): case
        for case in sorted(cases, key=lambda case: case.transactions)
        if case.runs[0].dataset.generate
    }
    full = [case._replace(transactions=FULL_SIZES[int(case.family[1:])]) for case in largest.values()]
    return [case for case in full if case.scale != 1]


def beside_the_slides(simulated: Sequence[Case], larger: Sequence[Case]) -> str:
    def best(cases: Sequence[Case], name: str, without: Sequence[str] = ()) -> str:
        case = max(cases, key=lambda case: case.speedup(name, without))
        return f"**{figure(case.speedup(name, without))}×**, {case.title}"

    rows = [
        [
            name,
            f"up to {SLIDES_SPEEDUPS[name]}×" if name in SLIDES_SPEEDUPS else "",
            best(simulated, name),
            best(larger, name),
            best([*simulated, *larger], name, SERIAL_PHASES),
        ]
        for name in RIVALS
    ]
    return table(["speed-up over", "slides", "best simulated", "best extrapolated", "best without preparation"], rows)


def comparison(cases: Sequence[Case]) -> str:
    rows = [
        [
            case.title,
            f"{case.run(BOARD).result['patterns']:,}",
            milliseconds(total(case.board())),
            *(f"{milliseconds(total(case.rival(name)))} ({figure(case.speedup(name))}×)" for name in RIVALS),
        ]
        for case in cases
    ]
    return table(["task", "itemsets", "board", *RIVALS], rows)


def breakdown(cases: Sequence[Case]) -> str:
    rows = []
    for case in cases:
        parts, counters = case.board(), case.run(BOARD).counters
        host = total(parts, PARTS)
        rest = total(parts, (*PARTS, *SERIAL_PHASES))
        times = [*(parts.get(part, 0) for part in PARTS), host - rest, rest]
        rows.append([case.title, f"{counters['ap.candidates']:,}", f"{counters['ap.passes']:,}"])
        rows[-1] += map(milliseconds, times)
    parts_shown = [part.replace("_", " ") for part in PARTS]
    return table(["task", "candidates", "passes", *parts_shown, "host: preparation", "host: the rest"], rows)


def against(path: str, cases: Sequence[Case]) -> str:
    values = sorted(cases[0].values(path), reverse=True)
    default = (cases[0].run(BOARD).model or {})[path]

    def cell(case: Case, **point: object) -> str:
        passes = f" ({case.run(BOARD, **point).counters['ap.passes']})" if path == "node" else ""
        return milliseconds(total(case.board(**point))) + passes

    rows = [[case.title, cell(case), *(cell(case, **{path: value}) for value in values)] for case in cases]
    return table(["task", *(format_parameter(path, value) for value in (default, *values))], rows)


def unit_costs(cases: Sequence[Case]) -> str:
    """For the task of each family with the most candidates."""
    rows = []
    for case in {case.family: case for case in sorted(cases, key=lambda case: sum(case.eclat_joins))}.values():
        counters = case.run(BOARD).counters
        board = case.board()["streaming"] / (counters["ap.passes"] * counters["ap.capacity"])
        eclat = case.rival("Eclat")["mine"] / sum(case.eclat_joins)
        length = counters["ap.symbols"] / counters["ap.passes"] / case.transactions
        picoseconds = (seconds / case.transactions * 1e12 for seconds in (board, eclat))
        rows.append([case.title, *map(figure, (length, *picoseconds, eclat / board))])
    return table(["task", "symbols a transaction", "board, ps", "Eclat, ps", "ratio"], rows)


def extrapolation_errors(cases: Sequence[Case]) -> str:
    """What the smallest of each series predicts for its largest."""
    series = defaultdict(list)
    for case in cases:
        series[case.family, case.runs[0].support_given].append(case)
    rows = []
    for small, *_, large in (members for members in series.values() if len(members) > 1):
        guess = small._replace(transactions=large.transactions)
        pairs = [(guess.board(), large.board()), *((guess.rival(name), large.rival(name)) for name in RIVALS)]
        rows.append([guess.title, *(f"{total(ours) / total(true) - 1:+.1%}" for ours, true in pairs)])
    return table(["error against the simulated run", "board", *RIVALS], rows)


def write_up(simulated: list[Case]) -> str:
    larger = extrapolated(simulated)
    every = [*simulated, *larger]
    pumsb = [case for case in simulated if case.family == "pumsb"]
    biggest = max(simulated, key=lambda case: case.transactions)
    series = [
        case
        for case in every
        if (case.family, case.runs[0].support_given) == (biggest.family, biggest.runs[0].support_given)
    ]
    wins = {name: sum(case.speedup(name) > 1 for case in every) for name in RIVALS}
    preparing = 1 - total(biggest.board(), SERIAL_PHASES) / total(biggest.board())
    replacing = pumsb[0].board()["symbol_replacement"] / total(pumsb[0].board())
    counters = biggest.run(BOARD).counters
    fullest = max(simulated, key=occupancy)
    return f"""\
# The Automata Processor against CPUs

Made by `python reports/automata.py FOLDER` from [automata.yaml](automata.yaml), where FOLDER holds `pumsb.dat.gz`.
It repeats the experiments in the slides of Wang, Qi, Fox, Stan and Skadron, "Association rule mining with the Micron
Automata Processor" (IPDPS 2015): `apriori-ap` on `ap-d480`, against `apriori` and `eclat-bitset` on `xeon-e5-1650`.
Every time is a model's, in milliseconds, and leaves out reading the file.
A speed-up is the CPU's time over the board's.

## Beside the slides

{beside_the_slides(simulated, larger)}

\\* An estimate: see [the method](#what-is-scaled-estimated-or-left-out). Preparation is filtering, recoding and sorting
the transactions, and building a stream, a cache or bitsets from them. The slides' figure for Eclat covers their
multicore and GPU versions.

Of the {len(every)} tasks below, the board is faster than Apriori in {wins["Apriori"]}, than Eclat in {wins["Eclat"]}, \
and than six-core Eclat in {wins["Eclat, 6 cores*"]}.
Where the figures differ from the slides', these are the causes that can be seen here:

- **Supports.** The slides' figures are maxima, and the supports behind them were not available. Those here are high, so
  that the CPUs can be simulated. A pass costs the same however full it is: {biggest.title} has
  {counters["ap.candidates"]:,} candidates for {counters["ap.capacity"]:,} macros, while {fullest.title} fills \
{occupancy(fullest):.0%} of its passes.
- **Preparation.** The host's work is charged to the board, and no board shortens it.
  It is {preparing:.0%} of the board's time on {biggest.title}. The last column above shows the speed-ups without it.
- **Symbol replacement** is a floor under every pass: {replacing:.0%} of the board's time on {pumsb[0].title}.
- **Data.** The slides find bitsets weakest on large sparse data, and use Webdocs and ENWiki, which are not run
  here. T10, with 1,000 items, is added as a sparse case. See [what a candidate costs](#what-a-candidate-costs).
- **Rivals.** The CPU miners are costsim's own, on a model, and not the programs that the slides timed. This Apriori
  counts pairs in an array and merges equal transactions. This Eclat uses 64-bit words, without vector instructions.

## What a candidate costs

Picoseconds for one candidate and one transaction: on the board with every macro in use, and in Eclat's joins on one
core. The board pays for each symbol of a transaction, and a bitset for one bit whatever its length, so short
transactions favour the board. The ratio is the speed-up that counting alone would give with full passes and no symbol
replacement.

{unit_costs(simulated)}

## Against Apriori and Eclat

{comparison(every)}

## Where the board's time goes

{breakdown(every)}

## Against symbol replacement time

{against("symbol_replacement", pumsb)}

## Against data size

{comparison(series)}

## Against the process node

The symbol rate grows linearly and the capacity by the square. The host and the replacement time stay as they are.
Passes are in brackets.

{against("node", every)}

## What is scaled, estimated or left out

- **T40 and T100** have the slides' lengths and numbers of items, from `costsim generate` and not IBM's program. The
  slides give no number of patterns; it is the generator's default, which makes the items about equally frequent.
- **Extrapolated** rows take a smaller simulated run, and scale preparation, streaming and the CPUs' mining by the
  number of transactions. They keep its itemsets, its passes and its cache behaviour. The table below tests that.
- **Six cores** are estimated from a run on one core with a sixth of the L3 and of the memory bandwidth. Apriori's
  transactions are split evenly. Eclat's tasks are the classes of single items, weighed by their joins and given
  in turn to the first free core. Preparation stays serial, and synchronisation is free.
- **The slides' GPU is left out**: costsim has no model of one. So are Accidents, Webdocs and ENWiki.

{extrapolation_errors(simulated)}
"""


def occupancy(case: Case) -> float:
    counters = case.run(BOARD).counters
    return counters["ap.candidates"] / (counters["ap.passes"] * counters["ap.capacity"])


def simulate(config: Path, folder: Path, jobs: int | None) -> list[Case]:
    tasks = read_config(config)[0].tasks(folder)
    with show_progress() as watcher:
        return gather(tasks, Runner(jobs, watcher=watcher).run(tasks))


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-j", "--jobs", type=click.IntRange(1), help="How many processes.")
def main(folder: Path, jobs: int | None) -> None:
    try:
        text = write_up(simulate(FOLDER / "automata.yaml", folder, jobs))
    except costsim.CostsimError as error:
        raise click.ClickException(str(error)) from None
    write_report("automata.md", text.rstrip())


if __name__ == "__main__":
    main()
