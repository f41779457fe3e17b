"""Why one run is slower than another, in sentences computed from the counters."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from costsim.experiments.results import Run
from costsim.report.costs import last_misses, seconds_by_cause, tick_seconds, ticks_by_cause
from costsim.report.groups import Comparison, across_machines, tasks
from costsim.report.words import counter_label, short_seconds, three_digits, time_unit

Part = TypeVar("Part")
_MATERIAL = 0.1  # the share of a gap from which memory is blamed


@dataclass(frozen=True)
class Explanation:
    """The winner of a comparison; for each other run, its gap and what is to blame; and the other machines."""

    title: str
    winner: str
    gaps: list[tuple[str, str]]
    elsewhere: str

    def __str__(self) -> str:
        gaps = [f"{gap}\n    {blame}" if blame else gap for gap, blame in self.gaps]
        return "\n".join(filter(None, [f"{self.title}: {self.winner}", *gaps, self.elsewhere]))


def explain(runs: Sequence[Run]) -> Iterator[Explanation]:
    """Miners are compared on each machine. Where each machine ran one miner, the machines are compared."""
    for machines in tasks(runs):
        for comparison in machines:
            if len(comparison.runs) > 1:
                yield _explain(comparison, _elsewhere(comparison, machines))
        if duel := across_machines(machines):
            yield _explain(duel, "")


def _explain(comparison: Comparison, elsewhere: str) -> Explanation:
    first, *others = comparison.ranking
    best = comparison.runs[first]
    gaps = [_gap(name, comparison.runs[name], best) for name in others]
    winner = f"{first} is fastest, at {short_seconds(best.seconds)}."
    if approximate := [name for name, run in comparison.runs.items() if run.result.get("approximate")]:
        winner += f" The answer of {' and '.join(approximate)} is approximate."
    elif len({run.result.get("patterns") for run in comparison.runs.values()}) > 1:
        winner += " The runs find different numbers of patterns."
    return Explanation(comparison.title, winner, gaps, elsewhere)


def _gap(name: str, run: Run, best: Run) -> tuple[str, str]:
    extra = run.seconds - best.seconds
    if not extra:
        return f"{name} takes the same time.", ""
    ours, theirs = seconds_by_cause(run), seconds_by_cause(best)
    causes = {cause: ours.get(cause, 0) - theirs.get(cause, 0) for cause in ours | theirs}
    ranked = sorted((cause for cause in causes if causes[cause]), key=lambda cause: -causes[cause])
    scale, unit = time_unit(max(map(abs, [extra, *causes.values()])))
    parts = [f"{cause} {causes[cause] * scale:+,.2f} {unit}" for cause in ranked]
    if parts:
        parts[0] += _evidence(ranked[0], run, best)
    if not best.seconds:
        amount = f"{short_seconds(extra)} longer"
    elif extra < best.seconds / 10:
        amount = f"{100 * extra / best.seconds:.2g}% longer"
    else:
        amount = f"{three_digits(run.seconds / best.seconds)}× as long"
    return f"{name} takes {amount}{': ' * bool(parts)}{', '.join(parts)}.", _blame(
        run, best, ranked[0]
    ) if parts else ""


def _evidence(cause: str, run: Run, best: Run) -> str:
    """The count that grew most among those behind a cause."""
    behind = {"work": ["uops"], "branches": ["mispredicts"], "memory": ["L1.read_misses", last_misses(run.counters)]}
    ratios = [
        (run.counters.get(counter, 0) / best.counters[counter], counter)
        for counter in behind.get(cause, ())
        if best.counters.get(counter)
    ]
    ratio, counter = max(ratios, default=(0, ""))
    return f" ({three_digits(ratio)}× the {counter_label(counter)})" if ratio >= 1.01 else ""


def _blame(run: Run, best: Run, cause: str) -> str:
    """The line and the array that cost most beyond their namesakes in `best`."""
    found = []
    lines = [[((line.kernel, line.text), line.counters) for line in each.lines] for each in (run, best)]
    if worst := _most_excess(run, best, cause, *lines):
        line = max(
            (line for line in run.lines if (line.kernel, line.text) == worst[0]),
            key=lambda line: ticks_by_cause(line.counters)[cause],
        )
        found.append(f"{line.file}:{line.line} `{line.text}` ({cause} +{short_seconds(worst[1])})")
    arrays = [[part for part in each.arrays.items() if part[0] != "(no array)"] for each in (run, best)]
    array, aside = _most_excess(run, best, "memory", *arrays), ""
    waits = seconds_by_cause(run).get("memory", 0) - seconds_by_cause(best).get("memory", 0)
    if array and waits >= _MATERIAL * (run.seconds - best.seconds):
        found.append(f"array {array[0]} (memory +{short_seconds(array[1])})")
    elif array and waits > 0:
        aside = f" Memory matters little; first among the arrays is {array[0]}."
    return (f"Most to blame: {' and '.join(found)}.{aside}" if found else aside).strip()


def _most_excess(
    run: Run, best: Run, cause: str, *sides: Iterable[tuple[Part, Mapping[str, int]]]
) -> tuple[Part, float] | None:
    excess: dict[Part, float] = {}
    for weight, parts in zip((tick_seconds(run), -tick_seconds(best)), sides, strict=True):
        ticks: Counter[Part] = Counter()
        for part, counters in parts:
            ticks[part] += ticks_by_cause(counters)[cause]
        excess |= {part: excess.get(part, 0) + weight * count for part, count in ticks.items()}
    return max((item for item in excess.items() if item[1] > 0), key=lambda item: item[1], default=None)


def _elsewhere(comparison: Comparison, machines: Sequence[Comparison]) -> str:
    holds, changes = [], []
    for other in machines:
        shared = [name for name in comparison.ranking if name in other.runs]
        if other is comparison or len(shared) < 2:
            continue
        swaps = [
            f"{slower} overtakes {faster}"
            for faster, slower in combinations(shared, 2)
            if other.runs[slower].seconds < other.runs[faster].seconds
        ]
        if len(swaps) > 3:
            swaps[3:] = [f"and {len(swaps) - 3} more change places"]
        if swaps:
            changes.append(f"On {other.machine}, {', '.join(swaps)}.")
        else:
            holds.append(other.machine)
    if holds:
        changes.insert(0, f"The ranking holds on {', '.join(holds)}.")
    return " ".join(changes) or "No other machine was run; add a --machine to see whether the ranking holds."
