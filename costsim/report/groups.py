"""Which runs belong side by side, and choosing among them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from costsim.errors import InputError
from costsim.experiments.results import Run, describe_settings
from costsim.machine.describe import format_parameter
from costsim.machine.documents import suggest

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def group_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def joined(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))


def other_settings(run: Run, *paths: str) -> str:
    """The run's swept values, but for those of `paths`."""
    return describe_settings({path: value for path, value in run.point.items() if path not in paths})


@dataclass(frozen=True)
class Comparison:
    """Runs of one task on one machine, by distinct names."""

    task: str
    machine: str
    runs: dict[str, Run]

    @property
    def title(self) -> str:
        return joined(self.task, self.machine)

    @property
    def ranking(self) -> list[str]:
        return sorted(self.runs, key=lambda name: self.runs[name].seconds)


def comparisons(runs: Sequence[Run]) -> list[Comparison]:
    return [comparison for machines in tasks(runs) for comparison in machines]


def tasks(runs: Sequence[Run]) -> list[list[Comparison]]:
    """For each task and point of a sweep, its comparison on each machine."""
    options = {"support", *(name for run in runs for name in run.options)}

    def task(run: Run) -> tuple[str, str]:
        target = run.target if run.target in ("closed", "maximal") else None
        return joined(run.task, target, other_settings(run, "support")), run.dataset.sha256

    def machine(run: Run) -> str:
        fixed = {path: value for path, value in run.overrides.items() if path not in options and path not in run.point}
        return f"{run.machine} with {describe_settings(fixed)}" if fixed else run.machine

    return [
        [Comparison(title, name, by_name(group)) for name, group in group_by(same, machine).items()]
        for (title, _), same in group_by(runs, task).items()
    ]


def across_machines(machines: Sequence[Comparison]) -> Comparison | None:
    """Where several machines ran one miner each, those runs side by side."""
    if len(machines) < 2 or any(len(each.runs) > 1 for each in machines):
        return None
    named = {f"{name} on {each.machine}": run for each in machines for name, run in each.runs.items()}
    return Comparison(machines[0].task, "", named)


def by_name(runs: Sequence[Run]) -> dict[str, Run]:
    """Runs by their miners' names; namesakes are numbered, so that none is lost."""
    named: dict[str, Run] = {}
    for run in runs:
        name, number = run.miner, 1
        while name in named:
            number += 1
            name = f"{run.miner} #{number}"
        named[name] = run
    return named


def select(runs: Sequence[Run], where: Mapping[str, Any]) -> list[Run]:
    """The runs whose miner, machine, dataset, support, target or parameters have the given values."""
    chosen = list(runs)
    for path, wanted in where.items():
        settings = [_settings(run) for run in chosen]
        values = dict.fromkeys(format_parameter(path, each[path]) for each in settings if path in each)
        if not values:
            known = dict.fromkeys(name for each in settings for name in each)
            raise InputError(f"the runs have no setting {path!r}; {suggest(path, known)}")
        chosen = [run for run, each in zip(chosen, settings, strict=True) if _matches(run, each, path, wanted)]
        if not chosen:
            raise InputError(f"no run has {path}={wanted}; the values are {', '.join(values)}")
    return chosen


def _settings(run: Run) -> dict[str, Any]:
    fields = {"miner": run.miner, "machine": run.machine, "dataset": run.dataset.name, "target": run.target}
    return {**run.options, **run.point, **run.overrides, **fields, "support": run.support}


def _matches(run: Run, settings: dict[str, Any], path: str, wanted: Any) -> bool:
    if path not in settings:
        return False
    spellings = [settings[path], format_parameter(path, settings[path]), *[run.support_given] * (path == "support")]
    return str(wanted).replace(" ", "") in {str(spelling).replace(" ", "") for spelling in spellings}
