"""`costsim.measure`: a kernel's native time as a distribution, with hardware counters where there are any."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from costsim.errors import InputError
from costsim.experiments.results import Native
from costsim.native import counters, host
from costsim.native.timing import Trial
from costsim.trace.execution import bind, unbind
from costsim.trace.tracer import FAITHFUL, NATIVE

DEFAULT_REPEATS = 11
BUILDS = (FAITHFUL, NATIVE)


@dataclass(frozen=True)
class Measurement:
    """`samples` are the seconds of each run, and `counters` the medians of perf's events."""

    value: Any
    samples: list[float] = field(repr=False)
    build: str
    counters: dict[str, int]
    notes: list[str]

    @property
    def seconds(self) -> float:
        return statistics.median(self.samples)

    @property
    def quartiles(self) -> tuple[float, float]:
        return quartiles(self.samples)

    def record(self) -> Native:
        """As a result file holds it."""
        facts = {"samples": self.samples, "build": self.build, "notes": self.notes}
        return Native(seconds=self.seconds, host=host.cpu_name(), counters=self.counters or None, **facts)  # type: ignore[arg-type]


def quartiles(samples: Sequence[float]) -> tuple[float, float]:
    """The range that holds the middle half of the samples."""
    low, _, high = statistics.quantiles(samples, method="inclusive") if samples[1:] else [samples[0]] * 3
    return low, high


def measure(
    kernel: Any, /, *args: Any, repeats: int = DEFAULT_REPEATS, build: str = FAITHFUL, **keywords: Any
) -> Measurement:
    """Time `kernel(*args, **keywords)` natively. The arguments are left as they are.

    The `faithful` build keeps the source's branches and scalar loops, as the model does; `optimised` is what a plain
    call runs.
    """
    return measure_trials([new_trial(kernel, args, keywords, build)], repeats)[0]


def new_trial(kernel: Any, args: Sequence[Any], keywords: dict[str, Any], build: str) -> Trial:
    if build not in BUILDS:
        raise InputError(f"the build is {' or '.join(BUILDS)}, not {build!r}")
    kernel, args = unbind(kernel, args)
    return Trial(kernel, bind(kernel, args, keywords), build)


def measure_trials(trials: Sequence[Trial], repeats: int) -> list[Measurement]:
    """The trials take turns, so that a slow spell of the host falls on all alike."""
    if not isinstance(repeats, int) or repeats < 1:
        raise InputError(f"repeats must be a whole number of at least 1, not {repeats!r}")
    groups, reason = counters.available()
    samples: list[list[float]] = [[] for _ in trials]
    counts: list[dict[str, list[int]]] = [defaultdict(list) for _ in trials]
    for repeat in range(repeats):
        for trial, seconds, events in zip(trials, samples, counts, strict=True):
            group = groups[repeat % len(groups)] if groups else None
            seconds.append(trial.run(lambda group=group: [counters.Counters(group)] if group else []))  # type: ignore[misc]
            for meter in trial.meters:
                for name, count in meter.counts().items() if isinstance(meter, counters.Counters) else ():
                    events[name].append(count)
    measurements = []
    for trial, seconds, events in zip(trials, samples, counts, strict=True):
        notes = [f"no hardware counters, so time alone: {reason}"] if reason else []
        if missing := [name for group in groups for name in group if name not in events]:
            notes.append(f"not counted over any whole run: {', '.join(missing)}")
        medians = {name: statistics.median_low(values) for name, values in events.items()}
        measurements.append(Measurement(trial.call.result(), seconds, trial.call.program.root.build, medians, notes))
    return measurements
