"""A sweep as curves: their knees, and where miners change places."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

from costsim.experiments.results import Run, describe_settings

KNEE_CHANGE = 0.05  # the least change of time on a knee's steep side
KNEE_RATIO = 3  # how many times steeper that side is than the other


@dataclass(frozen=True)
class Knee:
    """The time of `miner` bends at `value`: it `flattens` or `steepens` as the value grows."""

    miner: str
    value: Any
    bend: str


@dataclass(frozen=True)
class Crossover:
    """`loser` is the faster at `before`, and `winner` at `after`."""

    winner: str
    loser: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Curves:
    """Each miner's runs along `path`, with all else as `context` says. Numbers ascend."""

    path: str
    context: str
    runs: dict[str, list[Run]]

    @property
    def knees(self) -> list[Knee]:
        return [
            Knee(miner, value, bend)
            for miner, runs in self.runs.items()
            for value, bend in _bends([(run.point[self.path], run.seconds) for run in runs])
        ]

    @property
    def crossovers(self) -> list[Crossover]:
        return [crossover for pair in combinations(self.runs, 2) for crossover in self._crossings(*pair)]

    def _crossings(self, one: str, other: str) -> Iterator[Crossover]:
        theirs = {repr(run.point): run.seconds for run in self.runs[other]}
        leaders = [
            (run.point[self.path], one if run.seconds < theirs[repr(run.point)] else other)
            for run in self.runs[one]
            if theirs.get(repr(run.point), run.seconds) != run.seconds
        ]
        for (before, loser), (after, winner) in pairwise(leaders):
            if winner != loser:
                yield Crossover(winner, loser, before, after)


def curves(runs: Iterable[Run]) -> list[Curves]:
    """The curves along each swept parameter, for every setting of the others."""
    groups: dict[tuple[str, str], dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        for path in run.point:
            task = run.dataset.name if "support" in run.point else run.task
            others = describe_settings({key: value for key, value in run.point.items() if key != path})
            groups[path, ", ".join(filter(None, (task, run.machine, others)))][run.miner].append(run)
    return [
        Curves(path, context, {miner: _ordered(path, curve) for miner, curve in miners.items()})
        for (path, context), miners in groups.items()
    ]


def _numeric(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _ordered(path: str, runs: list[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: run.point[path]) if _numeric(r.point[path] for r in runs) else runs


def _bends(points: list[tuple[Any, float]]) -> Iterator[tuple[Any, str]]:
    """A bend must show on linear and on logarithmic axes, so that no line or power law has one."""
    if not _numeric(x for x, _ in points) or any(y <= 0 for _, y in points):
        return
    for left, right in pairwise(pairwise(dict(points).items())):
        for steep, flat, bend in ((left, right, "flattens"), (right, left, "steepens")):
            low, high = sorted(y for _, y in steep)
            slopes = zip(_slopes(*steep), _slopes(*flat), strict=False)
            if high >= low * (1 + KNEE_CHANGE) and all(a >= KNEE_RATIO * b for a, b in slopes):
                yield left[1][0], bend


def _slopes(start: tuple[float, float], end: tuple[float, float]) -> Iterator[float]:
    (x0, y0), (x1, y1) = start, end
    yield abs(y1 - y0) / (x1 - x0)
    if x0 > 0:
        yield abs(math.log(y1 / y0)) / math.log(x1 / x0)
