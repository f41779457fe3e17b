"""Whether a ranking of miners survives doubt about a model's latencies and penalties."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from costsim.errors import InputError
from costsim.experiments.plan import Task
from costsim.experiments.results import Run
from costsim.experiments.runner import Runner
from costsim.machine.load import load_machine, parameter
from costsim.machine.schema import LEVELS, Machine
from costsim.machine.units import split_quantity

_PATHS = (
    *(f"{level}.latency" for level in LEVELS),
    "memory.latency",
    "TLB.miss_latency",
    "core.mispredict_penalty",
    "core.forward_latency",
)


@dataclass(frozen=True)
class Flip:
    """`slower` overtakes `faster` once `path` has changed by about the fraction `change`."""

    faster: str
    slower: str
    path: str
    change: float


@dataclass(frozen=True)
class Sensitivity:
    machine: str
    doubt: float
    ranking: list[str]
    flips: list[Flip]  # smallest change first; those past `doubt` are extrapolated
    together: list[tuple[str, str]]  # neighbours that would change places if every parameter moved against them

    @property
    def within_doubt(self) -> list[Flip]:
        return [flip for flip in self.flips if abs(flip.change) <= self.doubt]

    @property
    def survives(self) -> bool:
        return not self.together and not self.within_doubt


def check_request(text: str, tasks: Sequence[Task]) -> Fraction:
    """The doubt that a text stands for, if the tasks have a ranking to test."""
    number, unit = split_quantity(text) or (Fraction(0), "")
    doubt = number / 100 if unit == "%" else number
    if unit not in ("", "%") or not 0 < doubt < 1:
        raise InputError(f"--sensitivity takes a percentage between 0% and 100%, such as 30%, not {text!r}")
    if not all(isinstance(task.machine, Machine) for task in tasks):
        raise InputError("--sensitivity is for models of CPUs")
    if len({task.setup.miner for task in tasks}) < 2:
        raise InputError("--sensitivity tests a ranking: give two miners or more")
    return doubt


def _variants(machine: Machine, doubt: Fraction) -> Iterator[tuple[str, float, Machine]]:
    """Each parameter moved up and down, as far as leaves the model valid, with the change that was made."""
    for path in _PATHS:
        value = parameter(machine, path)
        for sign in (1, -1) if isinstance(value, int) else ():
            for step in range(math.ceil(value * doubt), 0, -1):
                try:
                    variant = load_machine(machine, {path: value + sign * step})
                except InputError:
                    continue
                yield path, sign * step / value, variant
                break


def sensitivity(runner: Runner, tasks: Sequence[Task], runs: Sequence[Run], doubt: Fraction) -> list[Sensitivity]:
    """`runs` are the results of `tasks`. Ticks are taken to change in a straight line with each parameter."""
    answers = []
    for machine in dict.fromkeys(task.machine for task in tasks):
        ours = sorted(
            ((task, run) for task, run in zip(tasks, runs, strict=True) if task.machine == machine),
            key=lambda pair: pair[1].counters["ticks"],
        )
        assert isinstance(machine, Machine)
        variants = list(_variants(machine, doubt))
        moved = iter(runner.run([replace(task, machine=model) for *_, model in variants for task, _ in ours]))
        ticks = [[next(moved).counters["ticks"] for _ in ours] for _ in variants]
        flips, together = [], []
        for place, ((_, faster), (_, slower)) in enumerate(pairwise(ours)):
            gap = slower.counters["ticks"] - faster.counters["ticks"]
            losses: dict[str, float] = {}
            for (path, change, _), row in zip(variants, ticks, strict=True):
                if (loss := gap - (row[place + 1] - row[place])) > 0:
                    flips.append(Flip(faster.miner, slower.miner, path, change * gap / loss))
                    losses[path] = max(losses.get(path, 0), loss * min(doubt / abs(change), 1))
            if sum(losses.values()) > gap:
                together.append((faster.miner, slower.miner))
        possible = sorted((flip for flip in flips if flip.change > -1), key=lambda flip: abs(flip.change))
        ranking = [run.miner for _, run in ours]
        answers.append(Sensitivity(ours[0][1].machine, float(doubt), ranking, possible, together))
    return answers
