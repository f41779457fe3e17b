"""Predicted against measured time, on a model of this host. Writes reports/accuracy.md.

costsim calibrate -o host.yaml
PYTHONPATH=benchmarks python reports/accuracy.py host.yaml FOLDER

The folder holds the datasets of accuracy.yaml.
"""

import sys
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import kernels
from markdown_tables import FOLDER, table, write_report

import costsim
from costsim.experiments.config import read_config
from costsim.mining.job import make_job
from costsim.native.measuring import BUILDS, DEFAULT_REPEATS, measure_trials, new_trial

ERROR_TARGET, RANKING_TARGET, DISTINCT = 0.15, 0.95, 1.15
UNSEEN = ("connect", "pumsb", "groceries")


class Point(NamedTuple):
    task: str
    name: str
    predicted: float
    formula: float
    faithful: float
    quartile: float
    optimised: float


def predict(machine, kernel, args):
    """The simulated seconds, and the usual formula's cost."""
    profile = costsim.profile(kernel, *args, machine=machine)
    counters, last = profile.counters, f"L{len(machine.caches)}"
    first, far = (counters[f"{level}.read_misses"] + counters[f"{level}.write_misses"] for level in ("L1", last))
    return profile.seconds, counters["loads"] + counters["stores"] - first + 5 * (first - far) + 35 * far


def points_of(machine, calls):
    """All the calls take turns, so that each one's runs are spread over minutes, and no slow spell has them all."""
    trials = [new_trial(kernel, args, {}, build) for *_, kernel, args in calls for build in BUILDS]
    times = measure_trials(trials, DEFAULT_REPEATS)
    return [
        Point(task, name, *predict(machine, kernel, args), faithful.seconds, faithful.quartiles[0], optimised.seconds)
        for (task, name, kernel, args), faithful, optimised in zip(calls, times[::2], times[1::2], strict=True)
    ]


def error(points, guess, truth="faithful", scale=1.0):
    return fmean(abs(scale * getattr(one, guess) / getattr(one, truth) - 1) for one in points)


def ranked(points, guess, truth="faithful"):
    pairs = [sorted(pair, key=lambda one: getattr(one, truth)) for pair in combinations(points, 2)]
    clear = [(a, b) for a, b in pairs if a.task == b.task and getattr(b, truth) > DISTINCT * getattr(a, truth)]
    right = sum(getattr(a, guess) < getattr(b, guess) for a, b in clear)
    return f"{right} of {len(clear)} ({right / len(clear):.1%})"


def main(model, folder):
    machine = costsim.load_machine(model)
    calls = []
    for task in read_config(FOLDER / "accuracy.yaml")[0].tasks(folder):
        job = make_job(task.entrant.choice, task.dataset, task.setup.support)
        calls.append((task.setup.task, task.setup.miner, job.kernel, job.args))
    count = len(calls)
    calls += [("kernels", case.name, case.kernel, case.arguments()) for case in kernels.cases(1 << 22)]
    everything = points_of(machine, calls)
    miners, small = everything[:count], everything[count:]
    unseen = [one for one in miners if one.task.startswith(UNSEEN)]
    scale = min((one.faithful / one.formula for one in everything), key=lambda k: error(everything, "formula", scale=k))
    methods = {
        "costsim": ("predicted", "faithful", 1),
        "costsim, against the lower quartile": ("predicted", "quartile", 1),
        "the usual formula, best scaled": ("formula", "faithful", scale),
        "costsim, against the optimised build": ("predicted", "optimised", 1),
    }
    groups = {"miners": miners, "of them, on unseen data": unseen, "kernels": small, "all": everything}
    summary = [
        [name, *(f"{error(points, *how):.1%}" for points in groups.values()), ranked(miners, *how[:2])]
        for name, how in methods.items()
    ]
    rows = [
        [one.task, one.name, *(f"{1e3 * seconds:,.2f}" for seconds in (one.optimised, one.faithful, one.predicted)),
         f"{one.predicted / one.faithful - 1:+.0%}"]
        for one in everything
    ]  # fmt: skip
    write_report(
        "accuracy.md",
        "# Predicted against measured time",
        "Made by `PYTHONPATH=benchmarks python reports/accuracy.py MODEL FOLDER`, from `reports/accuracy.yaml`. "
        f"The model: {machine.description},\n"
        f"at {machine.clock / 1e9:.2f} GHz. It was fitted to microbenchmarks alone, none of which is timed here. "
        "Measured times are\n"
        f"medians of {DEFAULT_REPEATS} runs of the faithful build. The usual formula is L1 hits + 5 × outer hits + "
        "35 × memory accesses, on the\n"
        "same simulated counts, with the one scale that makes its error least. Other work on the host only slows a "
        "run,\n"
        "so `calibrate` fits to the lower quartile of its times. The error against that is shown too.",
        "The other tasks' errors were known when the cost rules and the microbenchmarks were last changed. Those on\n"
        f"{', '.join(UNSEEN)} were not.",
        f"The targets are a mean absolute error of {ERROR_TARGET:.0%}, and {RANKING_TARGET:.0%} of the pairs of "
        "miners ranked rightly "
        f"where they differ by over {DISTINCT - 1:.0%}.",
        table(["mean absolute error", *groups, "pairs ranked rightly"], summary),
        table(["task", "", "optimised, ms", "faithful, ms", "predicted, ms", "error"], rows),
    )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
