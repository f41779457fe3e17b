"""Remake dpa.md from dpa.yaml: python reports/dpa.py"""

from statistics import mean
from typing import Any

import yaml
from costsim.miners.sequences.dpa import Ballot, Options, Plan, elect, hold_ballot, settle
from loky import cpu_count
from markdown_tables import FOLDER, table, write_report

import costsim
from costsim.data.support import resolve_support
from costsim.mining.api import Accuracy
from costsim.mining.listing_job import customers_of

PAPERS_BETA = 0.6
FIXED, DYNAMIC = ("candidates",), ("prepare", "count", "transform")  # phases of a worker; the others are the client's


class Trial:
    """One dataset, mined once for each number of partitions. Any beta can be read from the same ballot."""

    def __init__(self, preset: str, config: dict[str, Any]) -> None:
        self.data = costsim.generate_sequences(preset, config["customers"])
        self.support = resolve_support(config["support"], self.data.transactions)
        self.ballots: dict[int, Ballot] = {}

    def plan(self, partitions: int, beta: float) -> Plan:
        return settle(Options(partitions, beta), self.support, self.data)

    def ballot(self, partitions: int) -> Ballot:
        if partitions not in self.ballots:
            plan, workers = self.plan(partitions, 0), costsim.Workers(cpu_count())
            self.ballots[partitions] = hold_ballot(customers_of(self.data), self.support, plan, workers)
        return self.ballots[partitions]

    def maximal(self, partitions: int, beta: float) -> set[bytes]:
        (tokens, starts), _ = elect(*self.ballot(partitions), self.plan(partitions, beta).votes, "maximal")
        return {tokens[starts[line] : starts[line + 1]].tobytes() for line in range(len(starts) - 1)}


def vote(trials: dict[str, Trial], partitions: int, betas: list[float]) -> str:
    exact = {name: trial.maximal(1, 1) for name, trial in trials.items()}
    scores = {b: [Accuracy.of(t.maximal(partitions, b), exact[name]) for name, t in trials.items()] for b in betas}
    merit = {b: mean(2 * s.correct / (s.exact + s.reported) for s in row) for b, row in scores.items()}
    rows = [
        [f"{beta:.0%}", *(f"{s.recall:.1%} / {s.false_positives:.1%}" for s in row), f"{merit[beta]:.3f}"]
        for beta, row in scores.items()
    ]
    best = max(betas, key=merit.__getitem__)
    return f"""## The vote

**The best beta measured is {best:.0%}; the paper's is {PAPERS_BETA:.0%}.**
Best means the highest mean F1 score, which is {merit[best]:.3f} there and {merit[PAPERS_BETA]:.3f} at the paper's.
Each cell is the recall of the maximal sequences with {partitions} partitions, and then the share of those reported
that are false.

{table(["beta", *(f"{name} ({len(exact[name]):,} maximal)" for name in trials), "mean F1"], rows)}"""


def candidates(trials: dict[str, Trial], partitions: list[int]) -> str:
    rows = [
        [count, *(f"{t.ballot(count).found.candidates // count:,}" for t in trials.values())] for count in partitions
    ]
    return f"""## Candidates

The mean number in one partition, of itemsets and sequences together. Every pair of frequent items or itemsets is one.

{table(["partitions", *trials], rows)}"""


def speed(trials: dict[str, Trial], preset: str, machine: str, beta: float, workers: list[int]) -> str:
    trial = trials[preset]
    runs = costsim.sweep(
        trial.data, trial.support, f"dpa:beta={beta}", machine, vary={"partitions": workers}, target="maximal"
    )
    rows, times = [], []
    for count, run in zip(workers, runs, strict=True):
        ticks = {phase: counters.get("ticks", 0) for phase, counters in run.phases.items()}
        fixed, dynamic = (sum(ticks.get(phase, 0) for phase in phases) for phases in (FIXED, DYNAMIC))
        costs = [fixed / count, dynamic / count, run.counters["ticks"] - fixed - dynamic]
        times.append(sum(costs))
        rows.append([count, *(f"{cost / 1e6:,.2f}" for cost in costs), f"{times[0] / times[-1]:.1f}×"])
    return f"""## Speed-up

{preset} at beta {beta:.0%} on the simulated {machine}, with a partition for each worker, in millions of ticks.
A worker's fixed cost is generating and pruning candidates, and its data-dependent cost is counting and transforming;
both are means over the partitions, which are simulated in turn. The client combines and writes the results. The
speed-up is worked out from the sum of the three, with the data in place and no time for the network.

Candidate pairs are counted without being generated, so they add nothing to the fixed cost here, unlike the paper's. A
speed-up can exceed the number of workers, as more of a smaller partition fits in the caches.

{table(["workers", "fixed", "data-dependent", "client", "speed-up"], rows)}"""


def main() -> None:
    config = yaml.safe_load((FOLDER / "dpa.yaml").read_text())
    trials = {preset: Trial(preset, config) for preset in config["presets"]}
    parts = [
        "# Partitioned sequence mining",
        f"Made by `python reports/dpa.py` from [dpa.yaml](dpa.yaml): {config['customers']:,} generated customers, at "
        f"{config['support']} support.\nThe generator has the paper's parameters, but is not IBM's program.",
        vote(trials, **config["vote"]),
        candidates(trials, **config["candidates"]),
        speed(trials, **config["speed"]),
    ]
    write_report("dpa.md", *parts)


if __name__ == "__main__":
    main()
